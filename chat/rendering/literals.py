"""Keeps the characters that CommonMark takes for marks, where they are more likely part of the text.

Answers are full of commands, paths, patterns and sums that nobody put in backticks. When in doubt, a mark is shown.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.rules_inline import StateInline, emphasis, entity

# In Chinese, Japanese and Korean no space stands beside a mark, so CommonMark takes **「this」** for none.
_WIDE = re.compile(r"[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]")
_LONGEST_MARK = 3  # more stars mask a number, and more underscores are a blank to fill in
_MARKS_BACK = 50  # how far an opening mark is looked for
_DUNDER = re.compile(r"__\w{1,60}?__")
_BOLD_CHARS = 500  # how far a later closing mark is looked for
_WORD_CHARS = 200
_PATH_OR_PATTERN = re.compile(r"(?<!\\)(?:\\\\)*+\\[^\W_]")  # a backslash that escapes nothing, as in C:\dir and \d+
_GREATER_THAN = re.compile(r">(?:=|>>| ?[-$€£]?\d++(?![.)] ))")


def add_to(parser: MarkdownIt) -> None:
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.inline.ruler.at("entity", _spaces_only)
    parser.inline.ruler.before("escape", "backslash", _backslash)
    parser.block.ruler.at("blockquote", _quote, {"alt": ["paragraph", "reference", "blockquote", "list"]})


def _emphasis(state: StateInline, silent: bool) -> bool:
    """The library's rule, with fewer places in which a mark may open or close."""
    start = state.pos
    if state.src[start] == "_" and (name := _DUNDER.match(state.src, start, state.posMax)):
        return _as_text(state, silent, name.end())
    if not emphasis.tokenize(state, silent):
        return False
    marks, before = state.src[start : state.pos], state.src[start - 1 : start] or " "
    after = state.src[state.pos : min(state.pos + 2, state.posMax)].ljust(2)
    earlier, own = state.delimiters[-_MARKS_BACK - len(marks) : -len(marks)], state.delimiters[-len(marks) :]
    if len(marks) > _LONGEST_MARK or _is_quoted(before, after[0]):
        opens = closes = False
    elif marks.startswith("**") and _WIDE.search(before + after[0]):
        opens, closes = not after[0].isspace(), not before.isspace()
    else:
        opens = own[0].open and _may_open(before, marks, after[0])
        is_in_bold = next((each.length == 2 for each in reversed(earlier) if each.open), False)
        closes = own[0].close and (
            _may_close(before, marks, after) or (is_in_bold and _is_the_only_closer(state, start))
        )
    # One star does not close two, as CommonMark would have it. Three close either, and either closes three.
    has_opener = any(each.open and each.length + len(marks) != _LONGEST_MARK for each in earlier)
    for delimiter in own:
        delimiter.open, delimiter.close = opens, closes and has_opener
    return True


def _may_open(before: str, marks: str, after: str) -> bool:
    """Not in a*b, x**2, COUNT(*), *.py or src/**/a."""
    if before in ")]" or after in ")]},;" or before + after == "//":
        return False
    if len(marks) > 1:
        return not _is_latin(before)  # a Russian word may have one letter in bold, for its stress
    return not before.isalnum() and before not in "/\\.=" and after not in "/\\.:=?+|^%"


def _may_close(before: str, marks: str, after: str) -> bool:
    """Not in a*b, x**2, COUNT(*), a*=2, test*.py or src/**. `after` is the next two characters."""
    if before in "([{/\\=" or after[0] in "=@" or _is_latin(after[0]):
        return False
    return len(marks) > 1 or not (after[0].isalnum() or after[0] == "(" or (after[0] == "." and after[1].isalnum()))


def _is_the_only_closer(state: StateInline, start: int) -> bool:
    """As in **src/** or **LLM**s: two stars in an odd place end the bold text, if no later two could."""
    if state.src[start : state.pos] != "**":
        return False
    later = state.src.find("**", state.pos, min(state.posMax, state.pos + _BOLD_CHARS))
    return later < 0 or (state.src[later - 1].isspace() and state.src[later + 2 : later + 3] != "*")


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _is_quoted(before: str, after: str) -> bool:
    return before + after in ('""', "''", "“”", "‘’", "«»")


def _spaces_only(state: StateInline, silent: bool) -> bool:
    """Any other entity is HTML, which an answer may well be about."""
    return state.src.startswith(("&nbsp;", "&ensp;", "&emsp;"), state.pos) and entity(state, silent)


def _backslash(state: StateInline, silent: bool) -> bool:
    """One stays at the end of a line, before a dot that starts no list, and in a Windows path or a pattern."""
    source, place = state.src, state.pos
    if source[place] != "\\":
        return False
    after = source[place + 1 : min(place + 2, state.posMax)]
    if not after.strip() or (after == "." and not source[place - 1 : place].isdigit()):
        return _as_text(state, silent, place + 1)
    left, right = source[max(0, place - _WORD_CHARS) : place + 1], source[place + 1 : place + _WORD_CHARS]
    is_literal = _PATH_OR_PATTERN.search(left.rsplit(None, 1)[-1] + right.split(None, 1)[0])
    return bool(is_literal) and _as_text(state, silent, place + 2)


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line such as “>= 18” or “> 5 kg” is a comparison, and “>>>” is Python's prompt."""

    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]] if number < end else ""

    goes_on_as_a_quote = line(start + 1).startswith(">") and not _GREATER_THAN.match(line(start + 1))
    is_operator = _GREATER_THAN.match(line(start)) and not (goes_on_as_a_quote and line(start)[1] == " ")
    return not is_operator and blockquote(state, start, end, silent)


def _as_text(state: StateInline, silent: bool, end: int) -> bool:
    if not silent:
        state.pending += state.src[state.pos : end]
    state.pos = end
    return True
