"""The surroundings of a graph that runs from a file, with no server."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from django.conf import settings

from graphs.engine.phrases import Failure
from graphs.engine.plan import Plan
from graphs.engine.planner import make_plan
from graphs.engine.problems import Problem
from graphs.engine.run import Outcome
from graphs.engine.values import Value
from graphs.inputs.attaching import attach
from graphs.inputs.files import File, content_of, most_bytes_of
from graphs.nodes import references
from graphs.nodes.catalogue import CATALOGUE
from graphs.providers.addresses import Reach
from graphs.providers.connection import BUILTIN, DEFAULT
from graphs.providers.messages import user_message
from graphs.services import TeamServices
from provod.management.support import read_graph


class FileServices(TeamServices):
    """Graphs are the files beside this one. All else is a team's, if one was named."""

    def __init__(self, path: Path, team_id: int | None = None) -> None:
        super().__init__(team_id, None)
        self._folder = path.parent
        self._files: dict[str, Plan | None] = {}
        self.main = make_plan(read_graph(path), CATALOGUE)

    def problems(self) -> list[Problem]:
        # What a team holds is not known here, and only a connection's name is worth a warning.
        directory = references.Directory(
            lambda kind, name: kind != "connection" or name in (DEFAULT, BUILTIN), self.plan_named
        )
        return self.main.problems + references.check(self.main, directory)

    async def plan(self, name: str) -> Plan:
        if plan := self.plan_named(name):
            return plan
        raise Failure(references.unknown("graph", name))

    async def attach(self, path: Path) -> Value:
        try:
            with path.open("rb") as file:
                content = file.read(most_bytes_of(path.name) + 1)
        except OSError as error:
            raise Failure(f"{path}: {error.strerror}.") from None
        return await attach(self.files, path.name, content)

    async def save(self, file: File, folder: Path | None) -> File:
        """The file with the `url` at which it now is, if any. One that is there already is never replaced."""
        if not folder:
            return file | {"url": None}
        content, wanted = await content_of(self.files, file), Path(Path(file["name"]).name or "file")
        names = (wanted.with_stem(f"{wanted.stem} ({number})") if number > 1 else wanted for number in count(1))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            path = next(folder / name for name in names if not os.path.lexists(folder / name))
            path.write_bytes(content)
        except OSError as error:
            raise Failure(f"{folder}: {error.strerror}.") from None
        return file | {"url": path.resolve().as_uri()}

    async def reach(self) -> Reach:
        return await super().reach() if self.team_id else Reach(tuple(settings.ALLOWED_NETWORKS))

    def plan_named(self, name: str) -> Plan | None:
        if name not in self._files:
            self._files[name] = self._find(name)
        return self._files[name]

    def _find(self, name: str) -> Plan | None:
        """By the file's name, or else by the graph's."""
        paths = sorted(path for path in self._folder.iterdir() if path.is_file())
        candidates = [path for path in paths if path.suffix.lower() == ".json"]
        for path in [path for path in paths if path.name == name] or [path for path in candidates if path.stem == name]:
            return make_plan(read_graph(path), CATALOGUE)
        for path in candidates:
            try:
                graph = read_graph(path)
            except Failure:
                continue  # some other JSON file
            if graph.name == name:
                return make_plan(graph, CATALOGUE)
        return None


class PastInMemory:
    """The turns of one command, kept in memory."""

    def __init__(self) -> None:
        self._history: list[dict[str, Value]] = []
        self._memory: dict[str, list[Value]] = {}
        self._files: list[Value] = []

    async def files(self) -> list[Value]:
        return list(self._files)

    async def history(self) -> list[dict[str, Value]]:
        return list(self._history)

    async def memory(self, key: str) -> list[Value]:
        return self._memory.get(key, [])

    def add(self, message: str, outcome: Outcome, attached: Sequence[Value] = ()) -> None:
        self._files += attached
        if outcome.remembered_answer:
            self._history += [
                user_message(message, attached),
                {"role": "assistant", "content": outcome.remembered_answer},
            ]
        for key, record in outcome.memory:
            self._memory.setdefault(key, []).append(record)
