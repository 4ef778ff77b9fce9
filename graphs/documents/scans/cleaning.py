"""Makes a scan or a photograph easy to recognise: evenly lit, straight, and without the lines of its tables."""

from functools import reduce

import numpy as np
from PIL import Image, ImageChops, ImageFilter

from graphs.documents.layout.geometry import Box
from graphs.documents.scans.blots import area_of, blots_in

INK = 170  # of 255, on an evenly lit page
FAINT_INK = 205
MOST_SKEW_DEGREES = 6
GLANCE_PIXELS = 900
# In pixels, at 300 to the inch.
SHORT_RULE, LONG_RULE, RULE_THICKNESS = 28, 150, 16
BAR_PIXELS = (120, 36)  # the least width and height of a bar with text in it
EDGE = 5


def evenly_lit(coloured: Image.Image) -> tuple[Image.Image, Image.Image]:
    """Dark on white: in grey, and with the lightest channel of each pixel, in which coloured ink is faint.

    Each pixel is divided by the shade of the paper around it, which also clears shaded cells.
    """
    if np.median(np.asarray(coloured.reduce(8).convert("L"))) < 90:  # as a screenshot in a dark theme
        coloured = ImageChops.invert(coloured)
    return _divided_by_paper(coloured.convert("L")), _divided_by_paper(reduce(ImageChops.lighter, coloured.split()))


def _divided_by_paper(picture: Image.Image) -> Image.Image:
    small = picture.reduce(max(max(picture.size) // 300, 1))
    paper = small.filter(ImageFilter.MaxFilter(7)).filter(ImageFilter.MinFilter(5)).filter(ImageFilter.BoxBlur(1))
    shades = np.asarray(paper.resize(picture.size, Image.Resampling.BILINEAR))
    return Image.fromarray(
        np.minimum(np.asarray(picture, np.uint16) * 255 // np.maximum(shades, 40), 255).astype(np.uint8)
    )


def ink_share(picture: Image.Image) -> float:
    return sum(picture.histogram()[:INK]) / (picture.width * picture.height)


def skew_of(picture: Image.Image) -> float:
    """In degrees. On a straight page, the rows of pixels differ most in how much ink they have."""
    glance = picture.reduce(max(max(picture.size) // GLANCE_PIXELS, 1))
    ys, xs = np.nonzero(np.asarray(glance) < 200)

    def sharpness(degrees: float) -> float:
        rows = np.round(ys - xs * np.tan(np.radians(degrees)) + glance.width).astype(int)
        return float(np.square(np.diff(np.bincount(rows, minlength=2)).astype(float)).sum())

    rough = max(sorted(np.arange(-MOST_SKEW_DEGREES, MOST_SKEW_DEGREES + 0.1, 0.25), key=abs), key=sharpness)
    return float(max((rough + step / 20 for step in (0, -1, 1, -2, 2, -3, 3)), key=sharpness))


def dark_on_light(picture: Image.Image) -> Image.Image:
    """Turns dark bars over, such as a table's header with its white letters."""
    shades = np.array(picture)
    for bar in blots_in(shades < 128, shortest=BAR_PIXELS[0]):
        if bar.height > BAR_PIXELS[1] and (area := shades[area_of(bar)]).size and np.median(area) < 128:
            is_dark = area < 128
            if is_dark.mean() > 0.6:
                area[:] = np.clip((255.0 - area) * 255 / (255 - np.median(area)), 0, 255)
                for edge in (area[:EDGE], area[-EDGE:], area[:, :EDGE], area[:, -EDGE:]):
                    edge[:] = 255
    return Image.fromarray(shades)


def without_rules(shades: np.ndarray) -> list[Box]:
    """Erases them, or they would be read as letters. A short stroke is a line only where it meets a long one."""
    ink = shades < FAINT_INK
    down = [Box(each.top, each.left, each.bottom, each.right) for each in blots_in(ink.T, shortest=SHORT_RULE)]
    strokes = [each for each in (*blots_in(ink, shortest=SHORT_RULE), *down) if _thickness(each) < RULE_THICKNESS]
    long = [each for each in strokes if max(each.width, each.height) > LONG_RULE]
    rules = [each for each in strokes if each in long or _joins_two(each, long)]
    for rule in sorted(rules, key=lambda each: each.width > each.height):
        rows, columns = area_of(rule, 2)
        tails = _tails_into(rule, shades) if rule.width > rule.height else False
        shades[rows, columns] = np.where(tails, shades[rows, columns], 255)
    return rules


def _joins_two(stroke: Box, long: list[Box]) -> bool:
    """In a tight row, the stem of $ or ф comes near to both of its lines."""
    return (
        sum(stroke.touches(other, 4 if max(stroke.width, stroke.height) > SHORT_RULE * 1.6 else 0) for other in long)
        > 1
    )


def _tails_into(rule: Box, shades: np.ndarray) -> np.ndarray:
    """For each column of pixels, whether a letter reaches down into the line. Without its tail, y reads as v."""
    rows, columns = area_of(rule, 2)
    return np.asarray(shades[max(rows.start - 1, 0) : rows.start + 2, columns].max(axis=0) < INK)


def _thickness(stroke: Box) -> float:
    return min(stroke.width, stroke.height)
