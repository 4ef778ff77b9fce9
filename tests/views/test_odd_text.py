"""Whatever is typed into any field or address of any route, the server does not fail and the text stays text."""

from contextlib import contextmanager, nullcontext
from inspect import iscoroutinefunction

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.urls.converters import IntConverter, StringConverter

from graphs.models import own_team
from tests.views.routes import ROUTES

MARKUP = '"\'><b hx-get="/">{{ 7|add:770070 }}'
ODD = {"markup": MARKUP, "breaks": "a\0b\r\nc", "large": "9" * 30, "endless": "9" * 50_001}
# A request names its own charset, and this one can spell half of a surrogate pair.
HALF_A_PAIR = "+2AA-"
FIELDS = "name title username email q page from to since next language at wire node nodes example per_minute per_day"
FIELDS += " connection key cron timezone message secret body stamp question"
USUAL = {"role": "1", "change": "email", "shared": "team", "per_minute": "1", "per_day": "1"}


def requests(world, text):
    """For each route: the text in every free field, in each field that chooses something, and in the address."""
    team = own_team(world.people["owner"]).pk
    free = dict.fromkeys(FIELDS.split(), text)
    for name, route in ROUTES.items():
        if name == "logout":
            continue
        converters = route.pattern.converters
        arguments = {key: world.arguments[key] for key in converters}
        url = reverse(name, kwargs=arguments)
        yield route, url, USUAL | free | {"team": team}
        if name in ("graph_move", "graph_copy", "invite", "member", "share"):
            yield route, url, {"username": "viewer", "team": text, "role": text}
        for key, converter in converters.items():
            if type(converter) is (IntConverter if text.isdecimal() else StringConverter) and len(text) < 100:
                yield route, reverse(name, kwargs=arguments | {key: text.replace("/", "")}), USUAL


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def faults_of(world, text, send):
    client, faults = Client(raise_request_exception=False), set()
    client.force_login(world.people["owner"])
    for route, url, data in requests(world, text):
        # An async view reads from other threads, which a transaction would lock out. None of them stores anything.
        with nullcontext() if iscoroutinefunction(route.callback) else rolled_back():
            response = send(client, url, data)
            if response.status_code >= 500:
                faults.add((url[:99], repr(response.exc_info[1])[:99]))
            elif "html" in response["Content-Type"] and any(sign in response.text for sign in ("<b hx-", "770077")):
                faults.add((url, "not shown as text"))
    return faults


@pytest.mark.parametrize("kind", ODD)
def test_no_route_is_harmed_by_odd_text(world, kind):
    def get(client, url, data):
        return client.get(url, data)

    def post(client, url, data):
        upload = SimpleUploadedFile("a.json", b'{"format": "provod/1", "nodes": [], "edges": []}')
        upload._name = "".join(ODD[kind][:300].splitlines()) + ".json"  # past the client's own cleaning
        response = client.post(url, data | {"file": upload})
        return client.get(response.url) if response.status_code == 302 and len(response.url) < 99 else response

    assert not faults_of(world, ODD[kind], get) | faults_of(world, ODD[kind], post)


def test_no_route_is_harmed_by_half_a_surrogate_pair(world):
    def post(client, url, data):
        parts = [
            f'--x\r\nContent-Disposition: form-data; name="{key}"\r\n\r\n{value}\r\n' for key, value in data.items()
        ]
        return client.generic(
            "POST", url, "".join(parts) + "--x--\r\n", "multipart/form-data; boundary=x; charset=utf-7"
        )

    assert not faults_of(world, HALF_A_PAIR, post)
