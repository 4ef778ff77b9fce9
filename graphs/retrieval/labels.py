"""Restricts a search of a knowledge base to the files that have certain labels."""

from collections.abc import Iterable
from typing import NamedTuple

from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Choice
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.templating.sources import Expression
from graphs.templating.templates import value_of

LABELS = Expression(
    "labels",
    _("Only files labelled"),
    placeholder="['public', vars.customer]",
    help=_("An expression that gives a label or a list of labels. Leave it empty to search every file."),
)
LABELS_MATCH = Choice(
    "labels_match",
    _("Labels to match"),
    "any",
    options={"any": _("Any one"), "all": _("All of them")},
)


class LabelFilter(NamedTuple):
    """Labels are compared exactly, since `ann` and `Ann` may be two users."""

    labels: frozenset[str]
    needs_all: bool = False

    def admits(self, carried: Iterable[str]) -> bool:
        return self.labels.issubset(carried) if self.needs_all else not self.labels.isdisjoint(carried)


def label_filter(value: Value, match: str = "any") -> LabelFilter:
    """Builds a filter from a label or a list of them. Raises Failure if a missing value would widen the search."""
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, bool | list | dict) for item in items):
        raise Failure(_("The labels must be a text, a number, or a list of those."))
    labels = frozenset(map(as_text, items))
    if not labels - {""} or (match == "all" and "" in labels):
        raise Failure(_("The search is filtered by a label that is empty or missing, so no file was searched."))
    return LabelFilter(labels - {""}, match == "all")


async def label_filter_of(step: Step) -> LabelFilter | None:
    """Evaluates the step's expression for labels. Returns None only if it has none. Raises Failure."""
    if not (expression := step.settings[LABELS.name]):
        return None
    return label_filter(await value_of(expression, step.names), step.settings[LABELS_MATCH.name])
