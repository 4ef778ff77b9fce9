"""The small squares and circles of a form: tick boxes, and a box for each character of a number."""

from itertools import pairwise

from graphs.documents import marks
from graphs.documents.layout.geometry import Box, Text, lines_of
from graphs.documents.layout.rules import SNAP
from graphs.documents.pdf.frame import Frame
from graphs.documents.pdf.objects import WHITE

TICK_BOX_SIDES = (6, 18)
TYPED_TICKS = {*"XxХх×Vv✓✔✗✘"}
MOST_SCORES = 3  # in one row of squares, each under a heading of its own


def is_small_square(box: Box) -> bool:
    return TICK_BOX_SIDES[0] < box.width < TICK_BOX_SIDES[1] and abs(box.width - box.height) < 1.6


class Squares:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self.each: list[Box] = []

    def mark_typed_ticks(self, words: list[Text]) -> None:
        """A letter in a small square is its tick."""
        for word in (word for word in words if word.text in TYPED_TICKS) if self.each else ():
            if box := next((box for box in self.each if box.holds(word)), None):
                word.text, word.left, word.right = marks.tick(True), box.left, box.right

    def with_boxed_characters_joined(self, words: list[Text]) -> list[Text]:
        """A form may have a small square for each digit of a number, and points between those of a date."""
        single = [word for word in words if len(word.text) == 1] if len(self.each) > 1 else []
        runs: list[list[Text]] = []
        boxed = (word for word in single if word.text in ".-/" or any(box.holds(word) for box in self.each))
        for line in lines_of(boxed):
            runs.append(line[:1])
            for before, word in pairwise(line):
                if word.left - before.right > TICK_BOX_SIDES[1] * 0.8 or word.order != (before.order or 0) + 1:
                    runs.append([])
                runs[-1].append(word)
        gone: set[Text] = set()
        for run in [run for run in runs if _is_one_word(run, single)]:
            run[0].text, run[0].right = "".join(word.text for word in run), run[-1].right
            gone.update(run[1:])
            self._forget_squares_from(run[0])
        return [word for word in words if word not in gone]

    def _forget_squares_from(self, word: Text) -> None:
        """Those that are left empty after it are no tick boxes."""
        edge = word.left
        for box in sorted((box for box in self.each if box.top < word.y < box.bottom), key=lambda box: box.left):
            if box.left - SNAP < max(edge, word.right) and box.right > word.left:
                edge = box.right
                self.each.remove(box)

    def ticks(self, words: list[Text]) -> list[Text]:
        """Small squares on a line of text, as a browser prints them: near a word, or in a column of their like."""
        ticks: list[Text] = []
        for box in sorted(self.each, key=lambda box: -box.width):
            beside = [word for word in words if abs(word.y - box.y) < box.height * 0.7]
            if not beside or any(word.overlap(box) > 1 for word in beside) or any(tick.holds(box) for tick in ticks):
                continue
            word = max(beside, key=box.overlap)
            has_twin = any(box.overlap(other) > 0 and not box.touches(other) for other in self.each)
            if (has_twin or word.overlap(box) > -box.width * 12) and (sign := self._sign_in(box)):
                ticks.append(Text(box.left, word.top, box.right, word.bottom, sign, word.size))
        return ticks

    def _sign_in(self, box: Box) -> str:
        """Empty for a square that is filled evenly, which is a bullet or a legend."""
        darkest, lightest = self._frame.shades_in(_inside(box, 0.23))
        is_clear = self._frame.shades_in(_inside(box, 0.33))[0] > WHITE - 10  # a round button's rim is in its corners
        is_ticked = lightest - darkest > 60 and not is_clear
        is_empty = is_clear and self._frame.shades_in(box)[0] < 220
        return marks.tick(is_ticked) if is_ticked or is_empty else ""


def _inside(square: Box, share: float) -> Box:
    inset = square.width * share
    return Box(square.left + inset, square.top + inset, square.right - inset, square.bottom - inset)


def _is_one_word(run: list[Text], others: list[Text]) -> bool:
    """Not so a row of ticks, or a few scores that each stand under another or under a letter."""
    above = [other for other in others if 0 < run[0].y - other.y < other.size * 3]
    are_scores = len(run) <= MOST_SCORES and all(any(other.overlap(word) > 0 for other in above) for word in run)
    return not are_scores and any(word.text.isalnum() and word.text not in TYPED_TICKS for word in run)
