import pytest

from graphs.engine.phrases import Failure
from graphs.web.feeds import read
from tests.support.graphs import node
from tests.support.running import run_step
from tests.support.website import Reply, Website

HOME = "https://news.test/feed"
RSS = """<?xml version="1.0" encoding="%s"?><rss version="2.0"><channel><title>Новости</title>
<item><guid isPermaLink="false">n1</guid><title>Кофе &amp; чай</title><link>/a?x=1&amp;y=2</link>
<pubDate>Mon, 05 Jan 2026 10:00:00 +0300</pubDate>
<description><![CDATA[<p>Цены <b>выросли</b></p><script>x()</script>]]></description></item>
<item><title>2 &lt; 3</title><link>https://news.test/b</link></item>
<item><title>Again</title><link>https://news.test/b</link></item>
</channel></rss>"""
STORIES = [
    {
        "id": "n1",
        "title": "Кофе & чай",
        "url": "https://news.test/a?x=1&y=2",
        "published": "2026-01-05T07:00:00+00:00",
        "text": "Цены **выросли**",
    },
    {"id": "https://news.test/b", "title": "2 < 3", "url": "https://news.test/b", "published": None, "text": ""},
]


@pytest.mark.parametrize(
    "content",
    [
        (RSS % "utf-8").encode(),
        (RSS % "utf-8").encode("utf-8-sig"),
        (RSS % "utf-16").encode("utf-16"),
        (RSS % "windows-1251").encode("cp1251"),
        b"\n\n" + (RSS % "utf-8").replace("\n", "\r\n").encode(),
    ],
    ids=["plain", "with a mark", "UTF-16", "Windows-1251", "after blank lines"],
)
def test_rss_as_it_is_really_served(content):
    assert read(content, HOME) == {"stories": STORIES, "is_whole": True}


def test_atom_gives_its_content_and_its_update_for_want_of_a_date():
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:1</id>
    <title type="html">A &lt;b>b&lt;/b></title>
    <link href="javascript:x()"/><updated>2026-01-05T10:00:00Z</updated><summary>Short</summary>
    <content type="text">Long &lt;text></content></entry></feed>"""
    story = {"id": "tag:1", "title": "A b", "url": "", "published": "2026-01-05T10:00:00+00:00", "text": "Long <text>"}
    assert read(atom, HOME)["stories"] == [story]


def test_one_that_is_cut_off_says_so():
    content = (RSS % "utf-8").encode()
    assert not read(content[: content.index(b"<item><title>Again")], HOME)["is_whole"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<html><head><link rel="alternate" type="application/rss+xml" href="/rss"></head>', "https://news.test/rss"),
        (b"/etc/hostname", "no RSS or Atom"),
        (b"", "no RSS or Atom"),
    ],
)
def test_what_is_no_feed_gets_a_sentence(content, cause):
    with pytest.raises(Failure, match=cause):
        read(content, HOME)


async def test_the_step_reads_the_address_in_its_input(outbound_closed):
    with Website() as site:
        site.pages["/feed"] = Reply((RSS % "windows-1251").encode("cp1251"), "text/xml; charset=windows-1251")
        turn = await run_step(node("read_feed"), f"{site.url}/feed")
        assert [story["title"] for story in turn.value] == ["Кофе & чай", "2 < 3"]
        assert "404" in (await run_step(node("read_feed", url="{{ input }}/gone"), site.url)).error
