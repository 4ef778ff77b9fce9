"""Parses addresses without respelling them, since a signature may cover the exact path and query."""

import re
from urllib.parse import quote

from yarl import URL

_LEGAL = "!$&'()*+,;=:@/?%"  # in a path or a query, beside letters, digits and `-._~` (RFC 3986)
_LONE_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_ENCODED_DOTS = re.compile(r"(?<![^/])(?:\.|%2e){1,2}(?![^/])", re.I)


def resolved(address: str, base: URL | None = None) -> URL:
    """Only what is not legal is encoded. `.` and `..` are resolved, encoded or not, as in a browser.

    Raises ValueError.
    """
    parsed, written = URL(address), URL(address, encoded=True)  # the first checks the host, and applies IDNA
    path = _ENCODED_DOTS.sub(lambda found: found[0].lower().replace("%2e", "."), _encoded(written.raw_path))
    query = _encoded(written.raw_query_string)
    if not base or parsed.raw_authority or parsed.scheme not in ("", base.scheme):
        base = URL.build(
            scheme=parsed.scheme or (base.scheme if base else ""), authority=_authority(parsed), encoded=True
        )
    elif path:  # `join` would decode the base's folder
        base = base.with_path(base.raw_path.rpartition("/")[0] + "/", encoded=True)
    reference = URL.build(path=path, query_string=query, fragment=parsed.raw_fragment, encoded=True)
    return base.join(reference)


def normalized(url: URL | str) -> URL:
    """One spelling for all that mean the same. It is for comparing, and not for sending."""
    return URL(str(url))


def with_pairs(url: URL, pairs: list[str]) -> URL:
    """With another query, whose pairs are encoded already."""
    return URL.build(
        scheme=url.scheme,
        authority=url.raw_authority,
        path=url.raw_path,
        query_string="&".join(pairs),
        fragment=url.raw_fragment,
        encoded=True,
    )


def _authority(url: URL) -> str:
    return (url.with_port(None) if url.explicit_port and url.is_default_port() else url).raw_authority


def _encoded(text: str) -> str:
    """A header's bytes that are not UTF-8 arrive as surrogates, and go out as they came."""
    return quote(_LONE_PERCENT.sub("%25", text), safe=_LEGAL, errors="surrogateescape")
