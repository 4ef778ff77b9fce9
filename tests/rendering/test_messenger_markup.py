"""Markdown as a messenger's blocks, cut into messages."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.bots.markup import blocks_of
from chat.bots.splitting import Size, messages_of
from graphs.messengers import slack_forms, telegram_forms
from graphs.messengers.interface import Content
from tests.support.messengers import slack, telegram

PIECES = [
    "@durov ",
    "@",
    "**",
    "*",
    "`",
    "\n",
    "\n\n",
    "\n```\n",
    "> ",
    "- ",
    "# ",
    "😀" * 900,
    "word " * 300,
    "<!here>",
]
PIECES += ["[@a](https://a.test/)", "| a | b |\n|-|-|\n", "~~", "x" * 5000, "**b** " * 70, "<@U1>", "&", "\ud800"]


def in_telegram(markdown):
    text, entities = telegram_forms.text_and_entities(Content(blocks_of(markdown)))
    units = text.encode("utf-16-le")
    return text, [(each.type, units[each.offset * 2 :][: each.length * 2].decode("utf-16-le")) for each in entities]


@pytest.mark.parametrize(
    ("markdown", "text", "marks"),
    [
        (
            "# 😀 Hi\n*a* ~~b~~ `c`",
            "😀 Hi\n\na b c",
            [("bold", "😀 Hi"), ("italic", "a"), ("strikethrough", "b"), ("code", "c")],
        ),
        ("3. a\n   - b\n4. c", "3. a\n    • b\n4. c", []),
        ("> a\n\n```py\nx < 1\n```", "a\n\nx < 1", [("blockquote", "a"), ("pre", "x < 1")]),
        ("[a](https://a.test/) [b](/runs/1/)", "a b", [("text_link", "a")]),
        ("ask @ann, or ann@a.test", "ask @ann, or ann@a.test", [("code", "@ann")]),
        ("| Town | Sum |\n|-|-|\n| Riga | 2 |", "Town  Sum\nRiga  2", [("pre", "Town  Sum\nRiga  2")]),
        (f"| A | B |\n|-|-|\n| 1 | {'x' * 50} |", f"A: 1\nB: {'x' * 50}", [("bold", "A: "), ("bold", "B: ")]),
        ("2 * 3 * 4 <b>_a_b_", "2 * 3 * 4 <b>a_b", [("italic", "a_b")]),
    ],
)
def test_markdown_becomes_the_messengers_own_form(markdown, text, marks):
    assert in_telegram(markdown) == (text, marks)


def test_a_long_code_block_is_cut_between_lines_and_stays_code():
    lines = [f"    line {number}" for number in range(50)]
    messages = messages_of(blocks_of("```py\n" + "\n".join(lines) + "\n```"), Size(200, 80))
    assert {(block.kind, block.language) for each in messages for block in each} == {("code", "py")}
    assert [line for [block] in messages for line in block.text.splitlines()] == lines and len(messages) > 2


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_fits_loses_nothing_and_mentions_nobody(markdown):
    blocks = blocks_of(markdown)
    for each in messages_of(blocks, Size(3_994, 80)):
        text, entities = telegram_forms.text_and_entities(Content(each))
        telegram._content_in({"text": text, "entities": [entity.to_dict() for entity in entities]})
    messages = messages_of(blocks, Size(2_998, 300))
    for each in messages:
        slack._content_in(slack_forms.message_of(Content(each)))
    shown = "".join(block.text for each in messages for block in each)
    assert "".join(shown.split()) == "".join("".join(block.text for block in blocks).split())
