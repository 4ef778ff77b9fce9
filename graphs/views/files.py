from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from graphs.engine.phrases import Failure, _


def uploaded(request: HttpRequest, limit: int) -> bytes:
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise Failure(_("Choose a file."))
    check_size(file, limit)
    return file.read()


def check_size(file: UploadedFile, limit: int) -> None:
    if (file.size or 0) > limit:
        raise too_large(limit)


def too_large(limit: int) -> Failure:
    return Failure(_("The file is larger than the limit of %(limit)s MB.", limit=limit // 10**6))
