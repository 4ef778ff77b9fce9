"""The files that runs have made."""

from uuid import UUID

from django.http import HttpResponseBase
from ninja import Router

from chat import access
from chat.api.rest.calls import ApiRequest
from chat.api.rest.errors import or_refusal
from graphs.infra import pieces
from graphs.infra.database import in_database
from graphs.pages.files import as_download

router = Router(tags=["runs"])

GIVES_BYTES = {"responses": {200: {"description": "The file", "content": {"application/octet-stream": {}}}}}


@router.get("/files/{file_id}", response=or_refusal(None, 204), openapi_extra=GIVES_BYTES)
async def download_file(request: ApiRequest, file_id: UUID) -> HttpResponseBase:
    """The `url` of each of a run's `files`."""
    found = await in_database(access.attachment_for_token, request.auth, file_id)
    return as_download(found.name, pieces.each_of(found.pieces))
