"""JSON as models really write it, and schemas as people really write them."""

import pytest

from graphs.providers.schemas import closed, without_nullable
from tests.support.graphs import node
from tests.support.running import run

KIWI = '{"answer": "kiwi"}'
TEXT = {"type": "string"}


def of(**properties):
    return {"type": "object", "properties": properties}


@pytest.mark.parametrize(
    "reply",
    [
        f"Here it is: {KIWI} Anything else?",
        f"```JSON\n{KIWI}\n```",
        f'It\'s "easy" [1]. {KIWI} See [2].',
        f'Not {{"answer": "fig"}}, but {KIWI}',
        f'{KIWI} for the schema {{"type": "object"}}',
        f"Use {{braces}} like so:\n```\n{KIWI}\n```\nor ```this```",
    ],
)
async def test_words_around_the_json_cost_no_repair(provider, reply):
    provider.script(reply)
    turn = await run(reply=node("structured_output_llm"))
    assert (turn.output("reply"), len(provider.requests)) == ({"answer": "kiwi"}, 1)


@pytest.mark.parametrize("reply", [f'{{"inner": {KIWI}, "more": ', f"{{inner: {KIWI}}}", "[" * 100_000], ids=len)
async def test_a_whole_object_within_a_broken_one_is_not_the_answer(provider, reply):
    provider.script(reply)
    provider.script('{"answer": "mended"}')
    assert (await run(reply=node("structured_output_llm"))).output("reply") == {"answer": "mended"}


@pytest.mark.parametrize("kind", [TEXT, {"type": "string", "enum": ["a"]}])
async def test_nullable_allows_null(provider, kind):
    provider.script('{"a": null}')
    turn = await run(reply=node("structured_output_llm", schema=of(a=kind | {"nullable": True})))
    assert (turn.output("reply"), "nullable" in str(provider.requests)) == ({"a": None}, False)


def test_a_property_or_a_value_named_like_a_keyword_is_left_alone():
    schema = of(nullable={"const": {"nullable": True}}, maxLength=TEXT)
    assert without_nullable(schema) == schema
    assert closed(schema) == schema | {"additionalProperties": False}


def test_a_schema_is_closed_at_every_depth():
    shut = {"additionalProperties": False}
    schema = of(rows={"type": "array", "maxItems": 3, "items": of(a={"oneOf": [TEXT | {"minLength": 1}]})})
    assert closed(schema) == of(rows={"type": "array", "items": of(a={"anyOf": [TEXT]}) | shut}) | shut


@pytest.mark.parametrize("part", [{"type": "object"}, of(a=TEXT) | {"additionalProperties": TEXT}, {}])
def test_a_schema_with_free_keys_or_values_is_not_narrowed(part):
    assert closed(of(inner=part)) is None


@pytest.mark.parametrize("reply", ["The primes are [2, 3, 5] (see [1]).", "Of those in [0, 6) they are [2, 3, 5]"])
async def test_a_footnote_or_an_interval_is_not_the_list(provider, reply):
    provider.script(reply)
    turn = await run(reply=node("structured_output_llm", schema={"type": "array"}))
    assert turn.output("reply") == [2, 3, 5]
