"""Finds the connected areas of ink in a picture. All is in pixels."""

from dataclasses import dataclass

import numpy as np

from graphs.documents.layout.geometry import Box

MOST_RUNS = 600_000  # a page of small print has a fifth as many. More are the grain of a photograph


@dataclass(slots=True, eq=False)
class Blot(Box):
    runs: list[tuple[int, int, int]]  # each a row, and where its ink starts and ends


def blots_in(ink: np.ndarray, bridged: int = 0, shortest: int = 0) -> list[Blot]:
    """Along a row, gaps up to `bridged` count as ink, and then runs under `shortest` do not."""
    edges = np.diff(np.pad(ink, ((0, 0), (1, 1))).view(np.int8))
    (rows, starts), (_rows, ends) = np.nonzero(edges == 1), np.nonzero(edges == -1)
    if not 0 < len(rows) < MOST_RUNS:
        return []
    is_first = np.r_[True, (rows[1:] != rows[:-1]) | (starts[1:] - ends[:-1] > bridged)]
    rows, starts, ends = rows[is_first], starts[is_first], ends[np.r_[is_first[1:], True]]
    is_long = ends - starts >= shortest
    rows, starts, ends = rows[is_long], starts[is_long], ends[is_long]

    # The runs of the row above that a run touches are consecutive, so two searches find them.
    stride = ink.shape[1] + 2
    firsts = np.searchsorted(rows * stride + ends, (rows - 1) * stride + starts)
    lasts = np.searchsorted(rows * stride + starts, (rows - 1) * stride + ends, "right")
    parents = list(range(len(rows)))

    def root_of(run: int) -> int:
        while parents[run] != run:
            parents[run] = parents[parents[run]]
            run = parents[run]
        return run

    for run, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True)):
        for above in range(first, last):
            parents[root_of(run)] = root_of(above)
    boxes: dict[int, Blot] = {}
    for run, (row, start, end) in enumerate(zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)):
        box = boxes.setdefault(root_of(run), Blot(start, row, end, row, []))
        box.runs.append((row, start, end))
        box.left, box.right, box.bottom = min(box.left, start), max(box.right, end), row + 1
    return list(boxes.values())


def area_of(box: Box, margin: int = 0) -> tuple[slice, slice]:
    """For indexing the picture's array."""
    top, left = max(int(box.top) - margin, 0), max(int(box.left) - margin, 0)
    return slice(top, int(box.bottom) + margin), slice(left, int(box.right) + margin)
