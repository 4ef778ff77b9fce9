"""Filters that make the values of a request out of texts."""

import ast
import json
import re
from contextlib import suppress

from graphs.engine.values import Value, as_text, parse_json

_FENCED = re.compile(r"```\w*+(.*)```", re.DOTALL)
_NOT_GIVEN = object()


def fromjson(value: Value, default: Value = _NOT_GIVEN) -> Value:
    """Also reads JSON in a block of code, as models write it, and a value as Python prints it."""
    if not isinstance(value, str):
        return value
    text = (found[1] if (found := _FENCED.fullmatch(value.strip())) else value).strip()
    with suppress(ValueError):
        return parse_json(text)
    if text.startswith(("{", "[")) or text in ("True", "False", "None"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse_json(json.dumps(ast.literal_eval(text)))
    if default is _NOT_GIVEN:
        raise ValueError(f"“{text[:40]}” is not JSON")
    return default


def without_blanks(value: Value) -> dict[str, Value]:
    """The object without the keys whose values are null or only white space."""
    if not isinstance(value, dict):
        raise ValueError("without_blanks takes an object")
    return {key: item for key, item in dict.items(value) if as_text(item).strip()}
