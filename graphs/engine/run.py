"""One message's way through a graph, from its first event to `run_finished`."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Protocol

from graphs.engine import limits
from graphs.engine.approvals import Answer, Approvals
from graphs.engine.delivery import Delivery, joined
from graphs.engine.events import Emit, Event, RunFinished, Status
from graphs.engine.held_calls import HeldCalls
from graphs.engine.lineage import Exposure, Lineage
from graphs.engine.memory import RunMemory
from graphs.engine.phrases import Failure, LimitReached, _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.replay import Replay
from graphs.engine.scheduler import Scheduler
from graphs.engine.unfinished import NO_ANSWER, unfinished_answer
from graphs.engine.values import Value, as_text, is_nested_deeper

logger = logging.getLogger(__name__)

LARGE_CHARS = 100_000


class Past(Protocol):
    """What the conversation held before this run."""

    async def history(self) -> list[dict[str, Value]]: ...

    async def memory(self, key: str) -> list[Value]: ...

    async def files(self) -> list[Value]:
        """References to the files that came with its messages, oldest first."""


class EvaluationContext(Protocol):
    """What a test adds to a run."""

    allows_effects: bool

    async def earlier_reply(self, digest: str) -> dict[str, Value] | None: ...

    async def keep_reply(self, digest: str, reply: dict[str, Value]) -> None: ...


@dataclass(frozen=True)
class RunInput:
    message: Value
    variables: dict[str, Value] = field(default_factory=dict)
    conversation: str = ""
    user: str = ""  # who the run is for: an account's name, an outside key, or nobody
    now: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))  # when the run began
    files: list[Value] = field(default_factory=list)  # references to its attachments
    account: str = ""  # on whose rights it runs
    name: str = ""  # the person's, in a messenger
    is_in_a_group: bool = False  # of a messenger, where others read the answer
    headers: dict[str, str] = field(default_factory=dict)  # of a webhook's delivery, by their names in lower case


@dataclass(frozen=True)
class Outcome:
    finished: RunFinished
    remembered_answer: str  # the answer as later turns may see it
    memory: list[tuple[str, Value]]


@dataclass(frozen=True)
class Durability:
    """What a server adds to a run: a journal to resume from and to write to, and perhaps a person to ask."""

    replay: Replay
    commit: Callable[[], Awaitable[None]]  # returns once every event so far is stored
    can_ask: bool
    can_ask_about_tools: bool


class Suspended(Exception):
    """The run has only approvals left to wait for. It goes on from its journal when one is given."""

    def __init__(self, asks: list[str]) -> None:
        self.asks = asks


class Run:
    """Takes one question through a plan, reports events as it goes, and holds what all its steps share."""

    def __init__(
        self,
        plan: Plan,
        question: RunInput,
        past: Past,
        services: Any,
        emit: Emit,
        durability: Durability | None = None,
    ) -> None:
        self.plan = plan
        self.question = question
        self.files: list[Value] = []  # the attachments with their text, once the entry has opened them
        self.all_files: list[Value] = []  # the same for the whole conversation, if a step reads them
        self.shortened_sheets: set[str] = set()  # the ids of those of which steps were given only the first rows
        self.past = past
        self.services = services  # for the nodes; the engine never looks inside
        self.durability = durability
        self.evaluation_context: EvaluationContext | None = None
        self.replay = durability.replay if durability else Replay()
        self.approvals = Approvals(self._suspend)
        self._emit: Emit | None = emit
        self._suspended: Suspended | None = None
        self.memory = RunMemory(past.memory)
        self.states = self.replay.states  # by the steps that called each graph
        self.schedulers: list[Scheduler] = []
        self.lineage = Lineage(self.replay.holding_errors)
        self.held_calls = HeldCalls(self.emit)
        self._started = time.monotonic() - self.replay.time / 1000
        self.results_kept = 0  # by `Step.once`
        self._results_committed = 0
        self._steps = 0
        self._model_calls = 0
        self._chars = 0
        self._large_values: dict[int, tuple[Value, int]] = {}  # by id, each with its size
        self._stopped = False
        self._task: asyncio.Task[None] | None = None

    @property
    def blocks_effects(self) -> bool:
        """Whether it is a test that may act on no other system."""
        return self.evaluation_context is not None and not self.evaluation_context.allows_effects

    async def execute(self, alone: tuple[PlannedNode, dict[str, Value], dict[str, Value]] | None = None) -> Outcome:
        """Emits every event but `run_finished`, which the caller announces once it has stored the outcome.

        With `alone`, a step with its inputs and names, only that step runs.
        """
        for part in self.replay.unfinished_parts:
            self.emit({"event": "part_reset", "part": part})
        top = Scheduler(self, self.plan, self.question.message, self.emit)
        self._task = asyncio.create_task(top.execute_alone(*alone) if alone else top.execute())
        # One that is stopped as it waits first goes through its journal, to know what it has shown and remembered.
        if self._stopped and not self.replay.at_rest:
            self._task.cancel()
        status, error = await self._wait(self._task)
        exposure = self._exposure()
        self.held_calls.show_at_the_end(exposure)
        parts = top.delivery.answer_parts()
        finished: RunFinished = {
            "event": "run_finished",
            "status": status,
            "answer": joined(parts),
            "error": error,
            "remarks": self.replay.remarks.sentences(status, joined(parts), top.delivery.reached_exit),
            "files": self.replay.offered.files,
            "reached_exit": top.delivery.reached_exit,
            "time": self.clock(),
        }
        if len(parts) == 1:
            finished["value"] = parts[0].value
        records = self.memory.to_store(exposure)
        for state in self.states.values():
            records += state.to_store(has_succeeded=status == "ok", has_acted=bool(self.replay.acted.keys)).items()
        return Outcome(finished, self._answer_to_remember(top.delivery, status), records)

    def emit(self, event: Event) -> None:
        if self._emit and not (self.replay.reported and self.replay.repeats(event)):
            self.replay.calls.take(event)
            self.replay.remarks.take(event)
            self.replay.offered.take(event)
            self.replay.acted.take(event)
            self.replay.sign_ins.take(event)
            self._emit(event)

    async def commit_results(self, always: bool = False) -> None:
        """Awaited before further work, so that a crash in that work repeats no earlier call."""
        if self.durability and (always or self.results_kept > self._results_committed):
            kept = self.results_kept
            await self.durability.commit()
            self._results_committed = max(kept, self._results_committed)

    def decide(self, ask: str, approved: bool, typed: dict[str, str] | None = None) -> None:
        """After a stop, only a decision that the run had already acted on counts."""
        if not self._stopped or ("approval_given", ask) in self.replay.reported:
            self.approvals.decide(ask, Answer(approved, typed or {}))

    def fall_silent(self) -> None:
        """Before the run is cancelled to be resumed elsewhere, so that nothing is reported as cut short."""
        self._emit = None

    def stop(self) -> None:
        if self._task and not self._stopped:
            self._task.cancel()
        self._stopped = True

    def clock(self) -> float:
        return round((time.monotonic() - self._started) * 1000, 1)

    def count_step(self) -> None:
        self._steps += 1
        if self._steps > limits.STEPS_PER_RUN:
            raise LimitReached(_("The run reached its limit of %(limit)s steps.", limit=limits.STEPS_PER_RUN))

    def count_value(self, value: Value, readers: int) -> None:
        """It counts once as an output, and once more for each step that reads it. Passing a large one on is free."""
        if id(value) in self._large_values:
            return
        # A list may hold one large value many times over, and must not be written out to be measured.
        items = value if self._large_values and isinstance(value, list) else ()
        size = sum(self._large_values[id(item)][1] for item in items if id(item) in self._large_values)
        if size > limits.VALUE_CHARS or (size := len(text := as_text(value))) > limits.VALUE_CHARS:
            raise Failure(_("Its value is longer than the limit of %(limit)s characters.", limit=limits.VALUE_CHARS))
        if text.count("[") + text.count("{") > limits.VALUE_NESTING and is_nested_deeper(value, limits.VALUE_NESTING):
            raise Failure(_("Its value is nested more than %(limit)s levels deep.", limit=limits.VALUE_NESTING))
        if size > LARGE_CHARS:
            self._large_values[id(value)] = value, size
        self._chars += size * (1 + readers)
        if self._chars > limits.RUN_CHARS:
            raise LimitReached(
                _("The run's values passed their limit of %(limit)s characters in all.", limit=limits.RUN_CHARS)
            )

    def count_model_call(self) -> None:
        self._model_calls += 1
        if self._model_calls > (limit := limits.MODEL_CALLS_PER_RUN + limits.MODEL_CALLS_PER_FILE * len(self.files)):
            raise LimitReached(_("The run reached its limit of %(limit)s model calls.", limit=limit))

    def _answer_to_remember(self, delivery: Delivery, status: Status) -> str:
        shown = delivery.shown_answer_parts()
        clean = [part for part in shown if part.cut or not self.lineage.holds_error(part.source)]
        whole = joined(part for part in clean if not part.cut)
        if status == "ok" and whole.strip():
            return whole
        if status == "ok" and len(clean) == len(shown) and not any(part.cut for part in shown):
            # An empty answer keeps its turn in the history. One that a gate held back, or no exit at all, does not.
            return NO_ANSWER if delivery.reached_exit and all(part.shown for part in delivery.parts) else ""
        return unfinished_answer([joined(clean)], self.replay.calls.lines())

    def _exposure(self) -> Exposure:
        shown, held = [], []
        for scheduler in self.schedulers:
            for part in scheduler.delivery.parts:
                if not part.wire.from_value_port:
                    continue
                if not part.shown:
                    held.append(part.source)
                elif not scheduler.caller or part.header["kind"] == "section":  # a called graph answers only its caller
                    shown.append(part.source)
        return Exposure(self.lineage, shown, held)

    def _suspend(self) -> None:
        if not self._stopped:
            self._suspended = Suspended(self.approvals.open)
            self.fall_silent()
        if self._task:
            self._task.cancel()

    async def _wait(self, task: asyncio.Task[None]) -> tuple[Status, str | None]:
        try:
            async with asyncio.timeout(limits.RUN_SECONDS):
                await task
        except asyncio.CancelledError:
            if self._suspended:
                raise self._suspended from None
            if not self._stopped:
                raise
            return "stopped", None
        except TimeoutError:
            return "failed", str(_("The run reached its limit of %(limit)s seconds.", limit=limits.RUN_SECONDS))
        except Failure as failure:
            return "failed", str(failure)
        except Exception:
            logger.exception("A run failed unexpectedly")
            return "failed", str(_("Something went wrong inside Provod. The server's log has the details."))
        return "ok", None
