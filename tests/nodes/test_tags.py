from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.nodes.support.tags import TagSplitter

PIECES = ["<think>", "</think>", "<plan>", "</plan>", "<p>", "</p>", "<", "</", "<pl", ">", " ", "\n", "a", "я"]


def split(tokens):
    ports = {}
    splitter = TagSplitter(["plan", "p"], lambda port, text: ports.update({port: ports.get(port, "") + text}))
    for token in tokens:
        splitter.feed(token)
    splitter.finish()
    return ports


@pytest.mark.parametrize(
    ("text", "ports"),
    [
        ("<think>hm</think>\n\nYes", {"thinking": "hm", "output": "Yes"}),
        ("a<plan>1</plan>b<plan>2</plan>", {"output": "ab", "catch_plan": "12"}),
        ("<plan>1<p>2</p></plan>", {"catch_plan": "1<p>2</p>"}),
        ("Use <think> tags, 1 < 2 <pla", {"output": "Use <think> tags, 1 < 2 <pla"}),
        ("a<plan>never closed</pl", {"output": "a", "catch_plan": "never closed</pl"}),
    ],
)
def test_text_goes_to_its_port(text, ports):
    assert split([text]) == split(text) == ports


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sets(st.integers(1, 60), min_size=3))
def test_any_cut_into_tokens_gives_the_same_result(text, cuts):
    edges = [0, *sorted(cuts), None]
    tokens = [text[start:end] for start, end in pairwise(edges)]
    assert split(filter(None, tokens)) == split(text) == split([text])
