"""The bodies of requests that send files: a multipart form, or one file by itself."""

import re
from typing import NamedTuple

from graphs.engine.fairness import in_thread
from graphs.engine.file_values import files_in, is_only_files, is_stored_file
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Line, Rows
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.inputs.files import BULK_FILE_BYTES, File, content_of
from graphs.nodes.support.services import services_of
from graphs.templating.sources import Expression, LineTemplate
from graphs.templating.templates import render, value_of

UPLOAD_SETTINGS = (
    Rows(
        "form",
        _("Multipart form"),
        columns=(Line("name", _("Name")), LineTemplate("value", _("Value"))),
        named=False,
        help=_("In place of a body. A value such as {{ files[0] }} sends that file, and a list of files sends each."),
    ),
    Expression(
        "file", _("File as the body"), placeholder="files[0]", help=_("In place of a body: the file's own bytes.")
    ),
)
ONE_BODY = _("A request has one body. Fill in only one of “Body”, “Multipart form” and “File as the body”.")

_ONE_VALUE = re.compile(r"\s*\{\{-?(?P<expression>(?:(?!\{\{|\}\}).)*?)-?\}\}\s*", re.DOTALL)


class Upload(NamedTuple):
    name: str
    content: bytes
    type: str


Field = tuple[str, str | Upload]


def has_several_bodies(settings: Value) -> bool:
    return sum(bool(settings[name]) for name in ("body", "form", "file")) > 1


async def upload_of(step: Step, names: dict[str, Value]) -> tuple[bytes, str] | None:
    """The body and its Content-Type, if the step's settings ask for a form or a file. Raises Failure."""
    settings = step.settings
    if has_several_bodies(settings):
        raise Failure(ONE_BODY)
    if settings["file"]:
        if not is_stored_file(file := await value_of(settings["file"], names)):
            raise Failure(
                _("“File as the body” must give a file, but gives: %(value)s", value=as_text([file])[1:-1][:80])
            )
        return await content_of(services_of(step).files, file), _plain(file["type"])
    if not settings["form"]:
        return None
    from urllib3 import encode_multipart_formdata

    fields = [field for row in settings["form"] for field in await _fields(step, row["name"], row["value"], names)]
    return await in_thread(encode_multipart_formdata, fields)


async def _fields(step: Step, name: str, template: str, names: dict[str, Value]) -> list[Field]:
    """A field that is one value, and null, is left out. If that was to be a file, the request fails instead."""
    if not (found := _ONE_VALUE.fullmatch(template)):
        return [(name, _encodable(await render(template, names)))]
    value = await value_of(found["expression"].strip(), names)
    if value in (None, []) and re.search(r"\b(all_)?files\b", template):
        raise Failure(_("There is no file for the form's field “%(name)s”.", name=name))
    if not is_only_files(value):
        return [] if value is None else [(name, _encodable(as_text(value)))]
    return [(name, upload) for upload in await uploads_of(step, files_in(value))]


async def uploads_of(step: Step, files: list[File]) -> list[Upload]:
    """Raises Failure."""
    if sum(file["size"] for file in files) > BULK_FILE_BYTES:
        raise Failure(_("The files are larger than the limit of %(limit)s MB.", limit=BULK_FILE_BYTES // 10**6))
    store = services_of(step).files
    return [Upload(file["name"], await content_of(store, file), _plain(file["type"])) for file in files]


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _plain(kind: str) -> str:
    """Code may have changed a file's value, and its type goes into a header."""
    return kind if re.fullmatch(r"[\w.+-]+/[\w.+-]+", kind, re.ASCII) else "application/octet-stream"
