"""The value of a parameter that a model did not give, inside an HTTP tool's template: see `optional_parameters`."""

from collections.abc import Callable, Iterator
from typing import Any

from graphs.engine.values import Value


class Missing:
    """It is null to conditions and filters. Printed, alone or within an object, it is its marker."""

    def __init__(self, marker: str) -> None:
        self._marker = marker

    def __bool__(self) -> bool:
        return False

    def __iter__(self) -> Iterator[Value]:
        return iter(())

    def __str__(self) -> str:
        return ""


def with_markers(value: Value) -> Value:
    return _replaced(value, lambda missing: missing._marker)


def taking_nulls(function: Callable[..., Value]) -> Callable[..., Value]:
    """For a filter or a test."""
    return lambda *arguments, **named: function(*_replaced(arguments, lambda _missing: None), **named)


def or_marker(printed: Value, marker: str, also_if_empty: bool) -> Value:
    value = printed["value"]
    return marker if value is None or (also_if_empty and value in ("", [])) else value


def _replaced(value: Any, replacement: Callable[[Missing], Value]) -> Value:
    """Only what the template has built is searched. What it was given is of subclasses, and holds no Missing."""
    if type(value) is dict:
        return {key: _replaced(item, replacement) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_replaced(item, replacement) for item in value)
    return replacement(value) if isinstance(value, Missing) else value
