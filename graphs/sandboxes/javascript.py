"""Runs users' JavaScript, each time in a new process."""

from collections.abc import Iterator
from functools import lru_cache

from graphs.engine.checker import setting_warning
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.helpers.launcher import OverLimit
from graphs.helpers.tasks import Task, with_phrases
from graphs.sandboxes.limits import MEGABYTES, SECONDS
from graphs.sandboxes.python import limiter
from graphs.templating.isolation import isolated_now
from graphs.templating.name_uses import bound_in_javascript, in_javascript

_RUN = Task("graphs.sandboxes.javascript_engine:run", limiter, SECONDS, 6 * MEGABYTES)  # Python holds the values too
_UNAVAILABLE = ("require", "import", "fetch", "setTimeout", "Buffer", "Intl", "URL", "URLSearchParams", "crypto")


async def run_code(step: Step, code: str, names: dict[str, Value]) -> Value:
    outcome = await _RUN(code, names)
    if outcome["printed"]:
        step.note(_("Printed: %(text)s", text=outcome["printed"]))
    if "error" in outcome:
        raise Failure(with_phrases(outcome["error"]))
    return outcome["value"]


def advise_on_code(node: PlannedNode) -> Iterator[Problem]:
    code = node.settings["code"]
    if cause := _syntax_fault(code):
        yield setting_warning(node, "code", cause)
    elif lacking := lacking_for(code):
        yield setting_warning(node, "code", _("The sandbox cannot run this: %(names)s.", names=", ".join(lacking)))


def lacking_for(code: str) -> list[str]:
    """What it uses of Node.js or of a browser."""
    used = {use.root for use in in_javascript(code, _UNAVAILABLE)}
    return sorted(used - bound_in_javascript(code, used))


@lru_cache(maxsize=1_000)
def _syntax_fault(code: str) -> Phrase | None:
    try:
        fault = isolated_now("call", "graphs.sandboxes.javascript_engine:syntax_fault", code)
    except OverLimit:
        return None  # running it says what is wrong
    return with_phrases(fault) if fault else None
