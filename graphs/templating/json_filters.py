"""Filters that make the values of a request out of texts."""

from contextlib import suppress
from json import JSONDecoder

from graphs.engine.values import Value, as_text, parse_json
from graphs.templating import loose_json


def repair_json(value: Value, among_words: bool = False) -> Value:
    """The value that a text spells as JSON, even carelessly. Any other text stays as it is."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError):
        return parse_json(value)
    text = value.strip()
    if among_words and not text.startswith("["):
        answer = text.rpartition("</think>")[2]
        with suppress(ValueError):
            return parse_json(answer[(start := answer.index("{")) : JSONDecoder().raw_decode(answer, start)[1]])
    if text.startswith(("{", "[", "```json", "```\n")) or text in ("True", "False"):
        with suppress(ValueError):
            return loose_json.value_of(loose_json.repaired(text))
    return value


def without_blanks(value: Value) -> dict[str, Value]:
    """The object without the keys whose values are null or only white space."""
    if not isinstance(value, dict):
        raise ValueError("without_blanks takes an object")
    return {key: item for key, item in dict.items(value) if as_text(item).strip()}
