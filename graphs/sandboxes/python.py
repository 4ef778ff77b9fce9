"""Runs users' Python in Monty, an interpreter in its own process with no files, network or environment."""

import json
import logging
import re
import time
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from graphs.engine.checker import setting_warning
from graphs.engine.fairness import Limiter
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.step import Step
from graphs.engine.values import Value, parse_json
from graphs.helpers.launcher import HelperDied
from graphs.sandboxes import functions
from graphs.sandboxes.limits import CALL_MAIN, MEGABYTES, PRINTED_CHARS, PROCESSES, SECONDS
from graphs.templating.isolation import isolated
from graphs.templating.sources import replaced

if TYPE_CHECKING:
    from pydantic_monty import AsyncMonty, Monty

logger = logging.getLogger(__name__)

MOST_CALLS = 100_000  # of the functions that the sandbox is lent

MODULES = (
    "asyncio",
    "base64",
    "binascii",
    "bisect",
    "collections",
    "colorsys",
    "copy",
    "csv",
    "dataclasses",
    "datetime",
    "decimal",
    "fnmatch",
    "functools",
    "hashlib",
    "itertools",
    "json",
    "keyword",
    "math",
    "os",
    "pathlib",
    "posixpath",
    "random",
    "re",
    "stat",
    "statistics",
    "sys",
    "time",
    "tomllib",
    "typing",
    "unicodedata",
)
ITS_MODULES = _("It can import: %(modules)s.", modules=", ".join(MODULES))

limiter = Limiter("sandbox", PROCESSES, per_client=PROCESSES // 2)  # for JavaScript too
_runners: list["AsyncMonty"] = []  # the pool that runs code, once any has run


async def run_code(step: Step, code: str, names: dict[str, Value]) -> Value:
    if _never_calls_main(code):
        raise Failure(CALL_MAIN)
    # The sandbox's dicts have no attributes, so `steps.draft` becomes `steps["draft"]`.
    keyed = (use for _setting, use in step.node.uses if use.key)
    code = replaced(code, {use: f'{use.root}["{use.key}"]' for use in keyed})
    printed: list[str] = []
    try:
        async with limiter.slot():
            return await _run(code, names, printed)
    finally:
        if printed:
            step.note(_("Printed: %(text)s", text=printed[0]))


def advise_on_code(node: PlannedNode) -> Iterator[Problem]:
    code = node.settings["code"]
    if cause := _syntax_fault(code) or (_never_calls_main(code) and CALL_MAIN):
        yield setting_warning(node, "code", cause)
    elif lacking := next((name for name in _imported_by(code) if name not in MODULES), None):
        cause = _("The sandbox has no module “%(name)s”. %(modules)s", name=lacking, modules=ITS_MODULES)
        yield setting_warning(node, "code", cause)


def _imported_by(code: str) -> Iterator[str]:
    """Only at the left margin: an import further in may be tried, and its failure caught."""
    for found in re.finditer(r"^(?:from +(\w+)[\w.]* +import\b|import +([\w., ]+?) *(?:#.*)?$)", code, re.MULTILINE):
        yield from [found[1]] if found[1] else re.findall(r"(?:^|,) *(\w+)", found[2])


def _never_calls_main(code: str) -> bool:
    """Other builders call `main` themselves, so code that comes from them ends with its definition."""
    statements = re.findall(r"^[^\s#)].*", code, re.MULTILINE)
    ends_with_definition = bool(statements) and statements[-1].startswith(("def ", "async def "))
    return ends_with_definition and bool(re.search(r"^(async )?def main\b", code, re.MULTILINE))


@lru_cache(maxsize=1_000)
def _syntax_fault(code: str) -> Phrase | None:
    """The sandbox parses all of the code before it runs any, and then stops at the line that is put first."""
    import pydantic_monty as monty

    try:
        with _syntax_checkers().checkout() as session:
            session.feed_run(f"raise StopIteration\n{code}".encode(errors="replace").decode())
    except monty.MontySyntaxError as error:
        line = max((frame.line - 1 for frame in error.traceback()), default=1)
        return _("Line %(line)s has a syntax error: %(cause)s.", line=line, cause=error.display("msg")[:200])
    except monty.MontyCrashedError as error:
        raise HelperDied(error.exit_status) from None
    except monty.MontyRuntimeError:
        pass
    return None


@cache
def _syntax_checkers() -> "Monty":
    """A pool of their own, so that checking never waits for code that is running."""
    from pydantic_monty import Monty

    return Monty(min_processes=0, max_processes=2, request_timeout=SECONDS * 2).__enter__()


async def _runner_pool() -> "AsyncMonty":
    from pydantic_monty import AsyncMonty

    if not _runners:
        pool = AsyncMonty(min_processes=0, max_processes=PROCESSES, request_timeout=SECONDS * 2)
        _runners.append(await pool.__aenter__())
    return _runners[0]


async def _run(code: str, names: dict[str, Value], printed: list[str]) -> Value:
    import pydantic_monty as monty

    def collect(_stream: str, text: str) -> None:
        printed[:] = ["".join([*printed, text])[:PRINTED_CHARS]]

    limits: monty.ResourceLimits = {
        "max_feed_duration_secs": SECONDS,
        "max_total_sleep_secs": SECONDS,
        "max_memory": MEGABYTES << 20,
        "max_suspensions": MOST_CALLS,
    }
    try:
        async with (await _runner_pool()).checkout(limits=limits) as session:
            begun = session.feed_start(code, inputs=names, external_lookup=functions.FUNCTIONS, print_callback=collect)
            result = await _to_the_end(await begun)
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        raise Failure(_describe(error)) from None
    except monty.MontyCrashedError as error:
        if not error.timed_out:
            logger.error("The sandbox for code crashed: %s", error)
            raise HelperDied(error.exit_status) from None
        raise Failure(_("It took longer than the limit of %(limit)s seconds.", limit=SECONDS)) from None
    except monty.MontyConversionError as error:
        raise Failure(_("The code cannot be given its input: %(cause)s.", cause=error)) from None
    try:
        return parse_json(json.dumps(result))
    except (TypeError, ValueError, RecursionError) as error:
        raise Failure(_("The code's last expression is not a JSON value: %(cause)s.", cause=error)) from None


async def _to_the_end(paused: Value) -> Value:
    """Answers the code's calls of `functions` from a helper, since a long text would stall this process."""
    import pydantic_monty as monty

    waited = 0.0
    while not isinstance(paused, monty.MontyComplete):
        if not (isinstance(paused, monty.AsyncFunctionSnapshot) and paused.function_name in functions.FUNCTIONS):
            paused = await paused.resume_auto()
            continue
        began = time.monotonic()
        outcome = await _call(str(paused.function_name), paused.args, paused.kwargs)
        if (waited := waited + time.monotonic() - began) > SECONDS:
            raise Failure(_("It took longer than the limit of %(limit)s seconds.", limit=SECONDS))
        if "error" in outcome:
            paused = await paused.resume({"exception": ValueError(outcome["error"])})
        else:
            paused = await paused.resume({"return_value": outcome["value"]})
    return paused.output


async def _call(name: str, arguments: tuple[Value, ...], named: dict[str, Value]) -> dict[str, Value]:
    if not all(isinstance(each, str) or _is_a_key(each) for each in (*arguments, *named.values())):
        return {"error": f"{name}: it takes text"}
    return dict(await isolated("call", "graphs.sandboxes.functions:call", name, arguments, named))


def _is_a_key(value: Value) -> bool:
    return isinstance(value, list) and all(type(each) is int for each in value)


def _describe(error: Value) -> Phrase:
    cause = error.display("type-msg")[:300]
    if cause.startswith("TimeoutError: feed time limit"):
        return _("It took longer than the limit of %(limit)s seconds.", limit=SECONDS)
    if lines := [frame.line for frame in error.traceback()]:
        return _("The code raised %(cause)s (line %(line)s).", cause=cause, line=lines[-1])
    return _("The code raised %(cause)s.", cause=cause)
