"""Escapes each value that a template prints for where it stands: in a URL, a form or a JSON document."""

import re
import secrets
from urllib.parse import quote, unquote, unquote_plus, urlencode

import minijinja

from graphs.engine.values import Value, as_text
from graphs.nodes.support import name_uses
from graphs.nodes.support.missing_values import with_markers

_USES_URLENCODE = re.compile(r"""(?: ^ | \| | \bmap\(\s*["'] ) \s*urlencode\b""", re.VERBOSE)
_NAMES_GIVEN = re.compile(r"(.*?)(?:[=|]|\bin\b)", re.DOTALL)  # in a `set`, `with` or `for` tag
_PERCENT_CODE_OR_PLUS = re.compile(r"(%[0-9A-Fa-f]{2}|\+)")


class _Encoded(str):
    """Text that the author has percent-encoded."""


class Escaping:
    """For one rendering. A printed value is held back behind a mark, until it is known where that mark stands."""

    def __init__(self, context: str) -> None:
        self._context = context
        self._values: list[Value] = []
        self._mark = secrets.token_hex(8)
        self._marks = re.compile(f"{self._mark}(\\d+);")
        self._encoded_names: set[str] = set()

    def add_to(self, environment: minijinja.Environment) -> None:
        environment.finalizer = self._hold
        if self._context != "json":
            environment.add_filter("urlencode", self._urlencode)
            environment.add_filter("_hold_encoded", self._hold_encoded)

    def rewrite_tag(self, opener: str, source: str) -> str:
        """A text does not tell whether it has been encoded, and filters may change it afterwards. Its tag does."""
        if self._context == "json" or not self._encodes(source):
            return source
        if opener.startswith("{{"):
            return f" ({source}) | _hold_encoded"
        if opener.endswith("filter"):
            return f"{source} | _hold_encoded"
        if opener.endswith(("set", "with", "for")) and (given := _NAMES_GIVEN.match(source)):
            self._encoded_names.update(re.findall(r"\w+", given[1]))
        return source

    def escaped(self, rendered: str) -> str:
        pieces = self._marks.split(rendered)
        in_string = False
        for place in range(1, len(pieces), 2):
            value, before = self._values[int(pieces[place])], pieces[place - 1]
            if self._context == "json":
                in_string ^= re.sub(r"\\.", "", before).count('"') % 2 == 1
                pieces[place] = as_text([as_text(value)])[2:-2] if in_string else as_text([value])[1:-1]
            elif self._context == "url" and place == 1 and not before:
                pieces[place] = as_text(value)  # the address itself
            else:
                pieces[place] = _percent_encoded(value)
                text = unquote(pieces[place])
                if self._context == "url" and text in (".", "..") and "?" not in "".join(pieces[:place]):
                    raise ValueError(f"“{text}” cannot be part of a path")  # escaped or not, it would lead elsewhere
        return "".join(pieces)

    def _encodes(self, source: str) -> bool:
        return bool(_USES_URLENCODE.search(source)) or any(name_uses.in_expression(source, self._encoded_names))

    def _urlencode(self, value: Value) -> str:
        if isinstance(value := with_markers(value), dict):
            pairs = [(as_text(key), as_text(item)) for key, item in dict.items(value) if item is not None]
            return minijinja.Markup(urlencode(pairs, quote_via=quote))
        return quote(self._unmarked(as_text(value)))

    def _hold(self, value: Value) -> str:
        if isinstance(value, minijinja.Markup):
            return value
        return self._mark_for(self._unmarked(value) if isinstance(value, str) else with_markers(value))

    def _hold_encoded(self, value: Value) -> str:
        if isinstance(value, minijinja.Markup):
            return value
        return minijinja.Markup(self._mark_for(_Encoded(self._unmarked(as_text(with_markers(value))))))

    def _mark_for(self, value: Value) -> str:
        self._values.append(value)
        return f"{self._mark}{len(self._values) - 1};"

    def _unmarked(self, text: str) -> str:
        """For what a macro or a `set` block has printed, and is now used as a value."""
        values = (self._values[int(number)] for number in self._marks.findall(text))
        texts = (unquote_plus(value) if isinstance(value, _Encoded) else as_text(value) for value in values)
        return self._marks.sub(lambda _found: next(texts), text)


def _percent_encoded(value: Value) -> str:
    pieces = _PERCENT_CODE_OR_PLUS.split(value) if isinstance(value, _Encoded) else [as_text(value)]
    pieces[::2] = [quote(piece, safe="") for piece in pieces[::2]]
    return "".join(pieces)
