"""Finds where a template, an expression or code reads a name. Text, strings and comments read none."""

import ast
import re
import symtable
from collections.abc import Collection, Iterable, Iterator

from graphs.engine.names import GROUPS, Use

_KEY = r"""(?: \s*\.\s*(?P<attribute>\w++)(?!\s*\() | \s*\[\s*(?P<quote>['"])(?P<item>[\w-]+)(?P=quote)\s*\] )?"""
_NAME = rf"(?<![\w.])(?P<root>[^\W\d]\w*+)(?!\s*=(?!=)){_KEY}"
STRING = r"""(?: "(?:\\.|[^"\\])*+" | '(?:\\.|[^'\\])*+' )"""  # for a verbose pattern
PATH = rf"\w++ (?: \.\w++(?!\() | \[ (?:{STRING}|\d++) \] )*+"  # as in `address.city` and `tags[0]`
_IN_JINJA = re.compile(rf"{STRING} | {_NAME} | (?P<mark>[{{}}]|%\}})", re.VERBOSE | re.DOTALL)
_OPENER = re.compile(
    r"\{%[-+]?\s*raw\s*[-+]?%\}.*?(?:endraw\s*[-+]?%\}|\Z)|\{#.*?(?:#\}|\Z)|(?P<tag>\{[{%])", re.DOTALL
)
_LONG_STRING = '""".*?""" | ' + "'''.*?'''"
_BRACED = r"\{ (?: [^{}] | \{[^{}]*\} )*+ \}"  # in an f-string, where the string's own quote may stand
_FORMATTED = "|".join(rf"{quote} (?: \\. | \{{\{{ | {_BRACED} | [^{quote}\\] )*+ {quote}" for quote in "\"'")
_IN_PYTHON = re.compile(
    rf"\#[^\n]* | \b[rR]?[fF][rR]? (?P<formatted> {_LONG_STRING} | {_FORMATTED})"
    rf"| {_LONG_STRING} | {STRING} | {_NAME}",
    re.VERBOSE | re.DOTALL,
)
_IN_JAVASCRIPT = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+'"""
    # A regular expression
    r"| (?:(?<=[(,=:!&|?>;{\[])|(?<=[(,=:!&|?>;{\[]\ )|(?<=return\ )) /(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\n])++/"
    r"| (?P<backtick>`) | (?P<brace>[{}])"
    rf"| (?:(?<![\w.$])|(?<=\.\.\.)) (?P<root>[^\W\d]\w*+){_KEY}",
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE_TEXT = re.compile(r"(?:\\.|\$(?!\{)|[^`\\$])*+(?:(?P<opens>\$\{)|`)?", re.DOTALL)
_DECLARING = re.compile(
    r"\b(?:const|let|var)\s*(\{[^}]*\}|\[[^\]]*\]|\w+) | \b(?:function|class|catch)\b([\s\w*]*(?:\([^)]*\))?)"
    r"| (\([^()]*\)|\b\w++)\s*=>",
    re.VERBOSE,
)
_BEFORE_A_FILTER = re.compile(r"(?:\||\bis|\bis\s+not)\s*\Z")
_FILTER_LOOK_BACK_CHARS = 40
_LOOKUP = re.compile(r"""\s*\.\s*get\s*\(\s*(?P<quote>['"])(?P<key>[\w-]+)(?P=quote)\s*[,)]""")
_FIELD = re.compile(rf"\{{\{{ | (?P<field>{_BRACED})", re.VERBOSE)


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
            for field in _FIELD.finditer(code, *found.span("formatted")):
                if field["field"]:
                    yield from in_python(code, roots, field.start() + 1, field.end() - 1)


def in_javascript(code: str, roots: Collection[str]) -> Iterator[Use]:
    position, opened = 0, list[bool]()  # for each open brace, whether it is the `${` of a template
    while found := _IN_JAVASCRIPT.search(code, position):
        position = found.end()
        if found["root"] in roots:
            yield _use(found)
        elif found["brace"] == "{":
            opened.append(False)
        elif found["backtick"] or (found["brace"] and opened and opened.pop()):
            text = _TEMPLATE_TEXT.match(code, position)
            assert text, "it matches an empty text too"
            position = text.end()
            opened += [True] * bool(text["opens"])


def bound_in_javascript(code: str, names: Collection[str]) -> set[str]:
    """Those of the names that the code declares in any scope, or has as parameters."""
    declared = (word for found in _DECLARING.findall(code) for word in re.findall(r"\w+", " ".join(found)))
    return set(declared).intersection(names)


def outside_filters(text: str, uses: Iterable[Use]) -> Iterator[Use]:
    """Drops the uses that name a filter or a test, such as the second `title` in `title | title`."""
    return (
        use
        for use in uses
        if not _BEFORE_A_FILTER.search(text, max(0, use.span[0] - _FILTER_LOOK_BACK_CHARS), use.span[0])
    )


def key_of_get_call(text: str, use: Use) -> Use | None:
    """The use of the key in `steps.get('a')`, or None. Such a call reads the whole group, and its key may not exist."""
    if use.key is None and use.span != (0, 0) and (found := _LOOKUP.match(text, use.span[1])):
        return Use(use.root, found["key"], found.span("key"))
    return None


def bound_in_python(code: str, names: Collection[str]) -> dict[str, bool]:
    """Maps each of the names that the code binds itself to whether it also reads the run's value of that name."""
    try:
        tree, scopes = ast.parse(code), [symtable.symtable(code, "", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}
    for scope in scopes:
        scopes += scope.get_children()
    bound = {}
    for name in names:
        symbols = [scope.lookup(name) for scope in scopes if name in scope.get_identifiers()]
        if any(symbol.is_assigned() or symbol.is_parameter() or symbol.is_imported() for symbol in symbols):
            is_read = any(symbol.is_global() and symbol.is_referenced() for symbol in symbols)
            is_replaced = name in scopes[0].get_identifiers() and scopes[0].lookup(name).is_local()
            bound[name] = is_read and not (is_replaced and _is_assigned_before_read(tree, name))
    return bound


def _is_assigned_before_read(tree: ast.Module, name: str) -> bool:
    """Whether the first statement that mentions the name assigns to it without reading it."""
    statement = next((each for each in tree.body if _mentions(each, name)), None)
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return not (statement.value and _mentions(statement.value, name))
    first = min(_mentions(tree, name), key=lambda node: (node.lineno, node.col_offset), default=None)
    return not (first and isinstance(first.ctx, ast.Load))


def _mentions(tree: ast.AST, name: str) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == name]


def _use(found: re.Match[str]) -> Use:
    key = found["attribute"] or found["item"]
    return (
        Use(found["root"], key, found.span())
        if key and found["root"] in GROUPS
        else Use(found["root"], None, found.span("root"))
    )
