"""How every format writes what Markdown has no syntax for: raised text, ticks, comments, lettered lists and tabs."""

import re
from collections.abc import Iterable

_SIGNS = "0123456789+-−–=()"
_RAISED = dict(zip(_SIGNS + "abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True))
_LOWERED = dict(zip(_SIGNS + "aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
# The ending of an ordinal, a mark such as ®, a reference such as [1] and cents after their point are clear unraised.
_CLEAR_UNRAISED = re.compile(r"st|nd|rd|th|er|ère|ème|-?(?:го|ой|ый|ая|й|я|е)|[*†‡®©™°ºª¹²³]+|(?:\[[^\]]*\])+|[.,]\d\d")
_ALPHABETS = {"alpha": "abcdefghijklmnopqrstuvwxyz", "russian": "абвгдежзиклмнопрстуфхцчшщыэюя"}
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}

# Symbol fonts draw their signs at the codes of other characters.
_GREEK = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_SYMBOL_FONTS = {
    "symbol": {code: chr(code) for code in range(0x20, 0x40)}
    | dict(enumerate(_GREEK, 0x41))
    | dict(zip(b"\x2d\xa3\xa5\xae\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd6\xd7", "−≤∞→°±≥×•÷≠≈√⋅", strict=True)),
    "wingdings": dict(zip(b"\x6f\x70\x71\x72\x78\xa8\xe0\xe8\xfb\xfc\xfd\xfe", "☐☐☐☐☒☐→→✗✓☒☒", strict=True)),
    "wingdings 2": dict(zip(b"\x4f\x50\x51\x52\x53\x54\xa3", "✗✓☒☒☒☒☐", strict=True)),
}
_SYMBOL_AREA = 0xF000  # where Word may keep the codes of those fonts
UNDERLINE = ("<u>", "</u>")
# Elsewhere, an underline only stresses.
ASKS_TO_UNDERLINE = re.compile(
    r"(?i)нужное подч[её]ркн|подчеркнуть нужн|подчеркните|(?:please |\()underline|underline (?:as|one)\b"
)
_LEADS = re.compile(r"[:…]\W*$|^\W*$")  # a label or a bullet
_ITEM_LABEL = re.compile(r"\W*(?:\w|[\d.]{1,9}|[\w(]{1,8}[.)]|[\d.]{1,9}\(\w+\)|\w\.[\d.]+)\W*")


def raised(text: str) -> str:
    """With raised characters if Unicode has them all, as in 10³, and otherwise as in 10^(2.5)."""
    return text if _CLEAR_UNRAISED.fullmatch(text.strip()) else _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def tick(is_ticked: bool) -> str:
    return "☒" if is_ticked else "☐"


def comment(author: str, text: str) -> str:
    by = f" by {author.strip()}" if author.strip() else ""
    return f" [Comment{by}: {' '.join(text.split())}]" if text.strip() else ""


def list_label(marker: str, number: int) -> str:
    """The marker is "bullet", "decimal", or "alpha", "russian" or "roman" after "lower_" or "upper_"."""
    if marker == "bullet":
        return "-"
    label = str(number)
    if (alphabet := _ALPHABETS.get(marker.partition("_")[2])) and 0 < number < 1000:
        rounds, place = divmod(number - 1, len(alphabet))
        label = alphabet[place] * (rounds + 1)  # after z, Word goes on with aa and bb
    elif marker.endswith("roman") and 0 < number < 4000:
        label = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            label += letters * count
    return f"{label.upper() if marker.startswith('upper') else label}."


def is_symbol_font(font: str) -> bool:
    return font.strip().lower() in _SYMBOL_FONTS


def with_symbols(text: str, font: str) -> str:
    """The signs of Symbol and Wingdings become the Unicode characters that look the same."""
    signs = _SYMBOL_FONTS.get(font.strip().lower())
    return (
        "".join(signs.get(ord(each)) or signs.get(ord(each) - _SYMBOL_AREA, each) for each in text) if signs else text
    )


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    core = text.strip()
    is_word = re.search(r"[a-z]{4}", core)  # which search should still find
    if not is_word and all(each in forms or each in ", " for each in core):
        return "".join(forms.get(each, each) for each in text)
    return text.replace(core, f"{sign}({core})")


def underlined(text: str) -> str:
    return text.join(UNDERLINE) if any(map(str.isalnum, text)) else text


def with_runs_joined(text: str) -> str:
    """Words that were struck or underlined one by one are so together."""
    return text.replace("~~ ~~", " ").replace("</u> <u>", " ")


def with_whole_underlines(text: str) -> str:
    """An editor may have cut an answer into runs. A line under no letters is a blank."""
    return re.sub("<u>([^<]*)</u>", lambda found: underlined(found[1]), text.replace("</u><u>", ""))


def apart(texts: Iterable[str]) -> str:
    """Texts that stand far apart on one line. A label still leads its value or its ticks, and a number its clause."""
    line, *others = [text.strip() for text in texts if text.strip()] or [""]
    for text in others:
        is_a_clause = line.endswith(".") and len(re.findall(r"[^\W\d]+", text)) > 1
        is_numbered = _ITEM_LABEL.fullmatch(line) and (is_a_clause or not re.match(r"\W?\d", text))
        is_only_a_sign = text[0] in (tick(True), tick(False)) or not any(map(str.isalnum, text))
        line += f" {text}" if _LEADS.search(line) or is_numbered or is_only_a_sign else f" | {text}"
    return line
