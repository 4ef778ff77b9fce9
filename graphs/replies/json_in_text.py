"""Finds the JSON in a reply that has words around it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from math import inf

from graphs.engine.values import Value, parse_json

MAX_CANDIDATES = 5

_FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL | re.IGNORECASE)
_OPENING = re.compile(r"\{|\[(?![^\[\]{}()\"]{0,40}\))")  # but not an interval, such as [0, 1)
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}\[\]]', re.DOTALL)


def candidates(text: str) -> list[Value]:
    """The values that the text may mean, the likeliest first. Raises ValueError if it holds none."""
    try:
        return [parse_json(text)]
    except ValueError:
        # A model that writes several comes to its answer last, and a short list, "[1]", is a footnote.
        spans = sorted(_bracketed(text), key=lambda span: inf if span.startswith("{") else len(span))
        values: list[Value] = []
        for span in dict.fromkeys(each.strip() for each in reversed((*spans, *_FENCED.findall(text)))):
            with suppress(ValueError):
                values.append(parse_json(span))
        if not values:
            raise
        return values[:MAX_CANDIDATES]


def _bracketed(text: str) -> Iterator[str]:
    """Yields the outermost bracketed spans only: a valid object inside a broken one is not the answer."""
    position = 0
    while opening := _OPENING.search(text, position):
        depth = 0
        for mark in _STRING_OR_BRACKET.finditer(text, opening.start()):
            depth += {"{": 1, "[": 1, "}": -1, "]": -1}.get(mark[0], 0)
            if not depth:
                break
        if depth:
            return
        position = mark.end()
        yield text[opening.start() : position]
