"""Who a mail goes to. Only a template's own text parts one recipient from the next, so no value can add one."""

import re
from contextlib import suppress
from typing import NamedTuple

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text
from graphs.templating.templates import render_apart

MOST_RECIPIENTS = 50

_MARK = "\ufdd0"  # a noncharacter, on both sides of the number of a value
_DOMAIN = r"[^\W_](?:[\w-]*[^\W_])?(?:\.[^\W_](?:[\w-]*[^\W_])?)*"
# With no % or !, by which some servers pass a mail on to another host.
_ADDRESS = rf"(?!.*=\?)(?P<local>[A-Za-z0-9#$&'*+/=?^_`{{|}}~.-]{{1,64}})@(?P<domain>{_DOMAIN})"
_MAILBOX = re.compile(rf"(?:(?P<name>[^<>@\r\n]*)<)?{_ADDRESS}(?(name)>)")


class Mailbox(NamedTuple):
    name: str
    address: str

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


class Recipients(NamedTuple):
    mailboxes: list[Mailbox]
    domains: list[str]  # within which a tool's model may choose

    def allow(self, mailbox: Mailbox) -> bool:
        return mailbox.domain in self.domains or any(
            mailbox.address.lower() == each.address.lower() for each in self.mailboxes
        )


def mailbox_in(text: str) -> Mailbox:
    """Exactly one, with or without a name. Raises Failure."""
    if len(text) < 500 and (found := _MAILBOX.fullmatch(text.strip())):
        with suppress(UnicodeError):
            return Mailbox((found["name"] or "").strip(' "'), f"{found['local']}@{_in_ascii(found['domain'])}")
    raise Failure(_("“%(text)s” is not one mail address.", text=text.strip()[:80]))


async def recipients_of(template: str, names: dict[str, Value], takes_domains: bool = False) -> Recipients:
    """Raises Failure."""
    return _recipients_in(*await render_apart(template.replace(_MARK, "?"), names, _MARK), takes_domains)


def check_written_out(text: str, takes_domains: bool) -> None:
    """For a template that prints no value. Raises Failure."""
    _recipients_in(text.replace(_MARK, "?"), [], takes_domains)


def names_a_domain(template: str) -> bool:
    """Whether it lets a tool's model choose. No value that it prints is taken for a domain."""
    return any(map(_domain_in, _pieces_of(re.sub(r"\{%.*?%\}", ",", template, flags=re.DOTALL))))


def _pieces_of(text: str) -> list[str]:
    return list(filter(None, map(str.strip, re.split(r"[,;\n]", text))))


def _domain_in(piece: str) -> re.Match[str] | None:
    return re.fullmatch(rf"\*?@?(?=.{{1,250}}$)(?=.*\.)({_DOMAIN})", piece)


def _recipients_in(text: str, values: list[Value], takes_domains: bool) -> Recipients:
    """Raises Failure."""
    recipients = Recipients([], [])
    for piece in _pieces_of(text):
        if takes_domains and (domain := _domain_in(piece)):
            recipients.domains.append(_in_ascii(domain[1]))
        elif filled := re.sub(f"{_MARK}([0-9]+){_MARK}", lambda found: as_text(values[int(found[1])]), piece).strip():
            recipients.mailboxes.append(mailbox_in(filled))
    if not (recipients.mailboxes or recipients.domains):
        raise Failure(_("The mail has no recipient."))
    if len(recipients.mailboxes) > MOST_RECIPIENTS:
        raise Failure(_("A mail has at most %(limit)s recipients.", limit=MOST_RECIPIENTS))
    return recipients


def _in_ascii(domain: str) -> str:
    return domain.lower() if domain.isascii() else domain.encode("idna").decode()
