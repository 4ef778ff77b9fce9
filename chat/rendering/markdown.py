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

from chat.rendering import formulas, habits, literals, tables, typesetting

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Rendering holds up other people's streams, so what would cost more than this is shown as plain text.
MARKDOWN_CHARS = 100_000
PARSER_STEPS = 40_000  # length alone is no bound: brackets are read many times, and a short table can have many cells
HIGHLIGHT_CHARS = 12_000  # of all the code in one text
TYPESET_CHARS = 8_000  # of all its formulas
NESTING = 24  # of quotes, lists and their items
# A lexer cannot be interrupted, and each takes a while to load, so only common ones are used.
_LEXERS = (
    "bash c cpp csharp css diff docker go html ini java javascript json kotlin php python ruby rust sql swift toml "
    "typescript xml yaml"
)
_SLOW_TO_LEX = re.compile(r"\s{60}|^.{400}", re.MULTILINE)  # their patterns backtrack over long gaps and lines

_TAGS = "p br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code span em strong s a table thead tbody tr th td sup"
_CLEANER = nh3.Cleaner(
    tags={*_TAGS.split(), *typesetting.TAGS.split()},
    attributes={
        "a": {"href", "title"},
        "ol": {"start"},
        "li": {"class", "value"},
        "pre": {"data-info"},
        **{tag: {"class"} for tag in ("span", "p")},
        **{tag: {"align", "colspan"} for tag in ("th", "td")},
        **{tag: set(typesetting.ATTRIBUTES.split()) for tag in typesetting.TAGS.split()},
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
    allowances = {"formula_chars": TYPESET_CHARS, "code_chars": HIGHLIGHT_CHARS}
    return _CLEANER.clean(_PARSER.renderer.render(tokens, _PARSER.options, allowances))


def _count_step(state: StateBlock | StateInline, *_place: Any) -> bool:
    """A rule that never matches, and stands first, so that it is tried wherever any other is."""
    state.env["steps"] += 1
    if isinstance(state, StateBlock):
        state.env["blocks"] = len(state.tokens)
        if state.level >= NESTING - 2:  # a list opens two levels, and the parser drops whatever lies past its limit
            raise TooCostly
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


def _highlight(code: str, language: str) -> str:
    if language.lower() not in _language_names() or _SLOW_TO_LEX.search(code):
        return ""
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter

    html = highlight(code, _lexer(language.lower()), HtmlFormatter(nowrap=True, classprefix="code-"))
    return html if code.endswith("\n") else html.removesuffix("\n")


def _fence(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, int]) -> str:
    """What follows the opening marks is shown as a caption, since it may be a file's name, or the code itself."""
    code, info = tokens[index].content, tokens[index].info.strip()
    env["code_chars"] -= len(code)
    coloured = _highlight(code, info.split()[0]) if info and env["code_chars"] >= 0 else ""
    caption = f' data-info="{escape(info)}"' if info else ""
    return f"<pre{caption}><code>{coloured or escape(code)}</code></pre>\n"


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    image = tokens[index]
    address, title = (escape(str(image.attrs.get(name, ""))) for name in ("src", "title"))
    return f'<a href="{address}" title="{title}">🖼 {escape(image.content) or address}</a>'


def _link(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """One with no text shows its address."""
    is_empty = tokens[index + 1].type == "link_close"
    return f"<a{renderer.renderAttrs(tokens[index])}>{escape(str(tokens[index].attrs['href'])) if is_empty else ''}"


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Whatever could not be followed stays text, such as the call in handlers[0](event)."""
        return url.lower().startswith(("http://", "https://", "mailto:", "/"))

    def normalizeLinkText(self, link: str) -> str:
        return link


_PARSER = _Parser("js-default", {"breaks": True, "linkify": True, "maxNesting": NESTING})
# A definition would hide its own line, change blocks that were sent long ago, and repeat its address without limit.
_PARSER.disable("reference")
_PARSER.block.ruler.before("table", "count", _count_step, {"alt": ["paragraph", "blockquote", "list"]})
_PARSER.inline.ruler.before("text", "count", _count_step)
# Only the inline rule stays, which starts at "://". This one searches all text, slowly, and would link main.py.
_PARSER.core.ruler.disable("linkify")
formulas.add_to(_PARSER)
habits.add_to(_PARSER)
literals.add_to(_PARSER)
tables.add_to(_PARSER)
_PARSER.add_render_rule("image", _image)
_PARSER.add_render_rule("link_open", _link)
_PARSER.add_render_rule("fence", _fence)
