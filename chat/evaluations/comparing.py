"""How a test run went, and how two of them differ."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple
from uuid import UUID, uuid5

from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet, Sum

from chat.evaluations.spec import KINDS, Spec
from chat.models import Evaluation, Result, Run
from chat.traces.steps import TracedStep
from chat.traces.visibility import Visibility
from graphs.costs.totals import UNKNOWN, as_money
from graphs.engine.declaration import Role
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import PlannedNode
from graphs.templatetags.provod import duration

WORDS_COMPARED = 3_000  # the time grows with the square

# In the order in which they are shown.
CHANGES = {
    "broken": _("Broken"),
    "unchecked": _("Could not be checked"),
    "mended": _("Fixed"),
    "failing": _("Fails in both"),
    "edited": _("The case was edited"),
    "differs": _("Different answer"),
    "unpaired": _("Only in one test run"),
    "same": _("The same"),
}


def with_figures(evaluations: QuerySet[Evaluation]) -> QuerySet[Evaluation]:
    summed = ("ms", "cost", "unpriced", "spared", "calls", "reused", "input_tokens", "output_tokens")
    rows = evaluations.select_related("version", "user").defer("version__document").order_by("-started_at")
    return rows.annotate(
        tries=Count("results"),
        ended=Count("results", filter=Q(results__passed__isnull=False)),
        passed=Count("results", filter=Q(results__passed=True)),
        unchecked=Count("results", filter=Q(results__unchecked=True)),
        **{name: Sum(f"results__{name}", default=0) for name in summed},
    )


@dataclass(frozen=True)
class Tried:
    """One case in one test run, with all its repeats."""

    results: list[Result]

    @property
    def shown(self) -> Result:
        """One that failed, if any did, or else one that could not be checked."""
        return min(self.results, key=lambda each: (each.passed is not False, each.unchecked))

    @property
    def unchecked(self) -> bool:
        return self.shown.unchecked

    @property
    def spec(self) -> Spec:
        return Spec.read(self.results[0].spec)

    @property
    def passed(self) -> bool | None:
        """None until that is known."""
        states = {each.passed for each in self.results}
        return False if False in states else None if None in states else True

    @property
    def passes(self) -> int:
        return sum(bool(each.passed) for each in self.results)

    @property
    def distinct_answers(self) -> int:
        return len({each.answer for each in self.results if each.passed is not None and not each.unchecked})

    @property
    def verdicts(self) -> list[dict[str, object]]:
        return [verdict | {"title": KINDS[verdict["kind"]]} for verdict in self.shown.verdicts]


class Pair(NamedTuple):
    change: str
    old: Tried | None
    new: Tried | None

    @property
    def title(self) -> Phrase:
        return CHANGES[self.change]

    @property
    def spec(self) -> Spec:
        either = self.new or self.old
        assert either
        return either.spec


def tried_in(evaluation: Evaluation) -> dict[int, Tried]:
    return {case: Tried(list(results)) for case, results in groupby(evaluation.results.all(), lambda each: each.case)}


def pairs_of(old: Evaluation, new: Evaluation) -> list[Pair]:
    """Regressions first. A case is known by what it holds, so it may have been deleted and imported again."""
    olds, news = tried_in(old), tried_in(new)
    alike = {tried.spec.digest: case for case, tried in olds.items()}
    matched = {case: olds.pop(alike.get(tried.spec.digest, 0), None) for case, tried in news.items()}
    both = [(matched[case] or olds.pop(case, None), tried) for case, tried in news.items()]
    pairs = (Pair(change_between(*pair), *pair) for pair in (*both, *((tried, None) for tried in olds.values())))
    return sorted(pairs, key=lambda pair: list(CHANGES).index(pair.change))


def are_judged_alike(old: Evaluation, new: Evaluation) -> bool:
    has_a_judge = (
        check["kind"] == "judge" for spec in new.results.values_list("spec", flat=True) for check in spec["checks"]
    )
    return old.judging_model == new.judging_model or not any(has_a_judge)


def counted(pairs: Iterable[Pair]) -> list[tuple[str, Phrase, int]]:
    return [(change, CHANGES[change], len(list(alike))) for change, alike in groupby(pairs, lambda pair: pair.change)]


def change_between(old: Tried | None, new: Tried | None) -> str:
    if not (old and new) or None in (old.passed, new.passed):
        return "unpaired"
    if old.unchecked or new.unchecked:
        return "unchecked"
    if old.spec != new.spec:
        return "edited"
    if old.passed != new.passed:
        return "mended" if new.passed else "broken"
    if not new.passed:
        return "failing"
    return "same" if old.shown.answer == new.shown.answer else "differs"


def balance(pairs: Iterable[Pair]) -> dict[str, str]:
    """Over the cases that both have, one try of each."""
    comparable = (pair for pair in pairs if pair.change not in ("unpaired", "unchecked"))
    both = [(pair.old.shown, pair.new.shown) for pair in comparable if pair.old and pair.new]
    slower = sum(new.ms - old.ms for old, new in both)
    dearer = sum(new.cost + new.spared - old.cost - old.spared for old, new in both)
    is_known = not any(old.unpriced or new.unpriced for old, new in both)
    cost = _sign(dearer) + as_money(abs(dearer)) if is_known else str(UNKNOWN)
    is_timed = not any(old.reused or new.reused for old, new in both)  # a reused reply takes no time
    return {"time": _sign(slower) + duration(abs(slower)) if is_timed else "", "cost": cost} if both else {}


def _sign(amount: float) -> str:
    return "+" if amount > 0 else "\N{MINUS SIGN}" if amount < 0 else ""


def marked(old: str, new: str) -> tuple[list[tuple[bool, str]], list[tuple[bool, str]]]:
    """Each text in stretches, with whether the other lacks that one."""
    olds, news = (re.split(r"(?<=\s)(?=\S)", text, maxsplit=WORDS_COMPARED) for text in (old, new))
    codes = SequenceMatcher(None, list(map(str.strip, olds)), list(map(str.strip, news))).get_opcodes()
    return (
        [(code != "equal", "".join(olds[start:end])) for code, start, end, _from, _to in codes if start < end],
        [(code != "equal", "".join(news[start:end])) for code, _from, _to, start, end in codes if start < end],
    )


class Parting(NamedTuple):
    turn: int  # from 1
    step: str
    old: TracedStep | None
    new: TracedStep | None


_Steps = dict[str, tuple[TracedStep, PlannedNode]]  # by place in the run


def first_parting(old: Result, new: Result, reader: User) -> Parting | None:
    """The first step open to the reader that ran in only one of them, or was asked or gave something else."""
    for turn in range(len(new.spec["turns"])):
        olds, news = (_steps(uuid5(result.pk, str(turn)), reader) for result in (old, new))
        # Each run is read in its own order, so that a cause comes before its effect however long either run took.
        old_first, new_first = _first_unlike(olds, news), _first_unlike(news, olds)
        was_removed_earlier = old_first not in news and new_first in olds
        if at := (old_first if was_removed_earlier else new_first) or old_first or new_first:
            before, after = (side[at][0] if at in side else None for side in (olds, news))
            return Parting(turn + 1, str((olds | news)[at][1].name), before, after)
    return None


def _first_unlike(steps: _Steps, others: _Steps) -> str | None:
    """The Entry does not count: it gives the conversation's id, which always differs."""
    for at, (step, node) in steps.items():
        other = others[at][0] if at in others else None
        if node.role is not Role.ENTRY and _what_is_compared(step) != _what_is_compared(other):
            return at
    return None


def _steps(run_id: UUID, reader: User) -> _Steps:
    """In the order in which they ended, so a step within a subgraph comes before the step that called it."""
    if not (run := Run.objects.select_related("conversation").filter(pk=run_id).first()):
        return {}
    visible = Visibility.of(run, reader)
    ran = sorted((step for step in visible.steps() if step.state != "skipped"), key=lambda step: step.position)
    return {step.at: (step, node) for step in ran if (node := visible.node_at(step.at))}


def _what_is_compared(step: TracedStep | None) -> object:
    return step and (step.state, step.outputs, [call["request"] for call in step.model_calls[:1]])
