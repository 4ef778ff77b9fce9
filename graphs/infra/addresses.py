"""The addresses by which others reach this server."""

from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str) -> str:
    return settings.CSRF_TRUSTED_ORIGINS[0] + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
