"""Runs users' Python in Monty, an interpreter in its own process with no files, network or environment."""

import json
import logging
from functools import cache
from typing import TYPE_CHECKING

from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.engine.values import Value, parse_json
from graphs.helpers.launcher import HelperDied
from graphs.nodes.support.pool import SharedPool

if TYPE_CHECKING:
    from pydantic_monty import Monty

logger = logging.getLogger(__name__)

SECONDS = 5
MEGABYTES = 128
PROCESSES = 8
PRINTED_CHARS = 10_000

_threads = SharedPool(PROCESSES, "sandbox")


async def run_code(step: Step, code: str, names: dict[str, Value]) -> Value:
    printed: list[str] = []
    try:
        return await _threads.run(_run, code, names, printed)
    finally:
        if printed:
            step.note(_("Printed: %(text)s", text=printed[0]))


@cache
def _pool() -> "Monty":
    from pydantic_monty import Monty

    return Monty(min_processes=0, max_processes=PROCESSES, request_timeout=SECONDS * 2).__enter__()


def _run(code: str, names: dict[str, Value], printed: list[str]) -> Value:
    import pydantic_monty as monty

    def collect(_stream: str, text: str) -> None:
        printed[:] = ["".join([*printed, text])[:PRINTED_CHARS]]

    limits: monty.ResourceLimits = {
        "max_feed_duration_secs": SECONDS,
        "max_total_sleep_secs": SECONDS,
        "max_memory": MEGABYTES << 20,
    }
    try:
        with _pool().checkout(limits=limits) as session:
            result = session.feed_run(code, inputs=names, print_callback=collect)
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        raise Failure(_("The code raised %(cause)s", cause=_describe(error))) from None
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


def _describe(error: Value) -> str:
    lines = [frame.line for frame in error.traceback()]
    return f"{error.display('type-msg')[:300]}{f' (line {lines[-1]})' if lines else ''}."
