import gzip
import re
from urllib.parse import urljoin

from channels.testing import HttpCommunicator
from django.core.management import call_command
from django.templatetags.static import static

from provod import static_files
from provod.asgi import application


async def get(path, **headers):
    sent = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    response = await HttpCommunicator(application, "GET", path, headers=[(b"host", b"localhost"), *sent]).get_response(
        30
    )
    return (
        response["status"],
        {name.decode().lower(): value.decode() for name, value in response["headers"]},
        response["body"],
    )


async def test_a_script_and_all_that_it_imports_are_compressed_and_kept_for_good():
    pending, seen = [static("js/editor/main.js")], set()
    while pending:
        status, headers, body = await get(path := pending.pop(), accept_encoding="gzip")
        assert (status, "immutable" in headers["cache-control"], "javascript" in headers["content-type"]) == (
            200,
            True,
            True,
        )
        seen.add(path)
        source = gzip.decompress(body) if headers.get("content-encoding") == "gzip" else body
        imported = {
            urljoin(path, name) for name in re.findall(r'^import\b[^;]*?"(.+?)";', source.decode(), re.M | re.S)
        }
        pending += imported - seen
    assert len(seen) > 20
    assert (await get(static("js/page.js"), accept_encoding="gzip"))[1]["content-encoding"] == "gzip"


async def test_a_name_without_its_hash_is_revalidated_and_nothing_else_is_served(transactional_db, settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    status, headers, _body = await get("/static/js/page.js")
    assert (status, headers["cache-control"]) == (200, "max-age=0, public")
    assert (await get("/static/js/page.js", if_none_match=headers["etag"]))[0] == 304
    for path in ("/static/../secret_key", "/static/../../pyproject.toml"):
        assert (await get(path))[0] == 404


def test_files_are_collected_again_only_when_one_has_changed(settings, tmp_path, monkeypatch):
    (tmp_path / "source").mkdir()
    (sheet := tmp_path / "source/a.css").write_text("a {}")
    settings.DATA_DIR, settings.STATIC_ROOT, settings.STATICFILES_DIRS = tmp_path, tmp_path / "static", [sheet.parent]
    collected = []
    monkeypatch.setattr(
        static_files, "call_command", lambda *args, **more: collected.append(call_command(*args, **more))
    )
    static_files.collect()
    before = static("a.css")
    static_files.collect()
    assert len(collected) == 1
    sheet.write_text("a { color: red }")
    static_files.collect()
    assert len(collected) == 2 and static("a.css") != before
