"""What stands on a page. The origin is its top left corner, and the unit is the point."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

from graphs.documents import marks

ASCENT, DESCENT = 0.8, 0.2  # of a text's box: the parts above and below its baseline
TOUCHING = 0.12  # of the size of their type. Pieces with a smaller gap between them are one word
SMALLER = 0.92  # type that is so much of another's size, or less, is plainly smaller
CELL_STEP = 1.75  # of the size of their type. Lines that are farther apart are not of one cell

_SIDES = attrgetter("left", "top", "right", "bottom")
_AFTER_A_HYPHEN = re.compile(r"(?<=[^\W\d]-)\n(?!(?:and|or|to|и|или)\b)(?=[a-zа-яё\d])")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass(slots=True, eq=False)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        """Of its centre, as is `y`."""
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre is within it."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def overlap(self, other: "Box") -> float:
        """From side to side. Below zero, it is the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def offset(self, other: "Box") -> float:
        """How far it is from lining up with the other, at the left, the centre or the right."""
        return min(abs(self.left - other.left), abs(self.x - other.x), abs(self.right - other.right))

    def within(self, other: "Box") -> "Box":
        """The part that both have. If they have none, its width or its height is below zero."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right), min(self.bottom, other.bottom))

    def touches(self, other: "Box", margin: float = 0) -> bool:
        return (
            self.left - margin <= other.right
            and other.left - margin <= self.right
            and self.top - margin <= other.bottom
            and other.top - margin <= self.bottom
        )


@dataclass(slots=True, eq=False)
class Text(Box):
    """A word, or a phrase of words that stand close together on one line."""

    text: str
    size: float  # of its type
    follows_space: bool = False  # the file has a space character before it
    is_sideways: bool = False  # it does not run the way that most of the page does
    order: int | None = None  # its place in the file's own sequence of text, if there is one

    @property
    def is_rough(self) -> bool:
        """Its place and its size are only estimates, as in a scan or in a form's field."""
        return self.order is None

    @property
    def baseline(self) -> float:
        return self.bottom - self.height * DESCENT


@dataclass(slots=True, eq=False)
class Block(Box):
    """A part of the page that has been read already, such as a picture with text in it."""

    markdown: str


Line = list[Text]  # phrases, from left to right


def bounds_of(boxes: Iterable[Box]) -> tuple[float, float, float, float]:
    lefts, tops, rights, bottoms = zip(*map(_SIDES, boxes), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def level_of(line: Line) -> float:
    return sum(phrase.y for phrase in line) / len(line)


def size_of(line: Line) -> float:
    return max(line, key=lambda phrase: len(phrase.text)).size


def is_same_type(text: Text, other: Text) -> bool:
    return abs(text.size - other.size) < other.size * 0.04


def is_aligned(cell: Text, others: Iterable[Text], tolerance: float = 1 / 3) -> bool:
    """With any of them. `tolerance` is a share of the size of its type."""
    return any(cell.offset(other) < cell.size * tolerance for other in others)


def is_staggered(above: Line, below: Line) -> bool:
    """Where a row's cells are centred from top to bottom, the tallest begins half a line above the others."""
    return level_of(below) - level_of(above) < min(size_of(above), size_of(below)) * 0.8


def lines_of(texts: Iterable[Text]) -> list[Line]:
    """From the top down."""
    lines: list[Line] = []
    level = size = 0.0  # of the first text in the last line
    for text in sorted(texts, key=attrgetter("baseline")):
        if lines and text.baseline - level < 0.45 * min(size, text.size):
            lines[-1].append(text)
        else:
            lines.append([text])
            level, size = text.baseline, text.size
    return [sorted(line, key=attrgetter("left")) for line in lines]


def joined(texts: Sequence[Text]) -> Text:
    """Texts of one line, from left to right, as one."""
    if len(texts) == 1:
        return texts[0]
    words = [texts[0].text]
    for before, each in pairwise(texts):
        if not each.follows_space and abs(each.left - before.right) < TOUCHING * each.size:
            words[-1] += each.text
        else:
            words.append(each.text)
    text = marks.with_runs_joined(" ".join(words))
    if not text.isascii() and _RIGHT_TO_LEFT.search(text):
        text = _in_reading_order(words)
    order = next((each.order for each in texts if each.order is not None), None)
    return Text(*bounds_of(texts), text, size_of(list(texts)), order=order)


def _in_reading_order(words: list[str]) -> str:
    """Hebrew and Arabic words are read from the right, and so is a line that has mostly those."""
    is_leftward = len(_RIGHT_TO_LEFT.findall("".join(words))) >= sum(map(str.isalpha, "".join(words))) / 3
    runs = [
        " ".join(reversed(list(run)) if is_reversed else run)
        for is_reversed, run in groupby(words, lambda word: bool(_RIGHT_TO_LEFT.search(word)))
    ]
    return " ".join(reversed(runs) if is_leftward else runs)


def text_of(lines: Iterable[Line], between: str = " ") -> str:
    texts = (joined(line).text for line in lines)
    return unwrapped(texts) if between == " " else between.join(texts)


def unwrapped(lines: Iterable[str]) -> str:
    """As one line. A word that was broken at its hyphen gains no space."""
    return _AFTER_A_HYPHEN.sub("", "\n".join(lines)).replace("\n", " ")
