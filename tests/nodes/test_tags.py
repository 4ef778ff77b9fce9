from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.replies.tags import TagSplitter

PIECES = ["<think>", "</think>", "<plan>", "</plan>", "<p>", "</p>", "<", "</", "<pl", ">", " ", "\n", "a", "я"]
PIECES += ["[THINK]", "[/THINK]", "[", "`", "`", "\n```\n", "\\"]


def split(tokens):
    ports = {}

    def write(port, text):
        ports[port] = ports.get(port, "") + text

    splitter = TagSplitter(["plan", "p"], write, lambda: not write("thinking", ports.pop("output", "")))
    for token in tokens:
        splitter.feed(token)
    splitter.finish()
    return ports


@pytest.mark.parametrize(
    ("text", "ports"),
    [
        ("<think>hm</think>\n\nYes", {"thinking": "hm", "output": "Yes"}),
        ("[THINK]hm [1][/THINK]Yes [THINK]", {"thinking": "hm [1]", "output": "Yes [THINK]"}),
        ("<seed:think>hm</seed:think>Yes", {"thinking": "hm", "output": "Yes"}),
        ("<|channel>thought\nhm<channel|>Yes", {"thinking": "\nhm", "output": "Yes"}),
        ("hm\n</think>\n\nYes\n</think>", {"thinking": "hm\n", "output": "Yes\n</think>"}),
        ("hm.</think>\nYes", {"thinking": "hm.", "output": "Yes"}),
        ('{"t": "a</think>b"}', {"output": '{"t": "a</think>b"}'}),
        ("It ends with `</think>` or </think>.", {"output": "It ends with `</think>` or </think>."}),
        ("So:\n<think>\nhm\n</think>", {"output": "So:\n<think>\nhm\n</think>"}),
        ("a<plan>1</plan>b<plan>2</plan>", {"output": "ab", "catch_plan": "1\n\n2"}),
        ("<plan></plan><plan>1</plan><plan></plan>a", {"output": "a", "catch_plan": "1"}),
        ("Use `<plan>` or ``a ` <plan>``. So.", {"output": "Use `<plan>` or ``a ` <plan>``. So."}),
        ("Use `<plan>`", {"output": "Use `<plan>`"}),
        ("```xml\n<plan>1</plan>\n```\n<plan>2</plan>", {"output": "```xml\n<plan>1</plan>\n```\n", "catch_plan": "2"}),
        ("- ~~~\n  ```\n  <plan>", {"output": "- ~~~\n  ```\n  <plan>"}),
        ("`a` <plan>1</plan> `b`", {"output": "`a`  `b`", "catch_plan": "1"}),
        ("It`s <plan>1</plan>\n`b`", {"output": "It`s \n`b`", "catch_plan": "1"}),
        ("<plan>End with `</plan>`.</plan>a", {"output": "a", "catch_plan": "End with `</plan>`."}),
        ("<plan>```\n</plan>\n```</plan>a", {"output": "a", "catch_plan": "```\n</plan>\n```"}),
        ("<plan>```\nnot closed</plan>a", {"output": "a", "catch_plan": "```\nnot closed"}),
        ("<plan>A ` mark</plan>Run `ls`.\nSo.", {"output": "Run `ls`.\nSo.", "catch_plan": "A ` mark"}),
        ("<plan>`a</plan>`b` <plan>c</plan>", {"output": "`b` ", "catch_plan": "`a\n\nc"}),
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
