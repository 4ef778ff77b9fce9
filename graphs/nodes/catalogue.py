"""Every node type, in the palette's order."""

from graphs.engine.declaration import Catalogue, NodeType
from graphs.engine.phrases import _
from graphs.nodes import (
    ai_agent,
    approval,
    ask,
    buffer_memory,
    chart,
    chat_history,
    classify,
    code,
    condition,
    constant,
    delay,
    embed_text,
    embedding,
    entry,
    exit,
    expression,
    extra_section,
    for_each,
    hand_over,
    http_request,
    http_service,
    knowledge_search,
    llm,
    llm_response,
    mcp_call,
    merge,
    missing,
    note,
    openapi_call,
    read_feed,
    read_page,
    rerank,
    rerank_config,
    send_mail,
    set_state,
    skill,
    sql,
    structured_output_llm,
    sub_agent,
    subgraph,
    summary_memory,
    switch,
    template,
    tool_calculator,
    tool_chart,
    tool_code,
    tool_datetime,
    tool_graph,
    tool_hand_over,
    tool_http,
    tool_knowledge,
    tool_mcp,
    tool_openapi,
    tool_read_page,
    tool_remember,
    tool_send_mail,
    tool_sql,
    tool_web_search,
    tool_write_file,
    web_search,
    while_loop,
    window_memory,
    write_file,
)
from graphs.nodes.installed import installed_types
from graphs.nodes.support.tools import EXTENSION_OUT, approvable

_MODULES = {
    _("Chat"): (entry, exit, extra_section, chat_history),
    _("Models"): (llm, llm_response, ai_agent, structured_output_llm, classify),
    _("Flow"): (condition, switch, merge, while_loop, for_each, delay, approval, ask, hand_over, subgraph),
    _("Data"): (template, expression, set_state, constant, code, note),
    _("Services"): (http_request, mcp_call, openapi_call, send_mail, http_service),
    _("Tables and files"): (sql, chart, write_file),
    _("Extensions"): (
        tool_calculator,
        tool_datetime,
        tool_http,
        tool_code,
        tool_sql,
        tool_chart,
        tool_write_file,
        tool_send_mail,
        tool_mcp,
        tool_openapi,
        tool_knowledge,
        tool_web_search,
        tool_read_page,
        tool_graph,
        tool_hand_over,
        skill,
        sub_agent,
    ),
    _("Memory"): (buffer_memory, window_memory, summary_memory, tool_remember),
    _("Retrieval"): (knowledge_search, web_search, read_page, read_feed, rerank, rerank_config, embed_text, embedding),
}


def _offered(node: NodeType) -> NodeType:
    return approvable(node) if node.outputs == EXTENSION_OUT else node


OWN_GROUPS = {title: [_offered(module.NODE) for module in modules] for title, modules in _MODULES.items()}
_UNOFFERED = [missing.STEP, missing.TOOL]
_installed = installed_types(taken={node.key for nodes in (*OWN_GROUPS.values(), _UNOFFERED) for node in nodes})

GROUPS = OWN_GROUPS | ({_("Installed"): list(map(_offered, _installed))} if _installed else {})
CATALOGUE: Catalogue = {node.key: node for nodes in (*GROUPS.values(), _UNOFFERED) for node in nodes}
