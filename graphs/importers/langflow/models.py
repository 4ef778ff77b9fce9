"""Models, agents and structured output."""

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.engine.values import Value
from graphs.importers.data import Data
from graphs.importers.drawing import ImportedModel
from graphs.importers.langflow.flow import AS_TOOL, Component, Flow, Given, link
from graphs.importers.writing import as_name

_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean", "dict": "object", "list": "array"}
_LINKS = ("model", "llm", "agent_llm", "language_model")


def model(flow: Flow, component: Component) -> None:
    is_asked = component.used != ["model_output"]
    llm = flow.drawing.model(_model_of(component), None if is_asked else component.place)
    outputs = {"model_output": Given(wire=llm)}
    if is_asked:
        reads, settings = _prompt_of(flow, component)
        outputs = dict.fromkeys(component.used, flow.step(component, "llm_response", reads, **settings)) | outputs
        flow.drawing.wire(llm, component.key, "llm")
    component.outputs = outputs


def agent(flow: Flow, component: Component) -> None:
    drawing, key = flow.drawing, component.key
    tools, steps = _tools_of(flow, component), component["max_iterations"].whole(15, 1, 200)
    reads, settings = _prompt_of(flow, component)
    if AS_TOOL in component.used:
        described = next(iter(component["tools_metadata"]), Data({}))
        description = (described["description"] or component["agent_description"] or component.node["description"]).text
        name = as_name(described["name"].text or component.title)
        named = {
            "name": name if name.isascii() and name not in ("", "Agent") else key,
            "description": " ".join(description.split()),
        }
        drawing.put(
            key,
            "sub_agent",
            component.title,
            component.place,
            **named,
            instructions=settings["instructions"],
            max_steps=steps,
        )
        drawing.wire_all(tools, key, "tools")
        component.outputs = {AS_TOOL: link(key, "extension")}
    elif component.used == ["structured_response"] and not flow.wired(component, "tools"):
        component.gives(flow.step(component, "structured_output_llm", reads, **settings, schema=_schema_of(component)))
    else:
        said = flow.step(component, "ai_agent", reads, **settings, max_steps=steps)
        component.gives(said)
        drawing.wire_all(tools, key, "extensions")
        _give_memory(flow, component)
        if "structured_response" in component.used and component.outputs:
            instructions = flow.given(component, "format_instructions").text
            shaped = flow.extra(
                component,
                "structured_output_llm",
                _("As a value"),
                [said],
                instructions=instructions,
                schema=_schema_of(component),
            )
            drawing.wire(_llm_of(flow, component), shaped.after[0].node, "llm")
            component.outputs["structured_response"] = shaped
    drawing.wire(_llm_of(flow, component), key, "llm")


def structured_output(flow: Flow, component: Component) -> None:
    """It finds any number of objects. Where it finds one, its first output is that."""
    reads, settings = _prompt_of(flow, component)
    listed = {"type": "array", "items": _schema_of(component)}
    schema = {"type": "object", "properties": {"results": listed}, "required": ["results"]}
    made = flow.step(component, "structured_output_llm", reads, **settings, schema=schema)
    flow.drawing.wire(_llm_of(flow, component), component.key, "llm")
    order = {"after": made.after, "is_conditional": made.is_conditional}
    one = Given.of(f"({made.value}.results[0] if {made.value}.results | length == 1 else {made.value})", **order)
    rows = Given.of(f"{made.value}.results", **order, is_list=True)
    component.outputs = {name: rows if "dataframe" in name else one for name in component.used}


def _prompt_of(flow: Flow, component: Component) -> tuple[list[Given], dict[str, Value]]:
    system, asked = flow.given(component, "system_prompt", "system_message"), flow.given(component, "input_value")
    instructions = system.text.replace("{current_date}", "{{ now[:10] }}").replace("{optional_user_context}", "")
    settings = {
        "instructions": instructions.replace("{model_name}", _model_of(component).name or "a language model"),
        "prompt": asked.text or ("{{ message }}" if flow.is_a_chat else "Go ahead."),
    }
    return [system, asked], settings


def _model_of(component: Component) -> ImportedModel:
    chosen = component["model"]
    if chosen and isinstance(chosen.value, list):
        chosen = next(iter(chosen))["name"]
    name = component["model_name"] or component["model_id"] or chosen
    return ImportedModel(
        name.text, component["temperature"].number(0, 2), component["max_tokens"].whole(0, 0, 10**7) or None
    )


def _llm_of(flow: Flow, component: Component) -> End:
    links = [each.wire for each in flow.wired(component, *_LINKS) if each.wire and each.wire.port == "llm"]
    return links[0] if links else flow.drawing.model(_model_of(component))


def _tools_of(flow: Flow, component: Component) -> list[End]:
    tools = [each.wire for each in flow.wired(component, "tools") if each.wire]
    if component.used == ["structured_response"] and not tools:
        return []
    own = {"tool_datetime": component["add_current_date_tool"], "tool_calculator": component["add_calculator_tool"]}
    kinds = {flow.drawing.cards[tool.node].type for tool in tools}
    return tools + [
        End(flow.drawing.shared(kind), "extension") for kind, is_on in own.items() if is_on and kind not in kinds
    ]


def _give_memory(flow: Flow, component: Component) -> None:
    searches_it = any(source.kind == "MemoryBase" for source, _output in component.sources.get("tools", ()))
    turns = component["n_messages"].whole(100, 0, 20_000) // 2
    if searches_it or (flow.is_a_chat and turns):
        flow.drawing.give_memory(component.key, None if searches_it else turns)


def _schema_of(component: Component) -> dict[str, Value]:
    def described(row: Data) -> dict[str, Value]:
        one = {"type": _TYPES.get(row["type"].text, "string")}
        schema = {"type": "array", "items": one} if row["multiple"].text.lower() == "true" else one
        return schema | {"description": row["description"].text}

    properties = {row["name"].text: described(row) for row in component["output_schema"]}
    return {"type": "object", "properties": properties, "required": list(properties)}
