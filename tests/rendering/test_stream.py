from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.rendering import markdown
from chat.rendering.stream import MarkdownStream

PIECES = (
    "\n,\n,\n,\n,\n,\n\n,\r\n,\r, , ,    ,\t,word,слово,1,.,1.,1. ,-,- ,*,**,_,`,```,```py\n,~~~,#,# ,>,> ,"
    "|,-|-,a|b,a|b\n-|-,===,---,[a],[a]:,(http://b),![a](http://b),<b>,\\,&,$,$$,\\[,\\],x^2,[^1],[ ] "
)


def elements(html):
    closed = html.replace("<br>", "<br/>").replace("<hr>", "<hr/>").replace("&nbsp;", " ")
    return [ElementTree.tostring(child).strip() for child in ElementTree.fromstring(f"<div>{closed}</div>")]


def streamed(tokens, renders=None):
    """The page's blocks at the end. As in turns.js, a rendering replaces all but the first `keep` of them."""
    stream, page = MarkdownStream(), []
    for index, token in enumerate([*tokens, ""]):
        stream.add(token)
        if index == len(tokens) or (stream.due and (renders is None or renders[index])):
            keep, html, _rest = stream.render()
            assert keep <= len(page)
            page[keep:] = elements(html)
    return page


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES.split(",")), min_size=8, max_size=40).map("".join), st.randoms(use_true_random=True)
)
def test_the_end_equals_the_whole_however_it_was_cut(text, random):
    whole = elements(markdown.render(text))
    assert streamed(list(text)) == whole
    assert streamed(list(text), [random.random() < 0.3 for _char in text]) == whole


@pytest.mark.parametrize("text", ["a\nb|c\n-|-x", "1. a\n\n2. b", "[a]\n\nb\n\nc\n\n[a]: http://b", "a\r\n\r\nb\r\nc"])
def test_later_text_may_change_what_a_block_is(text):
    assert streamed(list(text)) == elements(markdown.render(text))


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        ("", "Some **words** here.\n\n"),
        ("", "On and on. "),
        ("", "- item\n"),
        ("```\n", "x = 1\n"),
        ("a|b\n-|-\n", "1|2\n"),
    ],
)
def test_work_is_linear_in_length(monkeypatch, start, unit):
    parsed = []
    monkeypatch.setattr(markdown, "parse", lambda text, parse=markdown.parse: parsed.append(len(text)) or parse(text))

    def work(repeats):
        parsed.clear()
        streamed([start, *[unit] * repeats])
        return sum(parsed)

    assert work(600) <= 5 * work(150)


def test_a_block_that_grows_too_costly_goes_on_as_text():
    stream = MarkdownStream()
    stream.add("![" * 20_000)
    assert stream.render().html == f"<p>{'![' * 20_000}</p>"
    stream.add("![" * 20_000)
    assert not stream.due


def test_the_space_between_two_words_is_not_lost():
    stream = MarkdownStream()
    stream.add("**One** ")
    assert stream.render() == (0, "<p><strong>One</strong></p>\n", " ")
