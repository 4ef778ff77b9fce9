"""Answers as sanitised HTML. HTML in an answer is shown as written, and an image is a link until someone follows it."""

from collections.abc import Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token

if TYPE_CHECKING:
    from pygments.lexer import Lexer

HIGHLIGHT_CHARS = 20_000
# Beyond this, parsing would hold up other people's streams.
MARKDOWN_CHARS = 300_000

_TAGS = "p br hr h1 h2 h3 h4 h5 h6 blockquote ul ol li pre code span em strong s a table thead tbody tr th td"
_CLEANER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={"a": {"href", "title"}, "ol": {"start"}, "span": {"class"}, "th": {"align"}, "td": {"align"}},
    url_schemes={"http", "https", "mailto"},
    set_tag_attribute_values={"a": {"target": "_blank"}, "pre": {"tabindex": "0"}},
    link_rel="noopener noreferrer nofollow",
)


def render(text: str) -> str:
    if len(text) > MARKDOWN_CHARS:
        return f"<pre>{escape(text.encode(errors='replace').decode())}</pre>"
    return to_html(parse(text))


def parse(text: str) -> list[Token]:
    return _PARSER.parse(text.encode(errors="replace").decode())


def to_html(tokens: Sequence[Token]) -> str:
    return _CLEANER.clean(_PARSER.renderer.render(tokens, _PARSER.options, {}))


@cache
def _language_names() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    return frozenset(alias for _name, aliases, *_files in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> "Lexer":
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language, stripnl=False, ensurenl=False)


def _highlight(code: str, language: str, _attributes: str) -> str:
    if len(code) > HIGHLIGHT_CHARS or language.lower() not in _language_names():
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


_PARSER = MarkdownIt("js-default", {"breaks": True, "highlight": _highlight, "maxNesting": 20})
_PARSER.add_render_rule("image", _image)
_PARSER.add_render_rule("th_open", _cell)
_PARSER.add_render_rule("td_open", _cell)
