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


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"area \(r^2\).", "<msup><mi>r</mi><mn>2</mn></msup>"),
        (r"so $x_1 + x_2$ holds", "<msub><mi>x</mi><mn>1</mn></msub>"),
        ("$$\na\n= b\n- c\n$$", '<p class="formula"><math display="block"><mrow><mi>a</mi><mo>=</mo>'),
        ("Then:\n\\[\n\\frac{1}{2}\n\\]\nDone.", "<mfrac>"),
        (r"\(a < b\)", "<mi>a</mi><mo>&lt;</mo><mi>b</mi>"),
        (r"\(\nosuch{x}\)", r"<p>\(\nosuch{x}\)</p>"),
        ("$$\na^", "$$<br>a^"),
        (r"see \[1\]", "<p>see [1]</p>"),
        ("$29 and $199, or $5-$10", "<p>$29 and $199, or $5-$10</p>"),
        ("$HOME/$USER", "<p>$HOME/$USER</p>"),
        ("echo $PATH:$(pwd)", "<p>echo $PATH:$(pwd)</p>"),
        ("$5-$10 or US$ 3", "<p>$5-$10 or US$ 3</p>"),
        ("$$ is the shell's id\n- one", "<li>one</li>"),
        ("**bold *it* 1**(a), 2**3 and 4**5", "1</strong>(a), 2**3 and 4**5"),
        ("2*3*4 and a*b*c", "<p>2*3*4 and a*b*c</p>"),
        ("x**2 + y**2", "<p>x**2 + y**2</p>"),
        ("**Step 1**(a) and *5*", "<strong>Step 1</strong>(a) and <em>5</em>"),
        ("**__init__ notes.md**", "<strong>__init__ notes.md</strong>"),
        ("See https://example.com/a_b_c.", ">https://example.com/a_b_c</a>."),
        ("«https://example.com/a»", ">https://example.com/a</a>»"),
        ("https://example.com/a.[^1]", ">https://example.com/a</a>.<sup>1</sup>"),
        (r"$$\begin{aligned}a&=1\\b&=2\end{aligned}$$", "</mtr><mtr>"),
        (r"\(\boxed{42}\)", '<menclose notation="box">'),
        (r"$20% \times 150 = 30$", "<mn>20</mn><mi>%</mi><mo>×</mo><mn>150</mn><mo>=</mo><mn>30</mn>"),
        (r"$\cancel{3}$", '<menclose notation="updiagonalstrike">'),
        (r"$a \not= b$", "<mi>a</mi><mo>≠</mo><mi>b</mi>"),
        (r"\(x=1\\2y=3\)", "</mtr><mtr>"),
        (r"\(\frac{1}\)", r"\(\frac{1}\)"),
        ("cheap is $$ and dear is $$", "cheap is $$ and dear is $$"),
        ("|a|b|\n|-|-|\n|`a || b`|or|", "<td><code>a || b</code></td>\n<td>or</td>"),
        ("|`a|b`|c|\n|-|-|\n|$|x|$|$5|", "<th><code>a|b</code></th>"),
        ("|a|b|\n|-|-|\n| a || b | or |", '<td colspan="2">a || b | or</td>'),
        ("|a|b|\n|-|-|\n|$5|$6||", "<td>$5</td>\n<td>$6</td>"),
        ("1. a\n1. b", "<li>a</li>\n<li>b</li>"),
        ("**COUNT(*)**, *all*, ***both***", "<strong>COUNT(*)</strong>, <em>all</em>, <em><strong>both"),
        ("**/api/users** (*“it”*) _so._", "<strong>/api/users</strong> (<em>“it”</em>) <em>so.</em>"),
        ("**SELECT t.*, u.* FROM t**", "<strong>SELECT t.*, u.* FROM t</strong>"),
        ("***a** b* and **c *d***", "<em><strong>a</strong> b</em> and <strong>c <em>d</em></strong>"),
        ("**R**andom", "<strong>R</strong>andom"),
        ("зам**о**к", "зам<strong>о</strong>к"),
        (r"a\_b \*c\* 1\. C:\\dir", r"a_b *c* 1. C:\dir"),
        ("> 1. quoted", "<blockquote>"),
        ("[source](/knowledge/1/)", 'href="/knowledge/1/"'),
        ("[](https://example.com)", ">https://example.com</a>"),
        ("Open main.py", "<p>Open main.py</p>"),
        ("- [x] done\n- [ ] next", '<li class="task">☑ done</li>\n<li class="task">☐ next</li>'),
        ("So.[^1]\n\n[^1]: Because.", "<p>So.<sup>1</sup></p>\n<p><sup>1</sup> Because.</p>"),
        ("match [^abc]", "<p>match [^abc]</p>"),
        ("|a|\n|-|\n|one<br>two|", "<td>one<br>\ntwo</td>"),
        ("the tag <br> breaks", "the tag &lt;br&gt; breaks"),
        ("これは**「重要」**です。", "これは<strong>「重要」</strong>です。"),
        ("**注意：**请看", "<strong>注意：</strong>请看"),
        ("**(중요)**는", "<strong>(중요)</strong>는"),
    ],
)
def test_markdown_as_models_write_it(written, shown):
    assert shown in render(written)


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<script>alert(1)</script>}",
        r"\href{javascript:alert(1)}{x}",
        r"\text{<a href=//example.com }x",
        r"\style{a}{x}",
    ],
)
def test_a_formula_brings_in_no_markup(latex):
    html = render(rf"\({latex}\)")
    assert not re.search(r"<(script|a)\b|<[^>]*(href|style)=", html)


@pytest.mark.parametrize("header", ["Price ($) | Total ($)", "In ($/1M) | Out ($/1M)", "$|$"])
def test_dollars_in_two_cells_make_no_formula(header):
    html = render(f"| Item | {header} |\n|---|---|---|\n|Tea|$|$|")
    assert (html.count("</th>"), html.count("</td>"), html.count("$")) == (3, 3, 4)


@pytest.mark.parametrize("bold", ["src/", "f(x) =", "Total =", "LLM"])
@pytest.mark.parametrize("after", [": code", " and **more**"])
def test_bold_text_may_end_in_any_character(bold, after):
    assert "*" not in render(f"- **{bold}**{'s' * bold.isalpha()}{after}")


def test_a_quotation_may_begin_with_a_number():
    assert render("> 1984 was a warning.\n> Orwell").startswith("<blockquote>\n<p>1984")


@pytest.mark.parametrize("formula", [r"\begin{array}{c|c}1&2\end{array}", r"\operatorname*{argmax}_x f"])
def test_marks_of_layout_keep_no_formula_from_being_typeset(formula):
    assert "math" in tags(render(f"$${formula}$$"))
