"""Requests that send files."""

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from tests.knowledge.files import picture
from tests.support.graphs import node
from tests.support.running import Talk
from tests.tables.files import THROUGH, send


@pytest.fixture
async def post():
    """Answers with what a real parser makes of the body."""

    async def handle(request):
        if not request.content_type.startswith("multipart/"):
            return web.json_response([request.content_type, (await request.read()).hex()])
        fields = (await request.post()).items()
        return web.json_response(
            [
                [name, each if isinstance(each, str) else [each.filename, each.content_type, each.file.read().hex()]]
                for name, each in fields
            ]
        )

    async with RawTestServer(handle) as server:
        url = str(server.make_url(""))
        yield lambda files, **settings: send(
            Talk(THROUGH, it=node("http_request", method="POST", url=url, **settings)), files, "я\r\n--x"
        )


async def test_a_form_has_texts_and_files(post):
    form = [{"name": "note", "value": "Say {{ message }}"}, {"name": "doc[]", "value": "{{ files }}"}]
    turn = await post({"кот.png": picture(), "a.txt": b"a"}, form=form, headers={"Content-Type": "multipart/form-data"})
    assert turn.value == [
        ["note", "Say я\r\n--x"],
        ["doc[]", ["кот.png", "image/png", picture().hex()]],
        ["doc[]", ["a.txt", "text/plain", "61"]],
    ]


async def test_a_form_needs_no_file(post):
    form = [{"name": "a", "value": "{{ 1 }}"}, {"name": "a", "value": ""}, {"name": "b", "value": "{{ none }}"}]
    assert (await post({}, form=form)).value == [["a", "1"], ["a", ""]]


async def test_a_file_can_be_the_body(post):
    assert (await post({"cat.png": picture()}, file="files[0]")).value == ["image/png", picture().hex()]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"form": [{"name": "doc", "value": "{{ files[0] }}"}]}, "no file for the form's field “doc”"),
        ({"file": "message"}, "must give a file"),
        ({"file": "files[0]", "body": "x"}, "A request has one body."),
    ],
)
async def test_a_request_is_not_sent_without_its_file(post, settings, words):
    assert words in (await post({}, **settings)).error
