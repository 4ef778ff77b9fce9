"""The value of a parameter that a model did not give, inside an HTTP tool's template: see `optional_parameters`."""

from collections.abc import Callable, Iterator
from typing import Any

from graphs.engine.values import Value


class Missing:
    """A parameter that was not given. Conditions and filters see null. In output it becomes its marker."""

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


def with_missing_as_null(function: Callable[..., Value]) -> Callable[..., Value]:
    """Wraps a filter or a test, so that it gets None for each `Missing` in its positional arguments."""
    return lambda *arguments, **named: function(*_replaced(arguments, lambda _missing: None), **named)


def or_marker(printed: Value, marker: str, also_if_empty: bool) -> Value:
    value = printed["value"]
    return marker if value is None or (also_if_empty and value in ("", [])) else value


def _replaced(value: Any, replacement: Callable[[Missing], Value]) -> Value:
    """Replaces each `Missing`. Subclasses of dict and list are skipped: they are inputs, and cannot hold one."""
    if type(value) is dict:
        return {key: _replaced(item, replacement) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_replaced(item, replacement) for item in value)
    return replacement(value) if isinstance(value, Missing) else value
