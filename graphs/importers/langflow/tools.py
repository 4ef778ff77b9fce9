"""Components that reach outside. Most can be a step, or an agent's tool."""

import re
from dataclasses import replace
from urllib.parse import urlencode

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text
from graphs.importers.data import Data
from graphs.importers.drawing import DATABASE, MAIL_SERVER, SEARCH_SERVICE, NoCounterpart
from graphs.importers.langflow.flow import AS_TOOL, Component, Flow, Given, as_rows, joined, link
from graphs.importers.queries import CHOOSE_A_DATABASE, check_query, check_system
from graphs.importers.requests import METHODS, headers_for
from graphs.importers.writing import literal, printed, verbatim
from graphs.nodes.support.tools import ASKS_BEFORE_CHANGES

_TOOL_OUTPUTS = (AS_TOOL, "api_build_tool", "tools")
_CALCULATION = """\
import re

if not re.fullmatch(r"[\\d\\s.+\\-*/()]+", input):
    raise ValueError("this is no sum")
eval(input)"""


def is_a_tool(component: Component) -> bool:
    return any(name in _TOOL_OUTPUTS for name in component.used)


def url(flow: Flow, component: Component) -> None:
    if component["max_depth"].whole(1, 1, 9) > 1:
        flow.drawing.changed(component.key, _("It reads the page itself, and follows no links."))
    if is_a_tool(component):
        return _tool(flow, component, "tool_read_page")
    typed = component["urls"].texts if isinstance(component["urls"].value, list) else [component["urls"].text]
    addresses = [each if "://" in each else f"https://{each}" for each in map(str.strip, typed) if each]
    keys = {"text": "", "content": ""}
    if len(addresses) < 2 or "urls" in component.sources:
        fed = flow.given(component, "urls") if "urls" in component.sources else Given(verbatim("".join(addresses)))
        return component.gives(replace(flow.step(component, "read_page", [fed], url=fed.text), keys=keys))
    pages = flow.extra(component, "for_each", _("Each address"), [], items=literal(addresses))
    item = End(pages.after[0].node, "item")
    flow.step(component, "read_page", [Given(after=(item,))])
    flow.drawing.wire(End(component.key, "output"), item.node, "next")
    text = replace(pages, text=printed(f"{pages.value} | join('\\n\\n')"), wire=None)
    return component.gives(as_rows(text, **keys))


def web_search(flow: Flow, component: Component) -> None:
    if component["search_mode"].text == "RSS":
        return feed(flow, component)
    settings = {"connection": SEARCH_SERVICE, "count": component["max_results"].whole(5, 1, 20)}
    flow.drawing.changed(component.key, _("It searches with your own service. Each result has a title, url and text."))
    if is_a_tool(component):
        return _tool(flow, component, "tool_web_search", **settings)
    query = flow.given(component, "query", "input_value")
    found = flow.step(component, "web_search", [query], **settings, query=query.text)
    return component.gives(as_rows(found, link="url", snippet="text", content="text", summary="text"))


def feed(flow: Flow, component: Component) -> None:
    if is_a_tool(component):
        raise NoCounterpart(_("It cannot be an agent's tool here."))
    address = flow.given(component, "rss_url", "query")
    stories = flow.step(component, "read_feed", [address], url=address.text)
    flow.drawing.note_feed(component.key)
    if most := component["max_results"].whole(0, 0, 10_000):
        stories = flow.extra(component, "expression", _("Rows"), [stories], expression=f"{stories.value}[:{most}]")
    component.gives(as_rows(stories, link="url", summary="text"))


def mail(flow: Flow, component: Component) -> None:
    """Of Gmail's actions, only sending has a counterpart."""
    if is_a_tool(component):
        return component.gives(
            link(flow.drawing.mail_tool(component.key, component.title, component.place), "extension")
        )
    action = as_text((component["action_button"] or component["action"]).value)
    if not re.search("send[ _]email", action, re.IGNORECASE):
        raise NoCounterpart(_("Of its actions, only sending a mail has a counterpart."))
    to, subject, body = (flow.given(component, name) for name in ("recipient_email", "subject", "body"))
    texts = {"to": to.text, "subject": subject.text, "body": body.text}
    component.gives(flow.step(component, "send_mail", [to, subject, body], connection=MAIL_SERVER, **texts))
    return flow.drawing.note_mail(
        component.key, [name for name in ("cc", "bcc", "is_html", "attachment") if component[name]]
    )


def calculator(flow: Flow, component: Component) -> None:
    if is_a_tool(component):
        return _tool(flow, component, "tool_calculator")
    result = flow.fed_step(component, "code", flow.given(component, "expression"), code=_CALCULATION)
    return component.gives(replace(result, keys={"result": "", "text": ""}))


def current_date(flow: Flow, component: Component) -> None:
    zone = component["timezone"].text or "UTC"
    if is_a_tool(component):
        return _tool(flow, component, "tool_datetime", timezone=zone)
    flow.drawing.changed(component.key, _("It gives the time in UTC, as year-month-day and the hour."))
    return component.gives(flow.step(component, "expression", [], expression="now[:10] ~ ' ' ~ now[11:19]"))


def knowledge(flow: Flow, component: Component) -> None:
    """Also any store of vectors."""
    if component["mode"].text == "Ingest" or not component.used:
        raise NoCounterpart(_("A graph adds no documents to knowledge. Upload them, or use the API."))
    names = (component[name].text for name in ("knowledge_base", "collection_name", "index_name"))
    count = (component["top_k"] or component["number_of_results"]).whole(4, 1, 200)
    settings = {"knowledge": next(filter(None, names), component.title), "top_k": count}
    flow.drawing.to_choose(
        component.key, _("An export holds no documents. Upload them to a knowledge base, and choose that.")
    )
    if component["metadata_filter"] or component["advanced_search_filter"]:
        flow.drawing.missing(component.key, _("Passages cannot be filtered by metadata."))
    if is_a_tool(component):
        return _tool(flow, component, "tool_knowledge", **settings)
    query = flow.given(component, "search_query", "search_input")
    if terms := flow.wired(component, "lexical_terms"):
        query = joined(f"{query.text}\n{terms[0].text}", query, *terms)
    found = flow.step(component, "knowledge_search", [query], **settings, query=query.text)
    text = printed(f"{found.value} | join('\\n\\n', 'text')")
    return component.gives(as_rows(replace(found, text=text), content="text", file_path="source"))


def conversation_memory(flow: Flow, component: Component) -> None:
    """The agent that searched it is given a memory of the whole conversation."""
    agents = [target for _output, target, field in component.targets if field == "tools"]
    if component["filter_by_session"].value is False or len(agents) < len(component.targets):
        raise NoCounterpart(_("It searches other conversations, which a memory here does not."))
    for agent in agents:
        sentence = _(
            "It remembers the whole conversation, and has no tool to search it. Check that its prompt names none."
        )
        flow.drawing.changed(agent.key, sentence)
    component.outputs = {}


def api_request(flow: Flow, component: Component) -> None:
    method, address = component["method"].text.upper() or "GET", flow.given(component, "url_input", "urls")
    if method not in METHODS or (component["mode"].text == "cURL" and not address.text):
        raise NoCounterpart(_("The method %(name)s has no counterpart.", name=component["mode"].text or method))
    wired = flow.wired(component, "body")
    typed = {name: json_or_text(value) for name, value in _pairs(component["body"]).items()}
    body = (
        printed(f"{wired[0].value} | tojson") if wired and wired[0].value else verbatim(as_text(typed)) if typed else ""
    )
    query = urlencode(_pairs(component["query_params"]))
    headers = {name: verbatim(value) for name, value in _pairs(component["headers"]).items() if name != "User-Agent"}
    settings: dict[str, Value] = {
        "method": method,
        "url": address.text + (f"{'&' if '?' in address.text else '?'}{query}" if query else ""),
        "headers": headers_for(flow.drawing, component.key, address.text, headers),
        "body": "" if method in ("GET", "HEAD") else body,
        "timeout": component["timeout"].number(0.1, 300),
    }
    if not is_a_tool(component):
        made = flow.step(component, "http_request", [address, *wired], **settings)
        sentence = _("It gives the response's body alone. A status of 400 or more is a failure.")
        flow.drawing.changed(component.key, sentence)
        return component.gives(replace(made, keys={"result": "", "text": ""}, has_other_keys=False))
    if not address.text:
        settings |= {
            "url": "{{ url }}",
            "parameters": [{"name": "url", "description": "The address", "required": True}],
        }
    if method not in ("GET", "HEAD"):
        settings |= ASKS_BEFORE_CHANGES
        flow.drawing.note_asking(component.key)
    return _tool(
        flow, component, "tool_http", **settings, name=component.key, description=component.node["description"].text
    )


def sql(flow: Flow, component: Component) -> None:
    if is_a_tool(component):
        check_system(component["database_url"].text)
        flow.drawing.to_choose(component.key, CHOOSE_A_DATABASE)
        return _tool(flow, component, "tool_sql", connection=DATABASE)
    query = flow.given(component, "query")
    check_query(flow.drawing, component.key, query.text, component["database_url"].text)
    return component.gives(
        replace(flow.step(component, "sql", [query], query=query.text, connection=DATABASE), is_list=True)
    )


def _tool(flow: Flow, component: Component, kind: str, /, **settings: Value) -> None:
    flow.drawing.put(component.key, kind, component.title, component.place, **settings)
    component.gives(link(component.key, "extension"))


def _pairs(table: Data) -> dict[str, str]:
    if isinstance(table.value, dict):
        return {name: as_text(value) for name, value in table.mapping.items()}
    return {row["key"].text: as_text(row["value"].value) for row in table if row["key"]}
