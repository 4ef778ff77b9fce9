"""Small operations on XML elements. Names are matched without their namespace, which differs between producers."""

from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    found = () if element is None else element.items()
    return next((str(value) for key, value in found if str(key).rpartition("}")[2] == name), default)


def text_in(element: Element | None) -> str:
    return "" if element is None else "".join(map(str, element.itertext()))


def replace_with_text(element: Element, text: str) -> None:
    """The text that follows the element stays."""
    if (parent := element.getparent()) is None:
        return
    text += element.tail or ""
    if (previous := element.getprevious()) is not None:
        previous.tail = (previous.tail or "") + text
    else:
        parent.text = (parent.text or "") + text
    parent.remove(element)


def remove(element: Element) -> None:
    replace_with_text(element, "")
