"""Every request here ends at the test's own server on loopback."""

import gzip
import resource
import socket
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from graphs.engine.phrases import Failure
from graphs.providers import outbound
from graphs.providers.addresses import ANYWHERE, Reach
from tests.support.running import LOOPBACK


@pytest.fixture
async def site(monkeypatch):
    """Answers with `replies` in turn. Every name resolves to it, and it serves as the proxy too."""
    site = SimpleNamespace(seen=[], replies=[])

    async def handle(request):
        site.seen.append(request)
        return site.replies.pop(0) if site.replies else web.Response(text="fine")

    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest, **more: resolve("127.0.0.1", *rest, **more))
    async with RawTestServer(handle) as server:
        site.url, site.named = (f"http://{host}:{server.port}" for host in ("127.0.0.1", "site.test"))
        yield site


@pytest.fixture(autouse=True)
def set_proxies(monkeypatch):
    def set_proxies(**variables):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name.upper(), raising=False)
            monkeypatch.setenv(name, variables.get(name, ""))
        outbound.proxies.cache_clear()

    set_proxies()
    yield set_proxies
    outbound.proxies.cache_clear()


async def fetch(url, reach=LOOPBACK, method="GET", **options):
    async with outbound.request(method, url, reach, **options) as response:
        return await outbound.read(response)


def redirect(to, status=302):
    return web.Response(status=status, headers={"Location": to})


async def test_a_private_address_is_refused_by_number_and_by_name(site):
    for url in (site.url, site.named):
        assert await fetch(url) == b"fine"  # its kept connection must not serve the next request
        with pytest.raises(Failure, match="is a private address"):
            await fetch(url, Reach())
    assert len(site.seen) == 2


async def test_a_redirect_is_checked_too(site):
    class Once(Reach):
        def allows(self, host):
            return not site.seen

    site.replies = [redirect(site.named)]
    with pytest.raises(Failure, match=r"site\.test is a private address"):
        await fetch(site.url, Once())


async def test_headers_follow_a_redirect_only_within_its_origin(site):
    site.replies = [redirect("/next", 307), redirect(site.named)]
    await fetch(site.url, method="POST", headers={"X-Key": "k"}, body=b"x")
    assert [(each.method, each.headers.get("X-Key")) for each in site.seen] == [
        ("POST", "k"),
        ("POST", "k"),
        ("GET", None),
    ]


@pytest.mark.parametrize(
    ("to", "cause"), [("/", "too many times"), ("http://[", "must be a URL"), ("data:,x", "must be a URL")]
)
async def test_a_wrong_redirect_is_a_sentence(site, to, cause):
    site.replies = [redirect(to) for _hop in range(9)]
    with pytest.raises(Failure, match=cause):
        await fetch(site.url)


async def test_size_is_capped_once_unpacked(site):
    site.replies = [web.Response(body=gzip.compress(bytes(11_000_000), 1), headers={"Content-Encoding": "gzip"})]
    with pytest.raises(Failure, match="limit of 10 MB"):
        await fetch(site.url)


async def test_no_cookie_is_kept(site):
    site.replies = [web.Response(headers={"Set-Cookie": "session=1"})]
    await fetch(site.named)
    await fetch(site.named)
    assert "Cookie" not in site.seen[1].headers


@pytest.mark.parametrize(("exempt", "proxied"), [("", True), ("other.test,site.test", False)])
async def test_the_proxy_variables_are_obeyed(site, set_proxies, exempt, proxied):
    set_proxies(http_proxy=site.url.replace("//", "//me:pw@"), no_proxy=exempt)
    await fetch(f"{site.named}/page", ANYWHERE)
    [seen] = site.seen
    assert (seen.raw_path, "Proxy-Authorization" in seen.headers) == (f"{site.named * proxied}/page", proxied)


async def test_a_proxy_is_no_way_round_the_address_rule(site, set_proxies):
    set_proxies(all_proxy=site.url)
    with pytest.raises(Failure, match="is a private address"):
        await fetch(site.named, Reach())
    assert site.seen == []


async def test_a_proxy_that_refuses_is_named(site, set_proxies):
    set_proxies(https_proxy=site.url)
    site.replies = [web.Response(status=407)]
    with pytest.raises(Failure, match=r"proxy did not connect to site\.test"):
        await fetch(site.named.replace("http", "https"))


async def test_running_out_of_descriptors_is_not_blamed_on_the_other_side(site):
    async with outbound.request("GET", site.url, LOOPBACK, headers={"Connection": "close"}):
        pass  # now nothing is left to import
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, hard))
    try:
        with pytest.raises(Failure) as raised:
            async with outbound.request("GET", site.url, LOOPBACK):
                pass
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert "too many connections open" in str(raised.value)


async def test_https_to_a_plain_port_is_told_so_and_blames_no_certificate(site):
    with pytest.raises(outbound.NotSent, match="does not speak HTTPS on that port"):
        await fetch(site.url.replace("http:", "https:"))
