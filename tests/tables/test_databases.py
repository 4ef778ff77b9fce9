"""SQL on real PostgreSQL, MySQL and MariaDB servers."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from graphs.engine.phrases import Failure
from graphs.engine.replay import Replay
from graphs.engine.run import Durability, Run, RunInput
from graphs.providers.addresses import Reach
from graphs.tables.addresses import parse_address
from tests.support import databases
from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.running import Talk, World, run_step
from tests.tables.files import THROUGH, remarks_of

pytestmark = pytest.mark.slow

AGENT = "start.output>agent.input model.llm>agent.llm tool.extension>agent.extensions agent.output>out.input"
INSERT = "insert into orders (id, town) values (5, {{ message }})"


@pytest.fixture(scope="module", params=["postgresql", "mysql", "mariadb"])
def server(request):
    if request.param == "postgresql":
        yield databases.on_postgresql(request.getfixturevalue("services"))
    else:
        with databases.on_mysql(request.param == "mariadb") as shop:
            yield shop


@pytest.fixture
def shop(server):
    server.execute(*databases.SHOP)
    return server


def ask(shop, query, value=None, settings=None, **terms):
    world = World(databases={"shop": shop.database(**terms)})
    return run_step(node("sql", query=query, connection="shop", **settings or {}), data=value, world=world)


async def test_decimals_and_long_integers_stay_exact(shop):
    assert (await ask(shop, "select * from orders order by id")).output("it") == [
        {"id": 1, "town": "Oslo", "amount": 0.1, "day": "2026-01-05"},
        {"id": 2, "town": "Рига", "amount": 0.2, "day": "2026-02-06"},
        {"id": 9007199254740993, "town": "Oslo", "amount": "12345678901234567890.0123456789", "day": None},
    ]
    assert (await ask(shop, "select sum(amount) a, max(id) a from orders where id < 3;")).value == [
        {"a": 0.3, "a_2": 2}
    ]


@pytest.mark.parametrize(
    ("condition", "value", "found"),
    [
        ("town = {{ data }}", "Рига", [2]),
        ("town = {{ data }}", "x\\' or 1=1 -- ", []),
        ("town like '%{{ data }}%' and '?' <> '%s'", "иг", [2]),
        ("amount = {{ data }}", 0.1, [1]),
        ("id = {{ data }}", 9007199254740993, [9007199254740993]),
        ("day > {{ data }}", "2026-02-01", [2]),
        ("day > date '{{ data }}' - interval '{{ 3 }}' day", "2026-02-04", [2]),
        ("id in ({{ data }})", [1, 2], [1, 2]),
        ("id in {{ data }}", [], []),
        ("id < 2 and id not in {{ data }}", [], [1]),
        ("true order by id limit {{ data }}", 1, [1]),
    ],
)
async def test_values_are_bound(shop, condition, value, found):
    turn = await ask(shop, f"select id from orders where {condition}", value)
    assert sorted(row["id"] for row in turn.output("it")) == found


@pytest.mark.parametrize(
    "statement",
    [
        "delete from orders",
        "truncate table orders",
        "drop table orders",
        "select 1; commit; delete from orders",
        "with gone as (delete from orders returning id) select * from gone",
        "explain analyze delete from orders",
        "select empty_it()",
        "set statement tx_read_only = 0 for delete from orders",
        "begin not atomic commit; set session transaction read write; delete from orders; commit; end",
        "/*! begin not atomic commit; set session tx_read_only = 0; delete from orders; commit; */ select 1; end",
        "do $$ begin set transaction read write; delete from orders; commit; end $$",
    ],
)
async def test_a_read_only_connection_changes_nothing(shop, statement):
    if shop.address.startswith("mysql"):
        body = "RETURNS int DETERMINISTIC BEGIN DELETE FROM orders; RETURN 1; END"
    else:
        body = "RETURNS int LANGUAGE sql AS 'DELETE FROM orders; SELECT 1'"
    shop.execute("DROP FUNCTION IF EXISTS empty_it", f"CREATE FUNCTION empty_it() {body}")
    turn = await ask(shop, statement)
    assert shop.count == 3
    assert turn.status == "failed" or "explain" in statement  # MySQL only describes it


async def test_it_is_the_database_that_refuses_a_write(shop):
    error = (await ask(shop, "update orders set town = 'x'")).error.lower()
    assert "is read-only. the database answered: cannot execute" in error


async def test_a_wrong_query_gives_the_databases_words(shop):
    assert "nope" in (await ask(shop, "select nope from orders")).error


async def test_time_and_rows_are_limited(shop):
    turn = await ask(shop, "select id from orders", settings={"max_rows": 2})
    assert (len(turn.output("it")), "cut after 2 rows" in remarks_of(turn)[0]) == (2, True)
    slow = "select sum(a.amount + t.amount) from " + ", ".join(f"orders {name}" for name in "abcdefghijklmnopqrst")
    assert "longer than the limit of 0.3 seconds" in (await ask(shop, slow, settings={"timeout": 0.3})).error


async def test_its_address_obeys_the_rule_on_private_networks(shop):
    assert "is a private address" in (await ask(shop, "select 1", reach=Reach())).error


async def test_a_wrong_address_or_password_is_told_and_not_shown(shop):
    elsewhere = databases.Shop(f"{shop.address}_gone", None)
    assert "_gone" in (error := (await ask(elsewhere, "select 1")).error)
    assert databases.PASSWORD not in error


async def test_a_write_is_made_and_counted(shop):
    assert (await ask(shop, INSERT, writable=True)).value == [{"rows_changed": 1}]
    assert "duplicate" in (await ask(shop, INSERT, writable=True)).error.lower()
    assert shop.count == 4


def writer(shop, query=INSERT):
    return Talk(
        THROUGH, World(databases={"shop": shop.database(writable=True)}), it=node("sql", query=query, connection="shop")
    )


async def run_against(talk, journal, is_a_test=False):
    run = Run(
        talk.plan,
        RunInput("hi"),
        talk,
        talk.world,
        (events := []).append,
        Durability(Replay(journal), lambda: asyncio.sleep(0), True, True),
    )
    run.evaluation_context = SimpleNamespace(allows_effects=False) if is_a_test else None
    return (await run.execute()).finished, events


async def test_a_write_is_never_repeated_after_a_crash(shop):
    talk = writer(shop, "update orders set amount = amount + 1 where id = 1")
    _finished, events = await run_against(talk, [])
    kinds = [event["event"] for event in events]
    interrupted, _events = await run_against(talk, events[: kinds.index("effect_begun") + 1])
    resumed, _events = await run_against(talk, events[: kinds.index("effect_begun") + 2])
    assert ("was not repeated" in interrupted["error"], resumed["value"]) == (True, [{"rows_changed": 1}])
    assert float(shop.execute("select amount from orders where id = 1")[0][0]) == 1.1


async def test_a_run_that_resumes_knows_of_its_write_while_the_database_is_away(shop):
    talk = writer(shop)
    _finished, events = await run_against(talk, [])
    talk.world.databases["shop"] = shop.database(writable=True, reach=Reach())
    resumed, _events = await run_against(talk, events[: [each["event"] for each in events].index("node_finished", 3)])
    assert resumed["value"] == [{"rows_changed": 1}]


async def test_a_test_reads_but_never_writes(shop):
    written, _events = await run_against(writer(shop), [], is_a_test=True)
    read, _events = await run_against(writer(shop, "select count(*) as n from orders"), [], is_a_test=True)
    assert ("this test does not allow" in written["remarks"][0], read["value"]) == (True, [{"n": 3}])


async def test_a_model_is_told_the_tables_and_mends_its_query(shop, provider):
    provider.script(tool_call("sql", {"query": "select city from orders"}))
    provider.script(tool_call("sql", {"query": "select town from orders where town like '%г%'"}, "call_2"))
    await Talk(AGENT, World(databases={"shop": shop.database()}), tool=node("tool_sql", connection="shop")).say()
    system, _question, _call, refusal, _again, rows = (each["content"] for each in provider.requests[-1]["messages"])
    assert all(words in system for words in ("orders", "amount", "Рига", "It can only read."))
    assert ("city" in refusal, json.loads(rows)["rows"]) == (True, [{"town": "Рига"}])


async def test_a_models_write_waits_for_a_person(shop, provider):
    provider.script(tool_call("sql", {"query": "delete from orders"}))
    world = World(databases={"shop": shop.database(writable=True)})
    turn = await Talk(AGENT, world, tool=node("tool_sql", connection="shop")).say()
    assert ("needs a person's approval" in turn.error, shop.count) == (True, 3)


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("postgresql://ada:secret@host/shop", "Leave the password out"),
        ("postgresql://ada@host/shop?host=/tmp", "only option"),
        ("postgresql://ada@%2Ftmp/shop", "Write the address as"),
        ("postgresql://ada@a,b/shop", "Write the address as"),
        ("postgresql://ada@host:port/shop", "Write the address as"),
        ("sqlite:///etc/passwd", "Write the address as"),
    ],
)
def test_an_address_names_one_host_and_nothing_else(address, words):
    with pytest.raises(Failure) as refusal:
        parse_address(address)
    assert words in str(refusal.value)
