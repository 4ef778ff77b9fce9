"""The addresses that a client names: where the browser returns to it, and what its token is for."""

from urllib.parse import SplitResult, urlsplit

from django.utils.translation import gettext as _

LOOPBACK = ("localhost", "127.0.0.1", "::1")
# A browser or the system acts on these itself. Any other scheme is taken to be a native app's own.
_RESERVED_SCHEMES = {
    *("javascript", "vbscript", "data", "blob", "file", "filesystem", "about", "view-source", "jar", "intent"),
    *("ftp", "ftps", "sftp", "smb", "ws", "wss", "mailto", "tel", "sms", "chrome", "search-ms", "microsoft-edge"),
}


def may_be_registered(uri: str) -> bool:
    try:
        parts = urlsplit(uri)
    except ValueError:
        return False
    if "#" in uri or "@" in parts.netloc:
        return False
    if parts.scheme == "http":
        return parts.hostname in LOOPBACK
    return parts.scheme not in _RESERVED_SCHEMES and not parts.scheme.startswith("ms-")


def is_registered(uri: str, registered: list[str]) -> bool:
    """A program on the person's computer listens on whichever port is free, so there any port matches."""
    return may_be_registered(uri) and _without_loopback_port(uri) in map(_without_loopback_port, registered)


def _without_loopback_port(uri: str) -> SplitResult:
    parts = urlsplit(uri)
    return parts._replace(netloc=parts.hostname) if parts.scheme == "http" and parts.hostname else parts


def destination_of(uri: str) -> str:
    """Who gets the code, for a person to judge. After an app's own scheme, a host name would prove nothing."""
    parts = urlsplit(uri)
    if parts.scheme not in ("http", "https"):
        return _("the app that opens “%(scheme)s:” links") % {"scheme": parts.scheme}
    if parts.hostname in LOOPBACK:
        return _("a program on this computer (%(address)s)") % {"address": parts.netloc}
    return parts.netloc


def is_our_resource(resource: str | None, site: str) -> bool:
    """Clients of the protocol's earlier versions name none."""
    return not resource or resource.rstrip("/").lower() == f"{site}/mcp".lower()
