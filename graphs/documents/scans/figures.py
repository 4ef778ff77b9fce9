"""What a scan has among its text that Tesseract would take for letters: tick boxes, dots, stamps and drawings."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from PIL import Image

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.blots import Blot, area_of, blots_in
from graphs.documents.scans.cleaning import INK

STAMP_LETTERS = 5  # a blot that is so many letters wide and high is no text
STAMP_SHARE = 0.4  # of the picture, at most
LEADER_DOTS = 6  # at least
FILLED = 70  # of 255: by so much, a drawing's colour differs from the paper's
COLOURED = 35  # of 255: by so much, coloured ink is lighter in one channel than it is in grey


def shares_of(picture: Image.Image, words: Sequence[Box]) -> tuple[float, float]:
    """How much of it is filled with drawings, and how much with words. A band behind words is no drawing."""
    step = max(max(picture.size) // 150, 1)
    colours = np.asarray(picture.reduce(step), np.int16)
    is_filled = np.abs(colours - np.median(colours, axis=(0, 1))).max(axis=2) > FILLED
    drawn = 0.0
    for blot in blots_in(is_filled, shortest=4):
        box = Box(blot.left * step, blot.top * step, blot.right * step, blot.bottom * step)
        is_at_an_edge = not (blot.left and blot.top and blot.right < colours.shape[1] and blot.bottom < len(colours))
        area = sum(end - start for _row, start, end in blot.runs) * step**2
        is_solid = blot.height > 3 and area > box.width * box.height * 0.3
        if is_solid and not is_at_an_edge and _pixels_in(word for word in words if box.holds(word)) < area * 0.08:
            drawn += area  # what reaches an edge is the table under a photographed page
    whole = picture.width * picture.height
    return drawn / whole, _pixels_in(words) / whole


def _pixels_in(boxes: Iterable[Box]) -> float:
    return sum(box.width * box.height for box in boxes)


def without_stamps(shades: np.ndarray, blots: list[Blot], letter: int, lightest: Callable[[], np.ndarray]) -> list[Box]:
    """Erases them from `shades`, and gives their places. Where they are coloured, the text under them stays."""

    def is_large(blot: Box) -> bool:
        return min(blot.width, blot.height) > letter * STAMP_LETTERS

    if not (large := list(filter(is_large, blots))):
        return []
    # What is larger still is a frame, or the edge of the paper in a photograph.
    stamps: list[Box] = [each for each in large if max(each.width, each.height) < max(shades.shape) * STAMP_SHARE]
    for stamp in stamps:
        area = area_of(stamp, letter)
        shades[area][lightest()[area].astype(np.int16) - shades[area] > COLOURED] = 255
    for blot in filter(is_large, blots_in(shades < INK)):
        for row, start, end in blot.runs:
            shades[max(row - 1, 0) : row + 2, max(start - 1, 0) : end + 1] = 255
    return stamps


def without_leaders(shades: np.ndarray, blots: list[Blot], letter: int) -> None:
    """Erases rows of dots from `shades`. Tesseract makes letters of them, and is then unsure of the words beside."""
    rows: list[list[Blot]] = []
    open_rows: dict[int, list[Blot]] = {}  # by how far down their last dot is
    for dot in sorted(
        (each for each in blots if each.height > 1 and max(each.height, each.width) < letter / 4),
        key=lambda each: each.x,
    ):
        near = (open_rows.get(int(dot.bottom) + step) for step in (0, -1, 1))
        if not (row := next((each for each in near if each and dot.left - each[-1].right < letter * 0.5), None)):
            rows.append(row := [])
        row.append(dot)
        open_rows[int(dot.bottom)] = row
    for dot in (dot for row in rows if len(row) >= LEADER_DOTS for dot in row):
        shades[area_of(dot, 1)] = 255


def without_tick_boxes(shades: np.ndarray, blots: list[Blot], letter: int) -> list[tuple[Box, bool]]:
    """Erases them from `shades`, and gives the place of each and whether it is ticked."""
    ink, boxes = shades < INK, []
    for blot in blots:
        is_of_a_size = letter * 0.8 < min(blot.width, blot.height) <= max(blot.width, blot.height) < letter * 3.5
        if is_of_a_size and (inside := _inside_of_square(ink[area_of(blot)], letter)) is not None:
            if any(
                other.touches(blot, max(letter * 0.2, blot.height * 0.15)) and not blot.holds(other) for other in blots
            ):
                continue  # a letter of a word
            boxes.append((Box(blot.left, blot.top, blot.right, blot.bottom), inside.mean() > 0.06))
            shades[area_of(blot, 2)] = 255
    return boxes


def _inside_of_square(ink: np.ndarray, letter: int) -> np.ndarray | None:
    """None unless the blot has four straight and thin sides. A tick may reach beyond them."""
    shortest = max(min(ink.shape) * 0.7, letter * 0.75)
    rows, columns = (np.flatnonzero(ink.sum(axis=axis) >= shortest) for axis in (1, 0))
    if not (len(rows) and len(columns)):
        return None
    square = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    if sum((rows[0] > 1, columns[0] > 1, rows[-1] < len(ink) - 2, columns[-1] < ink.shape[1] - 2)) > 2:
        return None  # it bulges all round, as a large O does
    side, rim = min(square.shape), max(min(square.shape) // 8, 2)
    if side < shortest or max(square.shape) > side * 1.2 or max(len(rows), len(columns)) > side * 0.4:
        return None
    edges = (square[:rim], square[-rim:], square[:, :rim].T, square[:, -rim:].T)
    is_straight = all(edge.mean(axis=1).max() > 0.92 for edge in edges)
    return square[rim * 2 : -rim * 2, rim * 2 : -rim * 2] if is_straight and side > rim * 5 else None
