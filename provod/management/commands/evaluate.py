import asyncio
import json
import sys
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.management import BaseCommand, CommandError

from chat.evaluations import case_files
from chat.evaluations.checks import grade, play, verdicts_on
from chat.evaluations.judging import ModelJudge, usual_judge
from chat.evaluations.outages import met_outage
from chat.evaluations.spec import Spec
from graphs.engine.events import Event
from graphs.engine.phrases import Failure
from graphs.engine.plan import Plan
from graphs.engine.run import Run, RunInput
from graphs.engine.values import Value
from graphs.inputs.files import too_large
from graphs.models import own_team
from graphs.providers.closing import close_all
from graphs.providers.connection import DEFAULT
from graphs.providers.metering import Recorder, meter
from provod.management.files import FileServices, PastInMemory
from provod.management.support import user_named

EXIT_FAILED = 1
EXIT_UNCHECKED = 3  # 2 is for a wrong command line


@dataclass
class FreshEvaluationContext:
    """A command has no earlier test run to take replies from."""

    allows_effects: bool

    async def earlier_reply(self, digest: str) -> None:
        return None

    async def keep_reply(self, digest: str, reply: dict[str, Value]) -> None:
        pass


class Command(BaseCommand):
    help = (
        "Runs a graph file on the cases in a CSV, XLSX or JSON Lines file. "
        "Exits with 1 if one fails, or else with 3 if one could not be checked."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("cases", type=Path)
        parser.add_argument("--json", action="store_true", dest="as_json", help="print the results as JSON")
        parser.add_argument("--allow-effects", action="store_true", help="let steps act on other systems")
        parser.add_argument("--at-once", type=int, choices=range(1, 33), default=4, metavar="N", help="cases at once")
        parser.add_argument("--judge", default="", metavar="MODEL", help="a model other than the graph's first")
        parser.add_argument("--user", default="", help="use the connections and knowledge of this user's own team")

    def handle(self, *args: Any, file: Path, cases: Path, user: str, **options: Any) -> None:
        self.user, self.evaluation_context = user, FreshEvaluationContext(options["allow_effects"])
        try:
            self.services = FileServices(file, own_team(user_named(user)).pk if user else None)
            if errors := [problem for problem in self.services.problems() if problem.level == "error"]:
                raise Failure(" ".join(str(problem.message) for problem in errors))
            model = usual_judge(self.services.main, self.services.plan_named)
            if options["judge"]:
                model = {"connection": model.get("connection", DEFAULT), "model": options["judge"]}
            self.judge = ModelJudge(model, self.services, self.evaluation_context)
            results = asyncio.run(self.try_all(cases, options["at_once"]))
        except Failure as failure:
            raise CommandError(str(failure)) from None
        passed, unchecked = (sum(result[name] for result in results) for name in ("passed", "unchecked"))
        failed = len(results) - passed - unchecked
        if options["as_json"]:
            self.stdout.write(
                json.dumps({"passed": passed, "failed": failed, "unchecked": unchecked, "cases": results})
            )
        else:
            for result in results:
                if not result["passed"] or result["remarks"]:
                    self.report(result)
            apart = f", {unchecked} could not be checked" if unchecked else ""
            self.stdout.write(f"{passed} passed, {failed} failed{apart}.")
        if failed or unchecked:
            sys.exit(EXIT_FAILED if failed else EXIT_UNCHECKED)

    async def try_all(self, path: Path, at_once: int) -> list[dict[str, Any]]:
        places = asyncio.Semaphore(at_once)

        async def in_turn(spec: Spec) -> dict[str, Any]:
            async with places:
                return await self.try_case(spec)

        try:
            return await asyncio.gather(*map(in_turn, await self.read(path)))
        finally:
            await close_all()

    async def read(self, path: Path) -> list[Spec]:
        entry = self.services.main.entry
        try:
            with path.open("rb") as file:
                content = file.read(case_files.FILE_BYTES + 1)
            if len(content) > case_files.FILE_BYTES:
                raise too_large(case_files.FILE_BYTES)
            return await case_files.read(path.name, content, entry.settings if entry else {})
        except OSError as error:
            raise Failure(f"{path}: {error.strerror}.") from None
        except Failure as failure:
            raise Failure(f"{path}: {failure}") from None

    async def try_case(self, spec: Spec) -> dict[str, Any]:
        past, conversation, plan = PastInMemory(), str(uuid4()), self.services.main
        outages = []

        async def run_turn(number: int, text: str) -> tuple[Plan, list[Event]]:
            meter.set(calls := Recorder())
            events: list[Event] = []
            run = Run(plan, RunInput(text, spec.variables, conversation, self.user), past, self.services, events.append)
            run.evaluation_context = self.evaluation_context
            ended = await run.execute()
            outages.append(met_outage(calls.requests))
            past.add(text, ended)
            return plan, [*events, ended.finished]

        outcome = await play(spec, run_turn)
        verdicts = await verdicts_on(spec, outcome, self.judge)
        return {
            "message": spec.turns[-1],
            "variables": spec.variables,
            "answer": outcome.answer,
            **grade(outcome.error, verdicts, any(outages))._asdict(),
            "error": outcome.error or None,
            "remarks": outcome.remarks,
            "checks": verdicts,
        }

    def report(self, result: dict[str, Any]) -> None:
        heading = "COULD NOT BE CHECKED" if result["unchecked"] else "PASSED" if result["passed"] else "FAILED"
        self.stdout.write(f"{heading} {result['message'] or result['variables']!r}")
        self.stdout.write(f"  {result['error']}" if result["error"] else f"  answer: {result['answer']!r}")
        for remark in result["remarks"]:
            self.stdout.write(f"  remark: {remark}")
        for check in (check for check in result["checks"] if not check["passed"]):
            kind = "model-judged" if check["kind"] == "judge" else check["kind"]
            self.stdout.write(f"  {kind}: {check['expected']!r} {check['reason']}".rstrip())
