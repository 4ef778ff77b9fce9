"""Every route, as every kind of person. A route with no expectation fails the test."""

import json
from inspect import iscoroutinefunction

from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from chat.api.rest.application import api
from chat.sockets.routing import urlpatterns as socket_routes
from graphs import models
from graphs.infra.database import in_database
from tests.support.graphs import document
from tests.support.programs import Program
from tests.support.sockets import Tab, cookie_of
from tests.views.routes import PEOPLE, ROUTES

OK, LOGIN = "ok", "login"
# The administrator is not in the team, and so is an outsider to all that it holds.
ANYONE = (OK, OK, OK, OK, OK, OK, OK)
SIGNED_IN = (OK, OK, OK, OK, OK, LOGIN, OK)
CHAT = (OK, OK, OK, OK, 404, LOGIN, 404)
VIEWER = (OK, OK, OK, 403, 404, LOGIN, 404)
EDITOR = (OK, OK, 403, 403, 404, LOGIN, 404)
OWNER = (OK, 403, 403, 403, 404, LOGIN, 404)
AUTHOR = (OK, 404, 404, 404, 404, LOGIN, 404)
# Of a team's things, somebody who may only chat knows only its published graphs.
VIEWER_WITHIN = (OK, OK, OK, 404, 404, LOGIN, 404)
EDITOR_WITHIN = (OK, OK, 403, 404, 404, LOGIN, 404)
TRIGGERED = (OK, OK, 404, 404, 404, LOGIN, 404)
KEEPER = (OK, 404, 404, 404, 404, 404, 404)
ADMINISTRATOR = (404, 404, 404, 404, 404, LOGIN, OK)
NOBODY = (404,) * 7
NO_APP_ASKS = (400, 400, 400, 400, 400, LOGIN, 400)

EXPECTED = {
    (
        "GET",
        ANYONE,
    ): "health setup set_language login password_reset password_reset_done password_reset_confirm join public_chat",
    ("GET", NOBODY): "sign_up sign_on sign_on_return oauth_client",
    ("GET", (400,) * 7): "sign_in_return",  # none has begun in that browser
    ("GET", (404, 404, 404, 404, 404, LOGIN, 404)): "sign_in_link",  # no run has given it
    ("GET", SIGNED_IN): "home my_connections account tokens team_new assistants inbox inbox_count attachment_quotas "
    "sign_on_connect",
    ("POST", SIGNED_IN): "attachment_quotas logout token_revoke sign_on_connect inbox_dismiss sign_in_remove",
    ("GET", NO_APP_ASKS): "mcp_consent",
    ("POST", NO_APP_ASKS): "mcp_consent",
    ("GET", ADMINISTRATOR): "administration administration_account account_remove builtin_model",
    ("POST", ADMINISTRATOR): "administration administration_remove account_remove owner_appoint builtin_model",
    (
        "GET",
        VIEWER,
    ): "graphs members connections knowledge_bases editor changes inspect skill_file "
    "graph_export history compare sharing publication conversations runs crossed "
    "readable_names prompt_preview first_files import_report",
    ("POST", VIEWER): "copy graph_copy conversation_new attach facts",
    ("GET", CHAT): "published_chat",
    ("POST", CHAT): "team_leave published_delete published_attach published_facts",
    ("GET", VIEWER_WITHIN): "knowledge knowledge_search knowledge_source document document_original site",
    ("POST", ANYONE): "public_attach public_facts",
    ("GET", KEEPER): "attachment table_download",
    ("GET", EDITOR_WITHIN): "connection site_new",
    ("POST", EDITOR_WITHIN): "connection connection_test connection_delete knowledge_upload knowledge knowledge_delete "
    "knowledge_page document_retry document_delete graph_restore knowledge_files site_new site site_read site_delete "
    "connection_sign_in",
    ("GET", EDITOR): "graph_new connection_new model_names offers team_models "
    "triggers firings webhook_new schedule_new schedule_preview trigger costs activity activity_export "
    "bots bot telegram_new slack_new "
    "case_new case cases_export tests standing tests_compare difference evaluation",
    ("GET", TRIGGERED): "triggered_run review takeover",
    ("POST", TRIGGERED): "inbox_answer inbox_stop case_from_run takeover",
    (
        "POST",
        EDITOR,
    ): "graph_new graph_import knowledge_bases edit skill_upload skill_file_remove graph_rename graph_duplicate "
    "openapi_load "
    "graph_delete version_name version_restore publish unpublish "
    "webhook_new schedule_new trigger trigger_pause trigger_sample trigger_delete first_files_upload "
    "import_report bot telegram_new slack_new bot_admit bot_open published_state_reset "
    "roll_back case_new case case_delete cases_delete cases_import tests standing evaluation_stop evaluation_delete",
    ("POST", OWNER): "member team_rename team_delete invite invitation_revoke visibility share graph_move public_link "
    "budget keep_for_review",
    ("GET", AUTHOR): "conversation_earlier trace trace_step",
    ("POST", AUTHOR): "conversation conversation_rename conversation_delete trace_again state_reset",
}
CASES = [(name, method, answers) for (method, answers), names in EXPECTED.items() for name in names.split()]


def answer_to(world, name, method, person, expected):
    client, user = Client(), world.people.get(person)
    if user:
        client.force_login(user)
    arguments = {key: world.arguments[key] for key in ROUTES[name].pattern.converters}
    if expected is TRIGGERED:
        arguments["run_id"] = world.fired.pk
    if name == "takeover":
        arguments["run_id"] = world.visited.pk
    elif name in ("bot", "bot_admit", "bot_open"):
        arguments["trigger_id"] = world.bot.pk
    url = reverse(name, kwargs=arguments | ({"graph_id": world.deleted.pk} if name == "graph_restore" else {}))
    data = {"at": "text", "role": 1, "team": models.own_team(user).pk if user else 0}
    if name == "edit":
        response = client.post(url, json.dumps({"op": "arrange"}), "text/plain")
    else:
        response = (
            client.generic("GET", f"{url}?at=text&name=a.txt&form=csv&part=table")
            if method == "GET"
            else client.post(url, data)
        )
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
                answers.append(answer_to(world, name, method, person, expected))
                continue
            with transaction.atomic():
                answers.append(answer_to(world, name, method, person, expected))
                transaction.set_rollback(True)
        if tuple(answers) != expected:
            wrong[name, method] = answers
    assert not wrong


SOCKETS = {
    "ws/graphs/<uuid:graph_id>/": VIEWER,
    "ws/graphs/<uuid:graph_id>/chat/": CHAT,
    "ws/chat/<slug:link>/": ANYONE,
}


async def test_every_socket_admits_each_person_as_expected(world):
    for route in map(str, (each.pattern for each in socket_routes)):
        path = route.removeprefix("ws").replace("<uuid:graph_id>", str(world.graph.pk)).replace("<slug:link>", "open")
        for person, expected in zip(PEOPLE, SOCKETS[route], strict=True):
            tab = Tab(path, await in_database(cookie_of, world.people[person]) if person in world.people else "")
            assert await tab.admitted() == (expected == OK), (route, person)
            await tab.disconnect()


# With the roles that a token of the scope `manage` needs, and whether any token will do.
API = {
    "get /graphs": (VIEWER, False),
    "post /graphs": (EDITOR, False),
    "get /graphs/{graph_id}": (VIEWER, False),
    "put /graphs/{graph_id}": (EDITOR, False),
    "post /graphs/{graph_id}/publish": (EDITOR, False),
    "post /graphs/{graph_id}/runs": (CHAT, True),
    "get /graphs/{graph_id}/runs": (EDITOR, False),
    "get /graphs/{graph_id}/triggers": (EDITOR, False),
    "post /graphs/{graph_id}/triggers": (EDITOR, False),
    "get /runs/{run_id}": (TRIGGERED, False),
    "get /runs/{run_id}/events": (TRIGGERED, False),
    "post /runs/{run_id}/answers": (TRIGGERED, False),
    "post /runs/{run_id}/feedback": (TRIGGERED, False),
    "post /runs/{run_id}/stop": (TRIGGERED, False),
    "get /files/{file_id}": (TRIGGERED, False),
    "get /connections": (EDITOR, False),
    "put /connections/{name}": (EDITOR, False),
    "delete /connections/{name}": (EDITOR, False),
    "get /knowledge/{name}": (VIEWER, False),
    "put /knowledge/{name}/files/{filename}": (EDITOR, False),
    "patch /knowledge/{name}/files/{filename}": (EDITOR, False),
    "post /knowledge/{name}/read": (EDITOR, False),
    "get /knowledge/{name}/sites": (VIEWER, False),
    "post /knowledge/{name}/sites": (EDITOR, False),
    "get /knowledge/{name}/sites/{site_id}": (VIEWER, False),
    "patch /knowledge/{name}/sites/{site_id}": (EDITOR, False),
    "post /knowledge/{name}/sites/{site_id}/read": (EDITOR, False),
    "delete /knowledge/{name}/sites/{site_id}": (EDITOR, False),
    "delete /knowledge/{name}/files/{filename}": (EDITOR, False),
    "post /knowledge/{name}/pages": (EDITOR, False),
    "post /knowledge/{name}/search": (VIEWER, False),
    "post /hooks/{secret}": (ANYONE, True),
    "get /graph.schema.json": (ANYONE, True),
    "delete /graphs/{graph_id}/triggers/{trigger_id}": (EDITOR, False),
}
BODIES = {"runs": {"message": ""}, "answers": {"ask": "a#1"}, "triggers": {"kind": "webhook"}}
BODIES |= {"pages": {"url": ""}, "search": {"query": "a"}, "feedback": {"good": True}}
BODIES |= {"sites": {"url": ""}, "read": {"files": []}, "b.txt": {"labels": []}}
BODIES |= {"Documents": {"provider": "sql"}}


def test_every_route_of_the_api_has_an_expectation():
    paths = api.get_openapi_schema(path_prefix="/")["paths"]
    assert {f"{method} {path}" for path, methods in paths.items() for method in methods} == set(API)


async def test_every_route_of_the_api_answers_each_person_as_expected(world):
    arguments = world.arguments | {"run_id": world.fired.pk, "secret": world.trigger.secret}
    arguments |= {"name": "Documents", "filename": "b.txt"}
    programs = [await Program.of(world.people[name]) if name in world.people else Program() for name in PEOPLE]
    only_runs = await Program.of(world.people["owner"], "run")

    async def status_of(program, route):
        method, path = route.format(**arguments).split()
        usual = {"graphs": document(), "knowledge": {}}.get(path.split("/")[1])
        body = BODIES.get(path.rpartition("/")[2], usual)
        response = await program.request(method, path, params={"team": world.graph.team_id}, json=body)
        return {401: LOGIN, 200: OK, 204: OK, 409: OK, 422: OK}.get(response.status_code, response.status_code)

    for route, (expected, takes_any_token) in API.items():
        assert await status_of(only_runs, route) == (OK if takes_any_token else 403), route
        assert tuple([await status_of(program, route) for program in programs]) == expected, route


async def test_no_token_reads_a_chat(world):
    program = await Program.of(world.people["owner"])
    assert (await program.get(f"/runs/{world.arguments['run_id']}")).status_code == 404
