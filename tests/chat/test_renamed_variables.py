"""A schedule, a test case or a webhook's sender still gives `city`, which the graph now calls `town`."""

import pytest
from django.urls import reverse

from chat.pages.posted_fields import undeclared_values
from graphs.editing import edits
from graphs.infra.database import in_database
from graphs.models import Graph
from graphs.publishing import launches
from tests.support.graphs import node
from tests.support.programs import Program
from tests.support.running import text

WIRES = "start.output>say.input say.output>out.input"
TOWN = {"name": "town", "type": "text", "default": "Oslo"}


@pytest.fixture(params=["schedule", "case"])
def save(request, stored, ada, signed_in):
    """Posts the form of a schedule or a case that holds `city`. Gives the page, and the variables that are stored."""
    graph = stored(WIRES, start=node("entry", variables=[TOWN]), say=text("{{ vars.town }}"))
    launches.publish(graph, ada)
    given = {"city": "Rome"}
    if request.param == "schedule":
        schedule = graph.triggers.create(maker=ada, kind="schedule", cron="0 0 * * *", zone="UTC", variables=given)
        address, usual = reverse("trigger", args=[schedule.pk]), {"cron": "0 1 * * *", "timezone": "UTC"}
    else:
        case = graph.cases.create(spec={"turns": ["hi"], "variables": given, "checks": [], "allows_effects": False})
        address, usual = reverse("case", args=[graph.pk, case.pk]), {"turn": "hi"}
    assert 'name="undeclared-city">\nRome<' in signed_in.get(address).text

    def save(posted):
        page = signed_in.post(address, usual | {"message": "hi"} | posted).text
        return page, graph.triggers.get().variables if request.param == "schedule" else graph.cases.get().spec[
            "variables"
        ]

    return save


@pytest.mark.parametrize(
    ("posted", "kept"),
    [
        ({"field-town": "", "undeclared-city": "Rome"}, {"city": "Rome"}),
        ({"field-town": "Rome", "undeclared-city": ""}, {"town": "Rome"}),
    ],
)
def test_a_value_under_the_old_name_stays_until_it_is_emptied(save, posted, kept):
    assert save(posted)[1] == kept


def test_a_long_value_is_shown_and_saved_whole(save):
    long = {"undeclared-city": "Rome. " * 10_000 + "The end"}
    assert "The end<" in save(long | {"field-gone": "to have the page shown again"})[0]
    assert save(long)[1] == {"city": long["undeclared-city"]}


@pytest.mark.parametrize(("stored", "posted", "kept"), [("a\r\nb\r", "a\r\nb\r\n", "a\r\nb\r"), ("a\n", "a", "a")])
def test_line_breaks_change_only_where_they_were_edited(rf, stored, posted, kept):
    assert undeclared_values(rf.post("/", {"undeclared-city": posted}), [], {"city": stored}) == {"city": kept}


def test_a_form_that_was_opened_before_the_rename_is_refused_and_keeps_what_was_typed(save):
    page, kept = save({"field-city": "Bern"})
    assert kept == {"city": "Rome"}
    assert "variables have changed" in page and 'name="undeclared-city">\nBern<' in page


def test_so_is_one_that_was_opened_before_the_name_was_declared(save):
    assert "variables have changed" in save({"undeclared-town": "Bern"})[0]


async def test_a_webhook_remarks_on_an_old_name_and_on_no_other_field(program, ada, signed_in):
    start = node("entry", variables=[TOWN | {"name": "city"}])
    route = await program.deploy(WIRES, start=start, say=text("{{ vars.city }}"))
    address = (await program.do(f"{route}/triggers", kind="webhook"))["url"]
    graph = await Graph.objects.aget()
    rename = {"op": "set", "node": "start", "field": "settings.variables", "value": [TOWN], "identities": ["city"]}
    await in_database(edits.apply, graph, ada, rename)
    await in_database(launches.publish, await Graph.objects.aget(), ada)

    async def deliver(body):
        return (await Program().post(f"{address}?wait=1", json=body)).json()

    async def marked():
        pages = [await in_database(signed_in.get, reverse(name, args=[graph.pk])) for name in ("activity", "firings")]
        return ["with remarks" in page.text for page in pages]

    assert (await deliver({"action": "opened"}))["remarks"] == []
    assert await marked() == [False, False]
    assert "unknown to the graph: city." in (await deliver({"action": "opened", "city": "Rome"}))["remarks"][0]
    assert await marked() == [True, True]
