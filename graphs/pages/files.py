from collections.abc import AsyncIterator, Iterator

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from graphs.engine.phrases import Failure, _
from graphs.infra.database import in_database
from graphs.inputs.files import too_large


def uploaded(request: HttpRequest, limit: int) -> bytes:
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise Failure(_("Choose a file."))
    check_size(file, limit)
    return file.read()


def check_size(file: UploadedFile, limit: int) -> None:
    if (file.size or 0) > limit:
        raise too_large(limit)


def as_download(name: str, pieces: Iterator[bytes], shown_as: str = "") -> StreamingHttpResponse:
    """A browser saves it, and never runs it. Only with `shown_as`, a type that Provod has verified, is it shown."""

    async def content() -> AsyncIterator[bytes]:
        while (piece := await in_database(next, pieces, None)) is not None:
            yield piece

    headers = {
        "Content-Disposition": content_disposition_header(not shown_as, name) or "inline",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "private, no-cache",
    }
    return StreamingHttpResponse(content(), shown_as or "application/octet-stream", headers=headers)
