"""Reads JSON as people and models write it: with other quotes or none, comments, stray commas and open brackets."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from graphs.engine.values import Value, parse_json

# A quote closes a text only before what can follow one.
_GOES_ON = r"""(?!\s*+(?:[,:}\]]|/[/*]|\Z) | [ \t\r]*+\n\s*+["'])"""
_TOKEN = re.compile(
    rf"""\s++ | //.*+ | /\*(?s:.*?)(?:\*/|\Z) | ```\w*+
    | "(?P<double>(?:[^"\\]|\\(?s:.)|"{_GOES_ON})*+)"?
    | '(?P<single>(?:[^'\\]|\\(?s:.)|'{_GOES_ON})*+)'?
    | (?P<mark>[][{{}}:,])
    | (?P<bare>(?: :// | (?!\s//|```)[^][{{}}:,"\n])++)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"""\\(u[0-9a-fA-F]{4}|["\\/bfnrt])|\\'""")
_SCALAR = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_PYTHONS = {"True": "true", "False": "false", "None": "null"}
_CLOSERS = {"{": "}", "[": "]"}


class Token(NamedTuple):
    kind: Literal["mark", "scalar", "quoted", "bare"]  # the last two are texts
    text: str

    @property
    def mark(self) -> str:
        return self.text if self.kind == "mark" else ""


def repaired(text: str) -> list[Token]:
    tokens: list[Token] = []
    closers: list[str] = []
    for token in _tokens_in(text):
        last, ends_a_value = tokens[-1].mark if tokens else "[", token.mark in ("}", "]", ",")
        if ends_a_value and last == ":":
            tokens.append(Token("quoted", ""))
        elif ends_a_value and last == ",":
            tokens.pop()
        elif not ends_a_value and token.mark != ":" and last not in ("{", "[", ",", ":"):
            tokens.append(Token("mark", ","))
        if token.mark in _CLOSERS:
            closers.append(_CLOSERS[token.mark])
        elif closers and token.mark == closers[-1]:
            closers.pop()
        tokens.append(token)
    return tokens + [Token("mark", closer) for closer in reversed(closers)]


def value_of(tokens: list[Token]) -> Value:
    """Raises ValueError if they are beyond repair."""
    return parse_json("".join(text if kind in ("mark", "scalar") else json.dumps(text) for kind, text in tokens))


def _tokens_in(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        if found.lastgroup in ("double", "single"):
            yield Token("quoted", _unescaped(found[found.lastgroup]))
        elif found["mark"]:
            yield Token("mark", found["mark"])
        elif bare := (found["bare"] or "").strip():
            bare = _PYTHONS.get(bare, bare)
            yield Token("scalar" if _SCALAR.fullmatch(bare) else "bare", bare)


def _unescaped(text: str) -> str:
    plain = _ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"') if escape[1] else "'", text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the halves of a pair
