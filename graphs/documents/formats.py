"""Chooses the reader of a file. It belongs in the helper process, which imports each library on its first use."""

import json
import re

from graphs.documents import pictures
from graphs.documents.archives import COMPOUND_FILE, is_xml_workbook
from graphs.documents.contents import Contents, Unreadable
from graphs.documents.decoding import require_text
from graphs.engine.phrases import _

_DOCUMENTS = {
    "docx": "Word",
    "doc": "Word",
    "pptx": "PowerPoint",
    "ppt": "PowerPoint",
    "odt": "OpenDocument",
    "odp": "OpenDocument",
    "rtf": "RTF",
    "epub": "EPUB",
}
_WORKBOOKS = {"xlsx": "Excel", "xlsm": "Excel", "xlsb": "Excel", "xls": "Excel", "ods": "OpenDocument"}
_TEXTS = {"txt": "", "md": "Markdown", "markdown": "Markdown", "json": "JSON"}
_TEXT_KINDS = ("csv", "tsv", "html", "htm", "mht", "mhtml", "eml", *_TEXTS)
DOCUMENT_SUFFIXES = tuple(f".{name}" for name in ("pdf", *_DOCUMENTS, *_WORKBOOKS, *_TEXT_KINDS))
SHEET_SUFFIXES = tuple(f".{name}" for name in (*_WORKBOOKS, "csv", "tsv"))
SUFFIXES = (*DOCUMENT_SUFFIXES, *pictures.SUFFIXES)


def read(suffix: str, content: bytes, address: str = "") -> Contents:
    """A page's links are completed with `address`."""
    match kind := _kind_of(suffix.removeprefix("."), content):
        case "pdf":
            from graphs.documents.pdf.reader import read_pdf

            return read_pdf(content)
        case "picture":
            from graphs.documents.scans.pages import read_picture

            return read_picture(content)
        case "html" | "htm":
            from graphs.documents.web_pages import read_html

            return read_html(content, address)
        case "eml":
            from graphs.documents.mail import read_mail

            return read_mail(content)
        case "mht" | "mhtml":
            from graphs.documents.mail import read_saved_page

            return read_saved_page(content)
        case "msg":
            raise Unreadable(_("A mail in Outlook's own format cannot be read. Save it as EML."))
        case "csv" | "tsv":
            from graphs.documents.sheets.reader import read_csv

            return read_csv(content)
        case _ if kind in _WORKBOOKS:
            from graphs.documents.sheets.reader import read_workbook

            return read_workbook(content, kind, _WORKBOOKS[kind])
        case _ if kind in _DOCUMENTS:
            from graphs.documents.office.reader import read_office

            return read_office(content, kind, _DOCUMENTS[kind])
    text, encoding = require_text(content, "not_text" if kind in _TEXTS else "unknown_kind")
    read_as = ", ".join(filter(None, (_TEXTS.get(kind), encoding)))
    return Contents([(None, _from_json(text) if kind == "json" else text)], read_as)


def _kind_of(named: str, content: bytes) -> str:
    """What the bytes are counts for more than the name."""
    import anydoc

    found = anydoc.format_from_bytes(content)
    if found == "pdf" and named != "pdf" and not content.startswith(b"%PDF"):
        found = None  # a text that only mentions the signature
    if found:
        return found
    if f".{named}" in pictures.SUFFIXES or (named not in _TEXT_KINDS and pictures.is_picture(content)):
        return "picture"
    if is_xml_workbook(content):
        return "xls"
    if named == "pdf":
        raise Unreadable("damaged")
    if named in ("xls", "doc"):  # accounting programs and wikis export web pages under these names
        if re.search(rb"(?im)^MIME-Version:", content[:1_000]):
            return "mht"
        if re.search(rb"(?i)<(?:table|html)", content) and not content.startswith(COMPOUND_FILE):
            return "html"
    return (named in _DOCUMENTS | _WORKBOOKS and anydoc.format_from_extension(named)) or named


def _from_json(text: str) -> str:
    """Indented, and with letters in place of their escapes. Numbers stay as they are written."""
    import msgspec

    def unescaped(string: re.Match[str]) -> str:
        return json.dumps(json.loads(string[0]), ensure_ascii=False)

    try:
        return re.sub(r'"(?:[^"\\]|\\.)*+"', unescaped, msgspec.json.format(text, indent=1))
    except (msgspec.DecodeError, ValueError):
        return text  # with comments, or a value on each line, it still reads well
