"""The files in a program's request: as Base64, as a data URL, or at an address."""

import base64
import mimetypes
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from chat.attachments.store import StoredFiles
from graphs.documents.reading import suffix_of
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure
from graphs.engine.values import Value
from graphs.infra.database import in_database
from graphs.inputs.attaching import attach
from graphs.inputs.files import File
from graphs.models.connections import common_reach
from graphs.web.pages import fetch


class GivenFile(NamedTuple):
    name: str
    data: str


def in_a_part(part: Value) -> GivenFile | None:
    """Of a message's content, as OpenAI's clients write it."""
    match part:
        case {"type": "image_url", "image_url": {"url": str(url)} | str(url)}:
            return GivenFile("picture", url)
        case {"type": "file", "file": {"file_data": str(data), **more}}:
            return GivenFile(str(more.get("filename") or "file"), data)
        case {"type": "input_image", "image_url": str(url)}:
            return GivenFile("picture", url)
        case {"type": "input_file", "file_data": str(data)} | {"type": "input_file", "file_url": str(data)}:
            return GivenFile(str(part.get("filename") or "file"), data)
    return None


async def stored(store: StoredFiles, given: GivenFile, is_sent_again: bool = False) -> File:
    """Raises Failure."""
    if given.data[:8].lower().startswith(("http://", "https://")):
        page = await fetch(given.data, await in_database(common_reach))
        suffix, content = page.suffix, page.content
    else:
        suffix, content = await in_thread(_decoded, given)
    name = given.name if suffix_of(given.name) else given.name + suffix
    return await (store.attach_once(name, content) if is_sent_again else attach(store, name, content))


def _decoded(given: GivenFile) -> tuple[str, bytes]:
    head, _comma, data = given.data.partition(",") if given.data.startswith("data:") else (";base64", "", given.data)
    suffix = mimetypes.guess_extension(head.removeprefix("data:").partition(";")[0]) or ""
    try:
        is_encoded = head.endswith(";base64")
        return suffix, base64.b64decode("".join(data.split()), validate=True) if is_encoded else unquote_to_bytes(data)
    except ValueError:
        raise Failure(f"“{given.name[:80]}” is not Base64, a data URL or an http address.") from None
