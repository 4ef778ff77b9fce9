"""Webhooks, schedules, feeds and mail in other builders' flows."""

from datetime import UTC, datetime

import pytest

from chat.triggers import cron
from graphs.importers.reading import read
from tests.importers import dify, langflow
from tests.importers.test_data import tool
from tests.importers.test_dify import missing
from tests.nodes.test_feeds import RSS
from tests.support.mail import Postbox
from tests.support.running import Talk, World
from tests.support.website import Reply, Website

WEBHOOK = {
    "type": "trigger-webhook",
    "method": "POST",
    "content_type": "application/json",
    "headers": [{"name": "X-Event"}],
    "params": [{"name": "page"}],
    "body": [{"name": "order", "type": "number", "required": True}],
}


@pytest.fixture
def outside():
    with Postbox() as postbox, Website() as site:
        site.pages["/feed"] = Reply((RSS % "utf-8").encode(), "application/rss+xml")
        yield postbox, f"{site.url}/feed", World(mail_servers={"mail": postbox.server()})


def workflow(start, said="{{ a }}", **read_from):
    nodes = {"t": dify.template(said, **read_from), "end": dify.end(text="t.output")}
    return read(dify.file("start>t t>end", "workflow", start=start, **nodes))


async def test_difys_webhook_gives_its_fields_and_headers():
    imported = workflow(WEBHOOK, "{{ a + 1 }} {{ b }}", a="start.order", b="start.X_Event")
    assert imported.is_complete and imported.triggers == [{"kind": "webhook"}]
    turn = await Talk.with_graph(imported.graph).say({}, variables={"order": "7"}, headers={"x-event": "paid"})
    assert "8 paid" in turn.answer


def test_what_a_webhook_here_lacks_is_marked():
    assert len(missing(workflow(WEBHOOK | {"method": "GET"}, a="start.page"))) == 2


@pytest.mark.parametrize(
    ("given", "line"),
    [
        ({"mode": "cron", "cron_expression": "*/5 * * * *"}, "*/5 * * * *"),
        ({"frequency": "hourly", "visual_config": {"on_minute": 15}}, "15 * * * *"),
        ({"frequency": "daily", "visual_config": {"time": "12:05 AM"}}, "5 0 * * *"),
        ({"frequency": "weekly", "visual_config": {"time": "12:30 PM", "weekdays": ["mon", "sun"]}}, "30 12 * * 0,1"),
        ({"frequency": "monthly", "visual_config": {"time": "2:30 PM", "monthly_days": [1, "last"]}}, "30 14 1,L * *"),
    ],
)
def test_difys_schedule_is_a_cron_line(given, line):
    imported = workflow({"type": "trigger-schedule", "timezone": "Asia/Tokyo"} | given, "hi")
    assert imported.is_complete and imported.triggers == [{"kind": "schedule", "cron": line, "timezone": "Asia/Tokyo"}]
    cron.check(line, datetime.now(UTC))


async def test_a_dify_flow_mails_a_feed(outside):
    postbox, address, world = outside
    mail = tool(
        "send_mail_batch", send_to='["a@example.com", "b@example.com"]', subject="News", email_content="{{#f.text#}}"
    )
    nodes = {"f": tool("rss_reader", url=address), "m": mail, "end": dify.end(text="m.text")}
    imported = read(dify.file("start>f f>m m>end", "workflow", **nodes))
    assert imported.is_complete and (await Talk.with_graph(imported.graph, world).say("")).status == "ok"
    assert postbox.envelopes == [["a@example.com", "b@example.com"]]
    assert "Кофе" in postbox.mails[0].get_body("plain").get_content()
    nodes["m"] = tool("send_mail", send_to="a@example.com", email_content="x", bcc='["c@example.com"]')
    assert "bcc" in str(missing(read(dify.file("start>f f>m m>end", "workflow", **nodes))))


async def test_langflows_webhook_gives_its_body():
    nodes = {"w": langflow.component("Webhook"), "p": langflow.component("ParserComponent", pattern="No. {order}")}
    imported = read(langflow.file("w.output_data>p.input_data p.parsed_text>out.input_value", **nodes))
    assert imported.is_complete and imported.triggers == [{"kind": "webhook"}]
    assert (await Talk.with_graph(imported.graph).say({"order": 7})).answer == "No. 7"


async def test_a_langflow_flow_mails_a_feed_on_a_schedule(outside):
    postbox, address, world = outside
    nodes = {
        "s": langflow.component("ScheduleTrigger", cron_expression="0 8 * * 1-5", timezone="UTC"),
        "f": langflow.component("UnifiedWebSearch", search_mode="RSS", query=address, max_results=1),
        "p": langflow.component("ParserComponent", pattern="{title}: {summary}", sep=";"),
        "m": langflow.component("GmailAPI", action=[{"name": "Send Email"}], recipient_email="a@example.com"),
    }
    edges = "s.trigger_event>out.input_value f.results>p.input_data p.parsed_text>m.body"
    imported = read(langflow.file(edges, **nodes))
    assert imported.is_complete and imported.triggers[0]["cron"] == "0 8 * * 1-5"
    await Talk.with_graph(imported.graph, world).say("")
    assert postbox.mails[0].get_body("plain").get_content().strip() == "Кофе & чай: Цены **выросли**"
