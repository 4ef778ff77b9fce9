import base64
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from graphs.documents import archives, chunks, extract
from graphs.documents.contents import Unreadable
from tests.knowledge.files import passages, pdf, picture, slides, whole, word

CLEAN = "# Правила\n\nОфис открыт с девяти.\nThe cat is Biscuit."


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\xa0"),
        "\n\n" + CLEAN.replace("\n\n", "  \n \n\n\n") + "\n\n",
    ],
    ids=["clean", "bom", "crlf", "cr", "no-break spaces", "blank lines"],
)
def test_text_is_the_same_however_it_was_saved(suffix, saved):
    assert passages(suffix, saved.encode()) == [(None, CLEAN)]


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".txt", picture(), "not_text"),
        (".csv", b'a,b\n"1,2\n3,4\n', "open_quote"),
        (".txt", b" \r\n\n", "no_text"),
        (".pdf", pdf(""), "no_text"),
        (".html", b"<div id=app></div><script>draw()</script>", "scripted"),
        (".png", picture(), "no_text"),
        (".docx", word(""), "no_text"),
        (".pdf", pdf("Secret.", password="word"), "encrypted"),
        (".docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
        (".pdf", pdf("One.", "Two.")[:-200], "damaged"),
        (".docx", word("One.")[:-200], "damaged"),
        (".pdf", b"<html>Not found</html>", "damaged"),
        (".xlsx", b"a,b", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_has_a_cause(suffix, content, cause):
    with pytest.raises(Unreadable, match=cause):
        passages(suffix, content)


def test_a_zip_bomb_is_refused_by_its_unpacked_size(monkeypatch):
    monkeypatch.setattr(archives, "UNPACKED_BYTES", 2_000_000)
    content = io.BytesIO(word("One."))
    assert passages(".docx", content.getvalue())
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/media/padding", bytes(2_000_000))
    with pytest.raises(Unreadable, match="too_large"):
        passages(".docx", content.getvalue())


@given(st.lists(st.sampled_from([" ", ". ", "\n", "\n\n"]), max_size=30))
def test_passages_are_bounded_and_lose_no_word(gaps):
    text = "".join(f"w{number}{gap}" for number, gap in enumerate(gaps * 40))
    found = list(chunks.split(text))
    assert all(len(passage) <= chunks.PASSAGE_CHARS for passage in found)
    assert {each for passage in found for each in passage.split()} == set(text.split())


def test_text_with_no_spaces_is_cut_too():
    assert list(map(len, chunks.split("я" * 2000))) == [800, 800, 400]


@pytest.mark.parametrize("text", ["BMW makes cars.", "MZ stands for Mozambique.", "ID3 tags name a song."])
def test_text_that_begins_as_a_binary_format_does_is_text(text):
    assert whole(".txt", text.encode()) == text


@pytest.mark.parametrize(
    ("suffix", "content", "text"),
    [
        (".pptx", slides("Plan", "Ship"), "## Plan\n\n- Ship"),
        (".rtf", rb"{\rtf1\ansi\ansicpg1251 \'ca\'ee\'f2}", "Кот"),
        (".json", b'{"a":"\\u041a\\u043e\\u0442","n":1.10}', '{\n "a": "Кот",\n "n": 1.10\n}'),
        (".html", b"<style>p{}</style><nav>Menu</nav><form><h1>Tea</h1><script>x()</script>Hot</form>", "# Tea\n\nHot"),
        (".html", '<meta charset="koi8-r"><p>Кот спит</p>'.encode("koi8-r"), "Кот спит"),
        (".docx", pdf("One."), "One."),
    ],
    ids=["slides", "rtf", "json", "html", "html in its charset", "a pdf by another name"],
)
def test_other_kinds_become_markdown(suffix, content, text):
    assert whole(suffix, content) == text


def test_a_passage_has_its_headings_from_page_to_page():
    pages = [(1, "# Guide\n\n## Tea\n\nBoil.\n\n```\n# no heading\n```"), (2, "Pour.\n\n## Empty\n\n## Milk\n\nCold.")]
    assert list(chunks.passages_of(pages)) == [
        (1, "# Guide\n## Tea\n\nBoil.\n\n```\n# no heading\n```"),
        (2, "# Guide\n## Tea\n\nPour."),
        (2, "# Guide\n## Empty"),
        (2, "# Guide\n## Milk\n\nCold."),
    ]


@pytest.mark.parametrize("size", [200, 800])
def test_a_table_is_cut_between_rows_and_repeats_its_header(size):
    top, rows = "# Stock\n\n| Part | Price |\n| --- | --- |\n", [f"| PN-{n} | {n} |" for n in range(600)]
    found = [text for _page, text in chunks.passages_of([(None, top + "\n".join(rows))], size)]
    assert all(text.startswith(top) and len(text) <= size for text in found)
    assert [row for text in found for row in text.removeprefix(top).split("\n")] == rows


def test_a_photograph_is_turned_upright_and_scaled_down():
    read = extract.extract(".jpg", picture(4000, 2000, "JPEG", orientation=6), 0)
    made = Image.open(io.BytesIO(base64.b64decode(read.passages[0][1])))
    assert (read.about["picture_type"], made.size, dict(made.getexif())) == ("image/jpeg", (784, 1568), {})


@pytest.mark.parametrize(
    ("suffix", "content", "text"),
    [
        (".html", b"<p>41,250<sup>3</sup>", "41,250³"),
        (".txt", CLEAN.encode("cp866"), CLEAN),
        (".txt", "Größe: groß, Preis 5 €".encode("cp1252"), "Größe: groß, Preis 5 €"),
        (".md", b"It begins with %PDF-1.7", "It begins with %PDF-1.7"),
        (".doc", b"<html><p>Minutes", "Minutes"),
        (".doc", b"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Minutes", "Minutes"),
        (".xls", b"<TABLE><tr><th>a<th>b<tr><td>1<td>2</TABLE>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
    ],
    ids=[
        "a footnote",
        "dos",
        "short and western",
        "speaks of pdf",
        "html named doc",
        "mhtml named doc",
        "html named xls",
    ],
)
def test_text_is_not_taken_for_something_else(suffix, content, text):
    assert whole(suffix, content) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_is_read_without_its_colour_codes(encoding):
    log = "\x1b[32mINFO\x1b[0m started\n\x1b[1;31mОшибка\x1b(B\x1b[m: \x1b]8;;file:///a\x07диск\x1b]8;;\x07 полон"
    assert whole(".log", log.encode(encoding)) == "INFO started\nОшибка: диск полон"
