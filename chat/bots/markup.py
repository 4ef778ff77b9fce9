"""Markdown as blocks of styled text, which every messenger can show."""

from collections.abc import Iterator

from markdown_it.tree import SyntaxTreeNode

from chat.rendering import markdown
from graphs.messengers.interface import Block, Span, Style

TABLE_CHARS = 40  # a wider line would wrap on a phone

_STYLES: dict[str, Style] = {"strong": "bold", "em": "italic", "s": "strike"}


def as_written(text: str, *styles: Style) -> list[Block]:
    return [Block([Span(text.encode(errors="replace").decode(), styles)])] if text.strip() else []


def blocks_of(text: str) -> list[Block]:
    try:
        tree = SyntaxTreeNode(markdown.parse(text))
    except markdown.TooCostly:
        return as_written(text)
    return [block for block in _blocks_in(tree) if block.text.strip()]


def _blocks_in(parent: SyntaxTreeNode, depth: int = 0) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "paragraph":
                yield Block(list(_spans_in(node)))
            case "heading":
                yield Block(list(_spans_in(node, ("bold",))))
            case "fence" | "code_block" | "formula_block":
                language = next(iter(node.info.split()), "") if node.type == "fence" else ""
                yield Block([Span(node.content.strip("\n"))], "code", language[:20])
            case "blockquote":  # no messenger nests them
                yield from (each._replace(kind="quote") if each.kind == "text" else each for each in _blocks_in(node))
            case "bullet_list" | "ordered_list":
                yield from _items_of(node, depth)
            case "table":
                yield from _table(node)
            case "hr":
                yield Block([Span("———")])
            case _:
                yield from _blocks_in(node, depth)


def _items_of(listing: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    """An item keeps the number that it was written with, unless all were written with the same."""
    written = [item.info for item in listing.children]
    for place, item in enumerate(listing.children):
        number = item.info if len(set(written)) > 1 else int(listing.attrs.get("start", 1)) + place
        mark = Span("    " * depth + (f"{number}. " if listing.type == "ordered_list" else "• "))
        blocks = list(_blocks_in(item, depth + 1))
        first = blocks.pop(0).spans if blocks and blocks[0].kind == "text" else []
        yield Block([mark, *first], is_tight=bool(place or depth))
        yield from (block._replace(is_tight=True) for block in blocks)


def _table(table: SyntaxTreeNode) -> Iterator[Block]:
    """A narrow one stands in columns. Of any other, each row is a list of its cells under their headings."""
    rows = [[list(_spans_in(cell)) for cell in row.children] for part in table.children for row in part.children]
    count = max(map(len, rows))
    rows = [row + [[]] * (count - len(row)) for row in rows]
    texts = [[Block(cell).text for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    has_links = any(span.url for row in rows for cell in row for span in cell)
    if len(rows) == 1 or (sum(widths) + 2 * (count - 1) <= TABLE_CHARS and not has_links):
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in texts)
        yield Block([Span("\n".join(lines))], "code")
        return
    for row in rows[1:]:
        for place, (heading, cell) in enumerate(pair for pair in zip(texts[0], row, strict=True) if pair[1]):
            yield Block([Span(f"{heading}: " if heading else "", ("bold",)), *cell], is_tight=bool(place))


def _spans_in(parent: SyntaxTreeNode, styles: tuple[Style, ...] = (), url: str = "") -> Iterator[Span]:
    for node in parent.children:
        if style := _STYLES.get(node.type):
            yield from _spans_in(node, styles if style in styles else (*styles, style), url)
        elif node.type in ("link", "image"):
            address = str(node.attrs.get("href") or node.attrs.get("src"))
            target = address if address.lower().startswith(("http://", "https://")) else url  # no page of ours is open
            yield from list(_spans_in(node, styles, target)) or [Span(target, styles, target)]
        elif node.type in ("code_inline", "formula"):
            yield Span(node.content, (*styles, "code"), url)
        elif node.type in ("softbreak", "hardbreak"):
            yield Span("\n")
        elif node.type == "footnote":
            yield Span(f"[{Block(list(_spans_in(node))).text}]", styles, url)
        elif node.children:
            yield from _spans_in(node, styles, url)
        elif node.content:
            yield Span(node.content, styles, url)
