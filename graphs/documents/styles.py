"""Applies the little of a page's CSS that changes what its text says: what is hidden, struck through or raised."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

RULES = 2_000  # each is a search of the whole page

_PROPERTIES = re.compile("display|visibility|opacity|font-size|max-height|text-decoration|vertical-align", re.I)
_ZERO = re.compile(r"0*\.?0+[a-z%]*")
_OPENED = re.compile(r"[.:-](?:active|open(?:ed)?|show|expanded|current|checked|target)\b|\[open\]")
_CLASS = re.compile(r"\.[\w-]+")
_SHIFTS = {"super": "sup", "sub": "sub"}

Declarations = dict[str, str]


def apply_styles(page: LexborHTMLParser, sheets: Iterable[str] = ()) -> None:
    """Removes hidden elements. One that looks like <s>, <sup> or <sub> gets that name in `data-shown-as`.

    The cascade is simplified in favour of keeping text: what a rule for a class or an id shows, on any screen, stays.
    So do the tabs and folded sections that a click opens.
    """
    styles: dict[LexborNode, Declarations] = {}
    shown: set[LexborNode] = set()
    own_sheets = (each.text() for each in page.css("style") if each.attrs.get("media") != "print")
    rules = [rule for sheet in (*sheets, *own_sheets) for rule in _rules_in(tinycss2.parse_stylesheet(sheet))]
    folded = {name for selector, declarations, _ in rules if _shows(declarations) for name in _opened_by(selector)}
    for selector, declarations, is_conditional in rules[:RULES]:
        shows = _shows(declarations)
        if selector in folded and not shows:
            continue
        with suppress(SelectolaxError):
            for node in page.css(selector) if shows or not is_conditional else ():
                if shows and re.search(r"[.#\[]", selector):
                    shown.add(node)
                if not is_conditional:
                    styles.setdefault(node, {}).update(declarations)
    inline = {node: _declarations_in(node.attrs.get("style") or "") for node in page.css("[style]")}
    hidden = [node for node in page.css("[hidden]") if node.attrs.get("hidden") != "until-found"]
    for node in styles.keys() | inline.keys():
        own = inline.get(node, {})
        style = styles.get(node, {}) | own
        _keep_apart(node, style.get("display", "inline"))
        if _hides(own, node) or (node not in shown and _hides(style, node, is_inline=False)):
            hidden.append(node)
        elif "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", ""):
            node.attrs["data-shown-as"] = "s"
        elif shift := _shift_of(style):
            node.attrs["data-shown-as"] = shift
    panels = _panels_of(page)
    for node in (each for each in hidden if each not in panels):
        if node.tag in ("td", "th") and "hidden" in styles.get(node, {}).get("visibility", "") + (
            node.attrs.get("style") or ""
        ):
            node.inner_html = ""  # it keeps its place in the row
        elif node.tag not in ("html", "body"):  # a script shows those once the page has loaded
            node.decompose(recursive=False)


def _shows(style: Declarations) -> bool:
    return style.get("display", "none") != "none" or style.get("visibility") == "visible"


def _opened_by(selector: str) -> list[str]:
    """The classes that it selects once something is opened: `.answer` for `.item.open .answer`."""
    opened = filter(_OPENED.search, selector.split(","))
    subjects = (re.split(r"[\s>+~]", each.strip())[-1] for each in opened)
    return [found[0] for subject in subjects if (found := _CLASS.search(subject))]


def _panels_of(page: LexborHTMLParser) -> set[LexborNode]:
    """The elements that a tab or a button names as the ones that it opens."""
    ids = set()
    for control in page.css("[aria-controls], [data-toggle], [data-bs-toggle]"):
        for name in ("aria-controls", "data-target", "data-bs-target", "href"):
            ids.update((control.attrs.get(name) or "").removeprefix("#").split())
    return {*page.css("[role=tabpanel]"), *(each for each in page.css("[id]") if each.id in ids)}


def _keep_apart(node: LexborNode, display: str) -> None:
    """Two spans that are shown as boxes do not make one word, or one number."""
    boxes = list(node.iter()) if display.endswith(("flex", "grid")) else []
    for box in [*boxes, node] if display not in ("inline", "none", "inline-block") else ():
        if box.tag in ("span", "a"):
            box.insert_before(" ")
            box.insert_after(" ")


def _hides(style: Declarations, node: LexborNode, is_inline: bool = True) -> bool:
    if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
        return True
    # A zero size or opacity also serves layouts and animations. It hides for good only text that is directly inside.
    is_zero = any(_ZERO.fullmatch(style.get(name, "")) for name in ("font-size", "max-height", "opacity"))
    return is_inline and is_zero and next(node.iter(), None) is None and node.tag not in ("td", "th")


def _shift_of(style: Declarations) -> str | None:
    is_smaller = re.fullmatch(r"0?\.[5-7]\d*em|[5-7]\d%", style.get("font-size", ""))
    top = style.get("top", "0") if style.get("position") == "relative" else "0"
    if is_smaller and not _ZERO.fullmatch(top):
        return "sup" if top.startswith("-") else "sub"
    return _SHIFTS.get(style.get("vertical-align", ""))


def _rules_in(rules: list[Any], is_conditional: bool = False) -> Iterator[tuple[str, Declarations, bool]]:
    for rule in rules:
        if rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports", "layer") and rule.content:
            yield from _rules_in(tinycss2.parse_rule_list(rule.content), is_conditional=True)
        elif rule.type == "qualified-rule" and (declarations := _declarations_in(tinycss2.serialize(rule.content))):
            yield tinycss2.serialize(rule.prelude).strip(), declarations, is_conditional


def _declarations_in(block: str) -> Declarations:
    if not _PROPERTIES.search(block):
        return {}
    found = (each for each in tinycss2.parse_blocks_contents(block) if each.type == "declaration")
    return {each.lower_name: tinycss2.serialize(each.value).strip().lower() for each in found}
