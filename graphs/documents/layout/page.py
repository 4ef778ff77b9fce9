"""Arranges all that stands on one page."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from graphs.documents.layout.blanks import with_filled_blanks
from graphs.documents.layout.captions import with_bracketed_captions, with_captioned_values
from graphs.documents.layout.charts import charts_by_axis, charts_of
from graphs.documents.layout.forms import with_labelled_values
from graphs.documents.layout.geometry import Block, Box, Line, Text
from graphs.documents.layout.gutters import Part
from graphs.documents.layout.panels import Panel, after_their_left, fields_beside_an_address, panels_in
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.plots import Plot
from graphs.documents.layout.records import Table
from graphs.documents.layout.regions import parts_of, with_whole_paragraphs
from graphs.documents.layout.ruled import ruled_tables
from graphs.documents.layout.rules import SNAP, across_of
from graphs.documents.layout.stacked import with_stacked_fields
from graphs.documents.layout.underlined import mark_underlined

MOST_BOXES, MOST_FRAMES = 300, 40


class Page(NamedTuple):
    parts: list[Part]  # in the order of reading
    sizes: Counter[float]  # how many of its words are in each size of type
    has_chart: bool
    height: float = 0


def arranged(
    words: list[Text],
    rules: list[Box],
    blocks: Sequence[Block] = (),
    fields: Sequence[Box] = (),
    panels: Sequence[Box] = (),
    notes: Sequence[str] = (),
    plots: Sequence[Plot] = (),
) -> Page:
    """`fields` are those of a form, and `panels` are coloured areas.

    Sidebars come last, then what is written sideways outside a table's cell, and then the notes.
    """
    sizes = Counter(round(word.size, 1) for word in words)
    mark_underlined(words, rules)
    plotted, words = charts_of(plots, words, rules)
    tables, frames, loose = ruled_tables(words, rules)
    for table in tables:  # their lines are no blanks of a form
        rules = [rule for rule in rules if not table.touches(rule, SNAP) or rule.width > table.width + SNAP * 2]
    usual_size = max(sizes, key=sizes.__getitem__, default=0)
    _set_watermarks_aside(loose, usual_size)
    _join_drop_caps(loose, usual_size)
    across = [rule for rule in rules if rule.width > rule.height]
    blanks = across_of(across)
    boxes = [*fields, *(frame for frame in frames if not any(frame.holds(field) for field in fields))]
    upright = with_labelled_values([word for word in loose if not word.is_sideways], boxes[:MOST_BOXES])
    upright = with_captioned_values(upright, blanks, [rule for rule in rules if rule.height > rule.width])
    apart, upright = panels_in([*panels, *frames[:MOST_FRAMES]], upright)
    charts, lines = charts_by_axis(phrases_of(upright), across)
    lines = with_stacked_fields(with_filled_blanks(with_bracketed_captions(lines), blanks))
    parts = _in_reading_order(lines, [*tables, *blocks, *charts, *plotted], apart, across)
    parts += [Block(0, 0, 0, 0, text) for text in (*(word.text for word in loose if word.is_sideways), *notes)]
    return Page(parts, sizes, bool(charts or plotted))


def _in_reading_order(
    lines: list[Line], blocks: list[Table | Block], panels: list[Panel], rules: list[Box]
) -> list[Part]:
    details, lines = fields_beside_an_address(lines)
    in_place = [*blocks, *details, *(each for each in panels if not each.is_sidebar)]
    parts = after_their_left(with_whole_paragraphs(list(parts_of(lines, in_place, rules))))
    parts += [each for each in panels if each.is_sidebar]
    return [each for part in parts for each in (parts_of(part.lines, [], rules) if isinstance(part, Panel) else [part])]


def _set_watermarks_aside(words: list[Text], usual_size: float) -> None:
    """Large words that lie over others are read as if they were written sideways."""
    for large in (word for word in words if word.size > usual_size * 2.5 and len(word.text) > 1):
        large.is_sideways |= any(word.size * 2 < large.size and large.holds(word) for word in words)


def _join_drop_caps(words: list[Text], usual_size: float) -> None:
    for cap in [word for word in words if word.size > usual_size * 2 and len(word.text) == 1 and word.text.isupper()]:
        beside = [word for word in words if word.size * 2 < cap.size and cap.touches(word, word.size / 2)]
        if (first := min(beside, key=lambda word: word.y, default=None)) and first.text[0].islower():
            first.text = cap.text + first.text
            words.remove(cap)
