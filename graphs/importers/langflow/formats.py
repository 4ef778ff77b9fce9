"""Texts with names in braces, as Python's `str.format` fills them."""

import re
from collections.abc import Callable

from graphs.engine.phrases import _
from graphs.importers.drawing import NoCounterpart
from graphs.importers.writing import literal, member, printed, verbatim

IN_BRACES = re.compile(r"\{\{|\}\}|\{([^\W\d][\w -]*)\}")
_FIELD = re.compile(r"\{\{|\}\}|\{([^\W\d][\w -]*+(?:\[[^][{}]+\])*+(?:![rs])?(?::(?:[^{}]|\{\w+\})*+)?)\}")
_PARTS = re.compile(r"([\w -]+)((?:\[[^][]+\])*)(?:!(.))?(?::(.*))?", re.DOTALL)
_PERCENT = re.compile(r"[-+ ]?,?(\.\d{1,2})?%")
_SPECIFICATION = re.compile(r"([^{}]?[<>^])?[-+ ]?#?\d{0,3}[,_]?(\.\d{1,3})?[bdeEfFgGosxX]?")  # what templates know


def filled(pattern: re.Pattern[str], text: str, read: Callable[[str], str]) -> str:
    """`read` gives the template for what stands in braces."""
    pieces, plain, position = [], "", 0
    for found in pattern.finditer(text):
        plain, position = plain + text[position : found.start()], found.end()
        if found[1]:
            pieces += [verbatim(plain), read(found[1])]
        plain = "" if found[1] else plain + found[0][0]
    return "".join([*pieces, verbatim(plain + text[position:])])


def formatted(text: str, read: Callable[[str], str]) -> str:
    """With indexes, conversions and formats, as in `{rows[0]!s:>8}`. `read` gives the expression for a name."""
    return filled(_FIELD, text, lambda field: printed(_expression(field, read)))


def _expression(field: str, read: Callable[[str], str]) -> str:
    parts = _PARTS.fullmatch(field)
    assert parts
    name, indexes, conversion, specification = parts.groups()
    value = read(name)
    if name != field and " " in value:
        value = f"({value})"
    for key in re.findall(r"[^][]+", indexes):
        value = member(value, int(key) if re.fullmatch("[0-9]{1,9}", key) else key)
    if conversion:
        value = f"([{value}] | python)[1:-1]" if conversion == "r" else f"({value} | python('None'))"
    if not specification:
        return value
    if _PERCENT.fullmatch(specification):
        return f"{literal(f'{{:{specification[:-1]}f}}%')}.format({value} * 100)"
    if not _SPECIFICATION.fullmatch(specification):
        raise NoCounterpart(_("It reads %(name)s, which has no counterpart.", name=f"{{{field}}}"))
    return f"{literal(f'{{:{specification}}}')}.format({value})"
