"""Joins the pieces of a line of running text again. Tesseract reads a word far better among others than alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from graphs.documents.layout.geometry import Box, bounds_of

# As multiples of the height of a capital.
LONG = 14  # the width of a piece that shows how wide its paragraph is, at least
NEAR = 12  # from a loose line to such a piece, at most
WIDE_SPACE, LOOSEST_SPACE = 2, 12
NUMBER, NUMBER_GAP = 3.5, 4.5  # a clause's number, and the way from it to its text, at most
SAME = 0.35


@dataclass(slots=True, eq=False)
class TextRun(Box):
    """Pieces that are read as one, with no more than a space between them."""

    parts: list[Box]  # from left to right
    is_justified: bool


def with_runs(pieces: list[Box], walls: list[Box], letter: int) -> list[Box]:
    for find in (_loose_lines, _numbered_lines):
        lines = [line for line in find(pieces, letter) if not any(_parts(wall, line) for wall in walls)]
        for line in lines:
            if set(line) <= set(pieces):
                parts = [part for each in line for part in (each.parts if isinstance(each, TextRun) else [each])]
                is_justified = find is _loose_lines or isinstance(line[-1], TextRun)
                pieces = [
                    *(each for each in pieces if each not in line),
                    TextRun(*bounds_of(line), parts, is_justified),
                ]
    return pieces


def _parts(wall: Box, line: list[Box]) -> bool:
    return line[0].x < wall.x < line[-1].x and wall.top < line[0].y < wall.bottom


def _loose_lines(pieces: list[Box], letter: int) -> Iterator[list[Box]]:
    """The lines of justified text whose spaces are so wide that they were cut there."""
    long = [piece for piece in pieces if piece.width > letter * LONG and piece.height < letter * 2]
    for last in pieces if long else ():
        models = [each for each in long if abs(each.right - last.right) < letter * SAME and each is not last]
        level = _level_with(last, pieces, letter) if len(models) > 1 else []
        for model in (each for each in models if level and abs(each.y - last.y) < letter * NEAR):
            line = [each for each in level if each.overlap(model) > 0]
            gaps = [(after.left - before.right) / letter for before, after in pairwise(line)]
            indent = abs(line[0].left - model.left) / letter if line else 0
            is_tight = max(gaps, default=0) < WIDE_SPACE
            if gaps and max(gaps) < min(min(gaps) + 0.6, LOOSEST_SPACE) and indent < (NUMBER_GAP if is_tight else SAME):
                yield line
                break


def _numbered_lines(pieces: list[Box], letter: int) -> Iterator[list[Box]]:
    """Each is a clause's number that hangs in the margin, and the first line of its text."""
    for number in (piece for piece in pieces if piece.width < letter * NUMBER):
        level = _level_with(number, pieces, letter)
        place = level.index(number)
        before, after = level[max(place - 1, 0) : place], level[place + 1 : place + 2]
        is_near = any(each.left - number.right < letter * NUMBER_GAP for each in after)
        if is_near and all(each.width > letter * LONG for each in (*before, *after)):
            yield [number, *after]


def _level_with(piece: Box, pieces: list[Box], letter: int) -> list[Box]:
    return sorted((each for each in pieces if abs(each.y - piece.y) < letter * 0.55), key=lambda each: each.left)
