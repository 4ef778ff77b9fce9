"""Dify's plain chat, completion and agent apps, rewritten as the flows that they amount to."""

import re
from itertools import pairwise

from graphs.engine.values import Value
from graphs.importers.data import Data

_QUERY = "{{#sys.query#}}"
_WITH_PASSAGES = "\n\nAnswer from these passages where they help:\n{{#context#}}"


def as_workflow(mode: str, config: Data) -> Data:
    variables = [
        {"type": kind} | each[kind].mapping for each in config["user_input_form"] for kind in list(each.mapping)[:1]
    ]
    names = [Data(variable)["variable"].text for variable in variables]
    listed = config["dataset_configs"]["datasets"]["datasets"]
    bases = [each["dataset"]["id"].text for each in listed if each["dataset"]["enabled"].value is not False]
    nodes: dict[str, Value] = {"start": {"type": "start", "variables": variables}}
    if mode == "agent-chat":
        nodes["reply"] = _agent(config, names) | {"dataset_ids": bases}
    else:
        if bases:
            nodes["knowledge"] = _retrieval(config, bases)
        nodes["reply"] = _llm(config, names, is_a_chat=mode != "completion", has_passages=bool(bases))
    nodes["answer"] = {"type": "answer", "answer": "{{#reply.text#}}"}
    graph = {
        "nodes": [{"id": key, "data": data} for key, data in nodes.items()],
        "edges": [{"source": source, "target": target} for source, target in pairwise(nodes)],
    }
    return Data({"graph": graph, "features": config.mapping})


def _with_selectors(text: str, names: list[str]) -> str:
    text = re.sub(
        r"\{\{(\w+)\}\}", lambda found: f"{{{{#start.{found[1]}#}}}}" if found[1] in names else found[0], text
    )
    return text.replace("{{#query#}}", _QUERY)


def _retrieval(config: Data, bases: list[str]) -> dict[str, Value]:
    variable = config["dataset_query_variable"].text
    return {
        "type": "knowledge-retrieval",
        "dataset_ids": bases,
        "query_variable_selector": ["start", variable] if variable else ["sys", "query"],
        "multiple_retrieval_config": config["dataset_configs"].mapping,
    }


def _llm(config: Data, names: list[str], is_a_chat: bool, has_passages: bool) -> dict[str, Value]:
    if config["prompt_type"].text == "advanced":
        given = list(config["chat_prompt_config"]["prompt"]) or [config["completion_prompt_config"]["prompt"]]
        messages = [(each["role"].text or "user", each["text"].text) for each in given]
    else:
        messages = [("system" if is_a_chat else "user", config["pre_prompt"].text + _WITH_PASSAGES * has_passages)]
    return {
        "type": "llm",
        "model": config["model"].value,
        "prompt_template": [{"role": role, "text": _with_selectors(text, names)} for role, text in messages],
        "context": {"enabled": has_passages, "variable_selector": ["knowledge", "result"]},
        "memory": {"query_prompt_template": _QUERY} if is_a_chat else None,
        "vision": {"enabled": bool(config["file_upload"]["enabled"] or config["file_upload"]["image"]["enabled"])},
    }


def _agent(config: Data, names: list[str]) -> dict[str, Value]:
    parameters = {
        "model": config["model"].value,
        "instruction": _with_selectors(config["pre_prompt"].text, names),
        "query": _QUERY,
        "tools": config["agent_mode"]["tools"].value,
        "maximum_iterations": config["agent_mode"]["max_iteration"].value,
    }
    return {
        "type": "agent",
        "agent_strategy_name": "function_calling",
        "agent_parameters": {name: {"type": "constant", "value": value} for name, value in parameters.items()},
        "memory": {"window": {"enabled": False}},
    }
