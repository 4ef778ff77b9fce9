"""Runs one step of a past run again, alone. Nothing is stored: between its questions, the page holds its journal."""

from dataclasses import dataclass, field
from datetime import timedelta
from uuid import uuid4

from django.core import signing

from chat.models import Run
from chat.runs.execution import engine_for, payer_of
from chat.traces.steps import TracedStep
from graphs.costs.ledger import Ledger
from graphs.engine import run as engine
from graphs.engine.events import ApprovalAsked, Event
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.replay import Replay
from graphs.infra.rate_limits import Quota
from graphs.models.fields import seal, unseal

LIFE = timedelta(days=1)


@dataclass
class Trial:
    events: list[Event] = field(default_factory=list)
    decisions: dict[str, bool] = field(default_factory=dict)
    question: ApprovalAsked | None = None  # what it waits for

    def seal(self, run: Run, at: str) -> str:
        assert self.question
        state = [uuid4().hex, self.question["ask"], self.events, self.decisions]
        # Encrypted too, since the events may be those of a called graph that is closed to the page's reader.
        return seal(signing.dumps(state, salt=f"trial {run.pk} {at}", compress=True))

    @classmethod
    def answered(cls, sealed: str, run: Run, at: str, approved: bool) -> "Trial":
        """Each question takes one answer, so that what it permits is never done twice. Raises Failure."""
        try:
            once, ask, events, decisions = signing.loads(unseal(sealed, at), salt=f"trial {run.pk} {at}", max_age=LIFE)
        except (signing.BadSignature, Failure, ValueError):
            raise Failure(_("That question has expired. Run the step again.")) from None
        if not Quota(("trial", once), 1, LIFE).take():
            raise Failure(_("That question has been answered already."))
        return cls(events, decisions | {ask: approved})


async def try_step(run: Run, plan: Plan, node: PlannedNode, traced: TracedStep, trial: Trial) -> None:
    """On its recorded inputs and with its present settings, until it ends or has a question."""

    async def commit() -> None:
        pass

    durability = engine.Durability(Replay(trial.events), commit, can_ask=True, can_ask_about_tools=True)
    attempt = engine_for(run, plan, trial.events.append, durability)
    for ask, approved in trial.decisions.items():
        attempt.decide(ask, approved)
    try:
        async with Ledger(payer_of(run)._replace(run=None)):
            await attempt.execute(alone=(node, traced.inputs, traced.names))
    except engine.Suspended as suspended:
        asked = (event for event in trial.events if event["event"] == "approval_asked")
        trial.question = next(event for event in asked if event["ask"] in suspended.asks)
