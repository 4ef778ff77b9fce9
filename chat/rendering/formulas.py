"""Formulas in Markdown, between TeX's brackets or dollars."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from chat.rendering.typesetting import typeset

FORMULA_CHARS = 2_000
FORMULA_LINES = 40
SEARCH_STEPS = 5  # what looking for a formula's end costs, in steps of the parser

_BODY = rf"(.{{1,{FORMULA_CHARS}}}?)"
# A lone dollar is a price, unless it hugs its formula on both sides and no digit, letter or bracket follows.
_PRICE_AND_WORDS = r"[\d.,]+ [^\W\d]{2}"
_BETWEEN_DOLLARS = rf"(?<![\w$])\$(?![\s$]|{_PRICE_AND_WORDS})([^$\n`]{{1,200}})(?<![\s\\])\$(?![\w({{])"
_INLINE = re.compile(rf"\$\${_BODY}\$\$|\\\({_BODY}\\\)|\\\[{_BODY}\\\]|{_BETWEEN_DOLLARS}", re.DOTALL)
_CLOSERS = {"$$": "$$", "\\[": "\\]"}
_LOOKS_LIKE_MATHS = re.compile(r"[\\^_=+<>]")


def add_to(parser: MarkdownIt) -> None:
    parser.block.ruler.before("fence", "formula", _block, {"alt": ["paragraph", "blockquote", "list"]})
    parser.inline.ruler.before("escape", "formula", _inline)
    parser.add_render_rule("formula", _render)
    parser.add_render_rule("formula_block", _render)


def _inline(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith(("$", "\\(", "\\["), state.pos):
        return False
    state.env["steps"] += SEARCH_STEPS
    found = _INLINE.match(state.src, state.pos, state.posMax)
    if not found or not found.lastindex:
        return False
    if found[3] and not _LOOKS_LIKE_MATHS.search(found[3]):  # \[1\] is how Markdown writes plain brackets
        return False
    if not silent:
        token = state.push("formula", "math", 0)
        token.content, token.markup = found[found.lastindex], found[0]
    state.pos = found.end()
    return True


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own. It ends at its closer or a blank line, so its lines are never read as lists."""
    first = _line(state, start)
    closer = _CLOSERS.get(first[:2])
    if not closer or state.is_code_block(start):
        return False
    if closer in first[2:] and not (
        first[2:].index(closer) == len(first) - 4 and _LOOKS_LIKE_MATHS.search(first[2:-2])
    ):
        return False
    lines = [first]
    text = first[2:]
    while closer not in text and len(lines) < FORMULA_LINES and _belongs(state, start + len(lines), end):
        lines.append(text := _line(state, start + len(lines)))
    if closer not in text and first[2:]:  # a sentence that begins with those marks
        return False
    if silent:
        return True
    source = "\n".join(lines)
    token = state.push("formula_block", "math", 0)
    token.markup, token.content = source, source[2:-2] if source[2:].endswith(closer) else ""
    token.map = [start, start + len(lines)]
    state.line = start + len(lines)
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _belongs(state: StateBlock, number: int, end: int) -> bool:
    return number < end and not state.isEmpty(number) and state.sCount[number] >= state.blkIndent


def _render(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, Any]) -> str:
    """One that is unfinished, cannot be read or is past the text's allowance is shown as it was written."""
    token = tokens[index]
    env["formula_chars"] -= len(token.content)
    may_typeset = 0 < len(token.content) <= FORMULA_CHARS and env["formula_chars"] >= 0
    html = typeset(token.content, token.block) if may_typeset else ""
    html = html or escape(token.markup).replace("\n", "<br>")
    return f'<p class="formula">{html}</p>\n' if token.block else html
