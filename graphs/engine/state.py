"""Values that steps set and read by name. They may outlast the run, if it ends well."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from graphs.engine.events import Assignment, StateSet
from graphs.engine.values import Value

# How the key of a stored value begins, for each scope that is stored. No node's id holds a colon.
KEY_PREFIXES = {"conversation": "state:", "user": "user-state:", "graph": "graph-state:"}
SHARED_SCOPES = ("user", "graph")  # other runs can change these while one is under way
NOTES_AN_EFFECT = "notes_an_effect"  # in a record, beside its value

Evaluate = Callable[[str, dict[str, Value]], Awaitable[Value]]  # an expression's value, given the names that it reads


def is_the_same(one: Value, other: Value) -> bool:
    """Compared as JSON, where 1 is not true."""
    return json.dumps(one) == json.dumps(other)


async def assigned(assignment: Assignment, state: dict[str, Value], evaluate: Evaluate) -> dict[str, Value]:
    """The values that the assignment gives. Each of its rows sees what the rows before it have set."""
    changed: dict[str, Value] = {}
    for name, expression in assignment["rows"]:
        changed[name] = await evaluate(expression, assignment["names"] | {"state": state | changed})
    return changed


@dataclass
class GraphState:
    """The state of the graph that was run, or of the graph that one step calls."""

    owner: str  # the steps that called it
    declared: dict[str, dict[str, Value]] = field(default_factory=dict)  # the entry's rows, by name
    initial: dict[str, Value] = field(default_factory=dict)  # the values with which this run began
    values: dict[str, Value] = field(default_factory=dict)
    changes: list[StateSet] = field(default_factory=list)
    set_by: dict[str, str] = field(default_factory=dict)  # the `at` of the step that set each in this run
    is_open: bool = False
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # so that passes which run at once lose no change

    async def load(self, declared: list[dict[str, Value]], stored: Callable[[str], Awaitable[list[Value]]]) -> None:
        self.declared = {row["name"]: row for row in declared}
        for name, row in self.declared.items():
            if name not in self.values:
                records = await stored(self._key(name)) if row["scope"] in KEY_PREFIXES else []
                self.initial[name] = self.values[name] = self._value_in(records, name)

    def take(self, event: StateSet) -> None:
        self.values = self.values | event["values"]
        if "before" in event:
            self.changes.append(event)
            self.declared |= event.get("noted", {})
            self.set_by |= dict.fromkeys(event["values"], event["at"])
        else:
            self.initial |= event["values"]

    @property
    def shared_keys(self) -> dict[str, str]:
        """The stored key of each value that other runs can change while this one is under way, by its name."""
        return {name: self._key(name) for name, row in self.declared.items() if row["scope"] in SHARED_SCOPES}

    def to_store(self, has_succeeded: bool, has_acted: bool) -> dict[str, Value]:
        """Of a run that has not succeeded, only what was set as a note of its outside effects."""
        noted = {name for change in self.changes if has_acted for name in change.get("noted", ())}
        lasting = (
            name
            for name in (self.set_by if has_succeeded else noted)
            if self.declared.get(name, {}).get("scope") in KEY_PREFIXES
        )
        return {
            self._key(name): {"value": self.values[name]} | ({NOTES_AN_EFFECT: True} if name in noted else {})
            for name in lasting
        }

    async def reapplied(self, stored: dict[str, list[Value]], evaluate: Evaluate) -> dict[str, Value]:
        """The records of its shared values, once its changes have been made again to what is stored now.

        Empty if nothing that it began with has changed.
        """
        if self.began_with(stored):
            return {}
        values = self._initial_with(stored)
        for change in self.changes:
            assignment = change.get("assignment")  # a journal of 0.2.0 has only the values
            values |= await assigned(assignment, values, evaluate) if assignment else change["values"]
        return {key: {"value": values[name]} for name, key in self.shared_keys.items() if name in self.set_by}

    def began_with(self, stored: dict[str, list[Value]]) -> bool:
        return is_the_same(self._initial_with(stored), self.initial)

    def _initial_with(self, stored: dict[str, list[Value]]) -> dict[str, Value]:
        return self.initial | {name: self._value_in(stored[key], name) for name, key in self.shared_keys.items()}

    def overwritten(self, stored: dict[str, list[Value]], reapplied: dict[str, Value]) -> list[str]:
        """The names whose stored value has changed, and left no trace in the value that this run will store."""
        return [
            name
            for name, key in self.shared_keys.items()
            if key in reapplied
            and is_the_same(reapplied[key]["value"], self.values[name])
            and not any(
                is_the_same(self._value_in(stored[key], name), own[name]) for own in (self.initial, self.values)
            )
        ]

    def _value_in(self, records: list[Value], name: str) -> Value:
        return records[-1]["value"] if records else self.declared[name]["default"]

    def _key(self, name: str) -> str:
        return f"{KEY_PREFIXES[self.declared[name]['scope']]}{self.owner}:{name}"
