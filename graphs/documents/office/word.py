"""Prepares a DOCX file."""

import copy
from dataclasses import dataclass, field
from functools import cache

from lxml import etree

from graphs.documents import marks
from graphs.documents.archives import Package
from graphs.documents.elements import Element, attribute, name_of, remove, text_in
from graphs.documents.office.charts import prepare_charts
from graphs.documents.office.drawings import main_part, prepare_drawings
from graphs.documents.prepared import (
    BREAK,
    END_SHIFT,
    LOWER,
    LOWER_RUSSIAN,
    OBJECTS_UNREAD,
    PAGE_NUMBER,
    RAISE,
    TAB,
    UPPER_RUSSIAN,
    PreparedFile,
    is_page_field,
    shift_by_position,
)
from graphs.engine.phrases import Phrase

_OFF = ("0", "false", "off", "none")
_SHIFTS = {"superscript": RAISE, "subscript": LOWER}
_RUSSIAN = {"russianLower": LOWER_RUSSIAN, "russianUpper": UPPER_RUSSIAN}
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def prepare_word(content: bytes) -> PreparedFile:
    package = Package(content)
    remarks = _Document(package).prepare()
    return PreparedFile(package.saved(), remarks)


@dataclass
class _Field:
    """A field whose end has not been met yet."""

    begin: Element
    instruction: str = ""
    result: list[Element] = field(default_factory=list)


class _Document:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.part = main_part(package)
        self.root = package.xml(self.part)
        self.w = f"{{{etree.QName(self.root).namespace}}}"  # strict and transitional files differ in it
        self.styles = {attribute(each, "styleId"): each for each in self._children_of("styles")}
        self.comments = {attribute(each, "id"): each for each in self._children_of("comments")}
        self.shows_underlines = bool(marks.ASKS_TO_UNDERLINE.search(text_in(self.root)))
        self.style_properties = cache(self._style_properties)

    def prepare(self) -> list[Phrase]:
        body = self.root.findall(f"{self.w}body")[0]
        remarks = [OBJECTS_UNREAD] if body.find(f".//{self.w}altChunk") is not None else []
        remarks += prepare_charts(self.package, self.part)
        self._mark_russian_letters()
        notes = map(self.package.xml, self.package.related(self.part, "footnotes", "endnotes"))
        for story in (body, *notes):
            self._prepare_story(story)
            remarks += prepare_drawings(story)
        for kind in ("header", "footer"):
            body.append(self._paragraph(BREAK))
            for part in self._shown_margins(kind):
                body.extend(self._margin_blocks(part))
        return remarks

    def _mark_russian_letters(self) -> None:
        """anydoc counts in digits where a list has them."""
        for definition in self._children_of("numbering"):
            labels = list(definition.iter(f"{self.w}lvlText"))
            for level in definition.iter(f"{self.w}lvl"):
                if marker := _RUSSIAN.get(attribute(level.find(f"{self.w}numFmt"), "val")):
                    number = f"%{int(attribute(level, 'ilvl', '0')) + 1}"
                    for label in labels:
                        label.set(f"{self.w}val", attribute(label, "val").replace(number, number + marker))

    def _children_of(self, kind: str) -> list[Element]:
        return [child for part in self.package.related(self.part, kind) for child in self.package.xml(part)]

    def _shown_margins(self, kind: str) -> list[str]:
        """The parts of the headers or the footers. Word keeps those of first and even pages when they are off."""
        parts = {each.id: each.part for each in self.package.relationships(self.part)}
        has_even = any(name_of(each) == "evenAndOddHeaders" and _is_on(each) for each in self._children_of("settings"))
        has_first = any(map(_is_on, self.root.iter(f"{self.w}titlePg")))
        shown = ["first"] * has_first + ["default"] + ["even"] * has_even
        references = list(self.root.iter(f"{self.w}{kind}Reference"))
        ids = (attribute(each, "id") for page in shown for each in references if attribute(each, "type") == page)
        return [parts[each] for each in dict.fromkeys(ids) if each in parts]

    def _margin_blocks(self, part: str) -> list[Element]:
        margin = copy.deepcopy(self.package.xml(part))
        self._prepare_story(margin, is_margin=True)
        for picture in list(margin.iter("{*}pic", "{*}imagedata", "{*}chart", "{*}relIds", "{*}OLEObject")):
            remove(picture)
        for link in margin.iter(f"{self.w}hyperlink"):
            link.attrib.clear()  # its id would name something else in the body
        watermarks = (attribute(each, "string") for each in margin.iter("{*}textpath"))
        return [*map(self._paragraph, filter(None, watermarks)), *margin]

    def _prepare_story(self, story: Element, is_margin: bool = False) -> None:
        self._fill_fields(story, is_margin)
        for row in list(story.iter(f"{self.w}tr")):
            if any(_is_on(row.find(f"{self.w}trPr/{self.w}{name}")) for name in ("del", "hidden")):
                remove(row)
        for run in list(story.iter(f"{self.w}r")):
            self._prepare_run(run)
        for mark in list(story.iterfind(f".//{self.w}p/{self.w}pPr/{self.w}rPr/{self.w}vanish")):
            paragraph = next(mark.iterancestors(f"{self.w}p"))
            if _is_on(mark) and paragraph.find(f"{self.w}r/{self.w}fldChar") is None and not text_in(paragraph).strip():
                remove(paragraph)  # so that it takes no number in a list

    def _prepare_run(self, run: Element) -> None:
        paragraph = next(run.iterancestors(f"{self.w}p"), run)
        properties = (
            self.style_properties(attribute(paragraph.find(f"{self.w}pPr/{self.w}pStyle"), "val"))
            | self.style_properties(attribute(run.find(f"{self.w}rPr/{self.w}rStyle"), "val"))
            | self._own_properties(run)
        )
        is_hidden = _is_on(properties.get("vanish"))
        shift = _SHIFTS.get(attribute(properties.get("vertAlign"), "val"))
        position = attribute(properties.get("position"), "val")
        half_points = int(position) if position.removeprefix("-").isdecimal() else 0
        for child in list(run):
            name = name_of(child)
            if is_hidden and name not in ("rPr", "fldChar", "instrText"):
                run.remove(child)
            elif name == "commentReference":
                run.addnext(self._run(self._comment(attribute(child, "id"))))
            elif name in ("t", "sym", "noBreakHyphen", "tab", "ptab"):
                font = attribute(child, "font") or attribute(properties.get("rFonts"), "ascii")
                text = marks.with_symbols(_characters_of(child), font)
                if self.shows_underlines and _is_on(properties.get("u")) and not shift:
                    text = marks.underlined(text)
                marker = shift or shift_by_position(text, half_points)
                run.replace(child, self._text(marker + text + END_SHIFT if marker else text))

    def _own_properties(self, element: Element) -> dict[str, Element]:
        return {name_of(each): each for each in element.iterfind(f"{self.w}rPr/*")}

    def _style_properties(self, style_id: str) -> dict[str, Element]:
        properties: dict[str, Element] = {}
        seen = set()
        while style_id in self.styles and style_id not in seen:
            seen.add(style_id)
            properties = self._own_properties(self.styles[style_id]) | properties
            style_id = attribute(self.styles[style_id].find(f"{self.w}basedOn"), "val")
        return properties

    def _fill_fields(self, story: Element, is_margin: bool) -> None:
        """Writes out the values of check boxes and drop-down lists, and marks the page numbers of a margin."""
        opened: list[_Field] = []
        for element in list(story.iter(*(self.w + name for name in ("fldChar", "instrText", "t", "fldSimple")))):
            match name_of(element), attribute(element, "fldCharType"):
                case "fldSimple", _ if is_margin and is_page_field(attribute(element, "instr")):
                    element[:] = [self._run(PAGE_NUMBER)]
                case "fldChar", "begin":
                    opened.append(_Field(element))
                case "instrText", _ if opened:
                    opened[-1].instruction += element.text or ""
                case "t", _ if opened:
                    opened[-1].result.append(element)
                case "fldChar", "end" if opened:
                    closed = opened.pop()
                    is_page = is_margin and is_page_field(closed.instruction)
                    if value := PAGE_NUMBER if is_page else _form_value(closed.begin):
                        element.addnext(self._text(value))
                        for text in closed.result:
                            text.text = ""

    def _comment(self, comment_id: str) -> str:
        if (comment := self.comments.get(comment_id)) is None:
            return ""
        self._prepare_story(comment := self.comments.pop(comment_id))
        lines = ("".join(map(text_in, each.iter(f"{self.w}t"))) for each in comment.iter(f"{self.w}p"))
        return marks.comment(attribute(comment, "author"), " ".join(lines))

    def _text(self, text: str) -> Element:
        element = etree.Element(f"{self.w}t", {_SPACE: "preserve"})
        element.text = text
        return element

    def _run(self, text: str) -> Element:
        (run := etree.Element(f"{self.w}r")).append(self._text(text))
        return run

    def _paragraph(self, text: str) -> Element:
        (paragraph := etree.Element(f"{self.w}p")).append(self._run(text))
        return paragraph


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF


def _characters_of(element: Element) -> str:
    match name_of(element):
        case "sym":
            return chr(int(attribute(element, "char", "20"), 16))
        case "noBreakHyphen":
            return "-"
        case "tab" | "ptab":
            return TAB
    return element.text or ""


def _form_value(begin: Element) -> str:
    if (box := begin.find("{*}ffData/{*}checkBox")) is not None:
        state = box.find("{*}checked")
        return marks.tick(_is_on(box.find("{*}default") if state is None else state))
    if (menu := begin.find("{*}ffData/{*}ddList")) is not None:
        chosen = attribute(menu.find("{*}result"), "val") or attribute(menu.find("{*}default"), "val", "0")
        entries = dict(enumerate(menu.iterfind("{*}listEntry")))
        return attribute(entries.get(int(chosen)), "val")
    return ""
