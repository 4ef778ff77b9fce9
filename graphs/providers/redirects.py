"""What a request takes along from one address to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote, unquote_plus

from aiohttp import ClientResponse, CookieJar
from yarl import URL

from graphs.engine.phrases import Failure, _
from graphs.providers.addresses import Reach
from graphs.providers.urls import with_pairs

_HARMLESS_HEADERS = ("accept", "content-type")  # any other may be a credential


@dataclass(repr=False)
class Chain:
    """A request as it stands after its redirects so far. Its cookies last no longer than it does."""

    url: URL
    reach: Reach
    redirects_left: int
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None
    secret_pair: str = ""  # the pair in the query that is a credential, encoded
    _cookies: CookieJar | None = None

    def headers_with_cookies(self) -> Mapping[str, str]:
        if not (cookies := self._cookies and self._cookies.filter_cookies(self.url)):
            return self.headers
        given = (pair.strip() for name, value in self.headers.items() if _is_cookie(name) for pair in value.split(";"))
        pairs = [pair for pair in given if pair and pair.partition("=")[0] not in cookies]
        pairs += [f"{name}={cookie.coded_value}" for name, cookie in cookies.items()]
        others = {name: value for name, value in self.headers.items() if not _is_cookie(name)}
        return others | {"Cookie": "; ".join(pairs)}

    def follow(self, target: URL, response: ClientResponse) -> None:
        """Moves on to the address that `response` has named. Raises Failure."""
        self.redirects_left -= 1
        if self.redirects_left < 0:
            raise Failure(_("%(host)s redirected too many times.", host=self.url.host))
        if self._cookies is None:
            self._cookies = CookieJar(unsafe=True, quote_cookie=False)  # `unsafe` admits hosts that are IP addresses
        self._cookies.update_cookies_from_headers(response.headers.getall("Set-Cookie", []), self.url)
        status, method = response.status, self.method
        if (status == 303 and method != "HEAD") or (status in (301, 302) and method == "POST"):
            self.method, self.body = "GET", None
            self.headers = {key: value for key, value in self.headers.items() if not key.lower().startswith("content-")}
        if target.origin() != self.url.origin():
            self._leave_origin(target)
            target = self._without_secret(target)
        self.url = target

    def _leave_origin(self, target: URL) -> None:
        if self.body and not _is_upgrade(self.url, target):  # a body may hold a credential too, as a token request does
            sentence = _(
                "%(host)s redirected to %(other)s, and a request's body is not sent on to another site. "
                "If that site is the right one, use its address.",
                host=self.url.host,
                other=str(target.origin()),
            )
            raise Failure(sentence)
        harmless = {name: value for name, value in self.headers.items() if name.lower() in _HARMLESS_HEADERS}
        if len(harmless) < len(self.headers) or self.url.raw_user or self.secret_pair:
            self._cookies = None  # a session that was given for a credential is one too
        self.headers = harmless
        self.reach = Reach(self.reach.networks)  # the administrator vouched for one address, not for where it points

    def _without_secret(self, url: URL) -> URL:
        """Servers often copy the query into a redirect, or the whole address into a parameter such as `next`."""
        if not (secret := unquote(self.secret_pair)):
            return url
        pairs = url.raw_query_string.split("&")
        spellings = ((unquote(pair), unquote_plus(pair), unquote(unquote(pair))) for pair in pairs)
        kept = [pair for pair, texts in zip(pairs, spellings, strict=True) if not any(secret in text for text in texts)]
        return with_pairs(url, kept)


def _is_cookie(header: str) -> bool:
    return header.lower() == "cookie"


def _is_upgrade(url: URL, target: URL) -> bool:
    return url.raw_host == target.raw_host and (url.port, target.scheme, target.port) == (80, "https", 443)
