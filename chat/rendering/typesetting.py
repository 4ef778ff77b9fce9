"""TeX as MathML, which browsers typeset with no script. A formula that would not be shown in full is refused."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from xml.etree import ElementTree

TAGS = (
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd "
    "mstyle mpadded menclose"
)
ATTRIBUTES = (
    "display displaystyle mathvariant stretchy fence form accent linethickness width minsize maxsize notation "
    "columnalign"
)
# Chromium draws no enclosure, so chat.css does, for these.
_NOTATIONS = {"box", "updiagonalstrike", "downdiagonalstrike", "horizontalstrike"}
_CHILDREN = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2) | {"msubsup": 3, "munderover": 3}

# The converter writes text out unescaped, and macros can expand without end.
_UNSAFE = re.compile(r"\\(def|newcommand|renewcommand|newenvironment)\b|<\s*[a-zA-Z/!][^<>]*>|\d{4}pt")
_COMMAND = re.compile(
    r"\\begin\{array\}\{[lcr| ]*\}|\\operatorname\*|"
    r"\\(?:begin|end|hspace|color|textcolor)\{[^{}]*\}|\\[a-zA-Z]+|\\[^%]",
    re.DOTALL,
)
_TEXT = re.compile(r"\\(?:text[a-z]*|mbox|operatorname)\s*\{[^{}]*\}|\\[a-zA-Z]+")
_WORDS = re.compile(r"[^\W\d_]{3} [^\W\d_]{2}")  # in a formula, the space between them would go
_OPERATORS = "+-*/=<>%!|"
_AS_TYPED = str.maketrans("−∗∣", "-*|")


@lru_cache(maxsize=256)
def typeset(latex: str, is_block: bool) -> str:
    """The formula's MathML, or nothing if it had better be shown as it was written."""
    if _UNSAFE.search(latex) or _WORDS.search(_TEXT.sub(".", latex)):
        return ""
    latex = re.sub(r"\\(begin|end)\{(?:aligned|gathered|gather\*?)\}", r"\\\1{align*}", latex)  # which it knows
    latex = re.sub(r"\\\\\[[\d.]+(?:pt|em|ex|mm)\]", r"\\\\", latex)  # room between lines, which it would print
    latex = re.sub(r"\\not\s*=", r"\\neq ", latex)  # it would put a stroke beside the sign
    latex = re.sub(r"\\?%", r"\\%", latex)  # to TeX a bare one starts a comment, but models mean per cent
    mathml = _converted(latex, is_block)
    if "linebreak=" in mathml:  # browsers ignore it, and would join the lines
        mathml = _converted(rf"\begin{{matrix}}{latex}\end{{matrix}}", is_block)
    return mathml if _shows_all_of(latex, mathml) else ""


def _converted(latex: str, is_block: bool) -> str:
    from latex2mathml.converter import convert

    try:
        return convert(latex, display="block" if is_block else "inline").replace(r"\%", "%")
    except Exception:  # it has a class for each fault, with no common base
        return ""


def _shows_all_of(latex: str, mathml: str) -> bool:
    try:
        root = ElementTree.fromstring(mathml)
    except ElementTree.ParseError:
        return False
    shown = "".join(root.itertext())
    has_unknown_command = re.search(r"\\[a-zA-Z]|⧸", shown)  # the latter is a `\not` that it could not apply
    is_lossless = _letters_and_operators(_COMMAND.sub("", latex)) <= _letters_and_operators(shown)
    return is_lossless and not has_unknown_command and all(map(_is_drawn, root.iter()))


def _letters_and_operators(text: str) -> Counter[str]:
    plain = unicodedata.normalize("NFKC", text).translate(_AS_TYPED)  # the converter gives ℝ for \mathbb{R}
    return Counter(character for character in plain if character.isalnum() or character in _OPERATORS)


def _is_drawn(element: ElementTree.Element) -> bool:
    tag = element.tag.rpartition("}")[2]
    return (
        tag in TAGS.split()
        and len(element) == _CHILDREN.get(tag, len(element))
        and element.get("notation", "box") in _NOTATIONS
        and element.get("linebreak") is None
    )
