"""Values are JSON values; this is how they become text."""

import json
from collections.abc import Callable
from typing import Any, NoReturn

from graphs.engine import limits

Value = Any


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def parse_json(text: str | bytes, make_object: Callable[[list[tuple[str, Value]]], Value] | None = None) -> Value:
    """Strict JSON that is safe to store and send on. Raises ValueError."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a JSON value")

    def finite(number: str) -> float:
        return refuse(number) if abs(parsed := float(number)) == float("inf") else parsed

    too_deep = ValueError(f"nested more than {limits.NESTING} levels deep")
    try:
        value = json.loads(text, parse_constant=refuse, parse_float=finite, object_pairs_hook=make_object)
    except RecursionError:
        raise too_deep from None
    if is_nested_deeper(value, limits.NESTING):
        raise too_deep
    return value


def is_nested_deeper(value: Value, limit: int) -> bool:
    level = [value]
    for _depth in range(limit + 1):
        nested = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [item for items in nested for item in items]):
            return False
    return True
