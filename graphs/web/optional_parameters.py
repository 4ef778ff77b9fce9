"""Leaves out of an HTTP tool's request whatever would have held a parameter that the model did not give.

Sending such a field empty would clear it on the server. So the templates are rewritten to print a marker in place of a
missing value, and each JSON member, query pair, form field or header that comes out as only that marker is removed.
"""

import json
import re
import secrets
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import quote, unquote_plus

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text, parse_json
from graphs.templating import name_uses
from graphs.templating.name_uses import PATH, STRING, outside_filters

_ARGUMENTS = rf"""\( (?: {STRING} | [^()"'] )*+ \)"""
_FILTER_OR_METHOD = rf"\s*+ [|.] \s*+ (?!(?:default|d)\b) \w++ (?:{_ARGUMENTS})?"
_VALUE_STARTS = re.compile(r"(?: \{\{[-+]? | : | \bdict\([^()]*= ) \s*\Z", re.VERBOSE)
_WHOLE_VALUE = re.compile(
    rf"(?P<read> {PATH} (?: \s+or\s+ {PATH} )*+ ) (?:{_FILTER_OR_METHOD})*+ \s*+ [-+]? [,}})]", re.VERBOSE
)
_CONDITIONAL = re.compile(rf"{STRING} | (?P<opens>[(\[]) | (?P<closes>[)\]]) | \b(?P<word>if|else)\b", re.VERBOSE)
_ASKS_IF_DEFINED = re.compile(r"\s* (?: \|\s*(?:default|d) | is\s+(?:not\s+)?(?:un)?defined )\b", re.VERBOSE)
_PRINT = re.compile(rf"""(?<=\{{\{{) [-+]?+ (?P<expression> (?: {STRING} | [^"'{{}}] )*? ) [-+]? \}}\}}""", re.VERBOSE)
_FALLBACK = re.compile(r"^[^|]*\|\s*(?:default|d)\b|\bor\b")
_SET = re.compile(r"\{%[-+]?\s*set\s+(?P<name>\w+)\s*=(?P<expression>.*?)%\}", re.DOTALL)
_FOR = re.compile(r"\{%[-+]?\s*for\s(?P<name>[\w\s,]+?)\sin\b(?P<expression>.*?)%\}", re.DOTALL)
_SEPARATORS = " \t\r\n,;:/|%*-"
_LOOK_BACK_CHARS = 500


class OptionalParameters:
    """Rewrites the templates of one tool call, and prunes their output. With no arguments, it changes nothing."""

    def __init__(self, arguments: dict[str, Value]) -> None:
        self._arguments = arguments
        self._printed_lists: list[Value] = []  # list arguments that a template prints with no filter
        self._marker = f"missing{secrets.token_hex(8)}"  # no escaping changes it, and no value holds it

    def template(self, source: str) -> str:
        """Rewritten so that a missing parameter prints the marker, and is undefined to `default` and `is defined`."""
        source = self._with_values_marked(self._with_prints_marked(source), self._arguments.keys())
        if not (holders := self._names_holding_markers(source)):
            return source
        from graphs.templating.jinja_operators import with_nulls_compared  # few templates need it in the server

        return with_nulls_compared(self._with_values_marked(source, holders), holders)

    def _with_prints_marked(self, source: str) -> str:
        """Marks any `{{ … }}` that reads a parameter and gives null, or reads a missing one and comes out empty."""
        missing = {name for name, value in self._arguments.items() if value is None}
        missing |= {found["name"] for found in _SET.finditer(source) if _reads(found["expression"], missing)}
        uses = [use.span[0] for use in name_uses.in_template(source, missing | self._arguments.keys())]
        for found in reversed(list(_PRINT.finditer(source))):
            start, end = found.span("expression")
            if any(start <= use < end for use in uses):
                source = f"{source[:start]} {self._marked(found['expression'], missing)} {source[end:]}"
        return source

    def _marked(self, expression: str, missing: set[str]) -> str:
        """Wraps the expression to print the marker. Each branch of a conditional is separate: one may mean empty."""
        if parts := _parts_of_conditional(expression):
            then, test, otherwise = parts
            return f"{self._marked(then, missing)} if {test} else {self._marked(otherwise, missing)}"
        if isinstance(whole := self._arguments.get(expression.strip()), list):
            self._printed_lists.append(whole)
        elif _reads(expression, missing | self._arguments.keys()) and not _has_a_fallback(expression, missing):
            return f"{{'value': {expression}}} | _or_marker('{self._marker}', {_reads(expression, missing)})"
        return expression

    def _with_values_marked(self, source: str, names: Collection[str]) -> str:
        """Marks a parameter that stands as a whole value, as in an object, where a filter could turn null into 0."""
        uses = outside_filters(source, name_uses.in_template(source, names))
        for start, name in reversed([(use.span[0], use.root) for use in uses]):
            before, end = source[:start], start + len(name)
            if _ASKS_IF_DEFINED.match(source, end):
                source = f"{before}({name} if {name} is not none){source[end:]}"
            elif _VALUE_STARTS.search(before[-_LOOK_BACK_CHARS:]) and (value := _WHOLE_VALUE.match(source, start)):
                is_missing = f"({value['read']}) is none or ({value['read']}) is undefined"
                source = f"{before}_missing('{self._marker}') if {is_missing} else {source[start:]}"
        return source

    def _names_holding_markers(self, source: str) -> set[str]:
        """The names that `set` or `for` binds to an object with a marked member, or to a part of one."""
        names: set[str] = set()
        for found in sorted([*_SET.finditer(source), *_FOR.finditer(source)], key=re.Match.start):
            if self._marker in found["expression"] or _reads(found["expression"], names):
                names.update(re.findall(r"\w+", found["name"]))
        return names

    def is_missing(self, text: str) -> bool:
        """Whether the text holds a marker, and nothing else but markers and separators."""
        return self._marker in text and not self.text(text).strip(_SEPARATORS)

    def text(self, text: str) -> str:
        """Removes the markers, for a place where a missing value can only be empty."""
        return text.replace(self._marker, "")

    def header(self, value: str) -> str:
        """A header's value, without markers. A list parameter becomes its items, joined by commas."""
        return self.text(value) if (items := self._listed(value)) is None else ",".join(map(as_text, items))

    def is_missing_in_path(self, address: str) -> bool:
        return self._marker in address.partition("?")[0]

    def url(self, address: str) -> str:
        address, hash_sign, fragment = address.partition("#")
        path, _question_mark, query = address.partition("?")
        if query:
            address = f"{path}?{kept}" if (kept := self.pairs(query)) else path
        return self.text(address + hash_sign + fragment)

    def pairs(self, encoded: str) -> str:
        """Drops the missing pairs of a query or a form. A list parameter gives one pair for each item."""
        kept = []
        for pair in encoded.split("&"):
            name, _equals, value = pair.partition("=")
            if self.is_missing(unquote_plus(name)) or self.is_missing(unquote_plus(value)):
                continue
            if self._marker in value and unquote_plus(value).startswith(('{"', '["')):
                pair = f"{name}={quote(self.json(unquote_plus(value)), safe='')}"
            items = self._listed(unquote_plus(value))
            kept += [pair] if items is None else [f"{name}={quote(as_text(item), safe='')}" for item in items]
        return self.text("&".join(kept))

    def json(self, document: str) -> str:
        if self._marker not in document:
            return document
        try:
            return self.text(as_text([self._pruned(json.loads(document, strict=False))])[1:-1])
        except (ValueError, RecursionError) as error:
            raise Failure(_("The body is not valid JSON: %(cause)s.", cause=error)) from None

    def _pruned(self, value: Value) -> Value:
        if isinstance(value, dict):
            kept = {key: item for key, item in value.items() if not (self.is_missing(key) or self._is_empty(item))}
            return {key: self._pruned(item) for key, item in kept.items()}
        if isinstance(value, list):
            # An item's place may have a meaning, as in a sheet's row, so only those at the end can be left out.
            count = max((place for place, item in enumerate(value, 1) if not self._is_empty(item)), default=0)
            return [None if self._is_empty(item) else self._pruned(item) for item in value[:count]]
        return value

    def _is_empty(self, value: Value) -> bool:
        """Whether it is missing, or is an object or a list of only missing items. Sending `{}` may clear a field."""
        if isinstance(value, dict | list):
            return bool(value) and all(map(self._is_empty, value.values() if isinstance(value, dict) else value))
        return isinstance(value, str) and self.is_missing(value)

    def _listed(self, text: str) -> list[Value] | None:
        """The items, if the text is a list parameter that was printed whole."""
        if text.startswith("["):
            with suppress(ValueError):
                if (items := parse_json(text)) in self._printed_lists:
                    return items
        return None


def _reads(expression: str, names: set[str]) -> bool:
    return any(name_uses.in_expression(expression, names))


def _parts_of_conditional(expression: str) -> tuple[str, str, str] | None:
    """What stands before `if`, between it and `else`, and after that, if those two are in no brackets."""
    depth, words = 0, []
    for found in _CONDITIONAL.finditer(expression):
        depth += bool(found["opens"]) - bool(found["closes"])
        if found["word"] and not depth:
            words.append(found)
    if [found["word"] for found in words[:2]] != ["if", "else"]:
        return None
    first, second = words[:2]
    return expression[: first.start()], expression[first.end() : second.start()], expression[second.end() :]


def _has_a_fallback(expression: str, missing: set[str]) -> bool:
    """Whether the expression gives a default for a missing value. Another missing value does not count."""
    *branches, last = re.split(r"\belse\b", re.sub(STRING, "''", expression, flags=re.VERBOSE))
    return bool(_FALLBACK.search(last) or (branches and not _reads(last, missing)))
