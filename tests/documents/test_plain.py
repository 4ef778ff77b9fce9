import pytest

from graphs.documents.plain import blocks_of, excerpt_of

PRICES = """## Прайс

| Артикул | Название | Цена |
| --- | --- | --- |
| НС-4076 | Насос \\| малый | 2010 |
| НС-4077 | Кран<br>шаровой | 2020 |"""


def test_a_passage_is_its_headings_tables_and_prose():
    heading, table, prose = blocks_of(f"{PRICES}\n\nSee **the** [terms](http://a.example/b), 2 * 3.")
    assert (heading.text, prose.text) == ("Прайс", "See the terms, 2 * 3.")
    assert table.rows[1:] == (["НС-4076", "Насос | малый", "2010"], ["НС-4077", "Кран\nшаровой", "2020"])


@pytest.mark.parametrize(
    "text",
    [
        "x = 2**10 + 3**4",
        "def f(*a, **kw): return g(**kw)",
        "handlers[name](event)",
        r"C:\_data\#1<br>",
        "```\n**as** [it](/is)\n``` and `**this**`",
    ],
)
def test_what_only_looks_like_markdown_is_shown_as_written(text):
    assert [block.text for block in blocks_of(text)] == [text]


@pytest.mark.parametrize(
    ("passage", "question", "excerpt"),
    [
        (PRICES, "Какая цена у НС-4077?", "НС-4077 · Кран шаровой · 2020"),
        (PRICES, "Сколько стоят насосы?", "НС-4076 · Насос | малый · 2010"),
        ("# Pets\n\nDogs stay out. The cat is\ncalled Biscuit. It sleeps.", "Which cat?", "The cat is called Biscuit."),
        ("- Close it\n- Drain it", "drain", "- Drain it"),
        ("小狗在外面。猫叫饼干。", "猫叫什么？", "猫叫饼干。"),
        ("First. Second.", "unrelated", "First."),
        ("word " * 100 + "key", "key", "…d " + "word " * 19 + "key"),
        ("# Plan\n## Ship", "ship", "Ship"),
        ("word " * 100, "word", "word " * 39 + "word…"),
        ("", "anything", ""),
    ],
)
def test_an_excerpt_is_the_part_that_was_asked_about(passage, question, excerpt):
    assert excerpt_of(passage, question) == excerpt
