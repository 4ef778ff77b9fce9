"""The real `provod` command, in processes of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError
from uuid import uuid4

import psycopg
import pytest

PASSWORD = "correct-horse-9"
PROVOD = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


def unavailable(reason):
    """Skips a test that this machine cannot run. CI must run them all."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def mebibytes(process, kind="VmRSS"):
    """Its memory now, or with "VmHWM" at its peak. Linux only."""
    return int(re.search(rf"{kind}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def processor_ms(*processes):
    """The processor time that all their threads have used so far. Linux only."""
    clocks = (~process.pid << 3 | 2 for process in processes)  # the ids that clock_getcpuclockid gives
    return sum(map(time.clock_gettime, clocks)) * 1000


def new_database(url, like="template1"):
    """The URL of a new database on the same PostgreSQL server: an empty one, or a copy."""
    name = f"provod_{uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
    return f"{url.rpartition('/')[0]}/{name}"


class Installation:
    def __init__(self, folder, **environment):
        self.folder = Path(folder)
        own = {"PROVOD_DATA_DIR": str(folder), "DJANGO_SETTINGS_MODULE": "provod.settings"}
        if server := os.environ.get("TEST_DATABASE_URL"):
            own["DATABASE_URL"] = new_database(server)
        self.environment = os.environ | own | environment
        self.provod = PROVOD
        self.processes = []

    def copy_to(self, folder, **environment):
        """Another installation with the same data, which saves migrating. This one must not be running."""
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        copy = Installation(folder, DJANGO_SETTINGS_MODULE=self.environment["DJANGO_SETTINGS_MODULE"], **environment)
        if url := self.environment.get("DATABASE_URL"):
            server, _, name = url.rpartition("/")
            copy.environment["DATABASE_URL"] = new_database(f"{server}/postgres", like=name)
        return copy

    def command(self, *arguments):
        return subprocess.run(
            [*self.provod, *map(str, arguments)], env=self.environment, capture_output=True, text=True, timeout=120
        )

    def add_users(self, *names):
        """The first account ever made administers the server."""
        code = (
            "from django.contrib.auth.models import User\n"
            f"for name in {names!r}:\n"
            f"    User.objects.create_user(name, password={PASSWORD!r}, is_superuser=not User.objects.exists())"
        )
        done = self.command("shell", "--command", code)
        assert done.returncode == 0, done.stderr

    def start(self, *arguments):
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.provod, *map(str, arguments)], env=self.environment, stdout=output, stderr=output
            )
        process.log = log
        self.processes.append(process)
        return process

    def worker(self):
        process = self.start("worker")
        until(lambda: "takes runs" in process.log.read_text() or process.poll() is not None, 60)
        assert process.poll() is None, process.log.read_text()
        return process

    def publish(self, document, owner="ada"):
        """The id of the graph."""
        (path := self.folder / "graph.json").write_text(json.dumps(document))
        done = self.command("import", path, "--owner", owner, "--publish")
        assert done.returncode == 0, done.stderr
        return done.stdout.split()[-1]

    def serve(self, *arguments, port=0):
        """The process, with its `url` and `port`, once it answers."""
        process = self.start("serve", "--port", port, *arguments)

        def announced():
            assert process.poll() is None, process.log.read_text()
            return re.search(r"Provod is at \S+?:(\d+)/", process.log.read_text())

        def healthy():
            with suppress(HTTPError):  # 503 while the runs that it resumes keep SQLite's lock among themselves
                return urllib.request.urlopen(f"{process.url}/healthz", timeout=60).status == 200

        process.port = port or int(until(announced, 60)[1])
        process.url = f"http://127.0.0.1:{process.port}"
        until(announced, 60)
        until(healthy, 60)
        return process

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
