"""Rules for the ways in which models write Markdown, where CommonMark would lose or show marks."""

import re
from collections.abc import Callable
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, linkify
from markdown_it.token import Token

_WIDE = r"\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef"
# 2*3*4, x**2 and __init__ hold no emphasis.
_LITERAL = re.compile(
    r"(?<=[0-9A-Za-z)])\*\*?(?=[0-9(])|(?<=[0-9)])\*(?=[A-Za-z])|(?<=\b[a-z])\*(?=[a-z]\b)|__[a-z_]+__"
)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^(\w{1,30})\](:?)")
# In Chinese, Japanese and Korean no space stands beside a mark, so CommonMark takes **「this」** for none.
_WIDE_MARKS = re.compile(rf"(?<=[{_WIDE}])\*+(?=[^\s*])|(?<=[^\s*])\*+(?=[{_WIDE}])")
_AFTER_ADDRESS = re.compile(r"[\s»”」）。，]|\[\^")
_ADDRESS_CHARS = 2_000
_MARKS_BACK = 12
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


def add_to(parser: MarkdownIt) -> None:
    rules: list[Callable[[StateInline, bool], bool]] = [_literal_marks, _wide_marks, _line_break, _footnote]
    for rule in rules:
        parser.inline.ruler.before("emphasis", rule.__name__, rule)
    parser.inline.ruler.at("linkify", _bare_address)
    parser.core.ruler.after("block", "habits", _prepare)


def _match(pattern: re.Pattern[str], starts: str, state: StateInline) -> re.Match[str] | None:
    return pattern.match(state.src, state.pos, state.posMax) if state.src[state.pos] in starts else None


def _bare_address(state: StateInline, silent: bool) -> bool:
    """The library's rule, kept from reading on into a closing quotation mark or a footnote's mark."""
    if not state.src.startswith("://", state.pos):
        return False
    source = state.src
    end = _AFTER_ADDRESS.search(source, state.pos, state.pos + _ADDRESS_CHARS)
    state.src = source[: end.start()] if end else source
    try:
        return linkify(state, silent)
    finally:
        state.src = source


def _literal_marks(state: StateInline, silent: bool) -> bool:
    found = _match(_LITERAL, "*_", state)
    if not found:
        return False
    alike = [mark for mark in state.delimiters[-_MARKS_BACK:] if chr(mark.marker) * mark.length == found[0]]
    if alike and alike[-1].open and not alike[-1].close:
        return False  # it closes that, as in **Step 1**(a)
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _wide_marks(state: StateInline, silent: bool) -> bool:
    found = _match(_WIDE_MARKS, "*", state)
    if silent or not found:
        return False
    emphasis.tokenize(state, silent)
    for delimiter in state.delimiters[-len(found[0]) :]:
        delimiter.open = delimiter.close = True
    return True


def _line_break(state: StateInline, silent: bool) -> bool:
    """The only way to break a line in a table's cell. Elsewhere it may be what an answer is about."""
    found = _match(_BREAK, "<", state)
    if not found or state.src not in state.env["cells"]:
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = found.end()
    return True


def _footnote(state: StateInline, silent: bool) -> bool:
    """A note stays where it was written, so that nothing already shown has to move."""
    found = _match(_FOOTNOTE, "[", state)
    if not found or not (found[1].isdecimal() or found[1] in state.env["notes"]):  # [^abc] may be a pattern
        return False
    is_note = bool(found[2]) and state.src[state.pos - 1 : state.pos] in ("", "\n")
    if not silent:
        state.push("footnote_open", "sup", 1)
        state.push("text", "", 0).content = found[1]
        state.push("footnote_close", "sup", -1)
    state.pos = found.end() if is_note else found.end(1) + 1
    return True


def _prepare(state: StateCore) -> None:
    """Marks tasks, and notes for the inline rules which texts are cells and which footnotes there are."""
    tokens: list[Token] = state.tokens
    state.env["notes"] = set(re.findall(r"\n\[\^(\w+)\]:", f"\n{state.src}"))
    state.env["cells"] = {after.content for token, after in pairwise(tokens) if token.type in ("td_open", "th_open")}
    for item, text in zip(tokens, tokens[2:], strict=False):
        if item.type == "list_item_open" and text.type == "inline" and text.content[:4] in _TASKS:
            item.attrSet("class", "task")
            text.content = _TASKS[text.content[:4]] + text.content[4:]
