from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from graphs.engine.phrases import Failure, _


def uploaded(request: HttpRequest, limit: int) -> bytes:
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise Failure(_("Choose a file."))
    return content_of(file, limit)


def content_of(file: UploadedFile, limit: int) -> bytes:
    if (file.size or 0) > limit:
        raise Failure(_("The file is larger than the limit of %(limit)s MB.", limit=limit // 10**6))
    return file.read()
