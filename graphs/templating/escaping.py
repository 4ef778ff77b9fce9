"""Escapes each value that a template prints for where it stands: in a URL, a form or a JSON document."""

import re
import secrets
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote, urlencode

import minijinja

from graphs.engine.values import Value, as_text
from graphs.templating import jinja_filters
from graphs.templating.missing_values import with_markers

_BINDING_TAGS = ("set", "with", "for", "macro", "call")
_ENCODING_PRESERVING_FILTERS = ("replace", "lower", "upper", "trim", "truncate", "join")
_ESCAPE_OR_PLUS = re.compile(r"(%[0-9A-Fa-f]{2}|\+)")


class _Encoded(NamedTuple):
    """A text of which the author has percent-encoded some parts, or all."""

    written: str
    escaped: str


class Escaping:
    """The state of one rendering. Each value prints as a placeholder, and is escaped once its position is known.

    A string cannot carry the fact that `urlencode` made it. So that filter's results are recorded, and searched for in
    the output of any tag that may contain one.
    """

    def __init__(self, context: str, plain: minijinja.Environment) -> None:
        self._context, self._plain = context, plain
        self._values: list[Value] = []
        self._prefix = secrets.token_hex(8)
        self._placeholders = re.compile(f"{self._prefix}(\\d+);")
        self._encoded: set[str] = set()
        self._maybe_encoded_names = {"urlencode"}  # and every name that the template binds

    def add_to(self, environment: minijinja.Environment) -> None:
        environment.finalizer = self._defer
        if self._context != "json":
            environment.add_filter("urlencode", self._urlencode)
            environment.add_filter("tojson", _json_to_be_escaped)
            environment.add_filter("_defer_encoded", self._defer_encoded)
            for name in _ENCODING_PRESERVING_FILTERS:
                environment.add_filter(name, partial(self._filtered, name))

    def rewrite_tag(self, opener: str, source: str) -> str:
        if opener.endswith(_BINDING_TAGS):
            first_names = re.findall(r"\w+", re.split(r"=|\bin\b", source)[0])
            self._maybe_encoded_names.update(first_names, re.findall(r"(\w+)\s*=(?!=)", source))
        if self._context == "json" or self._maybe_encoded_names.isdisjoint(re.findall(r"\w+", source)):
            return source
        if opener.startswith("{{"):
            return f" ({source}) | _defer_encoded"
        return f"{source} | _defer_encoded" if opener.endswith("filter") else source

    def escaped(self, rendered: str) -> str:
        pieces = self._placeholders.split(rendered)
        in_string = False
        for place in range(1, len(pieces), 2):
            value, before = self._values[int(pieces[place])], pieces[place - 1]
            if self._context == "json":
                in_string ^= re.sub(r"\\.", "", before).count('"') % 2 == 1
                pieces[place] = as_text([as_text(value)])[2:-2] if in_string else as_text([value])[1:-1]
            elif self._context == "url" and place == 1 and not before:
                pieces[place] = _as_written(value)  # the address itself
            else:
                pieces[place] = value.escaped if isinstance(value, _Encoded) else quote(as_text(value), safe="")
                text = unquote(pieces[place])
                if self._context == "url" and text in (".", "..") and "?" not in "".join(pieces[:place]):
                    raise ValueError(f"“{text}” cannot be part of a path")  # escaped or not, it would lead elsewhere
        if self._prefix in (result := "".join(pieces)).lower():
            raise ValueError("a filter cannot change what a block or a macro has printed in a request")
        return result

    def _urlencode(self, value: Value) -> str:
        value = with_markers(value)
        if (pairs := _pairs_in(value)) is not None:
            texts = [(as_text(key), as_text(item)) for key, item in pairs if item is not None]
            self._encoded.add(query := urlencode(texts, quote_via=quote))
            return minijinja.Markup(query)
        encoded = quote(self._resolved(as_text(value)))
        self._encoded |= {encoded, encoded.replace("%20", "+")}  # the second, as the method `replace` would make it
        return encoded

    def _filtered(self, name: str, value: Value, /, *arguments: Value, **named: Value) -> Value:
        """Applies the usual filter, and records its result as encoded if its input was.

        minijinja has no call for a filter by its name, so the filter runs in an expression of the plain environment.
        """
        # An undefined value arrives as None, which `replace` would spell out.
        if name == "replace":
            value, arguments = "" if value is None else value, tuple("" if each is None else each for each in arguments)
        call = f"value | {name}(*arguments, **named)"
        result = self._plain.eval_expr(call, value=value, arguments=arguments, named=named)
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str) and each in self._encoded for each in items):
            return result
        self._encoded.add(result)
        return minijinja.Markup(result) if isinstance(value, minijinja.Markup) else result

    def _defer(self, value: Value) -> str:
        if isinstance(value, minijinja.Markup):
            return value
        return self._placeholder_for(self._resolved(value) if isinstance(value, str) else with_markers(value))

    def _defer_encoded(self, value: Value) -> Value:
        if isinstance(value, minijinja.Markup) or not isinstance(value, str):
            return value
        if not _ESCAPE_OR_PLUS.search(text := self._resolved(value)):
            return text
        if text in self._encoded or self._was_truncated(text):
            parts = [text]
        elif not (parts := sorted((each for each in self._encoded if each and each in text), key=len, reverse=True)):
            return text
        pieces = re.split(f"({'|'.join(map(re.escape, parts))})", text)
        escaped = (
            _quote_except_escapes(each) if place % 2 else quote(each, safe="") for place, each in enumerate(pieces)
        )
        return minijinja.Markup(self._placeholder_for(_Encoded(text, "".join(escaped))))

    def _was_truncated(self, text: str) -> bool:
        return "%" in text and any(each.startswith(text) for each in self._encoded)

    def _placeholder_for(self, value: Value) -> str:
        self._values.append(value)
        return f"{self._prefix}{len(self._values) - 1};"

    def _resolved(self, text: str) -> str:
        """Replaces the placeholders in the output of a macro or a `set` block, which is now used as a value."""
        return self._placeholders.sub(lambda found: _as_written(self._values[int(found[1])]), text)


def _as_written(value: Value) -> str:
    return value.written if isinstance(value, _Encoded) else as_text(value)


def _json_to_be_escaped(*arguments: Value, **named: Value) -> str:
    """`tojson` for a URL or a form: its result is not marked safe, so it is escaped like any other value."""
    return str.__str__(jinja_filters.tojson(*arguments, **named))


def _pairs_in(value: Value) -> Iterable[Sequence[Value]] | None:
    if isinstance(value, dict):
        return dict.items(value)
    are_pairs = isinstance(value, list) and all(isinstance(each, list | tuple) and len(each) == 2 for each in value)
    return value if are_pairs else None


def _quote_except_escapes(text: str) -> str:
    pieces = _ESCAPE_OR_PLUS.split(text)
    pieces[::2] = [quote(piece, safe="") for piece in pieces[::2]]
    return "".join(pieces)
