"""Starts PostgreSQL and Redis on loopback. `python -m tests.support.services COMMAND` runs a command beside them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.server import new_database, unavailable, until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name, package):
    debian = [str(path) for path in sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
    return shutil.which(name, path=os.pathsep.join([*debian, os.environ["PATH"], "/usr/sbin"])) or unavailable(
        f"No {name}. Install {package}."
    )


class Services:
    def __init__(self, durable=False, max_connections=100):
        """PostgreSQL's own default for `max_connections` is 100."""
        self._durable = durable
        self._max_connections = max_connections

    def __enter__(self):
        self._programs = (
            program("initdb", "postgresql"),
            program("postgres", "postgresql"),
            program("redis-server", "redis-server"),
        )
        self._folder = Path(tempfile.mkdtemp(prefix="provod-services-"))
        self._as = {"user": "postgres", "cwd": self._folder} if os.geteuid() == 0 else {}  # PostgreSQL refuses root
        if self._as:
            shutil.chown(self._folder, "postgres")
        arguments = ["-D", self._folder / "data", "-U", "provod", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run([self._programs[0], *arguments], check=True, capture_output=True, **self._as)
        self._ports = free_port(), free_port()
        self.database_url = f"postgres://provod@127.0.0.1:{self._ports[0]}/postgres"
        self.start_postgres()
        self.start_redis()
        return self

    def __exit__(self, *error):
        self.stop_postgres()
        self.stop_redis()
        shutil.rmtree(self._folder)

    def cluster(self):
        """The environment of a new installation on several machines."""
        redis = f"redis://127.0.0.1:{self._ports[1]}"
        return {"DATABASE_URL": new_database(self.database_url), "REDIS_URL": redis, "PROVOD_SECRET_KEY": "shared" * 10}

    @contextmanager
    def pgbouncer(self, database_url):
        """The address of the same database through PgBouncer, in transaction mode and with few sessions to share."""
        port, config = free_port(), self._folder / "pgbouncer.ini"
        config.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._ports[0]} user=provod\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
        )
        with subprocess.Popen([program("pgbouncer", "pgbouncer"), "--quiet", config], **self._as) as process:
            try:
                until(lambda: listening(port))
                yield database_url.replace(f":{self._ports[0]}/", f":{port}/")
            finally:
                process.kill()

    def start_postgres(self):
        arguments = ["-D", self._folder / "data", "-p", str(self._ports[0]), "-h", "127.0.0.1", "-k", self._folder]
        arguments += ["-N", str(self._max_connections), *([] if self._durable else ["-F"])]
        self.postgres_log = self._folder / "postgres.log"
        with self.postgres_log.open("a") as log:
            self._postgres = subprocess.Popen([self._programs[1], *arguments], stderr=log, **self._as)
        until(self._answers)

    def stop_postgres(self):
        self._postgres.send_signal(signal.SIGINT)
        self._postgres.wait()

    def start_redis(self):
        arguments = ["--bind", "127.0.0.1", "--port", str(self._ports[1]), "--save", "", "--dir", self._folder]
        self._redis = subprocess.Popen([self._programs[2], *arguments], stdout=subprocess.DEVNULL)
        until(lambda: listening(self._ports[1]))

    def stop_redis(self):
        self._redis.kill()
        self._redis.wait()

    def _answers(self):
        try:
            psycopg.connect(self.database_url).close()
        except psycopg.OperationalError:
            return False
        return True


if __name__ == "__main__":
    with Services(max_connections=300) as services:  # for several test processes, and their servers
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": services.database_url}))
