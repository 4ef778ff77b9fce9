"""Tells the wide spaces of justified text from the gaps between columns."""

from collections import defaultdict
from itertools import chain, pairwise

from graphs.documents.layout.geometry import Line, Text, joined

SPACES = (0.34, 3.0)  # the narrowest that counts as wide, and the widest, as multiples of the size of the type
LOOSEST_SPACE, NEAR = 10, 8  # as such multiples too
FULL_CHARS = 15  # at least, in a line that shows how wide its paragraph is


def stretched_gaps(line: Line, gaps: list[float]) -> set[int]:
    """They are wide but alike, and most of the words after them are in lower case."""
    runs: list[list[int]] = []
    for place, gap in enumerate(gaps):
        if runs and runs[-1][-1] == place - 1 and _are_alike(gap, gaps[place - 1]):
            runs[-1].append(place)
        elif SPACES[0] < gap < SPACES[1]:
            runs.append([place])
    runs = [run for run in runs if not _is_between_cells(run, line, gaps)]
    in_lower_case = [sum(line[place + 1].text[0].islower() for place in run) for run in runs]
    return {place for run, count in zip(runs, in_lower_case, strict=True) if count * 2 >= len(run) > 1 for place in run}


def _is_between_cells(run: list[int], line: Line, gaps: list[float]) -> bool:
    """The file has no space in these gaps, but has one in a narrower gap next to them."""
    beside = (place for place in (run[0] - 1, run[-1] + 1) if 0 <= place < len(gaps) and gaps[place] < gaps[run[0]])
    has_space = [word.follows_space and not word.is_rough for word in line[1:]]
    return not any(has_space[place] for place in run) and any(has_space[place] for place in beside)


def with_loose_lines_joined(lines: list[Line]) -> list[Line]:
    """A line of capitals, numbers or two long words is known by a whole line near it, which ends where it does."""
    whole: dict[int, list[Text]] = defaultdict(list)  # by where each ends
    for phrase in chain(*lines):
        if len(phrase.text) >= FULL_CHARS and " " in phrase.text:
            whole[round(phrase.right)].append(phrase)
    for line in lines if whole else ():
        for last in line[1:]:
            near = chain(*(whole.get(round(last.right) + step, ()) for step in (-1, 0, 1)))
            for model in (each for each in near if 0.8 < abs(each.y - last.y) / last.size < NEAR):
                if _is_one_line(run := [each for each in line if each.overlap(model) > 0], model):
                    line[line.index(run[0]) : line.index(run[-1]) + 1] = [joined(run)]
                    break
    return lines


def _is_one_line(run: Line, model: Text) -> bool:
    gaps = [(after.left - before.right) / after.size for before, after in pairwise(run)]
    if not gaps or abs(run[0].left - model.left) > model.size * 3.5 or not _are_alike(min(gaps[-3:]), max(gaps[-3:])):
        return False
    are_words = len(gaps) > 2 or all(" " not in each.text for each in run[1:])
    return are_words and gaps[-1] < LOOSEST_SPACE and any(each.text[0].islower() for each in run)


def _are_alike(gap: float, other: float) -> bool:
    return abs(gap - other) < 0.1 + gap * 0.08
