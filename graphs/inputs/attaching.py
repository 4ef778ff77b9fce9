"""Reads a file as it arrives, and stores it with what was read."""

from typing import NamedTuple

from graphs.documents.bundles import Bundle
from graphs.documents.reading import Whole, read_whole, suffix_of
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, PassingFailure, Phrase, _, listed
from graphs.inputs.files import FILE_BYTES, File, FileStore, check_size, is_sheet, is_zip
from graphs.inputs.sheets import keep_tables, outline_of
from graphs.tables.tasks import Converted, convert

TEXT_CHARS = 1_000_000
LONG_SHEET_BYTES = 1_000_000  # such a one is first read as tables, which is quick, and tells if it has too much text

_TOO_MUCH_TEXT = _("It holds more than %(limit)s characters. Put it in a knowledge base.", limit=TEXT_CHARS)


class Attached(NamedTuple):
    file: File
    whole: Whole


async def attach(store: FileStore, name: str, content: bytes) -> File:
    """Reads and stores a file. Raises Failure, which names the file."""
    try:
        return (await read_and_keep(store, name, content)).file
    except Failure as failure:
        raise Failure(_("“%(node)s”: %(cause)s", node=name, cause=failure.sentence)) from None


async def read_and_keep(store: FileStore, name: str, content: bytes, source: File | None = None) -> Attached:
    """A ZIP is only checked here. Its files are read by the first run that needs them. Raises Failure."""
    check_size(name, content)
    converted = None
    if is_zip(name) and not source:
        whole = Whole(read_as=str(_("Files in it: %(count)s", count=len((await in_thread(Bundle, content)).names))))
    else:
        whole, converted = await _read(name, content)
    file = await store.keep(name, content, whole, source)
    if converted:
        await keep_tables(store, file, converted)
    return Attached(file, whole)


async def read_attachment(name: str, content: bytes) -> Whole:
    """Reads a file. An unreadable one gives a caution that says why. Raises Failure if it is too large to keep."""
    check_size(name, content)
    return (await _read(name, content))[0]


def unread(cause: Phrase | str) -> Whole:
    return Whole(caution=str(_("It was not read. %(cause)s", cause=cause)))


async def _read(name: str, content: bytes) -> tuple[Whole, Converted | None]:
    """With a sheet's tables, if they were needed. Otherwise they are read by its first query."""
    if is_zip(name):
        return unread(_("This ZIP was not unpacked. Attach it to a message directly, not within another.")), None
    tables = await _tables_in(content) if is_sheet(name) and len(content) > LONG_SHEET_BYTES else None
    converted = tables if isinstance(tables, Converted) else None
    is_too_long = converted.least_chars > TEXT_CHARS if converted else len(content) > FILE_BYTES
    text = _TOO_MUCH_TEXT if is_too_long else await _text_in(name, content)
    if isinstance(text, Whole):
        return text, converted
    if tables is None and is_sheet(name) and content:
        tables = await _tables_in(content)
    if isinstance(tables, Converted) and tables.tables:
        rows = sum(outline["row_count"] or 0 for outline, _parquet in tables.tables)
        read_as, caution = str(_("Rows: %(count)s", count=rows)), str(listed(tables.remarks, " "))
        return Whole(outline_of(name, tables), read_as, caution, is_outline=True), tables
    return unread(tables if isinstance(tables, Phrase) and text is _TOO_MUCH_TEXT else text), None


async def _text_in(name: str, content: bytes) -> Whole | Phrase | str:
    """Or why it cannot be read."""
    try:
        whole = await read_whole(suffix_of(name), content)
    except PassingFailure:
        raise
    except Failure as failure:
        return failure.sentence
    return _TOO_MUCH_TEXT if _length_without_table_markup(whole.text or "") > TEXT_CHARS else whole


async def _tables_in(content: bytes) -> Converted | Phrase | str:
    """Or why they cannot be read."""
    try:
        return await convert(content)
    except PassingFailure:
        raise
    except Failure as failure:
        return failure.sentence


def _length_without_table_markup(markdown: str) -> int:
    """Counts one character between two cells, as a CSV file has, in place of Markdown's bars and spaces."""
    return len(markdown) - markdown.count(" |") - markdown.count("| ") - markdown.count("\n|") * 2
