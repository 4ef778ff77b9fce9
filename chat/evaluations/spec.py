"""What a case is. `Case.spec` stores it, so a field is never renamed, and a new one has a default."""

import hashlib
import json
import re
from typing import Any

import msgspec

from graphs.engine import limits
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value, as_text
from graphs.models.fields import storable
from graphs.templating.templates import as_template, variables

TURNS = 20
CHECKS = 20
CHECK_CHARS = 20_000

KINDS: dict[str, Phrase] = {
    "contains": _("Contains"),
    "not_contains": _("Does not contain"),
    "equals": _("Equals"),
    "regex": _("Matches the regex"),
    "expression": _("The expression is true"),
    "step_ran": _("The step ran"),
    "tool_called": _("The tool was called"),
    "judge": _("A model judges"),
}


class Check(msgspec.Struct, frozen=True):
    kind: str
    expected: str

    @property
    def title(self) -> Phrase:
        return KINDS[self.kind]


class Spec(msgspec.Struct):
    turns: list[str]
    variables: dict[str, Any] = {}
    checks: list[Check] = []  # of the last turn. With none, it must only end well
    allows_effects: bool = False

    @classmethod
    def read(cls, stored: Value) -> "Spec":
        checks = [Check(**each) for each in stored["checks"]]
        return cls(stored["turns"], stored["variables"], checks, stored["allows_effects"])

    def written(self) -> dict[str, Value]:
        written = msgspec.structs.asdict(self) | {"checks": list(map(msgspec.structs.asdict, self.checks))}
        return json.loads(storable(as_text(written)))  # a page cannot hold half a character

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.written(), sort_keys=True).encode()).hexdigest()

    @property
    def title(self) -> str:
        return self.turns[-1] or ", ".join(f"{name}: {as_text(value)}" for name, value in self.variables.items())

    def verify(self) -> None:
        """Raises Failure."""
        if len(self.turns) > TURNS or len(self.checks) > CHECKS:
            raise Failure(_("A case has at most %(turns)s turns and %(checks)s checks.", turns=TURNS, checks=CHECKS))
        if sum(map(len, self.turns)) + len(as_text(self.variables)) > limits.MESSAGE_CHARS:
            limit = limits.MESSAGE_CHARS
            raise Failure(_("The message is longer than the limit of %(limit)s characters.", limit=limit))
        for check in self.checks:
            _verify(check)


def _verify(check: Check) -> None:
    if len(check.expected) > CHECK_CHARS:
        raise Failure(_("A check has at most %(limit)s characters.", limit=CHECK_CHARS))
    if check.kind == "regex":
        try:
            re.compile(check.expected)
        except (re.error, OverflowError, RecursionError) as error:
            raise Failure(_("“%(text)s” is not a regex: %(cause)s.", text=check.expected[:80], cause=error)) from None
    elif check.kind == "expression" and set(variables(as_template(check.expected))) - {"answer", "value", "vars"}:
        raise Failure(_("An expression here can read only answer, value and vars."))
