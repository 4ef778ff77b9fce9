"""Where an operation's request goes."""

import re
from urllib.parse import urljoin, urlsplit

from graphs.engine.phrases import Failure, _
from graphs.engine.values import as_text
from graphs.web.openapi.document import Document
from graphs.web.openapi.operations import PLACEHOLDER, Operation
from graphs.web.openapi.references import Part, list_at, object_at, text_at

NO_SERVER = _("The document gives no whole address of its server. Choose a connection, or fill in “Server's address”.")


def address_of(document: Document, operation: Operation, url: str, service: str = "") -> tuple[str, str]:
    """What comes before the path, and the path with its placeholders. Raises Failure.

    `url` is the node's setting. With `service`, the address of one, the first may be relative to that.
    """
    if url := url.strip():
        if not (service or _is_whole(url)):
            raise Failure(_("The address must be a URL that starts with http:// or https://."))
        return url.rstrip("/"), operation.path
    usual = _addresses(document.servers, document.source)
    own = _addresses(operation.declared["servers"], document.source) if operation.declared["servers"] else usual
    if service:
        return "", _under(service, operation, own, usual)
    if not (whole := next(filter(_is_whole, own), None)):
        raise Failure(NO_SERVER)
    return whole.rstrip("/"), operation.path


def _under(service: str, operation: Operation, own: list[str], usual: list[str]) -> str:
    """The service's address may hold none of the server's base path, some or all of it, or another in its place."""
    server = next((each for each in own if _host(each) == _host(service)), own[0])
    if _host(server) not in ("", _host(service), *map(_host, usual)):
        raise _served_elsewhere(operation, _host(server))
    held, base = _segments(service), _segments(server)
    if base not in map(_segments, usual) and held not in (base[: len(held)], [*held[: -len(base) or None], *base]):
        raise _served_elsewhere(operation, server)
    whole = [*base, *operation.path.split("/")[1:]]
    shared = next((count for count in range(len(held), 0, -1) if held[-count:] == whole[:count]), 0)
    return operation.path if held and not shared else "".join(f"/{each}" for each in whole[shared:])


def _served_elsewhere(operation: Operation, host: str) -> Failure:
    sentence = _(
        "“%(name)s” is served by %(host)s, where this connection's credential does not go. "
        "Give it a node of its own, with a connection to that address.",
        name=operation.id,
        host=host,
    )
    return Failure(sentence)


def _addresses(servers: list[Part], source: str) -> list[str]:
    return [_address(each, source) for each in servers or [{}]]


def _address(server: Part, source: str) -> str:
    def value(found: re.Match[str]) -> str:
        variable = object_at(object_at(server, "variables"), found[1])
        return as_text(variable.get("default", next(iter(list_at(variable, "enum")), found[0])))

    address = PLACEHOLDER.sub(value, text_at(server, "url").strip()) or "/"
    if re.match(r"([\w-]+\.)+[a-z]{2,}(:\d+)?(/|$)", address):  # a host, with its scheme forgotten
        address = f"//{address}"
    try:
        urlsplit(address := urljoin(source or "https:" * address.startswith("//"), address))
    except ValueError:
        return "/"
    return address


def _is_whole(address: str) -> bool:
    return bool(re.match(r"https?://[^/\s]", address, re.I)) and "{" not in address


def _host(address: str) -> str:
    return urlsplit(address).hostname or ""


def _segments(address: str) -> list[str]:
    return [each for each in urlsplit(address).path.split("/") if each not in ("", ".") and "{" not in each]
