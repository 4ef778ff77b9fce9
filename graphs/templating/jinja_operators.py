"""Gives Jinja's operators Provod's meaning, by rewriting the source before minijinja compiles it.

minijinja orders values of different types by their type, so that any text is greater than 10, and `~` joins null as
"None". So `<`, `>` and `~` become calls. The same pass puts the arguments of filters as minijinja takes them.

Templates are scanned by regex, here and in `name_uses`, because neither library can do it. minijinja's Python binding
has no hook for operators, and exposes no lexer or syntax tree. Jinja2's parser keeps no columns, cannot print a tree,
and rejects some of minijinja's syntax, such as `007` and `1.`. Its lexer gives no offsets, changes line ends and white
space, and raises on a faulty template, in which names must still be found.
"""

import math
import operator
import re
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView

from graphs.engine.values import Value, as_text
from graphs.templating.jinja_arguments import REARRANGED_CALLS, Tokens, rearranged
from graphs.templating.name_uses import PATH, STRING, in_template, outside_filters

_TAG = re.compile(
    r"""
      \{%[-+]?\s*raw\s*[-+]?%\} .*? \{%[-+]?\s*endraw\s*[-+]?%\}
    | \{\# .*? \#\}
    | (?P<opener> \{\{[-+]? | \{%[-+]?\s*\w+ )
    """,
    re.VERBOSE | re.DOTALL,
)
_TOKEN = re.compile(rf"\s* (?: {STRING} | \d[\d_.]*e[-+]?\d+ | \.?\w+ | [<>=!]= | \S )", re.VERBOSE | re.DOTALL)
_CLOSER = re.compile(r"\s*[-+]?(?:\}\}|%\})")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# What binds more loosely than a comparison, and what binds between that and `~`.
_LOWEST_PRECEDENCE = {",", ":", "=", "and", "or", "not", "if", "else", "in"}
_ADDITIVE = {"+", "-"}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_MAY_NEED_REWRITING = re.compile(rf"[<>~]|(?:{'|'.join(map(re.escape, REARRANGED_CALLS))})\s*\(")
_COMPARED = re.compile(rf"{PATH} (?= \s* [=!]= | \s+ (?:not\s+)? in\b )", re.VERBOSE)
_BEFORE_LOOP_NAME = re.compile(r"\bfor\s+(?:\w+\s*,\s*)*\Z")
_LOOK_BACK_CHARS = 500


def rewrite_template(template: str, rewrite_tag: Callable[[str, str], str] | None = None) -> str:
    """Rewrites every tag of a template whose syntax is valid. Lines keep their numbers.

    `rewrite_tag` is given each tag's opener and the rest of its source, and returns a replacement for that rest.
    """
    if not (rewrite_tag or _MAY_NEED_REWRITING.search(template)):
        return template
    pieces, position = [], 0
    while tag := _TAG.search(template, position):
        pieces.append(template[position : tag.end()])
        position = tag.end()
        if tag["opener"]:
            tokens, position = _read(template, position)
            pieces.append(rewrite_tag(tag["opener"], _rewrite(tokens)) if rewrite_tag else _rewrite(tokens))
    return "".join([*pieces, template[position:]])


def rewrite_expression(expression: str) -> str:
    tokens, end = _read(expression, 0)
    return _rewrite(tokens) + expression[end:]


def with_nulls_compared(source: str, holders: set[str]) -> str:
    """Makes a `Missing` in one of the `holders` null to `==`, `!=` and `in`, which would treat it as an object."""
    for use in reversed(list(outside_filters(source, in_template(source, holders)))):
        before = source[: use.span[0]]
        if (path := _COMPARED.match(source, len(before))) and not _BEFORE_LOOP_NAME.search(before[-_LOOK_BACK_CHARS:]):
            source = f"{before}({path[0]} if {path[0]} is not _missing else none){source[path.end() :]}"
    return source


def _read(source: str, position: int, closer: str = "") -> tuple[Tokens, int]:
    """Returns the tokens up to the bracket `closer`, or else to the end of the tag, and the position after them."""
    tokens: Tokens = []
    while found := _TOKEN.match(source, position):
        text = found[0].strip()
        if text == closer or (not closer and _CLOSER.match(source, position)):
            break
        position = found.end()
        if text in _BRACKETS:
            inner, end = _read(source, position, _BRACKETS[text])
            closing = _TOKEN.match(source, end)
            position = closing.end() if closing else end
            if text == "(" and (called := _callee(tokens)) in REARRANGED_CALLS:
                inner = _with_arguments_rearranged(called, inner)
            tokens.append(found[0] + _rewrite(inner) + source[end:position])
        elif text == "not" and tokens and tokens[-1].strip() == "is":
            tokens[-1] += found[0]
        else:
            tokens.append(found[0])
    return tokens, position


def _callee(before: Tokens) -> str:
    """The filter, test or method whose arguments would follow these tokens."""
    sign, name = (token.strip() for token in ["", "", *before[-2:]][-2:])
    return name if name.startswith(".") or sign == "|" or sign.split()[:1] == ["is"] else ""


def _with_arguments_rearranged(called: str, tokens: Tokens) -> Tokens:
    arguments = [run for run, _comma in _split(tokens, lambda text, _before: text == ",") if run]
    result = [token for argument in rearranged(called, arguments) for token in (",", *argument)][1:]
    lost_lines = "".join(tokens).count("\n") - "".join(result).count("\n")
    return ["\n" * lost_lines + result[0], *result[1:]] if result else tokens


def _split(tokens: Tokens, is_separator: Callable[[str, Tokens], bool]) -> Iterator[tuple[Tokens, str]]:
    """Each run of tokens, with the separator after it."""
    run: Tokens = []
    for token in tokens:
        if is_separator(token.strip(), run):
            yield run, token
            run = []
        else:
            run.append(token)
    yield run, ""


def _rewrite(tokens: Tokens) -> str:
    def has_lowest_precedence(text: str, before: Tokens) -> bool:
        if text in ("recursive", "as"):  # anywhere but after a value, these are names
            return bool(before) and before[-1].strip() not in (*_ORDERINGS, *_ADDITIVE, "~", "*", "/", "%")
        return text in _LOWEST_PRECEDENCE and not (before and before[-1].split()[0] == "is")  # `is in` names a test

    return "".join(_comparison(run) + separator for run, separator in _split(tokens, has_lowest_precedence))


def _comparison(tokens: Tokens) -> str:
    sides = list(_split(tokens, lambda text, _before: text in _ORDERINGS or text in ("==", "!=")))
    signs = {sign.strip() for _side, sign in sides[:-1]}
    if not signs or not signs <= _ORDERINGS.keys():
        return "".join(_sum(side) + sign for side, sign in sides)
    arguments = (_sum(side) + (sign and sign.replace(sign.strip(), f', "{sign.strip()}",')) for side, sign in sides)
    return f" _in_order({''.join(arguments)})"


def _sum(tokens: Tokens) -> str:
    def is_plus_or_minus(text: str, before: Tokens) -> bool:
        return text in _ADDITIVE and bool(before) and before[-1].strip() not in ("~", "*", "/", "%")  # and not a sign

    return "".join(_joined(term) + sign for term, sign in _split(tokens, is_plus_or_minus))


def _joined(tokens: Tokens) -> str:
    if not any(token.strip() == "~" for token in tokens):
        return "".join(tokens)
    return " _joined({})".format(
        "".join(token.replace("~", ",") if token.strip() == "~" else token for token in tokens)
    )


def in_order(left: Value, *rest: Value) -> bool:
    """Evaluates a chain of comparisons, passed as `a, "<", b, "<=", c`. Any comparison with null is false."""
    for sign, right in zip(rest[::2], rest[1::2], strict=True):
        if left is None or right is None or not _compare(left, sign, right):
            return False
        left = right
    return True


def _compare(left: Value, sign: str, right: Value) -> bool:
    if isinstance(left, int | float) or isinstance(right, int | float):
        left, right = _as_number(left), _as_number(right)
    try:
        return _ORDERINGS[sign](left, right)
    except TypeError:
        raise ValueError(f"{_shown(left)} cannot be ordered against {_shown(right)}") from None


def _as_number(value: Value) -> float:
    if isinstance(value, int | float):
        return value
    text = value.strip() if isinstance(value, str) else ""
    if not _NUMBER.fullmatch(text) or math.isinf(float(text)):
        raise ValueError(f"{_shown(value)} is not a number, so it cannot be ordered against one")
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


def _shown(value: Value) -> str:
    return f"“{as_text(value)[:40]}”"


def joined(*values: Value) -> str:
    return "".join(
        as_text(list(value) if isinstance(value, ItemsView | KeysView | ValuesView) else value) for value in values
    )
