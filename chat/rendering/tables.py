"""Tables that lose no cell. The library ends a cell at any bar, and drops those that the header has no room for."""

import re
from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.token import Token

_CODE_OR_FORMULA = re.compile(r"(?<![`\\])(`++)[^`\n]++\1(?!`)|\\\((?:(?!\\[()]).)++\\\)")
_IN_DOLLARS = re.compile(r"(?<![\w$])\$(?![\s\d])[^$\n]++(?<![\s])\$(?![\w$])")
_RULE = re.compile(r"[\s>|:]*+-[\s|:-]*+")  # the line under a table's header
_BAR = re.compile(r"(?<!\\)\|")
_HIDDEN_BAR = "\0"  # the parser has replaced any that the text had


def add_to(parser: MarkdownIt) -> None:
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    parser.add_render_rule("th_open", _cell)
    parser.add_render_rule("td_open", _cell)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library's rule, on a copy of the text in which the bars of code and formulas are hidden."""
    source, first = state.src, len(state.tokens)
    if "for_tables" not in state.env:
        state.env["for_tables"] = _with_bars_hidden(source)
    state.src = state.env["for_tables"]
    try:
        is_table = table(state, start, end, silent)
        if is_table and not silent:
            state.tokens[first:] = _with_long_rows_whole(state, state.tokens[first:])
    finally:
        state.src = source
    for token in state.tokens[first:]:
        token.content = token.content.replace(_HIDDEN_BAR, "|")
    return is_table


def _with_bars_hidden(source: str) -> str:
    """Dollars may be prices, as in `Price ($) | Total ($)`, so they make a formula only in too long a row."""
    lines, columns = _CODE_OR_FORMULA.sub(_hidden, source).split("\n"), 0
    for place, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if "|" in following and _RULE.fullmatch(following):
            columns = _count_cells(following)
        if _count_cells(line) > columns:
            lines[place] = _IN_DOLLARS.sub(_hidden, line)
    return "\n".join(lines)


def _hidden(found: re.Match[str]) -> str:
    return _BAR.sub(_HIDDEN_BAR, found[0])


def _count_cells(line: str) -> int:
    return len(_BAR.split(line.lstrip(" \t>").rstrip().removeprefix("|").removesuffix("|")))


def _with_long_rows_whole(state: StateBlock, tokens: list[Token]) -> list[Token]:
    """Nobody can tell which bar of a row with too many is text, so such a row is one wide cell, bars and all."""
    columns = sum(token.type == "th_open" for token in tokens)
    kept, place = [], 0
    while place < len(tokens):
        token = tokens[place]
        kept.append(token)
        place += 1
        if token.type == "tr_open" and token.map:
            row = getLine(state, token.map[0]).strip().removeprefix("|")
            if "".join(escapedSplit(row)[columns:]).strip():
                opener, text, closer = tokens[place : place + 3]
                opener.attrs, text.content = {"colspan": columns}, row.removesuffix("|").strip()
                kept += [opener, text, closer]
                place += 3 * columns
    return kept


def _cell(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Aligned by an attribute, since the content security policy forbids inline styles."""
    token = tokens[index]
    if style := token.attrs.pop("style", ""):
        token.attrs["align"] = str(style).removeprefix("text-align:")
    return f"<{token.tag}{renderer.renderAttrs(token)}>"
