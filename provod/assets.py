"""Serves the few static files, compressed once, so that there is nothing to collect and no proxy is needed."""

import gzip
import hashlib
import mimetypes
from functools import cache, lru_cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.deprecation import MiddlewareMixin


class StaticFiles(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponseBase | None:
        if not (path := _paths().get(request.path)):
            return None
        plain, packed, tag = _content(path, path.stat().st_mtime_ns)
        accepts = "gzip" in request.headers.get("Accept-Encoding", "")
        # Revalidated each time, so that an upgrade never meets old scripts.
        headers = {"ETag": tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        headers |= {"Content-Encoding": "gzip"} if accepts else {}
        response = HttpResponse(
            packed if accepts else plain, f"{mimetypes.guess_type(path)[0]}; charset=utf-8", headers=headers
        )
        response["Content-Length"] = len(response.content)
        return get_conditional_response(request, tag, response=response)


@cache
def _paths() -> dict[str, Path]:
    listed = (found for finder in finders.get_finders() for found in finder.list([]))
    return {f"{settings.STATIC_URL}{name}": Path(storage.path(name)) for name, storage in listed}


@lru_cache(maxsize=200)
def _content(path: Path, modified: int) -> tuple[bytes, bytes, str]:
    plain = path.read_bytes()
    return plain, gzip.compress(plain), f'W/"{hashlib.sha256(plain).hexdigest()[:20]}"'
