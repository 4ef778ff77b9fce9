"""Cases in files as people save them."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from chat.evaluations import case_files
from chat.evaluations.spec import Check, Spec
from graphs.engine.phrases import Failure
from tests.knowledge.files import sheet

ENTRY = {"variables": [{"name": "city", "type": "text"}]}
CASES = [
    Spec(["Здравствуйте, где мой заказ?"], {"city": "Москва"}, [Check("contains", "заказ")]),
    Spec(["two\nlines"], {}, [Check("not_contains", "42")]),
]
CSV = 'message,expected,check,city\n"Здравствуйте, где мой заказ?",заказ,,Москва\n"two\nlines",42,not_contains,\n'
SAVED = (
    "Our cases;;;\r\n;;;\r\n City ;MESSAGE;Check;Expected\r\nМосква;Здравствуйте, где мой заказ?;Contains;заказ\r\n\r\n"
    ';"two\r\nlines";Does not contain;42\r\n;;;\r\n'
)
LINES = (
    '{"Message": "Здравствуйте, где мой заказ?", "expected": "заказ", "city": "Москва"}\r\n\r\n'
    '{"message": "two\\nlines", "expected": 42, "check": "not_contains"}'
)
ROWS = [
    ["Our cases"],
    [],
    ["Message", "Expected", "Check", "City"],
    ["Здравствуйте, где мой заказ?", "заказ", None, "Москва"],
    [],
    ["two\nlines", 42, "not contains"],
]
FILES = {
    "clean.csv": CSV.encode(),
    "other names.csv": CSV.replace("message,expected", "Question,Expected answer").encode(),
    "from a chat.csv": f"```csv\n{CSV}\n```\n".encode(),
    "excel.csv": SAVED.encode("utf-8-sig"),
    "windows.CSV": SAVED.encode("cp1251"),
    "unicode.txt": SAVED.replace(";", "\t").encode("utf-16"),
    "lines.jsonl": LINES.encode("utf-8-sig"),
    "exported.jsonl": case_files.written(CASES).encode(),
    "book.xlsx": sheet(*ROWS),
}


@pytest.mark.parametrize("name", FILES)
async def test_each_form_gives_the_same_cases(name):
    assert await case_files.read(name, FILES[name], ENTRY) == CASES


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "first,second\na,b", "names the columns"),
        ("a.csv", "message,correct reply\na,b", "“correct reply” should be named"),
        ("a.csv", "text,expected\na,b", "The message is empty"),
        ("a.csv", "message,expected\n", "no cases"),
        ("a.csv", "message,expected\na,b\nhello, you,c\nd,e", "Row 3 has more cells"),
        ("a.csv", "message,expected,check\na,b,similar", "Row 2: “similar” is not a check"),
        ("a.csv", "message,expected,check\na,(b,regex", "Row 2: “.b” is not a regex"),
        ("a.csv", "message,expected,check\na,,contains", "must be filled in"),
        ("a.csv", "message,Message\na,b", "used twice"),
        ("a.csv", "message,expected\n,b", "Row 2: The message is empty"),
        ("a.csv", "message\n" + "a\n" * 2001, "at most 2000"),
        ("a.jsonl", '{"message": "a"}\n{"message"', "Line 2"),
        ("a.json", '[{"message": "a"}]', "one JSON list"),
    ],
    ids=lambda value: value[:30],
)
async def test_a_bad_file_names_its_cause(name, content, cause):
    with pytest.raises(Failure, match=cause):
        await case_files.read(name, content.encode(), ENTRY)


def test_a_file_that_is_imported_twice_adds_its_cases_once(signed_in, stored):
    graph = stored()
    for told in ("Cases added: 2. Already there: 0.", "Cases added: 0. Already there: 2."):
        file = SimpleUploadedFile("a.csv", CSV.encode())
        assert told in signed_in.post(f"/graphs/{graph.pk}/cases/import/", {"file": file}, follow=True).text
