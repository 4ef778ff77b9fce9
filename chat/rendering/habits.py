"""Rules for the ways in which models write Markdown, where CommonMark would lose or show marks."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, linkify
from markdown_it.token import Token

_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^(\w{1,30})\](:?)")
_AFTER_ADDRESS = re.compile(r"[\s»”」）。，]|\[\^")
_ADDRESS_CHARS = 2_000
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


def add_to(parser: MarkdownIt) -> None:
    for rule in (_line_break, _footnote):
        parser.inline.ruler.before("emphasis", rule.__name__, rule)
    parser.inline.ruler.at("linkify", _bare_address)
    parser.core.ruler.after("block", "habits", _prepare)
    parser.core.ruler.after("habits", "list_marks", _keep_list_marks)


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


def _keep_list_marks(state: StateCore) -> None:
    """A browser would count on from a list's first number, and draw a bullet for the plus of a sum or a diff."""
    open_lists: list[list[Token]] = []  # the items of each
    for token in state.tokens:
        if token.type == "ordered_list_open":
            open_lists.append([])
        elif token.type == "list_item_open" and token.info:
            open_lists[-1].append(token)
            if len(token.info) > 2:  # the margin has no room for it
                token.attrJoin("class", "long-number")
        elif token.type == "list_item_open" and token.markup == "+":
            token.attrJoin("class", "plus")
        elif token.type == "ordered_list_close":
            items = open_lists.pop()
            if any(item.info != "1" for item in items):  # ones throughout ask to be counted
                for item in items:
                    item.attrSet("value", int(item.info))
