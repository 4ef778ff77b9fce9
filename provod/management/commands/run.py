import asyncio
import json
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from uuid import uuid4

from django.core.management import BaseCommand

from graphs.engine.events import Event, failed_ending
from graphs.engine.phrases import Failure
from graphs.engine.run import Run, RunInput
from graphs.inputs.fields import names_of_files
from graphs.inputs.files import check_count
from graphs.models import own_team
from graphs.providers.closing import close_all
from provod.management.files import FileServices, PastInMemory
from provod.management.support import user_named


def variable(pair: str) -> tuple[str, str]:
    name, sign, value = pair.partition("=")
    if not sign:
        raise ArgumentTypeError(f"write {name}=VALUE")
    return name, value


class Command(BaseCommand):
    help = "Runs a graph file with no server, each message a turn of one conversation. Exits with 1 on a failure."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("messages", nargs="*", metavar="message")
        parser.add_argument("--json", action="store_true", dest="as_json", help="print an event a line")
        parser.add_argument(
            "--var", action="append", type=variable, default=[], metavar="NAME=VALUE", help="set an entry variable"
        )
        parser.add_argument(
            "--attach", action="append", type=Path, default=[], metavar="FILE", help="attach it to the first message"
        )
        parser.add_argument("--out", type=Path, metavar="FOLDER", help="save the files that the graph gives there")
        parser.add_argument("--user", default="", help="use the connections and knowledge of this user's own team")

    def handle(
        self,
        *args: Any,
        file: Path,
        messages: list[str],
        as_json: bool,
        var: list[tuple[str, str]],
        attach: list[Path],
        out: Path | None,
        user: str,
        **options: Any,
    ) -> None:
        self.emit = self.print_json if as_json else self.print_text
        self.waiting, self.out = "", out
        variables: dict[str, Any] = dict(var)
        conversation = str(uuid4())
        try:
            services = FileServices(file, own_team(user_named(user)).pk if user else None)
            problems = services.problems()
            for warning in (problem for problem in problems if problem.level == "warning"):
                self.remark(f"Warning: {warning.message}")
            if errors := [problem for problem in problems if problem.level == "error"]:
                raise Failure(" ".join(str(problem.message) for problem in errors))
            entry = services.main.entry
            if not messages and not attach and not (entry and entry.settings["form"]):
                raise Failure("Give a message. Only a graph whose entry is a form runs with none.")
            check_count(len(attach))
            files = [asyncio.run(services.attach(path)) for path in attach]
            for name in names_of_files(entry.settings["variables"] if entry else []):
                if variables.get(name):
                    variables[name] = asyncio.run(services.attach(Path(variables[name])))
        except Failure as failure:
            self.emit(failed_ending(str(failure)))
            sys.exit(1)
        first, *later = [RunInput(text, variables, conversation, user) for text in messages or [""]]
        if not asyncio.run(self.talk(services, [replace(first, files=files), *later])):
            sys.exit(1)

    async def talk(self, services: FileServices, questions: list[RunInput]) -> bool:
        past, all_ok = PastInMemory(), True
        for question in questions:
            run = Run(services.main, question, past, services, self.emit)
            asyncio.get_running_loop().add_signal_handler(signal.SIGINT, run.stop)
            outcome = await run.execute()
            try:
                outcome.finished["files"] = [await services.save(file, self.out) for file in outcome.finished["files"]]
            except Failure as failure:
                outcome.finished.update({"status": "failed", "error": str(failure), "files": []})
            self.emit(outcome.finished)
            past.add(question.message, outcome, question.files)
            all_ok &= outcome.finished["status"] == "ok"
            if outcome.finished["status"] == "stopped":
                break
        await close_all()
        return all_ok

    def print_json(self, event: Event) -> None:
        self.stdout.write(json.dumps(event))
        self.stdout.flush()

    def print_text(self, event: Event) -> None:
        """The answer goes to standard output, and all else to standard error."""
        if event["event"] == "waiting" and event["text"]:
            stage = event["text"].partition(":")[0] if event["progress"] is not None else event["text"]
            if stage != self.waiting:
                self.waiting = stage
                self.remark(event["text"])
        elif event["event"] == "part" and event["kind"] == "section":
            self.remark(f"[{event['title']}] {event['text']}")
        elif event["event"] == "run_finished":
            if event["answer"]:
                self.stdout.write(event["answer"])
            if event["error"]:
                self.stderr.write(event["error"])
            for remark in event["remarks"]:
                self.remark(remark)
            for file in event["files"]:
                self.remark(
                    f"Saved {unquote(file['url'].removeprefix('file://'))}"
                    if file["url"]
                    else f"To save {file['name']}, give --out FOLDER."
                )

    def remark(self, text: str) -> None:
        self.stderr.write(text, style_func=str)
