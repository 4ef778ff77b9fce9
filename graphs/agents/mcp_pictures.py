"""Stores the pictures that an MCP server gives, as files of the run."""

import base64
import mimetypes
from itertools import islice
from typing import Any

from graphs.agents import mcp_content
from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.inputs.attaching import read_attachment
from graphs.inputs.files import FILES_PER_MESSAGE, File
from graphs.nodes.support.services import services_of


async def store_pictures(step: Step, stem: str, blocks: list[Any]) -> dict[int, File]:
    """One that cannot be stored is described to the model, as other bytes are."""
    files, pictures = {}, mcp_content.pictures_in(blocks)
    for number, (place, picture) in enumerate(islice(pictures.items(), FILES_PER_MESSAGE), 1):
        name = f"{stem}{f'-{number}' * (len(pictures) > 1)}{mimetypes.guess_extension(picture.type) or ''}"
        try:
            files[place] = await _store(step, name, picture.data)
        except Failure as failure:
            step.note(_("A picture from a tool was left out."), in_chat=True, cause=failure.sentence)
    if len(pictures) > FILES_PER_MESSAGE:
        cause = _("A message takes at most %(limit)s files.", limit=FILES_PER_MESSAGE)
        step.note(_("A picture from a tool was left out."), in_chat=True, cause=cause)
    return files


async def _store(step: Step, name: str, encoded: str) -> File:
    try:
        content = base64.b64decode(encoded)
    except ValueError:
        raise Failure(_("It is not valid Base64.")) from None
    whole = await read_attachment(name, content)
    if not whole.picture:
        raise Failure(whole.caution)
    return await services_of(step).files.keep(name, content, whole)
