"""What the OpenAPI tools and the OpenAPI step share: their settings, their warnings, and the call itself."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

from graphs.credentials.service import QUERY, HttpService
from graphs.engine import limits
from graphs.engine.checker import setting_warning
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.plan import PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.settings import Line, Number, Rows, Setting
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.inputs.files import File
from graphs.nodes.support.offers import Offer
from graphs.nodes.support.services import SERVICE_CONNECTION, SERVICE_PORT, Services, service_of, service_of_node
from graphs.web.openapi.document import Document, document_of
from graphs.web.openapi.operations import Operation
from graphs.web.openapi.requests import request_for
from graphs.web.openapi.servers import address_of
from graphs.web.sending import Request, send_request
from graphs.web.uploads import Upload, uploads_of


@dataclass(frozen=True)
class Spec(Setting):
    """An OpenAPI document, as text or as an object. It is uploaded or fetched, not typed."""

    default: Value = ""
    widget = "openapi"
    longest = limits.FILES_CHARS

    def check_kind(self, value: Value) -> None:
        if value == "":
            raise Failure(_("Upload a document, or give its address."))
        document_of(value)


def _check_header(value: str) -> None:
    if not value.isprintable():
        raise Failure(_("A header's value holds a line break or another control character."))


SPEC = Spec("spec", _("OpenAPI document"), help=_("OpenAPI 3.0, 3.1 or Swagger 2, as JSON or YAML."))
SERVER_SETTINGS = (
    SERVICE_CONNECTION,
    Line(
        "url",
        _("Server's address"),
        placeholder="https://example.com/v1",
        help=_("Empty: the connection's, or else the document's. With a connection, a path under its address."),
    ),
    Rows(
        "headers",
        _("Headers"),
        columns=(Line("name", _("Name")), Line("value", _("Value"), verify=_check_header)),
        help=_("These are part of the graph. Keep credentials in an HTTP service instead."),
    ),
    Number("timeout", _("Timeout, seconds"), 30, minimum=0.1, maximum=300),
)


async def offers_of(node: PlannedNode, services: Services) -> list[Offer]:
    if not node.settings["spec"]:
        raise Failure(_("Its operations are listed here once it has a document."))
    try:
        service = await service_of_node(node, services)
    except Failure:  # the checker says so, and the operations can be chosen meanwhile
        service = None

    def offers() -> list[Offer]:
        operations = (behind(service, each) for each in document_of(node.settings["spec"]).operations.values())
        return [
            Offer(
                each.id,
                str(each.fault or each.for_a_list),
                each.schema,
                each.only_reads,
                is_default=each.only_reads and not each.fault,
            )
            for each in operations
        ]

    return await in_thread(offers)


def behind(service: HttpService | None, operation: Operation) -> Operation:
    """Without the parameter that the service fills in."""
    if not service:
        return operation
    place, name = ("query", service.parameter) if service.auth == QUERY else ("header", service.header)
    return operation.without((place, name.lower()))


def advise_on_operations(node: PlannedNode, setting: str, names: list[str]) -> Iterator[Problem]:
    document = document_of(node.settings["spec"])
    if fault := next(filter(None, map(document.fault_of, names)), None):
        yield setting_warning(node, setting, fault)
    elif not document.chosen(names):
        yield setting_warning(node, setting, _("No operation of the document only reads. Tick those that it may call."))
    if node.settings["connection"] or any(wire.target_port == SERVICE_PORT.name for wire in node.wires_in):
        return
    try:
        for operation in document.chosen(names)[:1]:
            address_of(document, operation, node.settings["url"])
    except Failure as failure:
        yield setting_warning(node, "url", failure.sentence)


async def call(
    step: Step,
    document: Document,
    operation: Operation,
    arguments: dict[str, Value],
    files_of: Callable[[Value], Awaitable[list[File]]],
    retries: int = 0,
) -> Value:
    """`files_of` gives the files that an argument stands for, or raises Failure."""

    async def uploads(value: Value) -> list[Upload]:
        return await uploads_of(step, await files_of(value))

    async def request() -> Request:
        service = await service_of(step)
        base, path = address_of(document, operation, step.settings["url"], service.base_url if service else "")
        made = await request_for(behind(service, operation), base, path, arguments, uploads)
        return made._replace(
            headers=made.headers | {row["name"].title(): row["value"] for row in step.settings["headers"]}
        )

    async def work() -> Value:
        made = await request()
        is_safe_to_repeat = made.method not in ("POST", "PATCH") or "Idempotency-Key" in made.headers
        return await send_request(step, made, retries if is_safe_to_repeat else 0)

    if step.run.blocks_effects:
        await request()  # a test still shows arguments that do not fit
    return await step.once(work, effect=not operation.only_reads)
