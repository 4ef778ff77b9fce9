"""Every route, as every kind of person. A route with no expectation fails the test."""

import json
from inspect import iscoroutinefunction

from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from chat.sockets.routing import urlpatterns as socket_routes
from graphs import models
from graphs.infra.database import in_database
from tests.support.sockets import Tab, cookie_of
from tests.views.routes import PEOPLE, ROUTES

OK, LOGIN = "ok", "login"
# The administrator is not in the team, and so is an outsider to all that it holds.
ANYONE = (OK, OK, OK, OK, OK, OK)
SIGNED_IN = (OK, OK, OK, OK, LOGIN, OK)
VIEWER = (OK, OK, OK, 404, LOGIN, 404)
EDITOR = (OK, OK, 403, 404, LOGIN, 404)
OWNER = (OK, 403, 403, 404, LOGIN, 404)
AUTHOR = (OK, 404, 404, 404, LOGIN, 404)
ADMINISTRATOR = (404, 404, 404, 404, LOGIN, OK)
NOBODY = (404,) * 6

EXPECTED = {
    (
        "GET",
        ANYONE,
    ): "health setup set_language login password_reset password_reset_done password_reset_confirm join public_chat",
    ("GET", NOBODY): "sign_up",
    ("GET", SIGNED_IN): "home my_connections account tokens team_new",
    ("POST", SIGNED_IN): "logout token_revoke",
    ("GET", ADMINISTRATOR): "administration administration_account account_remove builtin_model",
    ("POST", ADMINISTRATOR): "administration administration_remove account_remove owner_appoint builtin_model",
    (
        "GET",
        VIEWER,
    ): "graphs members connections knowledge_bases knowledge knowledge_search editor changes inspect skill_file "
    "graph_export history compare sharing publication published_chat conversations runs crossed "
    "readable_names prompt_preview",
    ("POST", VIEWER): "copy team_leave graph_copy conversation_new",
    ("GET", EDITOR): "graph_new connection_new connection model_names team_models",
    (
        "POST",
        EDITOR,
    ): "graph_new graph_import connection connection_test connection_delete knowledge_bases knowledge_upload "
    "knowledge knowledge_delete document_retry document_delete edit skill_upload skill_file_remove "
    "graph_rename graph_duplicate "
    "graph_delete graph_restore version_name version_restore publish unpublish",
    ("POST", OWNER): "member team_rename team_delete invite invitation_revoke visibility share graph_move public_link",
    ("GET", AUTHOR): "conversation_earlier trace trace_step",
    ("POST", AUTHOR): "conversation conversation_rename conversation_delete trace_again state_reset",
}
CASES = [(name, method, answers) for (method, answers), names in EXPECTED.items() for name in names.split()]


def answer_to(world, name, method, person):
    client, user = Client(), world.people.get(person)
    if user:
        client.force_login(user)
    arguments = {key: world.arguments[key] for key in ROUTES[name].pattern.converters}
    url = reverse(name, kwargs=arguments | ({"graph_id": world.deleted.pk} if name == "graph_restore" else {}))
    data = {"at": "text", "role": 1, "team": models.own_team(user).pk if user else 0}
    if name == "edit":
        response = client.post(url, json.dumps({"op": "arrange"}), "text/plain")
    else:
        response = client.generic("GET", f"{url}?at=text") if method == "GET" else client.post(url, data)
    if response.status_code == 302 and "?next=" in response.url:
        return LOGIN
    return OK if response.status_code in (200, 204, 302, 422) else response.status_code


def test_every_route_has_an_expectation():
    assert {name for name, *_ in CASES} == set(ROUTES)
    assert len(ROUTES) == sum(len(included.url_patterns) for included in get_resolver().url_patterns)


def test_every_route_answers_each_person_as_expected(world):
    wrong = {}
    for name, method, expected in CASES:
        answers = []
        for person in PEOPLE:
            if iscoroutinefunction(ROUTES[name].callback):  # it reads from other threads, and stores nothing
                answers.append(answer_to(world, name, method, person))
                continue
            with transaction.atomic():
                answers.append(answer_to(world, name, method, person))
                transaction.set_rollback(True)
        if tuple(answers) != expected:
            wrong[name, method] = answers
    assert not wrong


SOCKETS = {
    "ws/graphs/<uuid:graph_id>/": VIEWER,
    "ws/graphs/<uuid:graph_id>/chat/": VIEWER,
    "ws/chat/<slug:link>/": ANYONE,
}


async def test_every_socket_admits_each_person_as_expected(world):
    for route in map(str, (each.pattern for each in socket_routes)):
        path = route.removeprefix("ws").replace("<uuid:graph_id>", str(world.graph.pk)).replace("<slug:link>", "open")
        for person, expected in zip(PEOPLE, SOCKETS[route], strict=True):
            tab = Tab(path, await in_database(cookie_of, world.people[person]) if person in world.people else "")
            assert await tab.admitted() == (expected == OK), (route, person)
            await tab.disconnect()
