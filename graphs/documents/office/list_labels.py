"""Numbers the lists of an OpenDocument file. anydoc miscounts a list that goes on at a deeper level after a break."""

import re

from lxml import etree

from graphs.documents import marks
from graphs.documents.elements import Element, attribute, name_of
from graphs.documents.prepared import LABEL

_MARKERS = {"a": "lower_alpha", "A": "upper_alpha", "i": "lower_roman", "I": "upper_roman"}
_MARKERS |= {"\N{CYRILLIC SMALL LETTER A}": "lower_russian", "\N{CYRILLIC CAPITAL LETTER A}": "upper_russian"}

Counts = dict[int, int]  # the last number at each level
Levels = dict[int, Element]  # of a list's style


def write_labels(body: Element, *style_holders: Element) -> None:
    styles = {
        attribute(style, "name"): {int(attribute(level, "level", "0")): level for level in style}
        for holder in style_holders
        for style in holder.iter("{*}list-style")
    }
    by_id: dict[str, Counts] = {}
    by_style: dict[str, Counts] = {}
    for listing in list(body.iter("{*}list")):
        if name_of(next(listing.iterancestors())) in ("list-item", "list-header"):
            continue
        name = attribute(listing, "style-name")
        continued = by_style.get(name, {}) if attribute(listing, "continue-numbering") == "true" else {}
        counts = by_id.get(attribute(listing, "continue-list", "none"), continued)
        by_style[name] = by_id[attribute(listing, "id")] = counts
        _number(listing, 1, styles.get(name, {}), counts)


def _number(listing: Element, depth: int, levels: Levels, counts: Counts) -> None:
    for item in listing:
        first = next(item.iterchildren("{*}p", "{*}h", "{*}list"), None)
        is_numbered = depth in levels and name_of(levels[depth]) == "list-level-style-number"
        if first is not None and name_of(first) == "list":  # it only holds a deeper level
            counts.setdefault(depth, _start(levels.get(depth)))
        elif first is not None and name_of(item) == "list-header":
            _write(first, "")
        elif first is not None:
            following = counts[depth] + 1 if depth in counts else _start(levels.get(depth))
            counts[depth] = int(attribute(item, "start-value", str(following)))
            for deeper in [each for each in counts if each > depth]:
                del counts[deeper]
            if is_numbered:
                _write(first, _label(depth, levels, counts))
        for inner in item.iterchildren("{*}list"):
            _number(inner, depth + 1, levels, counts)


def _start(level: Element | None) -> int:
    return int(attribute(level, "start-value", "1"))


def _label(depth: int, levels: Levels, counts: Counts) -> str:
    def number(found: re.Match[str]) -> str:
        kind = attribute(levels.get(at := int(found[1])), "num-format")
        return kind and marks.list_label(_MARKERS.get(kind[0], "decimal"), counts.get(at, 1)).removesuffix(".")

    level = levels[depth]
    shown = range(max(1, depth + 1 - int(attribute(level, "display-levels", "1"))), depth + 1)
    numbers = ".".join(f"%{at}%" for at in shown if attribute(levels.get(at), "num-format"))
    usual = attribute(level, "num-prefix") + numbers + attribute(level, "num-suffix")
    label = re.sub(r"%(\d+)%", number, attribute(level, "num-list-format", usual)).strip()
    return label if label.strip(".()") else ""  # a level with no number may still have the punctuation of one


def _write(first: Element, label: str) -> None:
    """A heading has its number in its text."""
    if name_of(first) == "h":
        first.text, label = f"{label} {first.text or ''}", ""
    first.addprevious(paragraph := etree.Element(str(first.tag).removesuffix(name_of(first)) + "p"))
    paragraph.text = LABEL + label
