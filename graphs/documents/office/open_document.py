"""Prepares an ODT or ODP file."""

import copy
import math
import re

from lxml import etree

from graphs.documents import marks
from graphs.documents.archives import Package, path_from
from graphs.documents.contents import Unreadable
from graphs.documents.elements import Element, attribute, name_of, remove, replace_with_text, text_in
from graphs.documents.layout.geometry import Box, bounds_of
from graphs.documents.office.list_labels import write_labels
from graphs.documents.office.reading_order import Frame, in_reading_order
from graphs.documents.prepared import (
    BREAK,
    END_SHIFT,
    LOWER,
    OBJECTS_UNREAD,
    PAGE_NUMBER,
    RAISE,
    SMALL_PICTURE_CM2,
    TAB,
    PreparedFile,
    hidden_slides_remark,
)
from graphs.engine.phrases import Phrase

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_CM_PER_UNIT = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": 2.54 / 72}


def prepare_open_document(content: bytes) -> PreparedFile:
    package = Package(content)
    manifest = "META-INF/manifest.xml"
    if manifest in package.names and package.xml(manifest).find(".//{*}encryption-data") is not None:
        raise Unreadable("encrypted")
    root = package.xml("content.xml")
    shared = package.xml("styles.xml") if "styles.xml" in package.names else etree.Element("none")
    body = root.findall("{*}body/*")[0]
    styles = _Styles(*shared.iterfind("{*}styles"), *root.iterfind("{*}automatic-styles"))
    shown, hidden = _prepare_slides(body, styles)
    _prepare_text(body, styles)
    write_labels(body, shared, root)
    remarks = [*hidden_slides_remark(hidden), *_prepare_frames(body, package)]
    if name_of(body) == "text":
        _append_margins(body, root, shared)
    return PreparedFile(package.saved(), remarks, shown)


class _Styles:
    def __init__(self, *lists: Element) -> None:
        self.styles = {(attribute(each, "family"), attribute(each, "name")): each for part in lists for each in part}
        self.resolved: dict[tuple[str, str], dict[str, str]] = {}

    def of(self, element: Element) -> dict[str, str]:
        """The properties of its text, or of a slide, with those that its style inherits."""
        families = {"p": "paragraph", "h": "paragraph", "span": "text", "page": "drawing-page"}
        return self._properties(families.get(name_of(element), ""), attribute(element, "style-name"))

    def _properties(self, family: str, name: str) -> dict[str, str]:
        if (key := (family, name)) not in self.resolved:
            self.resolved[key] = {}  # ends a loop of parents
            if name and (style := self.styles.get(key)) is not None:
                parts = style.iterchildren("{*}text-properties", "{*}drawing-page-properties")
                own = {etree.QName(key).localname: str(value) for part in parts for key, value in part.items()}
                self.resolved[key] = self._properties(family, attribute(style, "parent-style-name")) | own
        return self.resolved[key]


def _prepare_slides(body: Element, styles: _Styles) -> tuple[list[int], list[int]]:
    """Returns the numbers of the shown slides, and of the hidden ones."""
    shown, hidden = [], []
    footers = {attribute(each, "name"): text_in(each) for each in body.iterfind("{*}footer-decl")}
    for number, slide in enumerate(body.findall(f"{_DRAW}page"), 1):
        if styles.of(slide).get("visibility") == "hidden":
            hidden.append(number)
            remove(slide)
            continue
        shown.append(number)
        for frame in list(slide.iter(f"{_DRAW}frame")):
            if attribute(frame, "class") == "page-number":
                remove(frame)
        _order_shapes(slide)
        if styles.of(slide).get("display-footer") == "true":
            slide.append(_text_frame(footers.pop(attribute(slide, "use-footer-name"), "")))
        for note in slide.findall("{*}annotation"):
            slide.replace(note, _text_frame(_comment(note)))
        slide.addprevious(divider := etree.Element(slide.tag))  # anydoc puts a slide's title before all else on it
        divider.append(_text_frame(BREAK))
    return shown, hidden


def _order_shapes(group: Element) -> None:
    texts, blanks = {}, []
    for shape in group.iterchildren(f"{_DRAW}*"):
        if name_of(shape) == "g":
            _order_shapes(shape)
        placed = [each for each in shape.iter(f"{_DRAW}*") if attribute(each, "x") and attribute(each, "width")]
        if not placed or attribute(shape, "class") == "title":
            continue
        box = Frame(*bounds_of(map(_box_of, placed)), paragraphs=len(shape.findall(f".//{_TEXT}p")))
        if text_in(shape).strip() or shape.find(f"{_DRAW}object") is not None:
            texts[shape] = box
        else:
            blanks.append(box)
    group[:] = [*in_reading_order(texts, blanks), *(shape for shape in group if shape not in texts)]


def _box_of(shape: Element) -> Box:
    left, top, width, height = (_length(shape, name, default=0) for name in ("x", "y", "width", "height"))
    return Box(left, top, left + width, top + height)


def _append_margins(body: Element, root: Element, shared: Element) -> None:
    masters = {attribute(each, "name"): each for each in shared.iter("{*}master-page")}
    used = {attribute(each, "style-name") for each in body.iter("{*}p", "{*}h", "{*}table")}
    styles = [each for part in (root, shared) for each in part.iter("{*}style") if attribute(each, "name") in used]
    names = [name for each in styles if (name := attribute(each, "master-page-name"))] + list(masters)[:1]
    names += [attribute(masters.get(name), "next-style-name") for name in names]
    margin_styles = _Styles(*shared.iterchildren("{*}styles", "{*}automatic-styles"))
    for kind in ("header", "footer"):
        body.append(_paragraph(BREAK))
        for master in (masters[name] for name in dict.fromkeys(names) if name in masters):
            for margin in map(copy.deepcopy, master):
                if name_of(margin).startswith(kind) and attribute(margin, "display") != "false":
                    for number in list(margin.iter(f"{_TEXT}page-number", f"{_TEXT}page-count")):
                        replace_with_text(number, PAGE_NUMBER)
                    _prepare_text(margin, margin_styles)
                    for element in margin.iter():
                        element.attrib.pop(f"{_TEXT}style-name", None)  # it would name another style in the body
                    body.extend(margin)


def _prepare_text(root: Element, styles: _Styles) -> None:
    for field in list(root.iter(f"{_TEXT}hidden-paragraph")):
        if attribute(field, "is-hidden") == "true":
            remove(next(field.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), field))
    for element in list(root.iterdescendants("{*}*")):
        if attribute(element, "is-hidden") == "true" or attribute(element, "display") == "none":
            remove(element)
    ends = {attribute(each, "name"): each for each in root.iter("{*}annotation-end")}
    for note in list(root.iter("{*}annotation")):
        replace_with_text(ends.get(attribute(note, "name"), note), _comment(note))
        remove(note)
    for field in list(root.iter("{*}fieldmark")):
        replace_with_text(field, _field_value(field))
    controls = {attribute(each, "id"): each for each in root.iterfind(".//{*}form/*")}
    for shape in list(root.iter(f"{_DRAW}control")):
        if (control := controls.get(attribute(shape, "control"))) is not None:
            replace_with_text(shape, f" {_control_value(control)} ")
    for tab in list(root.iter(f"{_TEXT}tab")):
        replace_with_text(tab, TAB)
    for span in root.iter(f"{_TEXT}span") if marks.ASKS_TO_UNDERLINE.search(text_in(root)) else ():
        if span.text and styles.of(span).get("text-underline-style", "none") != "none":
            span.text = marks.underlined(span.text)
    _apply_styles(root, styles, {})


def _apply_styles(element: Element, styles: _Styles, inherited: dict[str, str]) -> None:
    properties = styles.of(element) if name_of(element) in ("p", "h") else inherited | styles.of(element)
    element.text = _styled(element.text, properties)
    for child in element:
        _apply_styles(child, styles, properties)
        child.tail = _styled(child.tail, properties)


def _styled(text: str | None, properties: dict[str, str]) -> str | None:
    if not text or properties.get("display") == "none":
        return None
    text = marks.with_symbols(text, properties.get("font-name", "").removesuffix("1"))
    height = properties.get("text-position", "0").partition(" ")[0]
    if not height.strip("0.%") or not text.strip():
        return text
    return (LOWER if height.startswith(("sub", "-")) else RAISE) + text + END_SHIFT


def _comment(note: Element) -> str:
    return marks.comment(text_in(note.find("{*}creator")), " ".join(map(text_in, note.iter(f"{_TEXT}p"))))


def _field_value(field: Element) -> str:
    """Of a check box or a drop-down list that came from Word."""
    parameters = [(attribute(each, "name"), attribute(each, "value")) for each in field]
    if attribute(field, "type").endswith("CHECKBOX"):
        return marks.tick(("Checkbox_Checked", "true") in parameters)
    entries = dict(enumerate(value for name, value in parameters if name == "Dropdown_ListEntry"))
    return entries.get(int(dict(parameters).get("Dropdown_Selected", 0)), "")


def _control_value(control: Element) -> str:
    match name_of(control):
        case "checkbox" | "radio":
            is_on = attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
            return f"{marks.tick(is_on)} {attribute(control, 'label')}"
        case "listbox":
            return ", ".join(
                attribute(each, "label") for each in control if attribute(each, "current-selected") == "true"
            )
        case "fixed-text":
            return attribute(control, "label")
        case "password" | "hidden" | "button":
            return ""
    return attribute(control, "current-value") or attribute(control, "value")


def _prepare_frames(body: Element, package: Package) -> list[Phrase]:
    """A chart becomes the table of its data. Small pictures go, and so do the previews of tables and objects."""
    remarks = []
    for frame in list(body.iter(f"{_DRAW}frame")):
        embedded = next(frame.iterchildren(f"{_DRAW}object", f"{_DRAW}object-ole"), None)
        is_small = _length(frame, "width") * _length(frame, "height") < SMALL_PICTURE_CM2
        if is_small or embedded is not None or frame.find("{*}table") is not None:
            for picture in frame.findall(f"{_DRAW}image"):
                frame.remove(picture)
        if embedded is None or embedded.find("{*}math") is not None:
            continue
        part = path_from("", f"{attribute(embedded, 'href')}/content.xml")
        inner = package.xml(part) if part in package.names else embedded
        if (chart := inner.find(".//{*}chart/{*}chart")) is not None and (data := chart.find("{*}table")) is not None:
            frame.replace(embedded, box := etree.Element(f"{_DRAW}text-box"))
            box.append(_paragraph(text_in(chart.find("{*}title"))))
            if name_of(body) != "text":  # on a slide, a table has a frame of its own
                frame.addnext(box := etree.Element(frame.tag))
            box.append(copy.deepcopy(data))
        elif name_of(inner) != "math":
            remarks.append(OBJECTS_UNREAD)
    for shape in list(body.iterfind(f".//{_TEXT}p/{_DRAW}*[{_TEXT}p]")):  # or its text would join the paragraph's
        shape.tag, paragraphs = f"{_DRAW}frame", list(shape)
        etree.SubElement(shape, f"{_DRAW}text-box").extend(paragraphs)
    return remarks


def _length(frame: Element, name: str, default: float = math.inf) -> float:
    found = re.fullmatch(r"(-?\d*\.?\d+)(cm|mm|in|pt)", attribute(frame, name))
    return float(found[1]) * _CM_PER_UNIT[found[2]] if found else default


def _paragraph(text: str) -> Element:
    paragraph = etree.Element(f"{_TEXT}p")
    paragraph.text = text
    return paragraph


def _text_frame(text: str) -> Element:
    etree.SubElement(frame := etree.Element(f"{_DRAW}frame"), f"{_DRAW}text-box").append(_paragraph(text))
    return frame
