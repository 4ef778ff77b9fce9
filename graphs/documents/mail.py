"""Reads a mail saved as EML, with its attachments, and a web page saved as MHTML."""

import base64
import email
import email.errors
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage

from graphs.documents import formats
from graphs.documents.archives import check_unpacked_size
from graphs.documents.contents import SHOWN_PAGES, Contents, Unreadable
from graphs.documents.decoding import decode_as, text_of
from graphs.documents.office.reader import is_logo
from graphs.documents.reading import CAUSES, suffix_of
from graphs.documents.web_pages import read_page
from graphs.engine.phrases import Phrase, _, listed

ATTACHMENTS = 50  # in all, with those of the mails inside it
DEPTH = 5  # of mails inside mails

_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date")
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature", "pgp-keys")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read_mail(content: bytes) -> Contents:
    message = _parsed(content)
    if not any(name in message for name in (*_HEADERS, "Subject", "Content-Type")):
        raise Unreadable("damaged")
    reader = _Reader()
    text = reader.text_of(message, depth=1)
    unread = dict(enumerate(reader.unread_pages[:SHOWN_PAGES], 1))
    return Contents([(None, text)], "EML", reader.remarks, _header(message, "Subject"), reader.is_recognised, unread)


def read_saved_page(content: bytes) -> Contents:
    if not (page := next((part for part in _parsed(content).walk() if part.get_content_type() == "text/html"), None)):
        raise Unreadable("damaged")
    return read_page(_text_of(page), "MHTML", str(page.get("Content-Location", "")))


class _Reader:
    def __init__(self) -> None:
        self.remarks: list[Phrase] = []
        self.attachments = 0
        self.shown_pictures: set[str] = set()  # by their Content-ID
        self.is_recognised = False
        self.unread_pages: list[bytes] = []  # of all its attachments

    def text_of(self, message: EmailMessage, depth: int) -> str:
        subject = _header(message, "Subject")
        headers = (f"{name}: {value}" for name in _HEADERS if (value := _header(message, name)))
        pieces = [subject and f"{'#' * depth} {subject}", "\n".join(headers)]
        attachments = []
        for part in _shown_parts(message):
            if part.get_content_type() in _ENCRYPTED:
                self._remark(_("The mail is encrypted or sealed with a signature, so only its headers were read."))
            elif not _is_body(part):
                attachments.append(part)
            else:
                pieces.append(self._body_text(part))
        if any(isinstance(each, email.errors.CloseBoundaryNotFoundDefect) for each in message.defects):
            self._remark(_("The mail is cut off, so its end may be missing."))
        pieces += (self._attachment_text(part, depth) for part in attachments)
        return "\n\n".join(filter(None, pieces))

    def _body_text(self, part: EmailMessage) -> str:
        text = _text_of(part)
        if part.get_content_subtype() == "html":
            self.shown_pictures.update(re.findall(r"cid:([^\"'\s>)]+)", text))
            return read_page(text, "HTML").pages[0][1]
        if str(part.get_param("format")).lower() == "flowed":  # a line that ends in a space goes on in the next
            text = re.sub(r"(?<!^--) \n(?![>\n])", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M)
        return text

    def _attachment_text(self, part: EmailMessage, depth: int) -> str:
        extension = mimetypes.guess_extension(part.get_content_type()) or ""
        name = " ".join((part.get_filename() or f"attachment{extension}").split())
        if part.get_content_subtype() in _SIGNATURES or self._is_logo(part):
            return ""
        self.attachments += 1
        if self.attachments > ATTACHMENTS:
            self._remark(_("Only the first %(count)s attachments were read.", count=ATTACHMENTS))
            return ""
        try:
            text = self._read(part, name, suffix_of(name) or extension, depth)
        except MemoryError:
            raise
        except Exception as error:
            cause = error.args[0] if isinstance(error, Unreadable) else "damaged"
            sentence = CAUSES.get(cause, cause)
            self._remark(_("The attachment “%(name)s” was not read. %(cause)s", name=name, cause=sentence))
            text = ""
        return f"{'#' * (depth + 1)} Attachment: {name}\n\n{text}"

    def _is_logo(self, part: EmailMessage) -> bool:
        is_in_text = not part.is_attachment() or str(part.get("Content-ID")).strip("<> ") in self.shown_pictures
        return is_in_text and part.get_content_maintype() == "image" and is_logo(_bytes_of(part))

    def _read(self, part: EmailMessage, name: str, suffix: str, depth: int) -> str:
        if part.get_content_type() in ("message/rfc822", "message/global") or suffix == ".eml":
            if depth >= DEPTH:
                raise Unreadable(_("It is nested inside too many other mails."))
            return self.text_of(_enclosed_mail(part), depth + 1)
        content = _bytes_of(part)
        check_unpacked_size(content)
        if suffix == ".txt" and part.get_content_charset():
            content = _text_of(part).encode()
        read = formats.read(suffix, content)
        self.unread_pages += read.unread_pages.values()
        if not any(text.strip() for _page, text in read.pages):
            raise Unreadable(listed(read.remarks, " ") if read.remarks else "no_text")
        self.is_recognised |= read.is_recognised
        for remark in read.remarks:
            self._remark(_("“%(node)s”: %(cause)s", node=name, cause=remark))
        is_paged = len(read.pages) > 1
        text = "\n\n".join(f"[Page {page}]\n{text}" if page and is_paged else text for page, text in read.pages)
        return _with_headings_below(text, depth + 1)

    def _remark(self, remark: Phrase) -> None:
        if remark not in self.remarks:
            self.remarks.append(remark)


def _parsed(content: bytes) -> EmailMessage:
    headers = HeaderRegistry()
    for name in _HEADERS:  # they are only shown, and parsing a malformed address would lose it
        headers.map_to_type(name, UnstructuredHeader)  # type: ignore[arg-type]
    policy = email.policy.default.clone(header_factory=headers)
    return email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=policy)


def _header(message: EmailMessage, name: str) -> str:
    """Some programs write a header in the charset of the mail's text, without saying so."""
    text = ", ".join(map(str, message.get_all(name, [])))
    if "\ufffd" in text and (charset := next(filter(None, message.get_charsets()), None)):
        raw = ", ".join(value for key, value in message.raw_items() if key.lower() == name.lower())
        with suppress(LookupError, UnicodeError):
            text = text if raw.isascii() else decode_as(raw.encode(errors="surrogateescape"), charset)
    return " ".join(text.split())


def _shown_parts(part: EmailMessage) -> Iterator[EmailMessage]:
    """The leaves of a mail, in order. Of several forms of one text, only the one that a mail program shows."""
    if part.get_content_maintype() != "multipart" or part.get_content_type() in _ENCRYPTED or not part.is_multipart():
        yield part
        return
    children = [child for child in part.iter_parts() if isinstance(child, EmailMessage)]
    if part.get_content_subtype() == "alternative":
        forms = [child for child in children if _is_body(child) or child.get_content_maintype() == "multipart"]
        richest = [form for form in forms if form.is_multipart() or _bytes_of(form).strip()][-1:]
        children = [*richest, *(child for child in children if child not in forms)]
    for child in children:
        yield from _shown_parts(child)


def _is_body(part: EmailMessage) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not part.is_attachment() and not part.get_filename()


def _enclosed_mail(part: EmailMessage) -> EmailMessage:
    if not part.is_multipart():
        return _parsed(_bytes_of(part))
    enclosed = part.get_content()
    if part.get("Content-Transfer-Encoding", "").lower() == "base64":  # forbidden for a mail, but some programs do it
        return _parsed(base64.b64decode(enclosed.get_payload()))
    return enclosed


def _bytes_of(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    if isinstance(content, bytes):
        return content
    return b"\n".join(each.as_bytes() for each in part.get_payload() if isinstance(each, EmailMessage))  # a report


def _text_of(part: EmailMessage) -> str:
    content = _bytes_of(part)
    if (label := part.get_content_charset("us-ascii")) != "us-ascii":  # the default, which says nothing
        with suppress(LookupError, UnicodeError):
            return decode_as(content, label).replace("\r\n", "\n")
    return (text_of(content) or content.decode(errors="replace")).replace("\r\n", "\n")


def _with_headings_below(text: str, level: int) -> str:
    """So that each passage of an attachment begins with its name, and with the mail's subject."""
    code_or_heading = r"(?P<code>^```(?s:.*?)^```)|^#{1,6}(?= )"
    return re.sub(code_or_heading, lambda found: found["code"] or "#" * min(len(found[0]) + level, 6), text, flags=re.M)
