"""Finds the lines that strike text through, and takes them out so that it can be recognised. All is in pixels."""

import numpy as np

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.blots import Blot, area_of, blots_in
from graphs.documents.scans.cleaning import FAINT_INK, INK, RULE_THICKNESS

SHORTEST = 34  # as long as two small digits
REACH = 60  # from the line up or down, within which its letters end


def without_strikes(shades: np.ndarray) -> list[Box]:
    """Erases them from `shades`, and gives their places."""
    strokes = [each for each in blots_in(shades < FAINT_INK, shortest=SHORTEST) if each.height < RULE_THICKNESS * 2]
    lines: list[Box] = []
    for stroke in strokes:
        if REACH < stroke.top < len(shades) - REACH * 2 and (band := _band_of(stroke, shades)):
            columns = area_of(stroke, 1)[1]
            above, below = shades[band.start - 1, columns], shades[band.stop, columns]
            # Ink stays where a letter's stroke crosses the line, upright or aslant.
            crossings = [np.maximum(np.roll(above, step), np.roll(below, -step)) for step in (-2, -1, 0, 1, 2)]
            # So does ink that is darker than the line alone.
            line = np.percentile(shades[band, columns], 70, axis=1, keepdims=True)
            beyond = np.minimum((shades[band, columns] + 20.0) / (line + 10), 1) * 255
            shades[band, columns] = np.minimum.reduce([*crossings], axis=0).clip(max=beyond.astype(np.uint8))
            lines.append(Box(stroke.left, band.start, stroke.right, band.stop))
    return lines


def struck_width(word: Box, lines: list[Box]) -> float:
    return sum(max(line.overlap(word), 0) for line in lines if word.top < line.y < word.bottom)


def _band_of(stroke: Blot, shades: np.ndarray) -> slice | None:
    """The rows that the stroke fills, if it runs through the middle of letters from the first to the last."""
    top, left, right = int(stroke.y) - REACH, int(stroke.left), int(stroke.right)
    around = shades[top : top + REACH * 2, left:right]
    filled = np.flatnonzero((around[REACH - 8 : REACH + 8] < FAINT_INK).mean(axis=1) > 0.9) + REACH - 8
    if not len(filled):
        return None
    first, last = int(filled[0]), int(filled[-1]) + 1
    ink = around < INK
    up, down = ink[: first - 1][::-1], ink[last + 1 :]
    rise, fall = (int(np.argmin(side.mean(axis=1) > 0.07)) for side in (up, down))
    height = rise + fall + last - first + 2
    is_bare = ~(up[0] | down[0])
    if rise < height * 0.12 or fall < height * 0.23 or stroke.width < height * 1.2 or is_bare.mean() < 0.2:
        return None
    # Letters meet it from both sides and all along, unlike the head of an arrow.
    for met in (np.flatnonzero(up[0]), np.flatnonzero(down[0])):
        if len(met) < stroke.width * 0.12 or met[-1] - met[0] < stroke.width * 0.35:
            return None
    # Letters that have run together are fainter where they meet. A line is as dark all along.
    darkness = 255 - around[first:last].min(axis=0)
    is_even = darkness[3:-3].min() > np.median(darkness[is_bare]) * 0.75
    return slice(top + first - 1, top + last + 1) if is_even else None
