import asyncio
import fcntl
import gc
import os
import pickle
import sys

import pytest
from django.contrib.auth.models import User
from django.contrib.contenttypes.management import create_contenttypes
from django.db import connection
from django.db.models.signals import post_migrate
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from graphs.editing.library import create_graph
from graphs.models import own_team
from graphs.providers import learnt
from graphs.providers.closing import close_all
from provod import static_files, tuning
from tests.support import graphs
from tests.support.provider import Provider
from tests.support.server import PASSWORD, Installation
from tests.support.services import Services

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


# Django would make the rows of permissions again after each test that empties the tables. Provod uses none of them.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
post_migrate.disconnect(create_contenttypes)


def pytest_collection():
    gc.disable()  # collecting makes millions of objects that last, and no garbage


def pytest_collection_finish():
    gc.freeze()
    gc.set_threshold(*tuning.COLLECTOR_THRESHOLDS)
    gc.enable()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    yield
    # PostgreSQL drops no database that the server's database threads are still connected to.
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            cursor.execute(f"SELECT pg_terminate_backend(pid) {others}")


@pytest.fixture(scope="session", autouse=True)
def _static_files():
    static_files.collect()


@pytest.fixture(scope="session")
def services():
    """A PostgreSQL and a Redis server of the tests' own."""
    with Services() as started:
        yield started


@pytest.fixture(scope="session")
def provider_server():
    server = Provider()
    yield server
    server.close()


@pytest.fixture
def provider(provider_server, monkeypatch):
    """The scripted model, as the server's default connection."""
    provider_server.reset()
    learnt.forget_all()
    for name, value in provider_server.environment.items():
        monkeypatch.setenv(name, value)
    return provider_server


@pytest.fixture(scope="session")
def model_file(tmp_path_factory):
    from tests.support import small_model

    return small_model.convert_to(tmp_path_factory.mktemp("model") / "with_tools.gguf")


@pytest.fixture
async def outbound_closed():
    """For async tests that make requests: each has an event loop of its own, and so its own pools."""
    yield
    await close_all()


def pytest_sessionfinish():
    """Django's test client gives each async view an event loop, and throws it away with its pools still open."""
    if outbound := sys.modules.get("graphs.providers.outbound"):
        for session in [session for sessions in outbound._sessions.values() for session in sessions.values()]:
            asyncio.run(session.close())


@pytest.fixture
def installation(tmp_path):
    """With no data, as on a new machine."""
    made = Installation(tmp_path)
    yield made
    made.close()


@pytest.fixture(scope="session")
def prepared_installations(tmp_path_factory):
    """One that has been started once, and one that also has ada and bob. All the test processes copy these two."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with (shared / "prepared.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (saved := shared / "prepared.pickle").exists():
            (shared / "migrated").mkdir()
            migrated = Installation(shared / "migrated", DJANGO_SETTINGS_MODULE="tests.server_settings")
            migrated.serve()
            migrated.close()
            (with_users := migrated.copy_to(shared / "with-users")).add_users("ada", "bob")
            migrated.processes.clear()
            saved.write_bytes(pickle.dumps((migrated, with_users)))
        return pickle.loads(saved.read_bytes())


@pytest.fixture
def migrated(prepared_installations, tmp_path):
    """An installation with its tables and no accounts, which saves a test the seconds that migrating takes."""
    made = prepared_installations[0].copy_to(tmp_path)
    yield made
    made.close()


@pytest.fixture(scope="session")
def new_site(tmp_path_factory, provider_server, prepared_installations):
    """Starts a server on the scripted model, with the accounts ada (its administrator) and bob. Close it after use."""
    original = prepared_installations[1]

    def start(**environment):
        site = original.copy_to(tmp_path_factory.mktemp("site"), **provider_server.environment, **environment)
        site.server = site.serve()
        site.url = site.server.url
        return site

    return start


@pytest.fixture
def ada(db):
    return User.objects.create_user("ada", password=PASSWORD)


@pytest.fixture
def signed_in(client, ada):
    client.force_login(ada)
    return client


@pytest.fixture
def stored(ada):
    """Stores a graph in Ada's own team."""
    return lambda *wires, **nodes: create_graph(own_team(ada), ada, graphs.graph(*wires, **nodes))


@pytest.fixture
def notes(settings):
    from tests.support.notes_service import NotesService

    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    with NotesService() as service:
        yield service
