"""Filters that make the values of a request out of texts."""

import re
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
    answer = text.rpartition("</think>")[2]
    if among_words and (opening := re.search(r"""[{\[]\s*["'{\[]""", answer)):  # "[1]" is a footnote
        text = answer[opening.start() :]
        with suppress(ValueError):
            return parse_json(text[: JSONDecoder().raw_decode(text)[1]])
        text = text.partition("```")[0]
    if text.startswith(("{", "[", "```json", "```\n")) or text in ("True", "False"):
        with suppress(ValueError):
            return loose_json.value_of(loose_json.repaired(text))
    return value


def without_blanks(value: Value) -> dict[str, Value]:
    """The object without the keys whose values are null or only white space."""
    if not isinstance(value, dict):
        raise ValueError("without_blanks takes an object")
    return {key: item for key, item in dict.items(value) if as_text(item).strip()}
