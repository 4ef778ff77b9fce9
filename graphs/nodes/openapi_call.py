from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.fairness import in_thread
from graphs.engine.file_values import files_in, is_only_files
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV
from graphs.inputs.files import File
from graphs.nodes.http_request import RETRIES
from graphs.nodes.support.offers import ARGUMENTS, PickOne, arguments_of
from graphs.nodes.support.openapi import SERVER_SETTINGS, SPEC, advise_on_operations, call, offers_of
from graphs.nodes.support.services import SERVICE_PORT
from graphs.web.openapi.document import document_of


async def run(step: Step) -> Outputs:
    document, name = await in_thread(document_of, step.settings["spec"]), step.settings["operation"]
    if fault := document.fault_of(name):
        raise Failure(fault)
    [operation] = document.chosen([name])
    return {"output": await call(step, document, operation, await arguments_of(step), _files, step.settings["retries"])}


async def _files(given: Value) -> list[File]:
    if given != [] and not is_only_files(given):
        raise Failure(_("A file is needed, such as files[0], but this was given: %(value)s", value=as_text(given)[:80]))
    return files_in(given)


NODE = NodeType(
    key="openapi_call",
    title=_("OpenAPI call"),
    icon="file-cog",
    help=_("Calls one operation of a REST API, with no model, and gives the response's JSON or text, or else a file."),
    inputs=(Port("input", RV), SERVICE_PORT),
    outputs=(Port("output", RV),),
    settings=(
        SPEC,
        PickOne("operation", _("Operation"), required=True, listing=offers_of, depends_on=("spec",)),
        ARGUMENTS,
        *SERVER_SETTINGS,
        RETRIES,
    ),
    glance="operation",
    run=run,
    advise=lambda node: advise_on_operations(node, "operation", [node.settings["operation"]]),
)
