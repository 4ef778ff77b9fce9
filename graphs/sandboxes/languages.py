"""The choice between the languages of code."""

from collections.abc import Iterator

from graphs.engine.phrases import _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.settings import Choice
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.sandboxes import javascript, python
from graphs.sandboxes.functions import FUNCTIONS

LANGUAGE = Choice("language", _("Language"), "python", options={"python": "Python", "javascript": "JavaScript"})
WHAT_IT_HAS = _(
    "Both languages have: %(functions)s. Python can import: %(modules)s.",
    functions=", ".join(FUNCTIONS),
    modules=", ".join(python.MODULES),
)

_SANDBOXES = {"python": python, "javascript": javascript}


async def run_code(step: Step, names: dict[str, Value]) -> Value:
    return await _SANDBOXES[step.settings["language"]].run_code(step, step.settings["code"], names)


def advise_on_code(node: PlannedNode) -> Iterator[Problem]:
    yield from _SANDBOXES[node.settings["language"]].advise_on_code(node)
