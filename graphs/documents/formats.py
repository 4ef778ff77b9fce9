"""Turns each kind of file into Markdown. It belongs in the helper process, which imports the libraries."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from graphs.documents import sheets
from graphs.documents.contents import Contents, Unreadable
from graphs.documents.decoding import decoded
from graphs.documents.tables import as_cell, as_tidy_table, with_tidy_tables

UNPACKED_BYTES = 300_000_000

Converted = TypeVar("Converted")

_OFFICE = {
    "docx": "Word",
    "doc": "Word",
    "pptx": "PowerPoint",
    "ppt": "PowerPoint",
    "xlsx": "Excel",
    "xls": "Excel",
    "odt": "OpenDocument",
    "ods": "OpenDocument",
    "odp": "OpenDocument",
    "rtf": "RTF",
    "epub": "EPUB",
}
_TEXTS = {
    "txt": "",
    "md": "Markdown",
    "markdown": "Markdown",
    "csv": "CSV",
    "tsv": "CSV",
    "html": "HTML",
    "htm": "HTML",
    "json": "JSON",
}
SUFFIXES = tuple(f".{name}" for name in ("pdf", *_OFFICE, *_TEXTS))


def read(suffix: str, content: bytes, address: str = "") -> Contents:
    """What the bytes are counts for more than the name. A page's links are completed with `address`."""
    import anydoc

    named = suffix.removeprefix(".")
    found = anydoc.format_from_bytes(content)
    if found == "pdf" and named != "pdf" and not content.startswith(b"%PDF"):
        found = None  # a text that only mentions the signature
    if not found and named == "xls" and b"<table" in content.lower():
        named = "html"  # as many accounting programs export a sheet
    if found == "pdf":
        from graphs.documents.pdf import read_pdf

        return Contents(read_pdf(content), "PDF")
    if found or named in _OFFICE:
        return _read_office(content, found or anydoc.format_from_extension(named))
    if named == "pdf":
        raise Unreadable("damaged")
    if not (plain := decoded(content)):
        raise Unreadable("not_text" if named in _TEXTS else "unknown_kind")
    if plain.is_damaged:
        raise Unreadable("encoding")
    kind = _TEXTS.get(named, "")
    converters: dict[str, Callable[[str], str]] = {
        "CSV": _from_csv,
        "HTML": partial(_from_html, address=address),
        "JSON": _from_json,
    }
    text = converters.get(kind, str)(re.sub(r"\r\n?", "\n", plain.text))
    return Contents([(None, text)], ", ".join(filter(None, (kind, plain.encoding.upper().removesuffix("-SIG")))))


def rows_in(content: bytes) -> Sequence[Sequence[Sequence[sheets.RawCell]]]:
    """The cells of each of a workbook's sheets, or of a CSV file."""
    import anydoc

    found = anydoc.format_from_bytes(content)
    if found == "xlsx" and zipfile.is_zipfile(io.BytesIO(content)):
        from graphs.documents.workbooks import sheets_in

        return _convert(lambda file, kind: sheets_in(file), content, found)[0]
    if found:
        document, _left_out = _convert(anydoc.to_document, content, found)
        return [sheets.cells_of(block.table) for block in document.blocks if block.table]
    if not (plain := decoded(content)):
        raise Unreadable("damaged")
    return [sheets.csv_rows(re.sub(r"\r\n?", "\n", plain.text))]


def _read_office(content: bytes, kind: Any) -> Contents:
    import anydoc

    text, left_out = _convert(anydoc.to_markdown_bytes, content, kind)
    return Contents([(None, with_tidy_tables(text))], _OFFICE[kind], left_out)


def _convert(convert: Callable[[bytes, Any], Converted], content: bytes, kind: Any) -> tuple[Converted, list[str]]:
    import anydoc

    left_out: list[str] = []
    if zipfile.is_zipfile(file := io.BytesIO(content)):
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
        if unpacked > UNPACKED_BYTES:
            raise Unreadable("too_large")
        if kind == "xlsx":
            content, left_out = sheets.with_every_row(content)
    try:
        return convert(content, kind), left_out
    except anydoc.EncryptedError:
        raise Unreadable("encrypted") from None
    except anydoc.ResourceLimitError:
        raise Unreadable("too_large") from None


def _from_csv(text: str) -> str:
    return as_tidy_table([list(map(as_cell, row)) for row in sheets.csv_rows(text)])


def _from_html(text: str, address: str) -> str:
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    options = ConversionOptions(
        compact_tables=True,
        extract_metadata=False,
        skip_images=True,
        sup_symbol="^",  # or a power or the mark of a footnote would join the number before it
        base_url=address or None,
        preprocessing=PreprocessingOptions(remove_forms=False),  # some sites put the whole page in one
    )
    return convert(text, options).content or ""


def _from_json(text: str) -> str:
    """Indented, and with letters in place of their escapes. Numbers stay as they are written."""
    import msgspec

    def unescaped(string: re.Match[str]) -> str:
        return json.dumps(json.loads(string[0]), ensure_ascii=False)

    try:
        return re.sub(r'"(?:[^"\\]|\\.)*+"', unescaped, msgspec.json.format(text, indent=1))
    except (msgspec.DecodeError, ValueError):
        return text  # with comments, or a value on each line, it still reads well
