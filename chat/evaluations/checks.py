"""Plays a case's turns, and judges how the last one ended."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, NotRequired, TypedDict
from unicodedata import normalize

from chat.evaluations.spec import Check, Spec
from graphs.engine.events import Event, in_top_graph
from graphs.engine.phrases import Failure, PassingFailure, Phrase, _
from graphs.engine.plan import Plan
from graphs.engine.values import Value
from graphs.models.fields import storable
from graphs.templating.isolation import Rejected, isolated
from graphs.templating.templates import holds

Finding = tuple[bool, Phrase | str]  # whether it passed, and perhaps why


class Unchecked(Failure):
    """A check could not be made, for a cause that says nothing about the answer."""


class Verdict(TypedDict):
    kind: str
    expected: str
    passed: bool
    reason: str
    unchecked: NotRequired[bool]  # it has not passed, and has not failed either


@dataclass(frozen=True)
class TurnOutcome:
    """What one run did."""

    plan: Plan
    answer: str
    value: Value
    error: str
    remarks: list[str]  # of the earlier turns too
    steps: set[str]
    tools: set[str]
    own_tools: set[str]  # without those of the graphs that it called, which a reader may not be allowed to open

    @classmethod
    def in_events(cls, plan: Plan, events: list[Event], earlier: "TurnOutcome | None" = None) -> "TurnOutcome":
        """They end with `run_finished`. `earlier` is the turn before."""
        ending = events[-1]
        assert ending["event"] == "run_finished"
        steps = {each["node"] for each in events if each["event"] == "node_started" and in_top_graph(each["at"])}
        steps |= {each["sink"] for each in events if each["event"] == "part"}
        calls = [each for each in events if each["event"] == "tool_called"]
        tools, own_tools = (
            {each["name"] for each in calls},
            {each["name"] for each in calls if in_top_graph(each["at"])},
        )
        error = ending["error"] or ("" if ending["status"] == "ok" else str(_("Stopped.")))
        remarks = list(dict.fromkeys([*(earlier.remarks if earlier else ()), *ending["remarks"]]))
        return cls(plan, ending["answer"], ending.get("value"), error, remarks, steps, tools, own_tools)


Judge = Callable[[Spec, str, str], Awaitable[Finding]]  # the case, the answer and the rubric


async def play(spec: Spec, run_turn: Callable[[int, str], Awaitable[tuple[Plan, list[Event]]]]) -> TurnOutcome:
    """Sends a case's turns, by their numbers and texts, as far as the first that does not end well."""
    outcome = None
    for number, text in enumerate(spec.turns):
        if (outcome := TurnOutcome.in_events(*await run_turn(number, text), outcome)).error:
            break
    assert outcome  # a case has a turn
    return outcome


async def verdicts_on(spec: Spec, outcome: TurnOutcome, judge: Judge) -> list[Verdict]:
    """A check that cannot be made has not passed, and says why."""
    verdicts: list[Verdict] = []
    for check in () if outcome.error else spec.checks:
        verdict: Verdict = {"kind": check.kind, "expected": check.expected, "passed": False, "reason": ""}
        try:
            verdict["passed"], reason = await _make(check, spec, outcome, judge)
        except (Unchecked, PassingFailure) as failure:
            verdict["unchecked"], reason = True, _("It could not be checked. %(cause)s", cause=failure.sentence)
        except Failure as failure:
            reason = _("The check ended with an error. %(cause)s", cause=failure.sentence)
        verdict["reason"] = storable(str(reason))
        verdicts.append(verdict)
    return verdicts


class Grade(NamedTuple):
    passed: bool
    unchecked: bool  # it has not passed, but nothing shows that the graph is at fault


def grade(error: str, verdicts: list[Verdict], met_outage: bool) -> Grade:
    """After an outage a wrong answer shows nothing either: the graph may have caught the error."""
    not_passed = [verdict for verdict in verdicts if not verdict["passed"]]
    if not (error or not_passed):
        return Grade(passed=True, unchecked=False)
    has_failed = bool(error) or not all(verdict.get("unchecked") for verdict in not_passed)
    return Grade(passed=False, unchecked=met_outage or not has_failed)


async def _make(check: Check, spec: Spec, outcome: TurnOutcome, judge: Judge) -> Finding:
    expected = check.expected
    match check.kind:
        case "contains" | "not_contains":
            return (_loose(expected) in _loose(outcome.answer)) == (check.kind == "contains"), ""
        case "equals":
            return normalize("NFC", outcome.answer.strip()) == normalize("NFC", expected.strip()), ""
        case "regex":
            try:
                return await isolated("is_found", expected, outcome.answer), ""
            except Rejected as error:
                raise Failure(str(error)) from None
        case "expression":
            return await holds(expected, {"answer": outcome.answer, "value": outcome.value, "vars": spec.variables}), ""
        case "step_ran":
            return _step_ran(expected, outcome)
        case "tool_called":
            called = _("It called: %(names)s.", names=", ".join(sorted(outcome.own_tools))) if outcome.own_tools else ""
            # A model calls the MCP tool `files.list` by the name `files_list`.
            return _loose(expected).replace(".", "_") in map(_loose, outcome.tools), called
    return await judge(spec, outcome.answer, expected)


def _step_ran(name: str, outcome: TurnOutcome) -> Finding:
    """By its id or by its title."""
    nodes = outcome.plan.nodes.values()
    named = {node.id for node in nodes if _loose(name) in (_loose(node.id), _loose(str(node.name)))}
    return bool(named & outcome.steps), "" if named else _("The graph has no step of that name.")


def _loose(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())
