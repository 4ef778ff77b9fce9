"""Leaves out the characters that nobody can see: white on white, under a bar or a picture, or cut off by an edge."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter

import pypdfium2.raw as pdfium

from graphs.documents.layout.geometry import Box, Text, bounds_of
from graphs.documents.pdf.drawing import Drawing
from graphs.documents.pdf.frame import Frame
from graphs.documents.pdf.layers import leave_out_hidden_layers
from graphs.documents.pdf.objects import WHITE, PageObject, address_of, point_of
from graphs.documents.pdf.words import Words

CONTRAST = 12  # of 255. Text that leaves less cannot be seen
RIM = 1  # of a bar, where it is blurred with what is around it


class VisibleWords:
    def __init__(self, frame: Frame, objects: list[PageObject], drawing: Drawing, bars: list[Box]) -> None:
        """`bars` are the shapes that annotations lay over the page."""
        self._frame, self._pictures = frame, drawing.pictures
        self._places: dict[int | None, int] = {}  # of text objects among all, by their addresses, as are those below
        self._white: set[int | None] = set()
        self._undrawn: set[int | None] = set()
        self._clips: dict[int | None, Box] = {}
        self._outlines: dict[int | None, Box] = {}  # the bounds of clipping paths, which many objects share
        texts = {place: each for place, each in enumerate(objects) if each.kind == pdfium.FPDF_PAGEOBJ_TEXT}
        inked = [place for place, text in texts.items() if self._add(text, place)]
        self._join_clips_of_copies(texts.values())
        # A scanner may lay its text under the picture.
        scans = [
            place for box, place in drawing.covers if box.height > frame.whole.height / 2 and box in self._pictures
        ]
        leave_out_hidden_layers(frame, [texts[place] for place in inked if place > max(scans, default=-1)])
        self._words = Words(frame)
        if hidden := set(self._hidden_characters([*drawing.covers, *((bar, math.inf) for bar in bars)])):
            self._words = Words(frame, hidden)
        self.each, self.unknown_share = self._words.each, self._words.unknown_share

    def is_text_layer(self, word: Text) -> bool:
        """Whether it is the work of a scanner's own text recognition, which lays unseen words over the picture."""
        if not self._undrawn or word.order is None:
            return False
        return self._object_at(self._words.index_of(word)) in self._undrawn

    def _add(self, text: PageObject, place: int) -> bool:
        """Returns whether it is drawn in an ink of its own, other than white."""
        self._places[address := address_of(text.raw)] = place
        if (clip := self._clip_of(text)) is not self._frame.whole:
            box = text.bounds(self._frame)
            if box.left < clip.left or box.right > clip.right or not clip.holds(box):
                self._clips[address] = clip
        if (mode := pdfium.FPDFTextObj_GetTextRenderMode(text.raw)) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE:
            self._undrawn.add(address)
            return False
        if text.shade() > WHITE:
            self._white.add(address)
            return False
        return bool(mode != pdfium.FPDF_TEXTRENDERMODE_CLIP)

    def _join_clips_of_copies(self, texts: Iterable[PageObject]) -> None:
        """A text may be drawn twice, with a part of it shown each time, as on a page that is made of tiles."""
        copies = defaultdict(list)
        for text in texts if self._clips else ():
            copies[tuple(map(round, bounds_of([text.bounds(self._frame)])))].append(address_of(text.raw))
        for addresses in (each for each in copies.values() if len(each) > 1):
            clip = Box(*bounds_of(self._clips.get(address, self._frame.whole) for address in addresses))
            self._clips |= dict.fromkeys(addresses, clip)

    def _clip_of(self, each: PageObject) -> Box:
        """The part of the page to which it is confined."""
        clip = self._clip_of(each.form) if each.form else self._frame.whole
        paths = pdfium.FPDFPageObj_GetClipPath(each.raw)
        for path in range(pdfium.FPDFClipPath_CountPaths(paths)):
            if not (key := address_of(pdfium.FPDFClipPath_GetPathSegment(paths, path, 0))):
                continue
            if key not in self._outlines:
                count = pdfium.FPDFClipPath_CountPathSegments(paths, path)
                segments = (pdfium.FPDFClipPath_GetPathSegment(paths, path, index) for index in range(count))
                self._outlines[key] = Box(
                    *bounds_of(point_of(segment, each.outer, self._frame) for segment in segments)
                )
            clip = clip.within(self._outlines[key])
        return clip

    def _hidden_characters(self, covers: list[tuple[Box, float]]) -> Iterator[int]:
        touched = self._covers_by_word(covers)
        may_be_anywhere = self._white or self._undrawn or self._clips
        for word in (word for word in self._words.each if may_be_anywhere or word in touched):
            drawn = self._object_at(self._words.index_of(word))
            bars = [_without_rim(box) for box, place in touched.get(word, ()) if place > self._places.get(drawn, 0)]
            bars = [bar for bar in bars if self._is_even(_core_of(word).within(bar))]
            if self._is_unseen(word, drawn):
                yield from (index for index, _box in self._words.characters_of(word))
            elif bars or self._clips:
                for index, box in self._words.characters_of(word):
                    clip = self._clips.get(self._object_at(index))
                    if any(bar.holds(box) for bar in bars) or (clip and not clip.holds(box)):
                        yield index

    def _covers_by_word(self, covers: list[tuple[Box, float]]) -> dict[Text, list[tuple[Box, float]]]:
        """Those that take up the middle of its line, and nearly half of that line's height."""
        words = sorted(self._words.each, key=attrgetter("y")) if covers else []
        levels, touched = [word.y for word in words], defaultdict(list)
        for box, place in covers:
            for word in words[bisect_left(levels, box.top) : bisect_left(levels, box.bottom)]:
                if box.overlap(word) > RIM * 2 and box.height > word.size * 0.45:
                    touched[word].append((box, place))
        return touched

    def _is_unseen(self, word: Text, drawn: int | None) -> bool:
        if drawn in self._undrawn:
            return not any(picture.holds(word) for picture in self._pictures)
        return drawn in self._white and self._is_even(_core_of(word))

    def _is_even(self, box: Box) -> bool:
        darkest, lightest = self._frame.shades_in(box)
        return lightest - darkest < CONTRAST

    def _object_at(self, index: int) -> int | None:
        return address_of(pdfium.FPDFText_GetTextObject(self._frame.text, index))


def _core_of(word: Text) -> Box:
    """Without the edges, which the text around it may reach into."""
    across, down = min(word.width * 0.1, RIM), word.height * 0.15
    return Box(word.left + across, word.top + down, word.right - across, word.bottom - down)


def _without_rim(bar: Box) -> Box:
    return Box(bar.left + RIM, bar.top + RIM, bar.right - RIM, bar.bottom - RIM)
