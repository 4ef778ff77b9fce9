"""Closes the steps of a called graph to readers who cannot open that graph. They see what a chat with it shows."""

import re
from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.models import User

from chat.journal.transcript import Transcript
from chat.models import Run
from chat.runs.following import events_so_far
from chat.traces.steps import TracedStep, steps_of
from graphs import access
from graphs.editing.drafts import draft_at, frozen_draft
from graphs.engine.events import Event
from graphs.engine.phrases import _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.settings import Reference
from graphs.models import Version


@dataclass(frozen=True)
class Visibility:
    """What one reader may see of one run's workings."""

    run_id: UUID
    plan: Plan  # of the graph that was run
    called: dict[str, Plan]  # those of the graphs that it calls which the reader may open, by name

    @classmethod
    def of(cls, run: Run, reader: User) -> "Visibility":
        readable = access.graphs_of(reader).values("pk")
        versions = Version.objects.filter(pk__in=run.called.values(), graph__in=readable).defer("document")
        plans = {version.pk: draft_at(version).plan for version in versions}
        called = {name: plans[key] for name, key in run.called.items() if key in plans}
        return cls(run.pk, frozen_draft(run.conversation.graph_id, run.version_id).plan, called)

    def node_at(self, at: str) -> PlannedNode | None:
        """The node that a step was. None within a closed graph, and within any graph that a closed one calls."""
        plan: Plan | None = self.plan
        node = None
        for name in re.sub(r"\[.*?\]", "", at).split("/"):
            # An agent stands in the path of the graphs that its tools call, but calls none itself.
            if node and (callee := _graph_called_by(node)):
                plan = self.called.get(callee)
            if not (node := plan.nodes.get(name) if plan else None):
                return None
        return node

    def steps(self) -> list[TracedStep]:
        """The run's trace so far. A step that called a closed graph says so."""
        steps = {step.at: step for step in steps_of(events_so_far(self.run_id))}
        closed = {at for at in steps if not self.node_at(at)}
        sentence = str(_("You cannot open the graph that it calls, so that graph's steps are not shown."))
        for caller in {_enclosing(at, steps) for at in closed} - closed - {""}:
            steps[caller].remarks.append(sentence)
        return [step for at, step in steps.items() if at not in closed]

    def shows(self, event: Event) -> bool:
        match event:
            case {"event": "approval_asked" | "approval_given" | "waiting"} | {"event": "note", "in_chat": True}:
                return True
            case {"event": "pass_failed" | "effect_begun"}:  # they decide what a retry offers
                return True
            case {"event": "files_made" | "tool_shown"}:  # the second shows only what was let through before
                return True
            case {"call": str(call)}:
                return self._shows_call(call)
            case {"at": str(at)}:
                return self.node_at(at) is not None
        return True

    def transcript(self, whole: Transcript) -> Transcript:
        """The same transcript, without the tool calls of closed graphs."""
        whole.items = {key: item for key, item in whole.items.items() if item.kind != "tool" or self._shows_call(key)}
        return whole

    def _shows_call(self, call: str) -> bool:
        return self.node_at(call.rpartition("#")[0]) is not None


def _graph_called_by(node: PlannedNode) -> str:
    settings = node.type.settings if node.type else ()
    names = (node.settings[each.name] for each in settings if isinstance(each, Reference) and each.to == "graph")
    return next(names, "")


def _enclosing(at: str, steps: dict[str, TracedStep]) -> str:
    """The `at` of the nearest step around this one."""
    while at := at.rpartition("/")[0]:
        if at in steps:
            break
    return at
