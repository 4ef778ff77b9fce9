"""Writes a mail: its Markdown as text and as HTML, and its files."""

import re
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from typing import NamedTuple

from markdown_it import MarkdownIt

from graphs.mail.recipients import Mailbox

SUBJECT_CHARS = 250
MARKDOWN_CHARS = 200_000  # a longer body goes as text alone

# A picture would be fetched as the mail is opened, from whatever address a model wrote.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")
_STYLE = "<style>table{border-collapse:collapse}td,th{border:1px solid #ccc;padding:4px 8px}</style>"


class Attached(NamedTuple):
    name: str
    type: str
    content: bytes


def compose(sender: Mailbox, to: list[Mailbox], subject: str, body: str, files: list[Attached]) -> bytes:
    mail = EmailMessage(SMTP.clone(cte_type="7bit"))
    mail["From"], mail["To"] = _address(sender), list(map(_address, to))
    mail["Subject"] = _for_a_header(subject)[:SUBJECT_CHARS]
    mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain=sender.domain)
    mail["Auto-Submitted"] = "auto-generated"  # so that no out-of-office reply comes back
    mail.set_content(body := body.encode(errors="replace").decode())
    if len(body) <= MARKDOWN_CHARS:
        mail.add_alternative(f"<html><head>{_STYLE}</head><body>{_MARKDOWN.render(body)}</body></html>", "html")
    for file in files:
        maintype, _slash, subtype = file.type.partition("/")
        if maintype in ("message", "multipart"):  # which may not be in Base64
            maintype, subtype = "application", "octet-stream"
        mail.add_attachment(file.content, maintype, subtype, filename=_for_a_header(file.name))
    return mail.as_bytes()


def _address(mailbox: Mailbox) -> Address:
    """With nothing in the name that needs quotes, since Python drops them when it folds a long line."""
    return Address(_for_a_header(re.sub(r'[()<>@,:;\\"\[\]]', " ", mailbox.name)), *mailbox.address.split("@"))


def _for_a_header(text: str) -> str:
    """On one line, and with nothing that reads as an encoded word, in which a line break could hide."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    return " ".join(printable.split()).replace("=?", "= ?")
