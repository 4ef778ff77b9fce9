from functools import partial

from graphs.engine.declaration import NodeType, Role, Settings
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.inputs.files import File
from graphs.inputs.opening import references_of_the_conversation
from graphs.nodes.support.offers import PickMany
from graphs.nodes.support.openapi import SERVER_SETTINGS, SPEC, advise_on_operations, behind, call, offers_of
from graphs.nodes.support.services import SERVICE_PORT, service_named_by, service_of
from graphs.nodes.support.tools import ASKS_BEFORE_CHANGES, EXTENSION_OUT, READS_FREELY, Tool, files_named
from graphs.web.openapi.document import document_of
from graphs.web.openapi.operations import Operation
from graphs.web.openapi.requests import arguments_to_send


async def resolve(step: Step) -> list[Tool]:
    document, names = await in_thread(document_of, step.settings["spec"]), step.settings["operations"]
    if fault := next(filter(None, map(document.fault_of, names)), None):
        remark = _("Some tools of “%(node)s” were missing, so the agent went on without them.", node=step.node.name)
        step.note(remark, True, fault)
    service = await service_of(step)

    def tool(operation: Operation) -> Tool:
        return Tool(
            operation.id,
            operation.description,
            behind(service, operation).schema,
            partial(call, step, document, operation, files_of=partial(_files, step)),
            fixed={operation.method: f"{operation.path} ({service_named_by(step.node) or document.title})"},
            as_sent=partial(arguments_to_send, behind(service, operation)),
            only_reads=operation.only_reads,
        )

    return await in_thread(lambda: list(map(tool, document.chosen(names))))


def changes_something(settings: Settings) -> bool:
    """Whether an operation that a node has chosen does more than read. A faulty document has none."""
    try:
        return not all(each.only_reads for each in document_of(settings["spec"]).chosen(settings["operations"]))
    except Failure:
        return False


async def _files(step: Step, given: Value) -> list[File]:
    return files_named(step, given, await references_of_the_conversation(step))


NODE = NodeType(
    key="tool_openapi",
    title=_("OpenAPI tools"),
    icon="file-cog",
    role=Role.CONFIG,
    help=_("Gives an agent the operations of a REST API, from its OpenAPI document."),
    inputs=(SERVICE_PORT,),
    outputs=EXTENSION_OUT,
    settings=(
        SPEC,
        PickMany(
            "operations", _("Operations"), help=_("Empty: all that only read."), listing=offers_of, depends_on=("spec",)
        ),
        *SERVER_SETTINGS,
        READS_FREELY,
    ),
    settings_when_added=ASKS_BEFORE_CHANGES,
    glance="operations",
    run=resolve,
    advise=lambda node: advise_on_operations(node, "operations", node.settings["operations"]),
)
