"""Prepares a PPTX file."""

from lxml import etree

from graphs.documents import marks
from graphs.documents.archives import Package
from graphs.documents.elements import Element, attribute, name_of, remove, text_in
from graphs.documents.office.charts import prepare_charts
from graphs.documents.office.drawings import main_part, prepare_drawings
from graphs.documents.office.reading_order import Frame, in_reading_order
from graphs.documents.prepared import BREAK, END_SHIFT, LOWER, RAISE, PreparedFile, hidden_slides_remark
from graphs.engine.phrases import Phrase

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_PLACEHOLDER = "{*}nvSpPr/{*}nvPr/{*}ph"
_TITLES = ("title", "ctrTitle")


def prepare_slides(content: bytes) -> PreparedFile:
    package = Package(content)
    deck = main_part(package)
    parts = {each.id: each.part for each in package.relationships(deck)}
    authors = {
        attribute(author, "id"): attribute(author, "name")
        for part in package.related(deck, "commentAuthors", "authors")
        for author in package.xml(part)
    }
    shown, hidden = [], []
    remarks: list[Phrase] = []
    footers: set[str] = set()
    for number, entry in enumerate(package.xml(deck).findall("{*}sldIdLst/{*}sldId"), 1):
        part = parts[next(str(value) for key, value in entry.items() if str(key).endswith("}id"))]
        slide = package.xml(part)
        shapes = slide.findall("{*}cSld/{*}spTree")[0]
        if slide.get("show") in ("0", "false"):
            hidden.append(number)
            shapes.clear()
            for notes in package.related(part, "notesSlide"):
                package.xml(notes).clear()
            continue
        shown.append(number)
        layouts = package.related(part, "slideLayout")
        masters = [master for layout in layouts for master in package.related(layout, "slideMaster")]
        _arrange_shapes(shapes, footers, list(map(package.xml, layouts + masters)))
        remarks += prepare_drawings(shapes) + prepare_charts(package, part)
        for root in (shapes, *map(package.xml, package.related(part, "notesSlide", "diagramData"))):
            _prepare_runs(root)
        for comments in package.related(part, "comments"):
            shapes.extend(_text_box(shapes, text) for text in _comments_in(package.xml(comments), authors))
        shapes.insert(0, _text_box(shapes, BREAK))
    return PreparedFile(package.saved(), [*hidden_slides_remark(hidden), *remarks], shown)


def _arrange_shapes(shapes: Element, footers: set[str], templates: list[Element]) -> None:
    """Hidden shapes go, the title comes first, and a footer is kept unless it is among the `footers` met before."""
    for properties in list(shapes.iterfind(".//*/*/{*}cNvPr[@hidden]")):
        if properties.get("hidden") in ("1", "true"):
            remove(list(properties.iterancestors())[1])
    _order_shapes(shapes, templates)
    for shape in shapes.findall("{*}sp"):
        kind = attribute(placeholder := shape.find(_PLACEHOLDER), "type")
        if kind in _TITLES:
            shapes.insert(0, shape)
        elif kind in ("ftr", "dt", "hdr") and (text := text_in(shape.find("{*}txBody"))) not in footers:
            footers.add(text)
            if placeholder is not None:
                remove(placeholder)  # anydoc skips such placeholders, and reads plain shapes


def _order_shapes(group: Element, templates: list[Element]) -> None:
    """Shapes whose place is not known go last."""
    texts, blanks = {}, []
    for shape in group:
        if name_of(shape) == "grpSp":
            _order_shapes(shape, templates)
        if attribute(shape.find(_PLACEHOLDER), "type") in _TITLES or not (box := _box_of(shape, templates)):
            continue
        if text_in(shape).strip() or name_of(shape) in ("graphicFrame", "pic"):
            box.paragraphs = len(shape.findall(f".//{_DRAWING}p"))
            texts[shape] = box
        else:
            blanks.append(box)
    group[:] = [*in_reading_order(texts, blanks), *(shape for shape in group if shape not in texts)]


def _box_of(shape: Element, templates: list[Element]) -> Frame | None:
    """A placeholder that was not moved has its place in the slide's layout, or else in that one's master."""
    for frame in (*shape.iterfind("{*}xfrm"), *shape.iterfind("*/{*}xfrm")):
        left, top = (_length(frame.find("{*}off"), axis) for axis in "xy")
        width, height = (_length(frame.find("{*}ext"), axis) for axis in ("cx", "cy"))
        return Frame(left, top, left + width, top + height)
    if templates and (placeholder := shape.find(_PLACEHOLDER)) is not None:
        key, default = ("idx", "0") if name_of(templates[0]) == "sldLayout" else ("type", "body")
        for each in templates[0].iterfind("{*}cSld/{*}spTree/{*}sp"):
            if (other := each.find(_PLACEHOLDER)) is not None and other.get(key, default) == placeholder.get(
                key, default
            ):
                return _box_of(each, templates[1:])
    return None


def _length(element: Element | None, name: str) -> int:
    value = attribute(element, name)
    return int(value) if value.removeprefix("-").isdecimal() else 0


def _prepare_runs(root: Element) -> None:
    for run in root.iter("{*}r"):
        if (text := run.find("{*}t")) is None or (properties := run.find("{*}rPr")) is None:
            continue
        font = attribute(properties.find("{*}sym"), "typeface")  # it draws only the characters beyond Latin-1
        text.text = "".join(marks.with_symbols(each, font) if each > "\xff" else each for each in text.text or "")
        if height := float(properties.get("baseline", "0").removesuffix("%")):
            text.text = (RAISE if height > 0 else LOWER) + text.text + END_SHIFT


def _comments_in(comments: Element, authors: dict[str, str]) -> list[str]:
    found = []
    for comment in comments.iter("{*}cm", "{*}reply"):
        lines = [*comment.iterfind("{*}text"), *comment.iterfind("{*}txBody/{*}p")]
        found.append(marks.comment(authors.get(attribute(comment, "authorId"), ""), " ".join(map(text_in, lines))))
    return found


def _text_box(shapes: Element, text: str) -> Element:
    namespace = str(shapes.tag).removesuffix(name_of(shapes))
    shape = inner = etree.Element(f"{namespace}sp")
    for tag in (f"{namespace}txBody", f"{_DRAWING}p", f"{_DRAWING}r", f"{_DRAWING}t"):
        inner = etree.SubElement(inner, tag)
    inner.text = text
    return shape
