import re

import pytest

from chat.rendering import markdown
from chat.rendering.markdown import render


def tags(html):
    return set(re.findall(r"<(\w+)", html))


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<div hx-post="/x" hx-trigger="load">',
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "$29 and $199, {{ name }} {% tag %}",
        "[1]: Handbook.pdf",
    ],
)
def test_what_is_not_safe_markdown_is_shown_as_written(text):
    assert render(text) == f"<p>{text.replace('<', '&lt;').replace('>', '&gt;')}</p>\n"


def test_an_image_is_a_link_that_loads_nothing():
    html = render("![chart](https://example.test/a.png)")
    assert tags(html) == {"p", "a"}
    assert all(part in html for part in ('href="https://example.test/a.png"', "noreferrer", "chart"))


def test_only_web_and_mail_addresses_are_links():
    assert "href" not in render("[a](ftp://example.test) ![b](data:image/png;base64,AA)")


def test_tables_align_without_styles_and_code_is_coloured():
    html = render("|a|\n|-:|\n|1|\n\n```py\nimport os\n```")
    assert '<td align="right">' in html and '<span class="code-kn">import</span>' in html and "style" not in html


def test_nul_and_half_a_surrogate_can_be_sent():
    assert render("a\0\ud83d") == "<p>a\ufffd?</p>\n"


def test_a_long_ordinary_answer_is_still_markdown():
    section = "## Step\n\nSome words of **advice**, with `code` and a [link](https://example.test).\n\n- One\n- Two\n\n"
    assert render(section * 400).count("<h2>") == 400


@pytest.mark.parametrize(
    "text",
    ["![" * 20_000, "[a](" * 20_000, "- a\n" * 20_000, "|a" * 200 + "\n" + "|-" * 200 + "\na" * 200, "*a* " * 30_000],
    ids=["images", "links", "items", "cells", "long"],
)
def test_what_would_stall_the_server_is_shown_as_written(text):
    assert render(text) == f"<p>{text}</p>".replace("\n", "<br>")


def test_colouring_is_bounded_over_all_code_blocks():
    code = "import os\n" * 50
    html = render(f"```python\n{code}```\n" * 100)
    assert html.count("<pre") == 100
    assert html.count("code-kn") == 50 * (markdown.HIGHLIGHT_CHARS // len(code))


@pytest.mark.parametrize("code", ["int" + " " * 4000 + "x", "int" + "\n" * 4000 + "x", "int x; " * 1000], ids=len)
def test_code_that_makes_a_lexer_backtrack_is_not_coloured(code):
    assert tags(render(f"```c\n{code}\n```")) == {"pre", "code"}
