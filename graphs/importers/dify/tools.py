"""Plugins that we have a counterpart for, agents, and the search of knowledge."""

import re
from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.importers.data import Data
from graphs.importers.dify import data_plugins, mcp, openapi
from graphs.importers.dify.blocks import ONWARD, Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.models import as_context, give_model, turns_remembered
from graphs.importers.dify.references import Ref, in_a_prompt
from graphs.importers.dify.tool_parameters import provider_type
from graphs.importers.drawing import DATABASE, SEARCH_SERVICE, Drawing, NoCounterpart
from graphs.importers.queries import CHOOSE_A_DATABASE

_SEARCHES = (
    "tavily_search",
    "ddgo_search",
    "searxng_search",
    "google_search",
    "bing_web_search",
    "brave_search",
    "serper",
    "jina_search",
)
_READERS = ("jina_reader", "webscraper", "scrape")
_AGENT_TOOLS = {"current_time": "tool_datetime", "eval_expression": "tool_calculator"}
_AGENT_TOOLS |= dict.fromkeys(_SEARCHES, "tool_web_search") | dict.fromkeys(_READERS, "tool_read_page")
_AGENT_TOOLS |= dict.fromkeys((*data_plugins.QUERIES, "table_schema"), "tool_sql")
_AGENT_TOOLS |= dict.fromkeys(data_plugins.EXPORTS, "tool_write_file")
_AGENT_TOOLS |= dict.fromkeys(("bar_chart", "line_chart", "pie_chart"), "tool_chart")
_USUAL_STRATEGY = re.compile(r"function_?call|react", re.IGNORECASE)
_IN_DIFYS_SHAPE = """\
[
    {
        "content": each["text"],
        "title": each["source"],
        "url": each["url"],
        "metadata": {"score": each["score"], "document_name": each["source"]},
    }
    for each in input
]"""


def tool(flow: Flow, block: Block) -> None:
    name = block.data["tool_name"].text if provider_type(block.data) == "builtin" else ""
    given = block.data["tool_parameters"]
    if provider_type(block.data) == "mcp":
        mcp.call(flow, block)
    elif provider_type(block.data) == "api":
        openapi.call(flow, block)
    elif name == mcp.PLUGINS_CALL:
        mcp.call_by_plugin(flow, block)
    elif name in _SEARCHES:
        flow.step(block, "web_search", query=_template(flow, block, given["query"]), connection=SEARCH_SERVICE)
        results = Ref.of_step(block.key, "array[object]")
        block.outputs = {"json": results, "text": replace(results, kind="string", wire=None, is_json_text=True)}
        flow.drawing.changed(block.key, _("It searches with your own service. Each result has a title, url and text."))
    elif name in _READERS:
        flow.step(block, "read_page", url=_template(flow, block, given["url"]))
        block.outputs = {"text": Ref.of_step(block.key, "string")}
        flow.drawing.changed(block.key, _("Provod reads the page itself, as Markdown, and runs none of its scripts."))
    elif name in data_plugins.QUERIES and data_plugins.QUERIES[name][0] in given.mapping:
        data_plugins.query(flow, block)
    elif name in data_plugins.EXPORTS:
        data_plugins.export(flow, block)
    elif name in data_plugins.MAILS and "email_content" in given.mapping:
        data_plugins.mail(flow, block)
    elif name and data_plugins.feed_address_in(block):
        data_plugins.feed(flow, block)
    elif name == "current_time":
        flow.step(block, "expression", expression="now[:10] ~ ' ' ~ now[11:19]")
        block.outputs = {"text": Ref.of_step(block.key, "string")}
        flow.drawing.changed(block.key, _("It gives the time in UTC, as year-month-day and the hour."))
    else:
        raise NoCounterpart(_("The plugin %(name)s has no counterpart.", name=_plugin_name(block.data)))


def agent(flow: Flow, block: Block) -> None:
    strategy, drawing = block.data["agent_strategy_name"].text, flow.drawing
    if not _USUAL_STRATEGY.search(strategy):
        raise NoCounterpart(_("The plugin %(name)s has no counterpart.", name=strategy or "agent"))
    given = block.data["agent_parameters"]
    instructions = [_template(flow, block, given["instruction"])]
    if isinstance(given["context"]["value"].value, list):
        instructions.append(as_context(flow.ref(block, given["context"]["value"].texts)))
    flow.step(
        block,
        "ai_agent",
        instructions="\n\n".join(filter(None, instructions)),
        prompt=_template(flow, block, given["query"]) or "{{ message }}",
        max_steps=given["maximum_iterations"]["value"].whole(9, 1, 199) + 1,  # and one for the answer
    )
    block.outputs = {"text": Ref.of_step(block.key, "string")}
    give_model(flow, block, given["model"]["value"])
    if flow.is_a_chat and block.data["memory"]:
        drawing.give_memory(block.key, turns_remembered(block.data["memory"]))
    listed = [each for each in given["tools"]["value"] if each["enabled"].value is not False]
    tools = [_agent_tool(drawing, each) for each in listed if not mcp.is_of_mcp(each) and provider_type(each) != "api"]
    tools += openapi.agents_tools(flow, block, [each for each in listed if provider_type(each) == "api"])
    tools += mcp.agents_tools(flow, block, list(filter(mcp.is_of_mcp, listed)))
    tools += [drawing.shared("tool_knowledge", knowledge=_base_name(each)) for each in block.data["dataset_ids"].texts]
    drawing.wire_all([End(key, "extension") for key in tools], block.key, "extensions")


def retrieval(flow: Flow, block: Block) -> None:
    data, drawing = block.data, flow.drawing
    bases, options = data["dataset_ids"].texts, data["multiple_retrieval_config"]
    query = flow.ref(block, data["query_variable_selector"].texts)
    base = _base_name(" + ".join(each[:8] for each in bases))
    flow.step(
        block, "knowledge_search", query=in_a_prompt(query), knowledge=base, top_k=options["top_k"].whole(4, 1, 200)
    )
    block.outputs = {"result": Ref.of_step(block.key, "array[passage]")}
    if flow.is_read(block.id, "result"):
        found = End(block.key, "output")
        reshaped = flow.extra(block, "code", _("Passages"), [found], code=_IN_DIFYS_SHAPE)
        block.outlets, block.outputs = {ONWARD: [reshaped]}, {"result": Ref.of_step(reshaped.node, "array[object]")}
    drawing.to_choose(block.key, _("An export holds no documents. Upload them to a knowledge base, and choose that."))
    if len(bases) > 1:
        drawing.changed(block.key, _("It searched several bases. Put their documents into one."))
    if options["reranking_enable"] or options["score_threshold"]:
        drawing.changed(block.key, _("It ranks by words and meaning. Its reranker and its lowest score were left out."))
    if data["metadata_filtering_mode"].text not in ("", "disabled"):
        drawing.missing(block.key, _("Passages cannot be filtered by metadata."))


def _base_name(dataset: str) -> str:
    return f"Dify {dataset if '+' in dataset else dataset[:8]}".strip()


def _plugin_name(tool: Data) -> str:
    provider = (tool["provider_name"] or tool["provider_id"]).text.rpartition("/")[2]
    return f"{provider}/{tool['tool_name'].text}"


def _template(flow: Flow, block: Block, given: Data) -> str:
    if given["type"].text == "variable":
        return in_a_prompt(flow.ref(block, given["value"].texts))
    return flow.template(block, given["value"].text)


def _agent_tool(drawing: Drawing, tool: Data) -> str:
    is_builtin = provider_type(tool) == "builtin"
    kind = _AGENT_TOOLS.get(tool["tool_name"].text) if is_builtin else None
    if kind == "tool_web_search":
        key = drawing.shared(kind, connection=SEARCH_SERVICE)
        drawing.changed(key, _("It searches with your own service. Each result has a title, url and text."))
        return key
    if kind == "tool_sql":
        drawing.to_choose(key := drawing.shared(kind, connection=DATABASE), CHOOSE_A_DATABASE)
        return key
    if kind:
        return drawing.shared(kind)
    title = (tool["tool_label"] or tool["tool_name"]).text
    if is_builtin and tool["tool_name"].text in data_plugins.MAILS:
        return drawing.mail_tool(drawing.new_id(title, "mail"), title, None)
    original = {name: value for name, value in tool.mapping.items() if name != "schemas"}
    reason = _("The plugin %(name)s has no counterpart.", name=_plugin_name(tool))
    return drawing.mark(drawing.new_id(title, "tool"), "missing_tool", title, None, reason, original=original)
