"""A company's databases on loopback: PostgreSQL, MySQL and MariaDB, each with the same small shop in it."""

import os
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg
import pymysql

from graphs.tables.addresses import Database, parse_address
from tests.support.running import LOOPBACK
from tests.support.server import new_database, unavailable, until
from tests.support.services import free_port, program

PASSWORD = "pä ss:@marker-8812"
SHOP = (
    "DROP TABLE IF EXISTS orders",
    "CREATE TABLE orders (id bigint PRIMARY KEY, town varchar(40), amount decimal(30, 10), day date)",
    "INSERT INTO orders VALUES (1, 'Oslo', 0.1, '2026-01-05'), (2, 'Рига', 0.2, '2026-02-06'),"
    " (9007199254740993, 'Oslo', 12345678901234567890.0123456789, NULL)",
)


@dataclass
class Shop:
    address: str
    connect: object

    def database(self, writable=False, reach=LOOPBACK, password=PASSWORD):
        return Database(parse_address(self.address), password, writable, reach)

    def execute(self, *statements):
        with closing(self.connect()) as connection:
            cursor = connection.cursor()
            for statement in statements:
                cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else None

    @property
    def count(self):
        return self.execute("SELECT count(*) FROM orders")[0][0]


def on_postgresql(services):
    url = new_database(services.database_url)
    return Shop(url, lambda: psycopg.connect(url, autocommit=True))


@contextmanager
def on_mysql(is_mariadb):
    """Its account may do anything, so that only the session keeps it from writing."""
    folder, port = Path(tempfile.mkdtemp(prefix="provod-mysql-")), free_port()
    common = ["--no-defaults", f"--datadir={folder / 'data'}", *["--user=root"] * (os.geteuid() == 0)]
    if is_mariadb:
        server = program("mariadbd", "mariadb-server")
        setup = [program("mariadb-install-db", "mariadb-server"), *common, "--auth-root-authentication-method=normal"]
        setup.append("--skip-test-db")
    else:
        server = os.environ.get("TEST_MYSQLD") or unavailable("No MySQL. Set TEST_MYSQLD to the path of its mysqld.")
        setup = [server, *common, "--initialize-insecure"]
    subprocess.run(setup, check=True, capture_output=True)
    options = [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder / 'socket'}", "--loose-mysqlx=OFF"]

    def connect(**more):
        return pymysql.connect(unix_socket=str(folder / "socket"), user="root", autocommit=True, **more)

    def is_up():
        with suppress(pymysql.Error), connect():
            return True

    with subprocess.Popen([server, *common, *options], stderr=subprocess.DEVNULL) as process:
        try:
            until(is_up, 120)
            Shop("", connect).execute(
                "CREATE DATABASE shop CHARACTER SET utf8mb4",
                f"CREATE USER clerk IDENTIFIED BY '{PASSWORD}'",
                "GRANT ALL ON *.* TO clerk",
            )
            yield Shop(f"mysql://clerk@127.0.0.1:{port}/shop", lambda: connect(database="shop"))
        finally:
            process.kill()
    shutil.rmtree(folder)
