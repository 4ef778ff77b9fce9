"""What an MCP server returns, as text and pictures for a model."""

import base64
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text
from graphs.inputs.files import File

_LINK = re.compile(r'<resource_link uri=("(?:[^"\\]|\\["\\])*")')


class EncodedPicture(NamedTuple):
    type: str
    data: str  # in Base64


def pictures_in(blocks: Iterable[Any]) -> dict[int, EncodedPicture]:
    """By their places among the blocks of a result, or the contents of a resource."""
    found = {}
    for place, block in enumerate(getattr(each, "resource", each) for each in blocks):
        data = getattr(block, "data", None) or getattr(block, "blob", None)
        if data and (kind := block.mime_type or "").startswith("image/") and kind != "image/svg+xml":
            found[place] = EncodedPicture(kind, data)
    return found


def of_result(result: Any, stored: dict[int, File]) -> str:
    """`stored` has the pictures that go with the text, by their places."""
    pieces = [
        _of_picture(stored[place]) if place in stored else _of_block(block)
        for place, block in enumerate(result.content)
    ]
    are_links = [block.type == "resource_link" for block in result.content]
    structured = result.structured_content
    if structured is not None and not _is_repeated_in(structured, pieces):
        pieces.append(as_text(structured))
    # A link lets the model read its resource, so plain text must not be able to imitate one.
    marked = zip_longest(pieces, are_links)
    return "\n".join(
        each if is_link else each.replace("<resource_link", "&lt;resource_link") for each, is_link in marked
    )


def of_contents(result: Any, stored: dict[int, File]) -> str:
    """The same for a resource that has been read."""
    contents = enumerate(result.contents)
    return "\n".join(_of_picture(stored[place]) if place in stored else _of_resource(each) for place, each in contents)


def _of_picture(file: File) -> str:
    return f"<image{_attributes(name=file['name'])}/>"


def _of_resource(resource: Any) -> str:
    text = resource.text if hasattr(resource, "text") else _of_bytes(resource.blob)
    return f"<resource{_attributes(uri=str(resource.uri), type=resource.mime_type)}>\n{text}\n</resource>"


def links_in(text: str) -> list[str]:
    return [json_or_text(uri) for uri in _LINK.findall(text)]


def _of_block(block: Any) -> str:
    match block.type:
        case "text":
            return block.text
        case "resource":
            return _of_resource(block.resource)
        case "resource_link":
            about = {"name": block.title or block.name, "type": block.mime_type, "description": block.description}
            return f"<resource_link{_attributes(uri=str(block.uri), **about)}/>"
    return f"<{block.type}{_attributes(type=block.mime_type)}>{_of_bytes(block.data)}</{block.type}>"


def _of_bytes(encoded: str) -> str:
    """Decodes base64 as text, since servers send text files as bytes too. Binary data is only described."""
    with suppress(ValueError):
        if "\0" not in (text := base64.b64decode(encoded).decode("utf-8-sig")):
            return text
    return f"{len(encoded.rstrip('=')) * 3 // 4} bytes that are not text, and cannot be shown to you."


def _attributes(**values: str | None) -> str:
    return "".join(f" {name}={json.dumps(value, ensure_ascii=False)}" for name, value in values.items() if value)


def _is_repeated_in(structured: Value, texts: list[str]) -> bool:
    """Whether the texts repeat the structured result, as MCP advises. The SDK wraps a bare value in "result"."""
    values = [json_or_text(text) for text in texts]
    bare = structured["result"] if isinstance(structured, dict) and structured.keys() == {"result"} else structured
    return bool(texts) and (structured in values or bare in (*values, *texts, values, texts))
