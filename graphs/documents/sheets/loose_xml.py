"""Parses XML whose values a program wrote unescaped, as in "R&D". lxml's own recovery would drop a part of them."""

import html
from html.parser import HTMLParser

from lxml import etree

from graphs.documents.contents import Unreadable
from graphs.documents.elements import Element


def root_of(text: str) -> Element:
    """Its names have no namespaces. Tags that do not pair, as in a file that is cut off, are still refused."""
    parser = _Parser(text)
    parser.feed(text)
    parser.close()
    if parser.open_tags:
        raise Unreadable("damaged")
    return parser.tree.close()


class _Parser(HTMLParser):
    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]  # <Style> holds elements

    def __init__(self, text: str) -> None:
        super().__init__(convert_charrefs=False)
        self.lines = text.split("\n")
        self.tree = etree.TreeBuilder()
        self.open_tags: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open_tags.append(self._as_written(tag))
        self.tree.start(self.open_tags[-1], {self._as_written(name): value or "" for name, value in attrs})

    def _as_written(self, name: str) -> str:
        """HTMLParser gives names in lower case."""
        source = self.get_starttag_text() or ""
        start = source.lower().index(name)
        return source[start : start + len(name)].rpartition(":")[2]

    def handle_endtag(self, tag: str) -> None:
        if not self.open_tags or self.open_tags[-1].lower() != tag.rpartition(":")[2]:
            raise Unreadable("damaged")
        self.tree.end(self.open_tags.pop())

    def handle_data(self, data: str) -> None:
        if self.open_tags:
            self.tree.data(data)

    def handle_entityref(self, name: str) -> None:
        line, column = self.getpos()
        is_reference = self.lines[line - 1].startswith(f"&{name};", column)
        self.handle_data(html.unescape(f"&{name};") if is_reference else f"&{name}")

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name}")

    def unknown_decl(self, data: str) -> None:
        self.handle_data(data.removeprefix("CDATA["))
