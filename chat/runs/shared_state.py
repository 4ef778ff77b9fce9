"""Lets runs that overlap each change a person's or a graph's state, with none of the changes lost."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from weakref import WeakValueDictionary

from chat.journal import stored_state
from chat.journal.stored_state import Snapshot, StateChanged
from chat.models import Run
from graphs.engine import run as engine
from graphs.engine.events import OfStep
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.state import GraphState
from graphs.engine.values import Value
from graphs.infra.database import in_database, retrying
from graphs.templating.templates import value_of

Save = Callable[[engine.Outcome, Snapshot], Awaitable[None]]  # raises StateChanged unless the snapshot still holds

# Runs that share a value end in turn within a process. Otherwise each would begin again whenever another had won.
_locks: WeakValueDictionary[tuple[object, ...], asyncio.Lock] = WeakValueDictionary()


async def save_with_state(run: Run, executed: engine.Run, outcome: engine.Outcome, save: Save) -> None:
    """Saves the outcome, with its Set state steps applied again if another run has changed what they began with."""
    states = [state for state in executed.states.values() if state.shared_keys.keys() & state.set_by]
    keys = [key for state in states for key in state.shared_keys.values()]
    widest = max(keys, key=stored_state.is_of_the_graph, default="")
    owner = stored_state.owner_of_key(run.conversation, widest)
    if not (owner and any(key in keys for key, _record in outcome.memory)):
        return await save(outcome, {})
    async with _locks.setdefault(tuple(owner.values()), asyncio.Lock()):
        while True:
            seen = await retrying(in_database, stored_state.snapshot, run, keys)
            try:
                records = await _reapplied(executed, states, seen)
            except Failure as failure:
                return await save(_failed(outcome, failure), {})
            memory = [(key, record | records[key] if key in records else record) for key, record in outcome.memory]
            with suppress(StateChanged):  # by a run in another process
                return await save(replace(outcome, memory=memory), seen)


async def _reapplied(executed: engine.Run, states: list[GraphState], seen: Snapshot) -> dict[str, Value]:
    records: dict[str, Value] = {}
    for state in states:
        if not (again := await state.reapplied(seen, value_of)):
            continue
        for record in again.values():
            executed.count_value(record["value"], 0)
        records |= again
        text = _("Another run changed the state meanwhile, so this run's changes were applied again to the new values.")
        _note(executed, state, text, in_chat=False)
        for name in state.overwritten(seen, again):
            text = _("Another run changed state.%(name)s meanwhile, and this run has replaced that value.", name=name)
            _note(executed, state, text, in_chat=True)
    return records


def _note(executed: engine.Run, state: GraphState, text: Phrase, in_chat: bool) -> None:
    last = state.changes[-1]
    step: OfStep = {"node": last["node"], "at": last["at"], "time": last["time"]}
    executed.emit({"event": "note", **step, "text": str(text), "in_chat": in_chat})


def _failed(outcome: engine.Outcome, failure: Failure) -> engine.Outcome:
    error = _(
        "Another run changed the state meanwhile, and this run's changes could not be made on top of that. %(cause)s",
        cause=failure.sentence,
    )
    finished = outcome.finished.copy()
    finished["status"], finished["error"] = "failed", str(error)
    memory = [(key, record) for key, record in outcome.memory if not stored_state.is_state(key)]
    return replace(outcome, finished=finished, memory=memory)
