"""Answers as sanitised HTML. HTML in an answer is shown as written, and an image is a link until someone follows it."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from chat.rendering import formulas, habits

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Rendering holds up other people's streams, so what would cost more than this is shown as plain text.
MARKDOWN_CHARS = 100_000
PARSER_STEPS = 40_000  # length alone is no bound: brackets are read many times, and a short table can have many cells
HIGHLIGHT_CHARS = 12_000  # of all the code in one text
TYPESET_CHARS = 8_000  # of all its formulas
# A lexer cannot be interrupted, and each takes a while to load, so only common ones are used.
_LEXERS = (
    "bash c cpp csharp css diff docker go html ini java javascript json kotlin php python ruby rust sql swift toml "
    "typescript xml yaml"
)
_SLOW_TO_LEX = re.compile(r"\s{60}|^.{400}", re.MULTILINE)  # their patterns backtrack over long gaps and lines

_TAGS = "p br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code span em strong s a table thead tbody tr th td sup"
_CLEANER = nh3.Cleaner(
    tags={*_TAGS.split(), *formulas.TAGS.split()},
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        **{tag: {"class"} for tag in ("span", "li", "p")},
        **{tag: {"align"} for tag in ("th", "td")},
        **{tag: set(formulas.ATTRIBUTES.split()) for tag in formulas.TAGS.split()},
    },
    url_schemes={"http", "https", "mailto"},
    set_tag_attribute_values={"a": {"target": "_blank"}, "pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
    link_rel="noopener noreferrer nofollow",
)


class TooCostly(Exception):
    pass


def render(text: str) -> str:
    try:
        return to_html(parse(text))
    except TooCostly:
        return as_written(text)


def as_written(text: str) -> str:
    return f"<p>{escape(text.encode(errors='replace').decode())}</p>".replace("\n", "<br>")


def parse(text: str) -> list[Token]:
    """Raises TooCostly."""
    if len(text) > MARKDOWN_CHARS:
        raise TooCostly
    return _PARSER.parse(text.encode(errors="replace").decode(), {"steps": 0, "blocks": 0})


def to_html(tokens: Sequence[Token]) -> str:
    code = 0
    for token in tokens:
        if token.type == "fence" and (code := code + len(token.content)) > HIGHLIGHT_CHARS:
            token.info = ""
    return _CLEANER.clean(_PARSER.renderer.render(tokens, _PARSER.options, {"formula_chars": TYPESET_CHARS}))


def _count_step(state: StateBlock | StateInline, *_place: Any) -> bool:
    """A rule that never matches, and stands first, so that it is tried wherever any other is."""
    state.env["steps"] += 1
    if isinstance(state, StateBlock):
        state.env["blocks"] = len(state.tokens)
    if state.env["steps"] + state.env["blocks"] > PARSER_STEPS:
        raise TooCostly
    return False


@cache
def _language_names() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    known = (aliases for _name, aliases, *_files in get_all_lexers(plugins=False))
    return frozenset(alias for aliases in known if set(aliases) & set(_LEXERS.split()) for alias in aliases)


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language, stripnl=False, ensurenl=False)


def _highlight(code: str, language: str, _attributes: str) -> str:
    if language.lower() not in _language_names() or _SLOW_TO_LEX.search(code):
        return ""
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter

    html = highlight(code, _lexer(language.lower()), HtmlFormatter(nowrap=True, classprefix="code-"))
    return html if code.endswith("\n") else html.removesuffix("\n")


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    address = str(tokens[index].attrs["src"])
    return f'<a href="{escape(address)}">🖼 {escape(tokens[index].content or address)}</a>'


def _cell(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Aligned by an attribute, since the content security policy forbids inline styles."""
    align = str(tokens[index].attrs.get("style", "")).removeprefix("text-align:")
    return f'<{tokens[index].tag} align="{align}">' if align else f"<{tokens[index].tag}>"


_PARSER = MarkdownIt("js-default", {"breaks": True, "linkify": True, "highlight": _highlight, "maxNesting": 20})
# A definition would hide its own line, change blocks that were sent long ago, and repeat its address without limit.
_PARSER.disable("reference")
_PARSER.block.ruler.before("table", "count", _count_step, {"alt": ["paragraph", "blockquote", "list"]})
_PARSER.inline.ruler.before("text", "count", _count_step)
# Only the inline rule stays, which starts at "://". This one searches all text, slowly, and would link main.py.
_PARSER.core.ruler.disable("linkify")
formulas.add_to(_PARSER)
habits.add_to(_PARSER)
_PARSER.add_render_rule("image", _image)
_PARSER.add_render_rule("th_open", _cell)
_PARSER.add_render_rule("td_open", _cell)
