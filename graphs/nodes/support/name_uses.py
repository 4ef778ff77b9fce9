"""Finds where a template, an expression or Python code reads a name. Text, strings and comments read none."""

import ast
import re
from collections.abc import Collection, Iterator

from graphs.engine.names import GROUPS, Use

_KEY = r"""(?: \s*\.\s*(?P<attribute>\w++)(?!\s*\() | \s*\[\s*(?P<quote>['"])(?P<item>[\w-]+)(?P=quote)\s*\] )?"""
_NAME = rf"(?<![\w.])(?P<root>[^\W\d]\w*+)(?!\s*=(?!=)){_KEY}"
_STRING = r""" "(?:\\.|[^"\\])*+" | '(?:\\.|[^'\\])*+' """
_IN_JINJA = re.compile(rf"{_STRING} | {_NAME} | (?P<mark>[{{}}]|%\}})", re.VERBOSE | re.DOTALL)
_OPENER = re.compile(
    r"\{%[-+]?\s*raw\s*[-+]?%\}.*?(?:endraw\s*[-+]?%\}|\Z)|\{#.*?(?:#\}|\Z)|(?P<tag>\{[{%])", re.DOTALL
)
_LONG_STRING = '""".*?""" | ' + "'''.*?'''"
_IN_PYTHON = re.compile(
    rf"\#[^\n]* | (?P<formatted>\b[rR]?[fF][rR]?)? (?P<string> {_LONG_STRING} | {_STRING}) | {_NAME}",
    re.VERBOSE | re.DOTALL,
)
_FIELD = re.compile(r"\{\{|\{([^{}]*)\}")


def in_template(template: str, roots: Collection[str]) -> Iterator[Use]:
    position = 0
    while opener := _OPENER.search(template, position):
        position, depth = opener.end(), 0
        while opener["tag"] and (found := _IN_JINJA.search(template, position)):
            position = found.end()
            if found["root"] in roots:
                yield _use(found)
            depth += {"{": 1, "}": -1}.get(found["mark"], 0)
            if depth < 0 or found["mark"] == "%}":
                break


def in_expression(expression: str, roots: Collection[str]) -> Iterator[Use]:
    return (_use(found) for found in _IN_JINJA.finditer(expression) if found["root"] in roots)


def in_python(code: str, roots: Collection[str], start: int = 0, end: int | None = None) -> Iterator[Use]:
    for found in _IN_PYTHON.finditer(code, start, len(code) if end is None else end):
        if found["root"] in roots:
            yield _use(found)
        elif found["formatted"]:
            for field in _FIELD.finditer(code, *found.span("string")):
                if field[1]:
                    yield from in_python(code, roots, *field.span(1))


def bound_in_python(code: str) -> set[str]:
    """The names to which the code itself gives a meaning somewhere."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
    named = {getattr(node, field, None) for node in nodes for field in ("arg", "name", "asname")}
    return assigned | {name for name in named if name}


def _use(found: re.Match[str]) -> Use:
    key = found["attribute"] or found["item"]
    return (
        Use(found["root"], key, found.span())
        if key and found["root"] in GROUPS
        else Use(found["root"], None, found.span("root"))
    )
