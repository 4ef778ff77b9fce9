"""The filters and tests that minijinja lacks, or in which null and JSON must read as they do elsewhere in Provod."""

import json
import math
import operator
import random
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import minijinja

from graphs.documents.citations import used_by
from graphs.documents.plain import excerpt_of
from graphs.engine.values import Value, as_text
from graphs.templating.jinja_operators import in_order, joined
from graphs.templating.json_filters import repair_json, without_blanks
from graphs.templating.missing_values import Missing, or_marker, with_markers, with_missing_as_null

# These are borrowed from Jinja itself. Each takes text and plain arguments, and reaches into no object.
_FROM_JINJA = ("truncate", "wordcount", "wordwrap", "center", "forceescape", "urlize", "indent")
# The last character of each match needs a backslash.
_MARKDOWN_MARK = re.compile(
    r"""[\\`*_~|$<>\#] | \](?=\() | \[\^ | &(?=\w{1,4}sp;)
    | :(?=//[^\s:]*[\\`*_~|$<>\#])  # as a link, this address would show its backslashes
    | ^[ ]*(?:[-+=](?=[-=\s]|$) | \d+[.)](?=\s|$))  # a list, a rule or a heading's underline
    """,
    re.VERBOSE | re.MULTILINE,
)
_NOT_GIVEN = object()
_ORDER_TESTS = {"<": "lt lessthan", "<=": "le", ">": "gt greaterthan", ">=": "ge"}


def add_to(environment: minijinja.Environment) -> None:
    filters: dict[str, Callable[..., Value]] = {"int": to_int, "float": to_float, "used_in": used_in}
    filters |= {
        each.__name__: each for each in (string, lower, upper, trim, join, markdown_text, excerpt, python, xmlattr)
    }
    filters |= {"repair_json": repair_json, "without_blanks": without_blanks}
    filters |= {name: partial(_call_jinja_filter, name) for name in _FROM_JINJA}
    tests: dict[str, Callable[..., bool]] = {
        "none": lambda value: value is None,  # also true for a port with no value
        "matching": lambda value, pattern: bool(re.search(pattern, as_text(value))),
    }
    tests |= {name: _order_test(sign) for sign, names in _ORDER_TESTS.items() for name in (sign, *names.split())}
    tests |= dict.fromkeys(("eq", "equalto", "=="), operator.eq) | dict.fromkeys(("ne", "!="), operator.ne)
    for name, function in filters.items():
        environment.add_filter(name, with_missing_as_null(function))
    for name, function in tests.items():
        environment.add_test(name, with_missing_as_null(function))
    environment.add_global("_in_order", with_missing_as_null(in_order))
    environment.add_global("_joined", with_missing_as_null(joined))
    # These receive a `Missing` as it is, and not as null.
    environment.add_filter("tojson", tojson)
    environment.add_filter("flatten", flatten)
    environment.add_filter("random", pick)
    environment.add_filter("_or_marker", or_marker)
    environment.add_global("_missing", Missing)
    environment.add_test("_missing", lambda value: isinstance(value, Missing))


def string(value: Value) -> str:
    return as_text(value)


def lower(value: Value) -> str:
    return as_text(value).lower()


def upper(value: Value) -> str:
    return as_text(value).upper()


def trim(value: Value, chars: str | None = None) -> str:
    return as_text(value).strip(chars)


def join(items: Value, d: str = "", attribute: str | int | None = None) -> str:
    """The separator is called `d`, as in Jinja, so that templates can pass it by keyword."""
    keys = [] if attribute is None else str(attribute).split(".")
    return d.join(as_text(_dig(item, keys)) for item in items or ())


def tojson(
    value: Value,
    indent: int | None = None,
    *,
    ensure_ascii: bool = False,
    sort_keys: bool = False,
    separators: tuple[str, str] | None = None,
) -> Any:
    """Jinja has only `indent`. People know the others from `json.dumps`, and from models' chat templates."""
    text = json.dumps(
        with_markers(value), indent=indent, ensure_ascii=ensure_ascii, sort_keys=sort_keys, separators=separators
    )
    return minijinja.safe(text)


def to_int(value: Value, default: Value = _NOT_GIVEN, base: int = 10) -> Value:
    """Unlike minijinja's, this and `to_float` take a text with white space around it, as a model's reply may have."""
    with suppress(TypeError, ValueError):
        return int(value, base) if isinstance(value, str) else int(value)
    number = to_float(value, None)
    return _fallback(value, default, 0) if number is None else int(number)


def to_float(value: Value, default: Value = _NOT_GIVEN) -> Value:
    with suppress(TypeError, ValueError):
        if math.isfinite(number := float(value)):
            return number
    return _fallback(value, default, 0.0)


def _fallback(value: Value, default: Value, zero: float) -> Value:
    """The result for a value that is not a number. Jinja gives zero, which hides mistakes. Here only null does."""
    if default is _NOT_GIVEN and value is not None:
        raise ValueError(f"“{as_text(value)[:40]}” is not a number")
    return zero if default is _NOT_GIVEN else default


def xmlattr(value: Value, autospace: bool = True) -> str:
    return str(_jinja().call_filter("xmlattr", dict(dict.items(value)), [autospace]))


def markdown_text(value: Value) -> str:
    """Escapes Markdown, so that the chat shows the text literally."""
    return _MARKDOWN_MARK.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", as_text(value))


def excerpt(value: Value, question: Value = "") -> str:
    return excerpt_of(as_text(value), as_text(question))


def used_in(passages: Value, answer: Value, question: Value = "") -> list[Value]:
    """Those of the passages, or texts, that the answer drew on."""
    items = list(passages or ())
    texts = [as_text(_dig(item, ["text"]) if isinstance(item, dict) else item) for item in items]
    return [items[index] for index in sorted(used_by(as_text(answer), as_text(question), texts))]


def python(value: Value, null: str = "") -> str:
    """The value as Python's `str` prints it, which is also how Jinja2 does."""
    return null if value is None else str(value)


def flatten(items: Value) -> Value:
    """Flattens one level and drops nulls, if every other item is a list. Otherwise returns the items unchanged."""
    lists = [item for item in items or () if item is not None]
    is_nested = lists and all(isinstance(item, list) for item in lists)
    return [each for item in lists for each in item] if is_nested else items


def pick(items: Value) -> Value:
    return random.choice(list(items)) if items else None


def _dig(value: Value, keys: list[str]) -> Value:
    for key in keys:
        if isinstance(value, list):
            value = value[int(key)]
        else:
            value = dict.get(value, key) if isinstance(value, dict) else None
    return value


def _order_test(sign: str) -> Callable[[Value, Value], bool]:
    return lambda left, right: in_order(left, sign, right)


def _call_jinja_filter(name: str, value: Value, /, *arguments: Value, **named: Value) -> Value:
    try:
        result = _jinja().call_filter(name, as_text(value), arguments, named)
    except (TypeError, AssertionError):
        raise ValueError(f"the arguments of {name} do not fit it") from None
    return result if isinstance(result, int) else str(result)


@cache
def _jinja() -> Any:
    import jinja2  # few templates need it

    return jinja2.Environment()
