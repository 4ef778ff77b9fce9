"""Writes a Word document from Markdown, in Word's own styles."""

import io
import re
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Mm, RGBColor
from markdown_it.tree import SyntaxTreeNode

from graphs.outputs.tables import LINE_BREAK, parsed, text_of

CODE_FONT = "Consolas"
PICTURE_WIDTH = Cm(16)
DEEPEST_LIST = 3  # Word's template has no styles for deeper ones

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKS = {"strong": "bold", "em": "italic", "s": "strike"}
_ALIGNMENTS = {"text-align:right": WD_ALIGN_PARAGRAPH.RIGHT, "text-align:center": WD_ALIGN_PARAGRAPH.CENTER}
_FIGURE = re.compile(r"[-−+]?\d[\d\s.,]*%?")


def as_docx(markdown: str, pictures: dict[str, bytes]) -> bytes:
    writer = _Writer(pictures)
    writer.add_blocks(parsed(_NOT_IN_XML.sub("\ufffd", markdown)))
    writer.document.save(file := io.BytesIO())
    return file.getvalue()


class _Writer:
    def __init__(self, pictures: dict[str, bytes]) -> None:
        self.document: Any = docx.Document()
        self._pictures = pictures
        properties, page = self.document.core_properties, self.document.sections[0]
        properties.author = properties.comments = ""
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = Mm(25)

    def add_blocks(self, parent: SyntaxTreeNode, style: str | None = None, depth: int = 0) -> None:
        for node in parent.children:
            self._add_block(node, style, depth)

    def _add_block(self, node: SyntaxTreeNode, style: str | None, depth: int) -> None:
        match node.type:
            case "heading":
                self._add_inline(self.document.add_heading(level=int(node.tag[1])), node)
            case "paragraph":
                self._add_inline(self.document.add_paragraph(style=style), node)
            case "bullet_list" | "ordered_list":
                self._add_list(node, depth + 1)
            case "blockquote":
                self.add_blocks(node, "Quote", depth)
            case "fence" | "code_block":
                self.document.add_paragraph(style=style).add_run(node.content.rstrip("\n")).font.name = CODE_FONT
            case "table":
                self._add_table(node)
            case "hr":
                self.document.add_paragraph("* * *").alignment = WD_ALIGN_PARAGRAPH.CENTER

    def _add_list(self, node: SyntaxTreeNode, depth: int) -> None:
        level = f" {min(depth, DEEPEST_LIST)}" if depth > 1 else ""
        style = f"List {'Number' if node.type == 'ordered_list' else 'Bullet'}{level}"
        numbering = self._new_numbering(style, int(node.attrs.get("start", 1))) if node.type == "ordered_list" else None
        for item in node.children:
            paragraph, blocks = self.document.add_paragraph(style=style), list(item.children)
            if numbering:
                paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = numbering
            if blocks and blocks[0].type == "paragraph":
                self._add_inline(paragraph, blocks.pop(0))
            for block in blocks:
                self._add_block(block, f"List Continue{level}", depth)

    def _new_numbering(self, style: str, start: int) -> int:
        """Or each list would go on counting where the one before it has ended."""
        numberings = self.document.part.numbering_part.element
        of_the_style = numberings.num_having_numId(self.document.styles[style].element.pPr.numPr.numId.val)
        numbering = numberings.add_num(of_the_style.abstractNumId.val)
        numbering.add_lvlOverride(0).add_startOverride(start)
        return int(numbering.numId)

    def _add_table(self, node: SyntaxTreeNode) -> None:
        rows = [row.children for part in node.children for row in part.children]
        table = self.document.add_table(0, len(rows[0]), "Table Grid")
        for cells in rows:
            row, is_header = table.add_row(), cells[0].type == "th"
            if is_header:  # it is repeated on each page
                row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
            for cell, given in zip(row.cells, cells, strict=True):
                paragraph = cell.paragraphs[0]
                self._add_inline(paragraph, given, frozenset(["bold"] * is_header))
                usual = WD_ALIGN_PARAGRAPH.RIGHT if _FIGURE.fullmatch(text_of(given)) else None
                paragraph.alignment = _ALIGNMENTS.get(str(given.attrs.get("style")), usual)
        self.document.add_paragraph()

    def _add_inline(self, paragraph: Any, parent: SyntaxTreeNode, marks: frozenset[str] = frozenset()) -> None:
        for node in parent.children:
            if node.type == "link":
                self._add_link(paragraph, node, marks)
            elif node.type == "image" and (picture := self._pictures.get(str(node.attrs["src"]))):
                shape = paragraph.add_run().add_picture(io.BytesIO(picture), width=PICTURE_WIDTH)
                shape._inline.docPr.set("descr", text_of(node))
            elif node.children:
                self._add_inline(paragraph, node, marks | {_MARKS[node.type]} if node.type in _MARKS else marks)
            else:
                text = "\n" if node.type.endswith("break") else node.content
                is_code = node.type == "code_inline"
                font = paragraph.add_run(_NOT_IN_XML.sub("", text if is_code else LINE_BREAK.sub("\n", text))).font
                font.name = CODE_FONT if is_code else None
                for mark in marks:
                    setattr(font, mark, True)

    def _add_link(self, paragraph: Any, node: SyntaxTreeNode, marks: frozenset[str]) -> None:
        """Only to the web or a mailbox. Word would open a file or a share that another address names."""
        before, address = len(paragraph.runs), str(node.attrs["href"])
        self._add_inline(paragraph, node, marks)
        if re.match(r"https?://|mailto:", address, re.IGNORECASE):
            link = OxmlElement("w:hyperlink")
            link.set(qn("r:id"), paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
            for run in paragraph.runs[before:]:
                run.font.underline, run.font.color.rgb = True, RGBColor(0x05, 0x63, 0xC1)
                link.append(run._r)
            paragraph._p.append(link)
