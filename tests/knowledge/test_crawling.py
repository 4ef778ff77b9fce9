"""Which addresses a crawl asks for, gives and leaves out."""

import gzip
from itertools import pairwise

import pytest
from yarl import URL

from graphs.engine.phrases import Failure
from graphs.knowledge import crawling, links
from graphs.knowledge.crawling import Crawl, Scope
from graphs.providers.addresses import Reach
from tests.knowledge.files import pdf
from tests.support.website import Reply, Website, page, plain, redirect

pytestmark = pytest.mark.usefixtures("outbound_closed")

LOOPBACK = Reach(("127.0.0.1/32",))


async def crawled(website, start, limit=50, stored=(), reach=LOOPBACK):
    """The paths of the pages given, the number left out for each reason, and the paths of stored pages that stay."""
    crawl = Crawl(website.url + start, limit, [website.url + path for path in stored], reach)
    given = [each.address.removeprefix(website.url) async for each in crawl.pages()]
    staying = {address.removeprefix(website.url) for address in crawl.kept} - set(given)
    return given, {reason: entry["count"] for reason, entry in crawl.left_out.items()}, staying


@pytest.mark.parametrize(
    ("start", "address", "is_held"),
    [
        ("https://a.example/help", "https://a.example/help/tea", True),
        ("https://a.example/help/", "https://a.example/help", True),
        ("https://a.example/help/index.html", "http://www.a.example/help/tea", True),
        ("https://a.example/v1.2", "https://a.example/v1.3", False),
        ("https://a.example/help", "https://a.example/helpers", False),
        ("https://a.example/help", "https://a.example/help/../admin", False),
        ("https://a.example/", "https://a.example:8443/", False),
        ("https://a.example/", "https://shop.a.example/", False),
    ],
)
def test_a_site_is_a_path_on_one_host(start, address, is_held):
    assert Scope.under(URL(start)).holds(URL(address)) is is_held


async def test_links_are_followed_under_the_path_and_each_page_comes_once(website):
    hrefs = ["a?sort=up", "a#top", "a?utm_source=x", "чай", "index.html", "old", "../shop", "logo.png", "mailto:a@b.c"]
    website.pages = {
        "/help": redirect("/help/"),
        "/help/": (home := page("Home", *hrefs, "terms.pdf", "kit.zip", "dead", "http://[")),
        "/help/index.html": home,
        "/help/a": page("A", "b", head='<base href="/help/deep/">'),
        "/help/a?sort=up": page("A, sorted", head='<link rel="canonical" href="/help/a">'),
        "/help/deep/b": page("B", "/help/"),
        "/help/%D1%87%D0%B0%D0%B9": page("Чай"),
        "/help/old": redirect("/help/a"),
        "/help/terms.pdf": Reply(pdf("Terms"), "application/pdf"),
        "/help/kit.zip": Reply(b"PK", "application/zip"),
    }
    given, left_out, _staying = await crawled(website, "/help")
    assert given == ["/help/", "/help/a", "/help/%D1%87%D0%B0%D0%B9", "/help/terms.pdf", "/help/deep/b"]
    assert left_out == {"repeat": 2, "kind": 1, "missing": 1}
    assert sorted(website.seen) == sorted([*website.pages, "/robots.txt", "/help/dead"])


async def test_no_page_is_fetched_past_the_limit(website):
    website.pages = {"/": page("Home", *"abcde")} | {f"/{name}": page(name) for name in "abcde"}
    assert await crawled(website, "/", 3, stored=["/e"]) == (["/", "/a", "/b"], {"limit": 3}, set())
    assert len(website.seen) == 4


async def test_endless_dead_links_end_a_crawl(website):
    website.pages = {"/": page("Home", *range(500))}
    assert (await crawled(website, "/", 2))[1] == {"missing": 20, "limit": 480}


async def test_a_sitemap_may_be_an_index_of_packed_and_plain_ones_and_its_pages_links_are_not_followed(website):
    with Website() as other:
        website.pages = {
            "/maps/all": website.sitemap("/1.xml.gz", "/2.txt", "/maps/all", of="sitemap"),
            "/1.xml.gz": Reply(
                gzip.compress(website.sitemap("/a?x=1&amp;y=2", f"{other.url}/c").body), "application/gzip"
            ),
            "/2.txt": plain(f"\ufeff{website.url}/b\r\n"),
            "/a?x=1&y=2": page("A", "/unlisted"),
            "/b": page("B"),
        }
        assert await crawled(website, "/maps/all", stored=["/gone"]) == (["/a?x=1&y=2", "/b"], {"elsewhere": 1}, set())
        assert not other.seen


def test_a_page_is_read_past_a_large_inline_picture():
    found = links.links_in(b"<img src='data:%s'><a href='/a'>Tea</a>" % (b"A" * 10_100_000), URL("http://a.example/"))
    assert (found.urls, found.text.strip()) == ([URL("http://a.example/a")], "Tea")


def test_a_sitemaps_pictures_are_not_its_pages():
    xml = b'<urlset xmlns:i="i"><url><loc>/a</loc><i:image><i:loc>/a.png</i:loc></i:image></url></urlset>'
    assert links.sitemap_in(xml, URL("http://a.example/")).urls == [URL("http://a.example/a")]


def test_a_sitemap_reads_no_file_of_the_server(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    xml = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{secret.as_uri()}">]><urlset><url><loc>/&e;</loc></url></urlset>'
    with pytest.raises(Failure, match="damaged"):
        links.sitemap_in(xml.encode(), URL("http://a.example/"))


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(b"<urlset><url><loc>/a</loc></url><url>", "text/xml"), "cut off"),
        (Reply(gzip.compress(b"<urlset></urlset>")[:-9], "application/gzip"), "cut off"),
        (Reply(gzip.compress(b" " * 20_000), "application/gzip"), "can hold up to"),
        (Reply(b"<urlset>" + b"<url><loc>/a</loc></url>" * 11 + b"</urlset>", "text/xml"), "can hold up to"),
        (page("We will be back soon"), "not a sitemap"),
        (Reply(status=503), "503"),
    ],
)
async def test_a_faulty_sitemap_fails_the_crawl(website, monkeypatch, reply, cause):
    monkeypatch.setattr(links, "SITEMAP_BYTES", 10_000)
    monkeypatch.setattr(links, "SITEMAP_ENTRIES", 10)
    website.pages = {"/sitemap.xml": reply}
    with pytest.raises(Failure, match=cause):
        await crawled(website, "/sitemap.xml")


async def test_stored_pages_are_looked_for_when_a_part_of_the_sitemap_fails(website):
    website.pages = {
        "/sitemap.xml": website.sitemap("/1.xml", "/2.xml", of="sitemap"),
        "/1.xml": website.sitemap("/a"),
        "/a": page("A"),
        "/b": page("B"),
    }
    assert await crawled(website, "/sitemap.xml", stored=["/b", "/c"]) == (
        ["/a", "/b"],
        {"error": 1, "missing": 1},
        set(),
    )


async def test_a_page_that_fails_stays_and_so_do_those_behind_it(website):
    website.pages = {
        "/": page("Home", "a", "loop"),
        "/a": Reply(status=500),
        "/b": page("B"),
        "/loop": redirect("/loop"),
    }
    assert await crawled(website, "/", stored=["/a", "/b", "/loop"]) == (["/", "/b"], {"error": 2}, {"/a", "/loop"})


async def test_a_site_that_keeps_failing_is_left_alone(website):
    stored = {f"/{number}" for number in range(30)}
    website.pages, website.otherwise = {"/robots.txt": plain(""), "/": page("Home")}, Reply(status=503)
    assert await crawled(website, "/", stored=stored) == (["/"], {"error": 10, "down": 20}, stored)


async def test_a_notice_that_stands_in_for_stored_pages_replaces_none(website):
    website.pages = {"/": page("Home", *"abc"), "/c": page("C")}
    website.otherwise = page("We will be back soon")
    assert await crawled(website, "/", stored=["/", "/a", "/b", "/c"]) == (["/", "/c"], {"repeat": 1}, {"/a"})


async def test_pages_that_need_a_login_do_not_end_a_crawl(website):
    website.pages, website.otherwise = {"/": page("Home", *range(12), "a"), "/a": page("A")}, Reply(status=403)
    assert await crawled(website, "/") == (["/", "/a"], {"error": 12}, set())


async def test_robots_rules_for_provod_hold_also_behind_a_redirect(website):
    rules = "\ufeffUser-agent: provod\nDisallow: /private\nAllow: /private/open\nDisallow: /*.txt$\n"
    website.otherwise = page("Something")
    website.pages = {
        "/robots.txt": redirect("/rules"),
        "/rules": plain(f"{rules}\nUser-agent: *\nDisallow: /"),
        "/": page("Home", "/private/a", "/private/open", "/notes.txt", "/door"),
        "/door": redirect("/private/b"),
    }
    assert await crawled(website, "/", stored=["/private/a"]) == (["/", "/private/open"], {"robots": 3}, set())
    assert website.seen == ["/robots.txt", "/rules", "/", "/private/open", "/door"]


@pytest.mark.parametrize("status", [401, 403, 404])
async def test_a_missing_robots_file_allows_everything(website, status):
    website.pages = {"/robots.txt": Reply(b"User-agent: *\nDisallow: /", status=status), "/": page("Home")}
    assert (await crawled(website, "/"))[0] == ["/"]


@pytest.mark.parametrize("robots", [Reply(status=500), Reply(status=429), plain("User-agent: *\nDisallow: /")])
async def test_a_robots_file_that_fails_or_forbids_all_allows_nothing(website, robots):
    website.pages = {"/robots.txt": robots, "/": page("Home")}
    with pytest.raises(Failure, match=r"robots\.txt"):
        await crawled(website, "/")
    assert website.seen == ["/robots.txt"]


async def test_the_crawl_delay_is_kept(website):
    website.pages = {"/robots.txt": plain("User-agent: *\nCrawl-delay: 0.1"), "/": page("Home", "a"), "/a": page("A")}
    await crawled(website, "/")
    assert [later - earlier >= 0.1 for earlier, later in pairwise(website.times)] == [True, True]


async def test_pages_that_are_not_reached_in_time_stay(website):
    website.pages = {"/": page("Home", "a", "b")}
    crawl = Crawl(website.url, 9, [f"{website.url}/a"], LOOPBACK)
    async for _first in crawl.pages():
        crawl._client._deadline = 0
    assert (crawl.left_out["time"]["count"], f"{website.url}/a" in crawl.kept) == (2, True)


async def test_a_delay_longer_than_a_whole_reading_is_not_waited_for(website):
    website.pages = {"/robots.txt": plain(f"User-agent: *\nCrawl-delay: {crawling.HOURS * 3_601}")}
    with pytest.raises(Failure, match="hours"):
        await crawled(website, "/")


async def test_a_private_address_is_not_fetched(website):
    with pytest.raises(Failure, match="private address"):
        await crawled(website, "/", reach=Reach())
    assert not website.seen


@pytest.mark.parametrize("path", ["/robots.txt", "/sitemap.xml"])
async def test_no_redirect_leads_to_a_private_address(website, path):
    with Website("127.0.0.2") as private:
        website.pages = {path: redirect(private.url + path)}
        with pytest.raises(Failure, match="private address"):
            await crawled(website, "/sitemap.xml")
        assert not private.seen


async def test_a_redirect_out_of_the_site_is_not_followed(website):
    website.pages = {"/help/": page("Home", "a"), "/help/a": redirect("/login"), "/login": page("Sign in")}
    assert (await crawled(website, "/help/"))[:2] == (["/help/"], {"elsewhere": 1})
    with pytest.raises(Failure, match=r"redirects to .*/login"):
        await crawled(website, "/help/a")


async def test_a_meta_refresh_is_a_redirect_under_the_same_rules(website):
    def moved(to):
        return page("Moved", head=f'<meta http-equiv="refresh" content="0; url={to}">')

    website.pages = {
        "/robots.txt": plain("User-agent: *\nDisallow: /help/private"),
        "/help/": moved("en/"),
        "/help/en/": page("Home", "../a", "../b", "../c", "../d"),
        "/help/a": moved("/help/new"),
        "/help/new": page("New"),
        "/help/b": moved("/shop"),
        "/help/c": moved("/help/private"),
        "/help/d": moved("/help/en/"),
    }
    assert await crawled(website, "/help/") == (["/help/en/", "/help/new"], {"elsewhere": 1, "robots": 1}, set())
    assert sorted(website.seen) == sorted(website.pages)


async def test_a_link_is_fetched_as_it_is_spelled_and_is_one_page_in_any_spelling(website):
    links = ["/a?sig=x%2Fy&utm_source=z", "/%7Eb", "/~b"]
    website.pages = {"/": page("Home", *links), "/a?sig=x%2Fy": page("A"), "/%7Eb": page("B")}
    assert await crawled(website, "/", stored=["/~b"]) == (["/", "/~b", "/a?sig=x%2Fy"], {}, set())
