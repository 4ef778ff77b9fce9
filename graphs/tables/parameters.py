"""A query with its values apart from its text, and how each database wants the two."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text

Dialect = Literal["duckdb", "postgresql", "mysql"]

INPUT = "input"  # the table that holds what a step is given
MARK = "\ufdd0"  # a noncharacter, on both sides of the number of a value
ERROR_CHARS = 1_000

_MARKED = re.compile(f"{MARK}([0-9]+){MARK}")
_COMMON = rf"""
    | (?P<comment> --[^\n]* | /\*.*?\*/ )
    | (?P<membership> (?P<negated>\bnot\s+)? \bin \s* (?P<open>\(\s*)? {MARK}(?P<listed>[0-9]+){MARK} (?(open)\s*\)) )
    | (?P<ordering> \b(?:order|group) \s+ by \s+ {MARK} )
    | {MARK}(?P<number>[0-9]+){MARK}
"""
_TYPE = r"(?: \b(?P<type> date|time|timestamp|timestamptz|interval ) \s* )?"  # as in date '2026-01-02'
_UNIT = r"(?: \s+ (?P<unit> (?:second|minute|hour|day|week|month|quarter|year)s? ) \b )?"
_FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE
_STANDARD = re.compile(rf"""{_TYPE} (?P<text> '(?:[^']|'')*+' ) {_UNIT} | (?P<name> "[^"]*+" ) {_COMMON}""", _FLAGS)
_MYSQL = re.compile(
    rf"""{_TYPE} (?P<text> '(?:[^'\\]|\\.|'')*+' | "(?:[^"\\]|\\.|"")*+" ) {_UNIT}
    | (?P<name> `[^`]*+` ) | \#[^\n]* {_COMMON}""",
    _FLAGS,
)

VALUE_IS_NO_QUERY = _(
    "Each {{ … }} in a query is a value, and is never run as SQL. To run a query that a model writes, "
    "give an agent the SQL tool."
)


@dataclass(frozen=True)
class Query:
    text: str  # with the number of a value, between two marks, where that value goes
    values: tuple[Value, ...] = ()

    def written_for(self, dialect: Dialect) -> tuple[str, list[Any]]:
        """The text with that database's placeholders, and the values in their order. Raises Failure."""
        if not self.values:
            return self.text, []
        if _MARKED.match(self.text.lstrip()):
            raise Failure(VALUE_IS_NO_QUERY)
        bound: list[Any] = []

        def bind(value: Value) -> str:
            bound.append(_adapted(value, dialect))
            return "?" if dialect == "mysql" else f"${len(bound)}"

        def replace(found: re.Match[str]) -> str:
            if MARK not in found[0]:
                return found[0]
            if found["name"] or found["ordering"]:
                raise Failure(_("A {{ … }} can be a value, but not the name of a table or a column."))
            if found["text"]:
                return _literal(self._filled(found["text"]), found["type"] or "", found["unit"] or "", dialect, bind)
            if found["membership"]:
                value = self.values[int(found["listed"])]
                if isinstance(value, str) and "," in value:
                    raise Failure(_("After “in”, give the list itself, and not a text with commas."))
                placeholders = list(map(bind, value if isinstance(value, list) else [value]))
                return _membership(placeholders, bool(found["negated"]), dialect)
            return bind(self.values[int(found["number"])]) if found["number"] else " "

        return (_MYSQL if dialect == "mysql" else _STANDARD).sub(replace, self.text), bound

    def _filled(self, literal: str) -> str:
        """People write '%{{ name }}%'. All of such a text is one value."""
        quote, inner = literal[0], literal[1:-1]
        return _MARKED.sub(lambda found: as_text(self.values[int(found[1])]), inner.replace(quote * 2, quote))


def _literal(text: str, kind: str, unit: str, dialect: Dialect, bind: Callable[[Value], str]) -> str:
    """A type's name may stand before a literal, but a value must be cast."""
    if kind.lower() == "interval" and dialect != "mysql":
        return f"CAST({bind(f'{text} {unit}'.strip())} AS INTERVAL)"
    if kind and kind.lower() != "interval":
        kind = "DATETIME" if dialect == "mysql" and kind.lower() == "timestamp" else kind
        return f"CAST({bind(text)} AS {kind}) {unit}"
    return f"{kind} {bind(text)} {unit}"


def _membership(placeholders: list[str], is_negated: bool, dialect: Dialect) -> str:
    """SQL has no empty list."""
    if not placeholders and dialect == "postgresql":
        return "<> ALL('{}')" if is_negated else "= ANY('{}')"
    nothing = "SELECT NULL FROM (SELECT 1) AS one WHERE false"
    return f"{'NOT ' * is_negated}IN ({', '.join(placeholders) or nothing})"


def _adapted(value: Value, dialect: Dialect) -> Any:
    """A float is bound as the decimal that it reads as, since 0.1 must equal 0.1 in a column of decimals."""
    if isinstance(value, dict) or (isinstance(value, list) and (dialect == "mysql" or _is_nested(value))):
        return json.dumps(value, ensure_ascii=False)
    return Decimal(repr(value)) if isinstance(value, float) and "e" not in repr(value) else value


def _is_nested(items: list[Value]) -> bool:
    return any(isinstance(each, dict | list) for each in items)


def quoted(name: str, quote: str = '"') -> str:
    return quote + name.replace(quote, quote * 2) + quote


def refusal(words: str) -> Failure:
    return Failure(_("The database answered: %(words)s", words=words.strip()[:ERROR_CHARS]))
