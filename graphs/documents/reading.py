"""Has a helper process read a file, and says in a sentence why it could not."""

import asyncio
import base64
import errno
import json
import os
import re
import shutil
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from pathlib import PurePath
from typing import IO, NamedTuple

from graphs.documents.contents import CAUSES, Pages
from graphs.documents.extract import MEGABYTES, ROWS
from graphs.documents.scans import language_data
from graphs.documents.sheets.cells import RawCell
from graphs.engine.fairness import Limiter, in_thread
from graphs.engine.phrases import Failure, Phrase, _, listed
from graphs.helpers.launcher import Helper, OverLimit
from graphs.helpers.tasks import with_phrases

SECONDS = 300  # for a file, and again after each page that is recognised
POLL_SECONDS = 0.02
AT_ONCE = 8  # in one process, of files that somebody waits for
FULL_DISK_BYTES = 100_000

_limiter = Limiter("files", AT_ONCE, per_client=2)


class FilePassages(NamedTuple):
    each: Iterator[tuple[int | None, str]]  # a page and a text, read from disk as they are asked for
    total: int
    read_as: str = ""
    unread_pages: Sequence[tuple[int, str]] = ()  # each page's number, and its JPEG in Base64
    remarks: Sequence[Phrase] = ()
    title: str = ""
    is_recognised: bool = False
    picture_type: str = ""

    @property
    def caution(self) -> Phrase | str:
        return listed(self.remarks, " ") if self.remarks else ""


class Whole(NamedTuple):
    """A document's text, or else a picture."""

    text: str | None = None
    read_as: str = ""
    caution: str = ""
    picture_type: str = ""
    picture: bytes = b""
    unread_pages: Sequence[tuple[int, bytes]] = ()  # of a scan: each page's number, and its JPEG
    is_recognised: bool = False
    is_outline: bool = False  # of a sheet that is too long: `text` has only its columns, size and first rows


def suffix_of(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    return suffix if re.fullmatch(r"\.[a-z0-9]{1,10}", suffix) else ""


async def read_whole(suffix: str, content: bytes, address: str = "") -> Whole:
    """Raises Failure."""
    read, pages = await _read_at_once(suffix, content, 0, address)
    if read.picture_type:
        return Whole(picture_type=read.picture_type, picture=base64.b64decode(pages[0][1]))
    unread = [(page, base64.b64decode(picture)) for page, picture in read.unread_pages]
    marked = (f"[Page {page}]\n{text}" if page and (read.total > 1 or unread) else text for page, text in pages)
    whole = Whole("\n\n".join(marked) or None, read.read_as, str(read.caution))
    return whole._replace(unread_pages=unread, is_recognised=read.is_recognised)


async def read_rows(suffix: str, content: bytes) -> list[list[list[RawCell]]]:
    """The cells of each sheet. Raises Failure."""
    _read, sheets = await _read_at_once(suffix, content, ROWS)
    return [json.loads(rows) for _page, rows in sheets]


async def _read_at_once(suffix: str, content: bytes, size: int, address: str = "") -> tuple[FilePassages, Pages]:
    if not content:
        raise Failure(_("The file is empty."))
    with tempfile.TemporaryFile() as file:
        await in_thread(file.write, content)
        file.seek(0)
        async with _limiter.slot(), read_passages(suffix, file, size, address) as read:
            return read, await in_thread(list, read.each)


@asynccontextmanager
async def read_passages(suffix: str, file: IO[bytes], size: int, address: str = "") -> AsyncIterator[FilePassages]:
    """Neither the file nor its text is ever in this process's memory whole. Raises Failure."""
    with tempfile.TemporaryFile() as output:
        environment = {name: value for name, value in os.environ.items() if language_data.VARIABLES.fullmatch(name)}
        # Each thread would reserve memory of its own, which counts towards the limit.
        environment |= {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}
        arguments = ("graphs.documents.extract", suffix, size, address)
        helper = Helper(*arguments, environment=environment, stdin=file, stdout=output)
        try:
            await _wait_for(helper, output)
        except OverLimit as failure:
            raise Failure(_("%(cause)s Split the file.", cause=failure.sentence)) from None
        finally:
            helper.kill()  # also when the file is deleted, or the server stops
            await in_thread(helper.close)
        output.seek(0)
        about = with_phrases(json.loads(next(filter(bytes.strip, output))))
        if "cause" in about:
            raise Failure(CAUSES.get(about["cause"], about["cause"]))
        yield FilePassages(((page, text) for page, text in map(json.loads, output)), **about)


async def _wait_for(helper: Helper, output: IO[bytes]) -> None:
    """It polls, since a thread that waited for minutes would be missing from the few that the whole process shares."""
    try:
        async with asyncio.timeout(SECONDS) as timeout:
            written = 0
            while helper.poll() is None:
                if written < (written := os.fstat(output.fileno()).st_size):
                    timeout.reschedule(asyncio.get_running_loop().time() + SECONDS)
                await asyncio.sleep(POLL_SECONDS)
    except TimeoutError:
        raise OverLimit(_("It took longer than the limit of %(limit)s seconds.", limit=SECONDS)) from None
    if helper.returncode:
        if shutil.disk_usage(tempfile.gettempdir()).free < FULL_DISK_BYTES:  # it had nowhere to write the text
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        raise helper.cause_of_death(megabytes=MEGABYTES)
