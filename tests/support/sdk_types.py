"""Checks a request's body against the type that a provider's own SDK declares for it.

pydantic would let unknown keys through, and would not look inside an `Iterable`.
"""

import collections.abc
import types
import typing
from functools import cache

import typing_extensions

_LISTS = (list, collections.abc.Iterable, collections.abc.Sequence)
_hints = cache(typing_extensions.get_type_hints)


def faults(value, kind, path="body"):
    """Each place where the value is not of that type."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if isinstance(kind, typing_extensions.TypeAliasType):
        return faults(value, kind.__value__, path)
    if isinstance(origin, typing_extensions.TypeAliasType):
        return faults(value, origin.__value__[arguments], path)
    if origin is typing.Annotated:
        return faults(value, arguments[0], path)
    if origin in (typing.Union, types.UnionType):
        return min((faults(value, each, path) for each in arguments), key=_distance)
    if typing_extensions.is_typeddict(kind) and isinstance(value, dict):
        return _faults_of_object(value, kind, path)
    if origin in _LISTS and isinstance(value, list):
        return [fault for place, item in enumerate(value) for fault in faults(item, arguments[0], f"{path}.{place}")]
    return [] if _is_of(value, origin or kind, arguments) else [f"{path} is {value!r:.40}"]


def _is_of(value, kind, arguments):
    if kind is typing.Literal:
        return value in arguments
    if kind is float:
        return type(value) in (int, float)
    return kind in (typing.Any, object) or type(value) is kind


def _faults_of_object(value, kind, path):
    hints = _hints(kind)
    marked = _hints(kind, include_extras=True)
    required = [key for key, hint in marked.items() if typing.get_origin(hint) is typing.Required]
    return [
        *(f"{path}.{key} is missing" for key in required if key not in value),
        *(f"{path}.{key} is unknown" for key in value if key not in hints),
        *(fault for key in value if key in hints for fault in faults(value[key], hints[key], f"{path}.{key}")),
    ]


def _distance(found):
    """Of a union's members, the one to report is that whose faults are fewest and lie deepest."""
    return len(found), -sum(fault.count(".") for fault in found)
