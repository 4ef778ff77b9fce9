"""What a chat costs a cluster, against one process: Provod's processor time, and PostgreSQL's statements."""

import asyncio
import re
from collections import Counter

import psycopg

from benchmarks import measure, rig
from tests.support.remote import Account
from tests.support.server import Installation, processor_ms
from tests.support.services import Services

ROUNDS, AT_ONCE = 10, 20
_FRAMING = ("BEGIN", "COMMIT", "SAVEPOINT", "RELEASE")


async def ms_a_chat(site: Installation, source: measure.Source, rounds: int = ROUNDS) -> float:
    before = processor_ms(*site.processes)
    for _round in range(rounds):
        await asyncio.gather(*(measure.one_chat(source, 100, 20) for _chat in range(AT_ONCE)))
    return (processor_ms(*site.processes) - before) / rounds / AT_ONCE


async def warm_source(site: Installation, ada: Account) -> measure.Source:
    source = await rig.over_sockets(ada, site.graph, AT_ONCE)
    await ms_a_chat(site, source, 2)
    return source


async def measure_all(provider: str) -> dict[str, float]:
    with rig.provod(provider) as site:
        async with Account(site.server.url) as ada:
            alone = await ms_a_chat(site, await warm_source(site, ada))
    with Services(durable=True) as services, rig.provod(provider, "--no-worker", **services.cluster()) as site:
        site.worker()
        async with Account(site.server.url) as ada:
            clustered = await ms_a_chat(site, source := await warm_source(site, ada))
            with psycopg.connect(site.environment["DATABASE_URL"], autocommit=True) as database:
                database.execute("ALTER SYSTEM SET log_statement = 'all'")
                database.execute("SELECT pg_reload_conf()")
            await ms_a_chat(site, source, 2)
            verbs = Counter(re.findall(r"LOG: +(?:statement|execute \S+): +(\S+)", services.postgres_log.read_text()))
    framing = sum(verbs[verb] for verb in _FRAMING)
    return {
        "a chat's processor time in one process, ms": alone,
        "in a cluster, ratio": clustered / alone,
        "a chat's statements in a cluster": (verbs.total() - framing) / 2 / AT_ONCE,
        "and its BEGINs and COMMITs": framing / 2 / AT_ONCE,
    }
