from collections.abc import Iterator

from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.nodes.support.services import SERVICE_PORT
from graphs.nodes.support.tools import (
    ASKS_BEFORE_CHANGES,
    DESCRIPTION,
    EXTENSION_OUT,
    PARAMETERS,
    READS_FREELY,
    Arguments,
    Tool,
    advise_on_names,
    declared,
    name_setting,
    parameter_names,
    refuse_missing,
    schema_of,
)
from graphs.templating.templates import variables
from graphs.web.request import REQUEST_SETTINGS, advise_on_request, only_reads, send


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> Value:
        arguments = declared(step, arguments)
        refuse_missing(
            row["name"] for row in settings["parameters"] if row["required"] and arguments[row["name"]] is None
        )
        return await send(step, step.names, arguments=arguments)

    settings = step.settings
    parameters = schema_of(settings["parameters"])
    return [Tool(settings["name"], settings["description"], parameters, call, only_reads=only_reads(settings))]


def advise(node: PlannedNode) -> Iterator[Problem]:
    settings = node.settings
    yield from advise_on_request(node)
    yield from advise_on_names(node, "url", variables(settings["url"]))
    yield from advise_on_names(node, "body", variables(settings["body"]))
    yield from advise_on_names(
        node, "headers", (name for row in settings["headers"] for name in variables(row["value"]))
    )


NODE = NodeType(
    key="tool_http",
    title=_("HTTP tool"),
    icon="webhook",
    role=Role.CONFIG,
    help=_("Lets an agent make one kind of request. The templates can read the parameters."),
    inputs=(SERVICE_PORT,),
    outputs=EXTENSION_OUT,
    settings=(name_setting("http"), DESCRIPTION, PARAMETERS, *REQUEST_SETTINGS, READS_FREELY),
    settings_when_added=ASKS_BEFORE_CHANGES,
    own_names=parameter_names,
    glance="name",
    run=resolve,
    advise=advise,
)
