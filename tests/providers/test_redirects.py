"""How addresses are spelled, and what follows a redirect. All servers are the test's own, on loopback."""

from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.credentials.service import HttpService
from graphs.engine.phrases import Failure
from graphs.knowledge.crawling import Crawl
from graphs.providers.addresses import Reach
from graphs.providers.outbound import parse_url
from graphs.web import pages
from tests.providers.test_outbound import fetch, redirect
from tests.support.graphs import node
from tests.support.running import World, run

pytestmark = pytest.mark.usefixtures("outbound_closed")

SIGNED = "/a%2Fb/c%3a%7E%40.pdf?key=x%2Fy%3D%3d&path=/z:1&sum=a+b%20c&&flag"
ONLY_THE_FIRST = Reach(("127.0.0.1/32",))
TEXT = "Tea is made with boiling water. " * 30


@pytest.fixture
async def sites():
    """Two on 127.0.0.1 and one on 127.0.0.2. Each answers with its `replies` in turn."""

    async def start(host):
        site = SimpleNamespace(seen=[], replies=[])

        async def handle(request):
            if request.path == "/robots.txt":
                return web.Response(status=404)
            body = await request.read()
            site.seen.append(
                SimpleNamespace(method=request.method, path=request.raw_path, headers=request.headers, body=body)
            )
            return site.replies.pop(0) if site.replies else web.Response(text="fine")

        site.url = f"http://{host}:{(await stack.enter_async_context(RawTestServer(handle, host=host))).port}"
        return site

    async with AsyncExitStack() as stack:
        yield [await start(host) for host in ("127.0.0.1", "127.0.0.1", "127.0.0.2")]


def html(head, text=""):
    return web.Response(text=f"<html><head>{head}</head><body>{text}</body></html>", content_type="text/html")


def meta(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


def refresh(to):
    return html(meta(f"0; url={to}"))


def with_cookie(response, cookie):
    response.headers.add("Set-Cookie", cookie)
    return response


def cookies(site):
    return [each.headers.get("Cookie") for each in site.seen]


async def crawl(url, reach):
    return [page async for page in Crawl(url, 5, [], reach).pages()]


@pytest.mark.parametrize(
    ("address", "sent"),
    [
        (f"https://a.example{SIGNED}", f"https://a.example{SIGNED}"),
        ("HTTP://Пример.рф:80/чай 1?q=я б", "http://xn--e1afmkfd.xn--p1ai/%D1%87%D0%B0%D0%B9%201?q=%D1%8F%20%D0%B1"),
        ("http://a.example/100%?a[]=5%&b=%zz|", "http://a.example/100%25?a%5B%5D=5%25&b=%25zz%7C"),
        ("http://me:p%40@[::1]:81/a/%2E%2e/b/./c//d%2e#x", "http://me:p%40@[::1]:81/b/c//d%2e#x"),
        ("http://a.example?q=/../", "http://a.example/?q=/../"),
        ("d%2F", "https://base.example/a%2Fb/%D1%8F/d%2F"),
        ("./d:e", "https://base.example/a%2Fb/%D1%8F/d:e"),
        (".%2e/d", "https://base.example/a%2Fb/d"),
        ("/caf\udce9", "https://base.example/caf%E9"),
        ("?x=%2F", "https://base.example/a%2Fb/%D1%8F/c?x=%2F"),
        ("", "https://base.example/a%2Fb/%D1%8F/c?old"),
        ("//b.example//x/../y", "https://b.example//y"),
    ],
)
def test_only_what_must_be_is_encoded_and_only_once(address, sent):
    url = parse_url(address, parse_url("https://base.example/a%2Fb/я/c?old"))
    assert (str(url), parse_url(sent), str(parse_url(sent))) == (sent, url, sent)


@pytest.mark.parametrize(
    "path", ["../x", "%2e%2e/x", ".%2E/x", "a/../../x", "..%2Fx", "%2e%2e%2fx", "..", "http://a.example/v1/%2E%2E/x"]
)
def test_no_spelling_leads_out_of_a_services_path(path):
    service = HttpService("http://a.example/v1", "", "", Reach())
    assert str(service.under("a%2Fb?c=%2F")) == "http://a.example/v1/a%2Fb?c=%2F"
    with pytest.raises(Failure, match="outside the address of its service"):
        service.under(path)


@pytest.mark.parametrize("get", [fetch, pages.fetch, crawl])
async def test_a_signed_address_is_sent_as_it_is_written(sites, get):
    sites[0].replies = [redirect(SIGNED.replace("?", "/more?"))]
    await get(sites[0].url + SIGNED, ONLY_THE_FIRST)
    assert [each.path for each in sites[0].seen] == [SIGNED, SIGNED.replace("?", "/more?")]


async def test_a_long_header_is_read_and_an_endless_one_is_named(sites):
    sites[0].replies = [web.Response(text="ok", headers={"Policy": "x" * size}) for size in (90_000, 110_000)]
    assert await fetch(sites[0].url) == b"ok"
    with pytest.raises(Failure, match="sent a header that is too long"):
        await fetch(sites[0].url)


@pytest.mark.parametrize("get", [fetch, pages.fetch, crawl])
async def test_cookies_last_for_one_chain_of_redirects(sites, get):
    site = sites[0]
    site.replies = [with_cookie(redirect("/"), "a=x/y=="), with_cookie(redirect("/"), "b=2; Path=/other")]
    await get(site.url, ONLY_THE_FIRST)
    await get(site.url, ONLY_THE_FIRST)
    assert cookies(site) == [None, "a=x/y==", "a=x/y==", None]


async def test_a_new_cookie_joins_the_callers_and_goes_to_no_other_host(sites):
    site, _near, far = sites
    site.replies = [with_cookie(redirect("/"), "a=2"), web.Response(), with_cookie(redirect(far.url), "a=3")]
    await fetch(site.url, headers={"cookie": "a=1; b=1"})
    await fetch(site.url)
    assert (cookies(site), cookies(far)) == (["a=1; b=1", "b=1; a=2", None], [None])


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
@pytest.mark.parametrize(
    ("user", "options"),
    [("", {"headers": {"Authorization": "Bearer s", "X-Key": "s"}}), ("me:s@", {}), ("", {"secret_pair": "key=s%2F"})],
)
async def test_no_credential_goes_to_another_origin(sites, status, user, options):
    site, near, _far = sites
    copied = "&key=s/&next=%2F%3Fkey%3Ds%252F" * ("secret_pair" in options)
    site.replies = [with_cookie(redirect(f"{near.url}/?a=%2F{copied}", status), "session=1")]
    await fetch(site.url.replace("//", f"//{user}") + "/?key=s%2F", **options)
    [seen] = near.seen
    assert (seen.path, set(seen.headers)) == ("/?a=%2F", {"Host", "User-Agent", "Accept", "Accept-Encoding"})


@pytest.mark.parametrize(("method", "status"), [("POST", 307), ("POST", 308), ("PUT", 302)])
async def test_a_body_is_sent_again_only_within_its_origin(sites, method, status):
    site, near, _far = sites
    site.replies = [redirect("/next", status), redirect(near.url, status)]
    with pytest.raises(Failure, match=f"redirected to {near.url}, and a request's body is not sent"):
        await fetch(site.url, method=method, body=b"client_secret=s")
    assert ([(each.method, each.body) for each in site.seen], near.seen) == ([(method, b"client_secret=s")] * 2, [])


@pytest.mark.parametrize(
    ("get", "onward"),
    [(fetch, redirect), (pages.fetch, redirect), (pages.fetch, refresh), (crawl, redirect), (crawl, refresh)],
)
async def test_an_address_that_a_server_names_passes_the_same_guard(sites, get, onward):
    site, _near, far = sites
    site.replies = [onward(far.url)]
    with pytest.raises(Failure, match=r"127\.0\.0\.2 is a private address"):
        await get(site.url, ONLY_THE_FIRST)
    assert far.seen == []


@pytest.mark.parametrize(
    ("head", "text", "path"),
    [
        (meta("0; url=new?a=%2F&amp;b"), TEXT, "/new?a=%2F&b"),
        (meta("2.5,URL = '/чай'"), "", "/%D1%87%D0%B0%D0%B9"),
        ('<base href="/deep/">' + meta("15;new"), "We have moved.", "/deep/new"),
        (f"<noscript>{meta('0;url=/new')}</noscript>", "", "/new"),
        (f"<noscript>{meta('0;url=/new')}</noscript>", TEXT, "/old"),
        (meta("15; url=/new"), TEXT, "/old"),
        (meta("900; url=/logout"), "", "/old"),
        (meta("1"), "", "/old"),
        (meta("1; "), "", "/old"),
        (meta("1; url="), "", "/old"),
        (meta("0; url=old#top"), "", "/old"),
        (meta("0; url=app://open"), "", "/old"),
        (f"<!-- {meta('0; url=/new')} -->", "", "/old"),
    ],
)
async def test_a_meta_refresh_is_followed_if_the_page_has_moved(sites, head, text, path):
    site = sites[0]
    site.replies = [with_cookie(html(head, text), "a=1")]
    page = await pages.fetch(f"{site.url}/old", ONLY_THE_FIRST)
    assert (page.asked_as, page.address) == (f"{site.url}/old", site.url + path)
    assert cookies(site) == ([None] if path == "/old" else [None, "a=1"])


@pytest.mark.parametrize("get", [pages.fetch, crawl])
async def test_refreshes_and_redirects_share_one_limit(sites, get):
    sites[0].replies = [(redirect, refresh)[hop % 2](f"/{hop}") for hop in range(9)]
    with pytest.raises(Failure, match="too many times"):
        await get(sites[0].url, ONLY_THE_FIRST)
    assert len(sites[0].seen) == 6


def test_a_services_own_query_respells_no_other_and_an_encoded_slash_is_not_its_path():
    service = HttpService("http://a.example/v1?v=2", "", "", Reach())
    assert str(service.under("x?v=1&sig=a%2Fb%20c")) == "http://a.example/v1/x?sig=a%2Fb%20c&v=2"
    with pytest.raises(Failure, match="outside the address of its service"):
        service.under("http://a.example/v1%2Fx")


async def test_a_services_key_in_the_query_is_taken_out_of_a_redirect_to_another_origin(sites):
    site, near, _far = sites
    site.replies = [redirect(f"{near.url}/?q=1&key=secret")]
    service = HttpService(site.url, "", "secret", ONLY_THE_FIRST, auth="query", parameter="key")
    nodes = {"it": node("http_request", url="?q=1"), "api": node("http_service", service="api")}
    await run(
        "start.output>it.input api.data>it.service it.output>out.input",
        world=World(services={"api": service}),
        **nodes,
    )
    assert [each.path for each in (*site.seen, *near.seen)] == ["/?q=1&key=secret", "/?q=1"]
