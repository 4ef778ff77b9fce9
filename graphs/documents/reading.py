"""Has a helper process read a file, and says in a sentence why it could not."""

import asyncio
import json
import subprocess
from contextlib import closing
from pathlib import PurePath

from graphs.documents.extract import MEGABYTES, Extracted
from graphs.engine.phrases import Failure, _
from graphs.helpers.launcher import Helper, OverLimit

SECONDS = 300

CAUSES = {
    "encoding": _("The file is not UTF-8 text. Save it as UTF-8."),
    "encrypted": _("The file is protected by a password. Upload a copy without one."),
    "old_word": _("The file is protected by a password, or is in Word's old format. Save it as a plain .docx."),
    "damaged": _("The file is damaged or cut off, or is not what its name says."),
    "no_text": _("The file yields no text. A scan needs text recognition first."),
    "too_large": _("The file holds too much to be read. Split it."),
}


async def read_passages(name: str, content: bytes) -> Extracted:
    """Raises Failure."""
    helper = Helper("graphs.documents.extract", PurePath(name).suffix.lower())
    try:
        return await asyncio.to_thread(_exchange, helper, content)
    except OverLimit as failure:
        raise Failure(_("%(cause)s Split the file.", cause=failure.sentence)) from None
    finally:
        helper.kill()  # also when the file is deleted, or the server stops


def _exchange(helper: Helper, content: bytes) -> Extracted:
    with closing(helper):
        try:
            output, _errors = helper.communicate(content, SECONDS)
        except subprocess.TimeoutExpired:
            raise OverLimit(_("It took longer than the limit of %(limit)s seconds.", limit=SECONDS)) from None
        if helper.returncode:
            raise helper.cause_of_death(megabytes=MEGABYTES)
    result = json.loads(output)
    if "cause" in result:
        raise Failure(CAUSES[result["cause"]])
    return Extracted(result["passages"], result["blank_pages"])
