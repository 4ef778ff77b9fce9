"""Cuts a scan into pieces of lines, each of which is recognised alone. All is in pixels, at 300 to the inch.

Left to divide a page itself, Tesseract drops the short cells of tables, and runs together lines that are not level.
"""

from functools import cache
from itertools import pairwise

import numpy as np
from PIL import Image

from graphs.documents.layout.geometry import Box, bounds_of
from graphs.documents.scans import cleaning, figures, struck
from graphs.documents.scans.blots import Blot, area_of, blots_in
from graphs.documents.scans.running_text import TextRun, with_runs

MOST_PIECES = 5_000  # a page with more is a photograph
LETTER_PIXELS = (8, 200)  # the height of what may be a letter
TALL_SHARE = 0.06  # of the letters. Fewer are signs, such as $ and @


class Sheet:
    """A picture that has been turned against the clock by `turn` degrees, and then set straight by `skew`."""

    def __init__(self, picture: Image.Image, lightest: Image.Image, turn: int) -> None:
        """`picture` is in grey, and `lightest` has the lightest channel of each of its pixels."""
        self.turn, self.skew = turn, cleaning.skew_of(picture.rotate(turn, expand=True))
        shades = np.array(cleaning.dark_on_light(self._straight(picture)))
        self.strikes = struck.without_strikes(shades)
        self.rules = cleaning.without_rules(shades)
        blots = blots_in(shades < cleaning.INK)
        self.letter = letter = _capital_height(blots)
        figures.without_leaders(shades, blots, letter)
        self.tick_boxes = figures.without_tick_boxes(shades, blots, letter)
        self.stamps = figures.without_stamps(shades, blots, letter, cache(lambda: np.asarray(self._straight(lightest))))
        self.picture, self._ink = Image.fromarray(shades), shades < cleaning.INK
        pieces = self._pieces() if self.letter else []
        self.pieces = [each for each in pieces if each.height > self.letter * 0.3][:MOST_PIECES]
        self.dashes: list[Box] = []
        for flat in (each for each in pieces if each.height <= letter * 0.3 and each.width < letter * 2):
            self._add_flat(flat)
        self.pieces = with_runs(self.pieces, [rule for rule in self.rules if rule.height > rule.width], letter)

    def glyphs_in(self, box: Box) -> list[Box]:
        """From left to right, without specks of dust."""
        blots = blots_in(self.ink_in(box))
        y, x = (side.start for side in area_of(box))
        glyphs = (Box(x + each.left, y + each.top, x + each.right, y + each.bottom) for each in blots)
        return sorted(
            (each for each in glyphs if max(each.height, each.width / 3) > self.letter / 12), key=lambda each: each.x
        )

    def ink_in(self, box: Box) -> np.ndarray:
        return self._ink[area_of(box)]

    def is_slash(self, glyph: Box) -> bool:
        """Whether its ink lies along a line that rises to the right."""
        ys, xs = np.nonzero(self.ink_in(glyph))
        return bool(xs.std() and ys.std() and np.corrcoef(xs, ys)[0, 1] < -0.85)

    def move(self, box: Box, to: Box, piece: Box) -> Box:
        """Moves and stretches a part of the piece. Gives the bounds that the piece then has."""
        source, target = (
            (int(each.left) - 1, int(each.top) - 1, int(each.right) + 1, int(each.bottom) + 1) for each in (box, to)
        )
        part = self.picture.crop(source).resize((target[2] - target[0], target[3] - target[1]))
        self.picture.paste(255, source)
        self.picture.paste(part, target)
        piece.left, piece.top, piece.right, piece.bottom = bounds_of([piece, to])
        rows, columns = area_of(piece)
        self._ink[rows, columns] = (
            np.asarray(self.picture.crop((columns.start, rows.start, columns.stop, rows.stop))) < cleaning.INK
        )
        return piece if isinstance(piece, TextRun) else self._trimmed(piece) or piece

    def _add_flat(self, flat: Box) -> None:
        """It is the mark over a letter such as й, a dash, or, if it is level with no text, left over from a line."""
        under = [each for each in self.pieces if each.overlap(flat) > 0 and each.touches(flat, self.letter / 3)]
        if text := next((each for each in under if flat.y < each.y), None):
            text.top = min(text.top, flat.top)
        elif not under and any(each.top < flat.y < each.bottom for each in self.pieces):
            self.dashes.append(flat)

    def _straight(self, picture: Image.Image) -> Image.Image:
        return picture.rotate(self.turn, expand=True).rotate(self.skew, Image.Resampling.BICUBIC, fillcolor=255)

    def _pieces(self) -> list[Box]:
        reach = range(self.letter // 7 + 1)  # the dot of an i joins its letter
        tall = np.logical_or.reduce([np.roll(self._ink, -step, axis=0) for step in reach])
        for rule in self.rules:
            tall[area_of(rule)] = self._ink[area_of(rule)]
        blots = [blot for blot in blots_in(tall, bridged=int(self.letter * 0.95)) if blot.height < self.letter * 12]
        # Lines that touch are one piece, and what lies within its bounds is read with it.
        large = [blot for blot in blots if blot.height > self.letter * 2]
        blots = [blot for blot in blots if not any(_is_within(blot, other) for other in large)]
        pieces = (self._trimmed(part) for blot in blots for part in self._cells_in(blot))
        return [each for each in pieces if each and max(each.width, each.height) > self.letter * 0.35]

    def _cells_in(self, blot: Box) -> list[Box]:
        walls = (rule for rule in self.rules if rule.top < blot.y < rule.bottom and rule.height > rule.width)
        cuts = sorted(wall.x for wall in walls if blot.left < wall.x < blot.right)
        return [Box(left, blot.top, right, blot.bottom) for left, right in pairwise([blot.left, *cuts, blot.right])]

    def _trimmed(self, box: Box) -> Box | None:
        rows, columns = area_of(box)
        ys, xs = np.nonzero(self._ink[rows, columns])
        if not len(xs):
            return None
        left, top = columns.start + int(xs.min()), rows.start + int(ys.min())
        return Box(left, top, columns.start + int(xs.max()) + 1, rows.start + int(ys.max()) + 1)


def _capital_height(blots: list[Blot]) -> int:
    """Most letters of a table are that tall. In Russian prose few are, and those stand among small ones."""
    letters = [blot for blot in blots if LETTER_PIXELS[0] < blot.height < LETTER_PIXELS[1]]
    if not letters:
        return 0
    usual = int(np.percentile([letter.height for letter in letters], 70))
    small = {(int(each.x // usual), int(each.y // usual)) for each in letters if usual * 0.85 < each.height <= usual}
    tall = [
        each.height
        for each in letters
        if usual * 1.25 < each.height < usual * 1.7 and each.width > each.height * 0.5  # a bracket is narrower
        if any((int(each.x // usual) + step, int(each.y // usual)) in small for step in (-1, 1))
    ]
    return int(np.median(tall)) if len(tall) > len(letters) * TALL_SHARE else usual


def _is_within(blot: Box, other: Box) -> bool:
    return other.height > blot.height and other.holds(blot) and other.overlap(blot) > blot.width * 0.9
