"""The filters that imported requests and calls are written with."""

import pytest

from graphs.engine.phrases import Failure
from graphs.templating.templates import value_of


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ('{"a": [1, 2.5, null]}', {"a": [1, 2.5, None]}),
        ("{a: 'it's', b: [True, None,], /* more */ c: 'x\\u00e9'", {"a": "it's", "b": [True, None], "c": "xé"}),
        ("```json\n[1]\n```", [1]),
        ("12 monkeys", "12 monkeys"),
        ("{not an object}", "{not an object}"),
        ("[1] and more", "[1] and more"),
        ({"a": "1"}, {"a": "1"}),
    ],
)
async def test_repair_json_gives_the_value_or_leaves_the_text(given, expected):
    assert await value_of("input | repair_json", {"input": given}) == expected


async def test_without_blanks_keeps_zero_false_and_empty_lists():
    given = {"a": None, "b": " ", "c": 0, "d": False, "e": []}
    assert await value_of("input | without_blanks", {"input": given}) == {"c": 0, "d": False, "e": []}
    with pytest.raises(Failure, match="takes an object"):
        await value_of("input | without_blanks", {"input": "a"})
