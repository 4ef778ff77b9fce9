"""Reads JSON from outside into typed messages. Only this can find input malformed: any later error is a bug."""

from typing import Any

import msgspec

from graphs.engine.values import Value, parse_json


class Malformed(Exception):
    """The input does not have the form that was expected. The text says where, for the log."""


def read_shape(text: str | bytes, shape: Any) -> Any:
    """`shape` is any type that msgspec knows, such as a Struct or a union of tagged ones."""
    try:
        value = parse_json(text)
    except ValueError as error:
        raise Malformed(str(error)) from None
    return as_shape(value, shape)


def as_shape(value: Value, shape: Any) -> Any:
    # From parsed JSON, since msgspec's own parser refuses half of a surrogate pair, which browsers and models do send.
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Malformed(str(error)) from None
