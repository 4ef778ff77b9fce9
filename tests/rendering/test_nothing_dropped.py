"""Rendering an answer, whole or streamed, drops none of its letters, digits or operators, markup aside."""

import unicodedata
from random import Random

import pytest
from lxml import html

from chat.rendering import markdown
from chat.rendering.stream import MarkdownStream
from graphs.templating.jinja_filters import markdown_text

# What answers say outside backticks. Every character of these is meant to be seen.
_PLAIN = r"""
    word слово 数量*单价*折扣 цена*число 42 3.14 -7 20% a+b a<b x>=1 != <= => && 2*3*4 a*b (a+b)*(c+d) x**2 x**y 2^10 ~5
    COUNT(*) test*.py *.py "*" '*' /data/*/tmp/* src/**/*.js lib/** a*=2 ****1234 j***@x.org ____ snake_case_name
    __FILE__ C:\dir\*.txt \\host\share \d+\.\d+ example\.com $5 $HOME &amp; &copy; <div> <std::vector> m[i](x)
    f[0](a,b) [1] https://a.org/x%20y?b=1&c=2 ftp://a.org/b #3 5! __init__
"""
PLAIN = _PLAIN.split()
CODE = [*PLAIN, "a || b", "ls | wc", "*a*", "[a](/b)", "$x$"]
# Pieces of a formula, and what each must show.
MATHS = {
    "20%": "20%",
    r"5\%": "5%",
    r"\times 150": "150",
    "= 30": "=30",
    "+ x^2": "+x2",
    "- y_1": "-y1",
    "|z|": "|z|",
    r"\cancel{3}": "3",
    r"\frac{a}{7}": "a7",
    r"\text{% of it}": "%ofit",
    r"\phantom{8}": "8",
    r"\href{k}{9}": "k9",
    r"\unknown{6}": "6",
}
MARKS = [*"*_`~|$%#>-+=[]()<&;!\\^{} \n", "**", "\n\n", "\n- ", "\n|-|-|\n", "$$", "```", "\n> ", "\n    "]


def words(random, source=PLAIN):
    return " ".join(random.choices(source, k=random.randint(1, 4)))


def phrase(random):
    """Markdown, and the text that it is to show. So do the functions below."""
    text, code, maths = words(random), words(random, CODE), random.choices(list(MATHS), k=3)
    kinds = [
        (text, text),
        (text, text),
        (f"**so {text} so**", text),
        (f"*so {text} so*", text),
        (f"[so {text} so](https://a.org)", text),
        (f"`{code}`", code),
        (f"$n {' '.join(maths)}$", "".join(map(MATHS.get, maths))),
        (rf"\({' '.join(maths)}\)", "".join(map(MATHS.get, maths))),
    ]
    return random.choice(kinds)


def joined(separator, pairs):
    written, shown = zip(*pairs, strict=True)
    return separator.join(written), "".join(shown)


def line(random, start=("", "")):
    written, shown = joined(" ", [("a", "a"), *(phrase(random) for _ in range(random.randint(1, 3)))])
    return start[0] + written, start[1] + shown


def block(random):
    def lines(start):
        return joined("\n", [line(random, start()) for _ in range(random.randint(1, 3))])

    def row():
        written, shown = joined(" | ", [line(random) for _ in range(random.randint(1, 3))])
        return f"| {written} |", shown

    kind = random.choice(["text", "list", "numbers", "table", "code", "deep"])
    if kind == "text":
        return lines(lambda: random.choice([("", ""), ("## ", ""), (">= 1 ", ">=1"), ("> 5 ", ">5")]))
    if kind == "list":
        return lines(lambda: random.choice([("- ", ""), ("> ", ""), ("+ ", "+")]))
    if kind == "numbers":
        return lines(lambda: (f"{(number := random.randint(2, 2030))}. ", str(number)))
    if kind == "table":
        return joined("\n", [("| a | b |\n|---|--:|", "ab"), row(), row()])
    if kind == "code":
        info, code = random.choice(["", "python", "js title=a.js", "SELECT 1"]), words(random, CODE)
        return f"```{info}\n{code}\n```", info + code
    return line(random, ("- " * random.choice([2, 3, 4, 15]), ""))


def seen(page):
    """The text that a browser draws for this HTML, with chat.css."""
    root = html.fragment_fromstring(page, create_parent=True)
    for element in root.iter():
        drawn = element.get("value") or element.get("data-info") or "+" * ("plus" in element.classes)
        element.text = drawn + (element.text or "")
    for hidden in root.xpath("//mphantom"):
        hidden.drop_tree()
    return unicodedata.normalize("NFKC", root.text_content()).replace("−", "-")


def seen_when_streamed(text, random):
    """As turns.js does it: tokens are added as text, and a rendering replaces all but the blocks that it keeps."""
    stream, blocks, tail, place = MarkdownStream(), [], "", 0
    while token := text[place : (place := place + random.randint(1, 60))]:
        stream.add(token)
        tail += token
        if stream.due:
            keep, page, tail = stream.render()
            blocks[keep:] = [html.tostring(each, encoding=str) for each in html.fragments_fromstring(page)]
    return seen("".join(blocks)) + tail


def first_dropped(wanted, shown):
    rest = iter(shown)
    wanted = "".join(wanted.split())
    return next((wanted[max(0, at - 9) : at + 9] for at, character in enumerate(wanted) if character not in rest), None)


@pytest.mark.parametrize("seed", range(4))
def test_an_answer_shows_all_that_it_says(seed):
    random = Random(seed)
    for _ in range(40):
        written, wanted = joined("\n\n", [block(random) for _ in range(random.randint(1, 3))])
        assert first_dropped(wanted, seen(markdown.render(written))) is None, written
        assert first_dropped(wanted, seen_when_streamed(written, random)) is None, written


@pytest.mark.parametrize("seed", range(4))
def test_no_jumble_of_marks_hides_a_letter_or_a_digit(seed):
    random = Random(seed)
    for _ in range(150):
        pieces = random.choices([*MARKS, *"жщ7ж" * 4], k=30)
        written, wanted = "".join(pieces), "".join(filter(str.isalnum, pieces))
        assert first_dropped(wanted, seen(markdown.render(written))) is None, written
        assert first_dropped(wanted, seen_when_streamed(written, random)) is None, written


@pytest.mark.parametrize("text", PLAIN)
def test_plain_text_that_comes_twice_is_not_taken_for_a_pair_of_marks(text):
    assert seen(markdown.render(f"a {text} and {text} b")).strip() == f"a {text} and {text} b"


def test_the_filter_markdown_text_shows_any_text_as_written():
    for text in [*CODE, "https://a.org/x_y~z", "[^1]", "&nbsp;", r"\(x^2\)", "1. a", "- a", "---", "a\n==="]:
        assert seen(markdown.render(markdown_text(text))).split() == text.split()
