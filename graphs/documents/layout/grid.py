"""The cells that the lines of a grid make, merged or not, with the text in each."""

from bisect import bisect_right
from collections import defaultdict
from itertools import product

from graphs.documents.layout.geometry import Box, Line, Text, bounds_of, lines_of, text_of
from graphs.documents.layout.phrases import phrases_of
from graphs.documents.layout.rules import distinct
from graphs.documents.layout.values import is_value

Place = tuple[int, int]  # a row and a column


class Grid:
    def __init__(self, across: list[Box], down: list[Box], words: list[Text]) -> None:
        self.box = box = Box(*bounds_of([*across, *down]))
        # A table may be open at its sides.
        self.xs = distinct([box.left, box.right, *(rule.x for rule in down)])
        self.ys = distinct([box.top, box.bottom, *(rule.y for rule in across)])
        self.height, self.width = len(self.ys) - 1, len(self.xs) - 1
        self.cell_at = self._cells(across, down)
        inside: dict[Place, list[Text]] = defaultdict(list)
        for word in words if self.cell_at else ():
            inside[self.cell_at[_slot(self.ys, word.y), _slot(self.xs, word.x)]].append(word)
        self.lines: dict[Place, list[Line]] = {cell: phrases_of(each) for cell, each in inside.items()}
        merged = {cell for place, cell in self.cell_at.items() if place != cell and cell in self.lines}
        self._part_by_labels({cell: self._rows_of(cell) for cell in merged})
        for cell in sorted(merged & self.lines.keys()):
            self._part(cell)

    def _cells(self, across: list[Box], down: list[Box]) -> dict[Place, Place]:
        """For each place, the top left place of the merged cell that it is part of."""
        floors, walls = defaultdict(list), defaultdict(list)
        for rule in across:
            floors[bisect_right(self.ys, rule.y) - 1].append(rule)
        for rule in down:
            walls[bisect_right(self.xs, rule.x) - 1].append(rule)
        cell_at: dict[Place, Place] = {}
        for row, column in product(range(self.height), range(self.width)):
            x, y = (self.xs[column] + self.xs[column + 1]) / 2, (self.ys[row] + self.ys[row + 1]) / 2
            if column and not any(rule.top <= y <= rule.bottom for rule in walls[column]):
                cell_at[row, column] = cell_at[row, column - 1]
            elif row and not any(rule.left <= x <= rule.right for rule in floors[row]):
                above = cell_at[row - 1, column]
                cell_at[row, column] = above if above[1] == column else (row, column)
            else:
                cell_at[row, column] = (row, column)
        return cell_at

    def _rows_of(self, cell: Place) -> range:
        return range(cell[0], max(row for row in range(cell[0], self.height) if self.cell_at[row, cell[1]] == cell) + 1)

    def _part_by_labels(self, merged: dict[Place, range]) -> None:
        """A payment order has lines between its labels only. What is level with a label begins a cell of its own."""
        starts = {rows: found for cell, rows in merged.items() if (found := self._labelled_rows(cell, rows))}
        for cell, rows in merged.items():
            lines = self.lines[cell]
            own = [_slot(self.ys, line[0].y) for line in lines]
            if cell[1] and rows in starts and set(own) <= set(starts[rows]):
                for row, column in [place for place, each in self.cell_at.items() if each == cell]:
                    self.cell_at[row, column] = max(start for start in starts[rows] if start <= row), cell[1]
                del self.lines[cell]
                self.lines |= {(row, cell[1]): [line] for row, line in zip(own, lines, strict=True)}

    def _labelled_rows(self, cell: Place, rows: range) -> list[int]:
        """The row of each of its lines, if each is a value or a name that is level with a label at its left."""
        lines = self.lines[cell]
        texts, own = [text_of([line]) for line in lines], [_slot(self.ys, line[0].y) for line in lines]
        are_fields = all(map(is_value, texts)) or (len(lines) > 2 and all(text[0].isupper() for text in texts))
        if not (are_fields and len(set(own)) == len(own) > 1 and own[0] == rows[0]):
            return []
        for row, line in zip(own, lines, strict=True):
            labels = (self.lines[row, column][0][0] for column in range(cell[1]) if (row, column) in self.lines)
            if not any(abs(label.y - line[0].y) < label.size / 2 for label in labels):
                return []
        return own

    def _part(self, cell: Place) -> None:
        """A merged cell only lacks its lines if it has a value in each of its rows, or texts in most of its columns."""
        places, lines = [place for place, each in self.cell_at.items() if each == cell], self.lines[cell]
        rows, columns = (set(each) for each in zip(*places, strict=True))
        phrases = [(_slot(self.ys, each.y), _slot(self.xs, each.left + 1), each) for line in lines for each in line]
        filled_rows, filled_columns, _phrases = map(set, zip(*phrases, strict=True))
        if len(phrases) == len(filled_rows) == len(rows) > 1 and all(is_value(each.text) for *_at, each in phrases):
            parts = {(row, column): (row, cell[1]) for row, column in places}
        elif (
            len(rows) == 1
            and len(lines[0]) == len(filled_columns) > max(len(columns) / 2, 1)
            and all(each.right < self.xs[column + 1] for _row, column, each in phrases)
        ):
            parts = {place: place for place in places}
        else:
            return
        self.cell_at |= parts
        del self.lines[cell]
        for part in set(parts.values()):
            if own := [each for row, column, each in phrases if parts.get((row, column), cell) == part]:
                self.lines[part] = lines_of(own)


def _slot(edges: list[float], position: float) -> int:
    return min(max(bisect_right(edges, position) - 1, 0), len(edges) - 2)
