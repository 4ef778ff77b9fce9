"""Writes anydoc's document model as Markdown. Nothing is escaped: the text is for models and for search."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

import anydoc

from graphs.documents import marks
from graphs.documents.grids import Span
from graphs.documents.layouts import table_as_markdown
from graphs.documents.prepared import BREAK, END_SHIFT, LABEL, LOWER, LOWER_RUSSIAN, RAISE, TAB, UPPER_RUSSIAN

DETAIL_CHARS = 45  # at most, in a line under a signer's name
PICTURE = re.compile("\ufdd5(\\d+)\ufdd5")  # stands where a picture does, with its place in `Document.assets`

_SHIFTED = re.compile(f"([{RAISE}{LOWER}])([^{RAISE}{LOWER}{END_SHIFT}]*){END_SHIFT}")
_ADJACENT = re.compile(f"([{RAISE}{LOWER}])(?:[^{END_SHIFT}]*+{END_SHIFT}\\1)++")
_LETTERED = re.compile(f"(\\d{{0,4}})([{LOWER_RUSSIAN}{UPPER_RUSSIAN}])")
_FILE_NAME = re.compile(r".*\.(png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|webp)", re.IGNORECASE | re.DOTALL)


def sections_of(document: anydoc.Document, stand_ins: Mapping[int, str]) -> list[str]:
    """The text before, between and after the BREAK markers. A note follows the block that refers to it."""
    writer = _Writer(document, stand_ins)
    pieces = []
    for block in document.blocks:
        pieces.append(writer.block(block))
        while writer.notes_due:
            number, note = writer.notes_due.pop(0)
            pieces.append(f"[^{number}]: {writer.blocks(note.blocks)}")
    text = _LETTERED.sub(_russian_letter, "\n\n".join(filter(None, pieces)))
    return [section.strip() for section in re.split(f"(?m)^.*{BREAK}.*$", text)]


def _russian_letter(found: re.Match[str]) -> str:
    marker = "lower_russian" if found[2] == LOWER_RUSSIAN else "upper_russian"
    return found[1] and marks.list_label(marker, int(found[1])).removesuffix(".")


def with_shifts(text: str) -> str:
    """Replaces the markers of raised and lowered text. An editor may have cut one word into several runs."""
    text = _ADJACENT.sub(lambda found: found[1] + found[0][1:].replace(END_SHIFT + found[1], ""), text)
    return _SHIFTED.sub(lambda found: (marks.raised if found[1] == RAISE else marks.lowered)(found[2]), text)


class _Writer:
    def __init__(self, document: anydoc.Document, stand_ins: Mapping[int, str]) -> None:
        self.stand_ins = stand_ins
        self.notes = {note.id: note for note in document.notes}
        self.note_numbers: dict[str, int] = {}
        self.notes_due: list[tuple[int, anydoc.Note]] = []
        self.parted_lines = 0  # how many of the last lines in a row had texts to each side of a tab

    def blocks(self, blocks: Iterable[anydoc.Block], between: str = "\n\n", is_plain: bool = False) -> str:
        return between.join(filter(None, (self.block(block, is_plain) for block in blocks)))

    def block(self, block: anydoc.Block, is_plain: bool = False) -> str:
        """Plain text is neither bold nor italic, as in a table, where a value should read as it does in a sheet."""
        if block.kind != "paragraph":
            self.parted_lines = 0
        match block.kind:
            case "heading" if not is_plain:
                text = " ".join(self.inlines(block.content, is_plain=True).split())
                return f"{'#' * (block.level or 1)} {text}" if PICTURE.sub("", text) else text
            case "heading" | "paragraph":
                lines = self.inlines(block.content, is_plain).strip(" \n").split("\n")
                return "\n".join(self.line(line, is_plain) for line in lines).strip()
            case "list" if block.list:
                return self.list(block.list, is_plain)
            case "table" if block.table:
                return self.table(block.table)
            case "block_quote":
                return "\n".join(f"> {line}" for line in self.blocks(block.blocks or ()).splitlines())
            case "code_block":
                return f"```{block.lang or ''}\n{with_shifts(block.text or '').replace(TAB, '    ').rstrip()}\n```"
            case "math":
                return f"$${block.text}$$"
        return "---"

    def line(self, text: str, is_in_a_table: bool) -> str:
        """Without its tabs. Under the details of two signers, a short line that begins with one is the second's."""
        if is_in_a_table or not text.strip():
            return " ".join(text.split()) if "\t" in text else text
        line = marks.apart(text.split("\t")) if "\t" in text else text
        if "\t" in text and " | " in line:
            self.parted_lines += 1
        elif self.parted_lines > 1 and text.startswith("\t") and len(line) < DETAIL_CHARS:
            return f"| {line}"
        else:
            self.parted_lines = 0
        return line

    def list(self, listing: anydoc.List, is_plain: bool) -> str:
        lines = []
        for number, item in enumerate(listing.items, listing.start):
            label = (item.marker_label or marks.list_label(listing.marker, number)).translate(self.stand_ins)
            text = self.blocks(item.blocks, "\n", is_plain)
            if text.startswith(LABEL):
                label, _, text = text.removeprefix(LABEL).partition("\n")
            elif item.blocks and item.blocks[0].kind == "list":  # it only holds a deeper level
                label = " "
            lead = label and f"{_LETTERED.sub(_russian_letter, label)} "
            if text:
                lines.append(lead + text.replace("\n", "\n" + " " * len(lead)))
        return "\n".join(lines)

    def table(self, table: anydoc.Table) -> str:
        grid = [[slot.cell for slot in row] for row in table.grid]
        is_layout = table.kind == "layout" or len(grid) == 1 or all(len(row) == 1 for row in grid)
        rows = [[self.blocks(cell.blocks, is_plain=not is_layout) if cell else "" for cell in row] for row in grid]
        spans = [
            Span(down, across, cell.row_span, cell.col_span)
            for down, row in enumerate(grid)
            for across, cell in enumerate(row)
            if cell and cell.row_span * cell.col_span > 1
        ]
        # anydoc also guesses a header, and does so wrongly in two columns of labels and values.
        is_guess = table.header_rows == 1 and all(len(row) == 2 for row in grid)
        return table_as_markdown(rows, spans, None if is_guess else table.header_rows or None, is_layout)

    def inlines(self, inlines: Iterable[anydoc.Inline] | None, is_plain: bool) -> str:
        pieces = []
        shown = (each for each in inlines or () if each.kind != "anchor")
        for signs, run in groupby(shown, lambda inline: _emphasis(inline.style, is_plain)):
            text = with_shifts(marks.with_whole_underlines("".join(self.inline(each, is_plain) for each in run)))
            core = text.strip()
            pieces.append(text.replace(core, signs + core + signs[::-1]) if core else text)
        return "".join(pieces)

    def inline(self, inline: anydoc.Inline, is_plain: bool) -> str:
        match inline.kind:
            case "link":
                text, target = self.inlines(inline.content, is_plain), inline.target
                if not target or target.kind == "anchor" or target.value.removeprefix("mailto:") == text:
                    return text
                return f"[{text}]({target.value.replace(' ', '%20')})" if text.strip() else text
            case "image":
                asset = inline.source.asset_id if inline.source else None
                description = "" if _FILE_NAME.fullmatch(inline.alt or "") else " ".join((inline.alt or "").split())
                return ("" if asset is None else f"\ufdd5{asset}\ufdd5") + (description and f"[Picture: {description}]")
            case "note_ref" if inline.note_id in self.notes:
                if inline.note_id not in self.note_numbers:
                    self.note_numbers[inline.note_id] = len(self.note_numbers) + 1
                    self.notes_due.append((len(self.note_numbers), self.notes[inline.note_id]))
                return f"[^{self.note_numbers[inline.note_id]}]"
            case "line_break":
                return "\n"
            case "math":
                return f"${inline.text}$"
            case "checkbox":
                return marks.tick(bool(inline.checked))
        return (inline.text or "").translate(self.stand_ins).replace(TAB, "\t")


def _emphasis(style: anydoc.Style | None, is_plain: bool) -> str:
    if not style:
        return ""
    return "~~" * style.strike + ("" if is_plain else "**" * style.bold + "*" * style.italic + "`" * style.code)
