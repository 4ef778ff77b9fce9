"""Nodes that ask a model."""

from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.engine.values import Value
from graphs.importers.data import Data
from graphs.importers.dify import jinja
from graphs.importers.dify.blocks import ONWARD, Block
from graphs.importers.dify.branches import case_names, switch_on
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref, in_a_prompt, kind_of, schema_of
from graphs.importers.dify.values import empty_of
from graphs.importers.drawing import ImportedModel
from graphs.importers.writing import literal, printed, verbatim

_LIMITS_OF_TOKENS = ("max_tokens", "max_output_tokens", "max_completion_tokens", "num_predict")


def llm(flow: Flow, block: Block) -> None:
    data, settings = block.data, _prompt_of(flow, block)
    schema = data["structured_output"]["schema"].mapping
    if schema and (data["structured_output_enabled"] or data["structured_output_switch_on"]):
        value = replace(
            Ref.of_step(flow.step(block, "structured_output_llm", **settings, schema=schema), "object"), schema=schema
        )
        block.outputs = {
            "structured_output": value,
            "text": replace(value, kind="string", wire=None, is_json_text=True),
        }
    else:
        block.outputs = {"text": Ref.of_step(flow.step(block, "llm_response", **settings), "string")}
    _equip(flow, block)


def classifier(flow: Flow, block: Block) -> None:
    data = block.data
    titles = {each["id"].text: each["name"].text for each in data["classes"]}
    settings = _task_of(flow, block, data["query_variable_selector"])
    if flow.is_read(block.id, "class_name"):  # Classify passes its input on, and not what it chose
        described = {"type": "string", "enum": list(titles.values()), "description": "The one class that fits best"}
        schema = {"type": "object", "properties": {"class": described}, "required": ["class"]}
        chosen = Ref.of_step(flow.step(block, "structured_output_llm", **settings, schema=schema), "object")
        block.outputs = {"class_name": chosen.at("class", "string")}
        switch_on(flow, block, block.outputs["class_name"].value, titles)
    else:
        names = case_names(titles)
        classes = [
            {"name": names[key], "description": "" if names[key] == title else title} for key, title in titles.items()
        ]
        flow.step(block, "classify", **settings, classes=classes)
        block.outlets = {handle: [End(block.key, f"case_{name}")] for handle, name in names.items()}
    if any("{{#" in title for title in titles.values()):
        flow.drawing.missing(
            block.key, _("The description of a class cannot read a name. Move that to the instructions.")
        )
    _equip(flow, block)


def extractor(flow: Flow, block: Block) -> None:
    parameters = {each["name"].text: each for each in block.data["parameters"]}
    properties = {name: _parameter(each) for name, each in parameters.items()}
    required = [name for name, each in parameters.items() if each["required"]]
    schema = {"type": "object", "properties": properties, "required": required}
    found = End(
        flow.step(block, "structured_output_llm", **_task_of(flow, block, block.data["query"]), schema=schema), "output"
    )
    if empty := {name: empty_of(kind_of(each)) for name, each in properties.items() if name not in required}:
        found = flow.extra(
            block, "expression", _("Or its default"), [found], expression=f"dict({literal(empty)}, **input)"
        )
        block.outlets = {ONWARD: [found]}
    value = replace(Ref.of_step(found.node, "object"), schema=schema)
    block.outputs = {name: value.at(name) for name in properties}
    block.outputs |= {"__is_success": Ref("", "1", "number"), "__reason": Ref("", "''", "string")}
    if flow.is_read(block.id, "__is_success"):
        flow.drawing.changed(block.key, _("If nothing can be extracted, it fails. Wire its port “error” to go on."))
    _equip(flow, block)


def give_model(flow: Flow, block: Block, model: Data) -> None:
    given = model["completion_params"]
    limit = next((given[name].whole(0, 0, 10**7) for name in _LIMITS_OF_TOKENS if given[name]), None)
    chosen = ImportedModel((model["name"] or model["model"]).text, given["temperature"].number(0, 2), limit or None)
    flow.drawing.wire(link := flow.drawing.model(chosen), block.key, "llm")
    if others := [
        name for name, value in given.mapping.items() if value and name not in ("temperature", *_LIMITS_OF_TOKENS)
    ]:
        sentence = _(
            "These parameters were left out: %(names)s. A connection can set them.", names=", ".join(sorted(others))
        )
        flow.drawing.changed(link.node, sentence)


def turns_remembered(memory: Data) -> int | None:
    """The present turn takes one place in Dify's window."""
    return memory["window"]["size"].whole(10, 1, 10_000) - 1 if memory["window"]["enabled"] else None


def as_context(ref: Ref) -> str:
    if ref.kind == "array[passage]":
        return printed(f"{ref.value} | join('\\n', 'text')")
    if ref.kind == "array[object]":
        return printed(f"{ref.value} | join('\\n', 'content')")
    return printed(f"{ref.value} | join('\\n')") if ref.kind.startswith("array") else in_a_prompt(ref)


def _equip(flow: Flow, block: Block) -> None:
    give_model(flow, block, block.data["model"])
    if flow.is_a_chat and (memory := block.data["memory"]):
        turns = turns_remembered(memory)
        flow.drawing.give_history(block.key, None if turns is None else 2 * turns)
    if block.kind != "llm":
        flow.drawing.changed(
            block.key, _("The prompt around your instructions is Provod's, so the model may choose otherwise.")
        )
    seen = block.data["vision"]["configs"]["variable_selector"].texts
    if block.data["vision"]["enabled"] and seen and (ref := flow.ref(block, seen)).group == "steps":
        if ref.wire and not ref.may_be_skipped:
            flow.drawing.feed(ref.wire, block.key)
        else:
            flow.drawing.missing(
                block.key, _("It sees the attachments, and not the pictures that an earlier step gave.")
            )


def _task_of(flow: Flow, block: Block, query: Data) -> dict[str, Value]:
    return {
        "instructions": flow.template(block, (block.data["instruction"] or block.data["instructions"]).text),
        "prompt": in_a_prompt(flow.ref(block, query.texts)),
        "attachments": bool(block.data["vision"]["enabled"]),
    }


def _parameter(parameter: Data) -> dict[str, Value]:
    description = parameter["description"].text + (
        "" if parameter["required"] else " (Leave it out if it is not there.)"
    )
    options = {"enum": parameter["options"].texts} if parameter["options"] else {}
    return schema_of(parameter["type"].text) | options | {"description": description.strip()}


def _prompt_of(flow: Flow, block: Block) -> dict[str, Value]:
    messages, system = _messages_of(flow, block), []
    while messages and messages[0]["role"] == "system":
        system.append(messages.pop(0)["content"])
    if flow.is_a_chat and (memory := block.data["memory"]):
        query = memory["query_prompt_template"].text or "{{#sys.query#}}"
        messages.append({"role": "user", "content": flow.template(block, query)})
    elif not messages:
        messages.append({"role": "system", "content": system.pop() if system else verbatim(" ")})
    if messages[-1]["role"] != "user" or any(each["role"] == "system" for each in messages):
        flow.drawing.changed(
            block.key,
            _("Its messages were rearranged: a prompt here has one system message, and ends with the user's."),
        )
    examples = [each | {"role": "assistant" if each["role"] == "assistant" else "user"} for each in messages[:-1]]
    return {
        "instructions": "\n\n".join(system),
        "examples": examples,
        "prompt": messages[-1]["content"],
        "attachments": bool(block.data["vision"]["enabled"]),
    }


def _messages_of(flow: Flow, block: Block) -> list[dict[str, str]]:
    data, given = block.data, block.data["prompt_template"]
    context = (
        as_context(flow.ref(block, data["context"]["variable_selector"].texts)) if data["context"]["enabled"] else ""
    )

    def content_of(message: Data) -> str:
        if message["edition_type"].text == "jinja2":
            variables = flow.named_refs(block, data["prompt_config"]["jinja2_variables"])
            return jinja.rewritten(flow, block, message["jinja2_text"].text, variables)
        return flow.template(block, message["text"].text.replace("{{#histories#}}", ""), context=context)

    listed = [given] if isinstance(given.value, dict) else list(given)  # one, for a model that completes text
    messages = ({"role": each["role"].text or "user", "content": content_of(each)} for each in listed)
    return [message for message in messages if message["content"].strip()]
