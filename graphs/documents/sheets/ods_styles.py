"""The styles of an OpenDocument spreadsheet. Its number styles become the format codes that Excel's files have."""

from graphs.documents import marks
from graphs.documents.elements import Element, attribute, name_of, text_in
from graphs.documents.sheets.common import struck

# The short and the long form of each part of a date or a time
_DATE_CODES = {
    "year": ("yy", "yyyy"),
    "month": ("m", "mm"),
    "day": ("d", "dd"),
    "day-of-week": ("ddd", "dddd"),
    "hours": ("h", "hh"),
    "minutes": ("m", "mm"),
    "seconds": ("s", "ss"),
    "am-pm": ("AM/PM", "AM/PM"),
}


class Styles:
    def __init__(self) -> None:
        self._styles: dict[str, Element] = {}
        self._number_styles: dict[str, Element] = {}
        self._pages: dict[str, Element] = {}
        self._struck: dict[str, bool] = {}
        self._codes: dict[str, str] = {}

    def add(self, root: Element) -> None:
        for element in root.iter("{*}*"):
            if (kind := name_of(element)) == "style":
                self._styles[attribute(element, "name")] = element
            elif kind.endswith("-style"):
                self._number_styles[attribute(element, "name")] = element
            elif kind == "master-page":
                self._pages[attribute(element, "name")] = element

    def is_hidden(self, table_style: str) -> bool:
        return self._property(table_style, "table-properties", "display") == "false"

    def page_of(self, table_style: str) -> Element | None:
        return self._pages.get(attribute(self._styles.get(table_style), "master-page-name"))

    def marked(self, text: str, style: str) -> str:
        """Raised, lowered or struck through, as its style has it."""
        position = self._property(style, "text-properties", "text-position") or "0"
        shift = marks.lowered if position.startswith(("sub", "-")) else str if position[0] == "0" else marks.raised
        return struck(shift(text)) if self.is_struck(style) else shift(text)

    def is_struck(self, style: str) -> bool:
        if style not in self._struck:
            lines = {self._property(style, "text-properties", f"text-line-through-{key}") for key in ("style", "type")}
            self._struck[style] = "none" not in lines and any(lines)
        return self._struck[style]

    def format_code(self, cell_style: str) -> str:
        if cell_style not in self._codes:
            self._codes[cell_style] = ""  # so that styles that inherit from each other come to an end
            style = self._styles.get(cell_style)
            own = self._number_styles.get(attribute(style, "data-style-name"))
            parent = attribute(style, "parent-style-name")
            self._codes[cell_style] = self.format_code(parent) if own is None else self._sections(own)
        return self._codes[cell_style]

    def _property(self, name: str, group: str, key: str) -> str:
        style = self._styles.get(name)
        return "" if style is None else attribute(style.find(f"{{*}}{group}"), key)

    def _sections(self, style: Element) -> str:
        """A style names those that stand in for it under a condition, such as `value()>=0`."""
        sections = []
        for other in style.iterfind("{*}map"):
            condition = attribute(other, "condition").removeprefix("value()").replace("!=", "<>")
            is_by_sign = condition in (">=0", ">0", "<0", "=0")
            if (applied := self._number_styles.get(attribute(other, "apply-style-name"))) is not None:
                sections.append(("" if is_by_sign else f"[{condition}]") + _section(applied))
        return ";".join((*sections, _section(style)))


def _section(style: Element) -> str:
    code = ""
    for part in style:
        if (name := name_of(part)) in ("text", "currency-symbol"):
            text = text_in(part)
            is_special = text in (".", ":") or (name_of(style) == "percentage-style" and text.strip() == "%")
            code += text if is_special else '"' + text.replace('"', '"\\""') + '"'
        elif name in _DATE_CODES:
            letters = "mm" * (attribute(part, "textual") == "true")
            letters += _DATE_CODES[name][attribute(part, "style") == "long"]
            is_elapsed = attribute(style, "truncate-on-overflow") == "false" and "[" not in code
            code += (f"[{letters}]" if is_elapsed else letters) + _decimals(part)
        elif name == "number":
            code += _number(part)
        elif name == "scientific-number":
            code += f"0{_decimals(part)}E+00"
        elif name == "fraction":
            below = attribute(part, "denominator-value") or "?" * len(attribute(part, "max-denominator-value", "9"))
            code += "# " * bool(attribute(part, "min-integer-digits")) + f"?/{below}"
        elif name == "text-content":
            code += "@"
    return code


def _number(part: Element) -> str:
    if not attribute(part, "decimal-places"):
        return "General"
    digits = ["0"] * min(int(attribute(part, "min-integer-digits", "1")), 100) or ["#"]
    for embedded in part:  # a sign between the digits, at a position that counts from the right
        position = min(int(attribute(embedded, "position", "0")), 100)
        digits[:0] = "#" * (position + 1 - len(digits))
        digits[-position - 1] += f'"{text_in(embedded)}"'
    thousands = attribute(part, "display-factor").count("000")
    return "#,##" * (attribute(part, "grouping") == "true") + "".join(digits) + _decimals(part) + "," * thousands


def _decimals(part: Element) -> str:
    most = min(int(attribute(part, "decimal-places", "0")), 30)
    least = min(int(attribute(part, "min-decimal-places", str(most))), most)
    return "." + ("0" * least).ljust(most, "#") if most else ""
