"""Starts helper processes, and finds out why one ended."""

import logging
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from typing import IO

from graphs.engine.phrases import Failure, PassingFailure, Phrase, _
from graphs.helpers.limits import OUT_OF_MEMORY, OUT_OF_TIME

logger = logging.getLogger(__name__)

LAST_WORDS_BYTES = 2_000


class OverLimit(Failure):
    """The work needs more time or memory than it may have, and would again."""


class HelperDied(PassingFailure):
    """It ended, and not at one of its limits. `code` is its exit code, or less than zero the signal."""

    def __init__(self, code: int | None) -> None:
        super().__init__(_describe_ending(code))
        self.code = code


class Helper(subprocess.Popen[bytes]):
    """A module of Provod's, run as a process. It gets none of the server's secrets unasked."""

    def __init__(
        self,
        module: str,
        *arguments: object,
        environment: Mapping[str, str] | None = None,
        stdin: IO[bytes] | int = subprocess.PIPE,
        stdout: IO[bytes] | int = subprocess.PIPE,
    ) -> None:
        self._module = module
        self._dismissed = False  # we killed it, so its death is no news
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (a pipe would fill, and stall the helper)
        try:
            super().__init__(
                [sys.executable, "-P", "-m", module, *map(str, arguments)],
                stdin=stdin,
                stdout=stdout,
                stderr=self._errors,
                env=environment or {},
                start_new_session=True,  # Ctrl-C is for the server to handle
            )
        except OSError as error:
            self._errors.close()
            raise PassingFailure(_("A helper process could not start: %(cause)s.", cause=error.strerror)) from None

    def kill(self) -> None:
        self._dismissed = self._dismissed or self.poll() is None
        super().kill()

    def close(self) -> None:
        """Ends the process, if it has not ended, and lets go of its files."""
        self.kill()
        self.wait()
        for file in filter(None, (self.stdin, self.stdout, self._errors)):
            with suppress(BrokenPipeError):
                file.close()

    def cause_of_death(self, seconds: float = 0, megabytes: int = 0) -> Failure:
        """For a helper that has closed its output with no answer, given the limits that it set on itself."""
        code = self.wait()
        words = self.last_words()
        if seconds and code == OUT_OF_TIME:
            return OverLimit(_("It took longer than the limit of %(limit)s seconds.", limit=seconds))
        # A library written in Rust aborts, with these words.
        if megabytes and (code == OUT_OF_MEMORY or "memory allocation of" in words):
            return OverLimit(_("It needed more than the limit of %(limit)s MB of memory.", limit=megabytes))
        if not self._dismissed:
            logger.error("The helper process %s ended with %s. Its last words: %s", self._module, code, words or "none")
        return HelperDied(code)

    def last_words(self) -> str:
        self._errors.seek(max(0, os.fstat(self._errors.fileno()).st_size - LAST_WORDS_BYTES))
        return self._errors.read().decode(errors="replace").strip()


def _describe_ending(code: int | None) -> Phrase:
    if code == -signal.SIGKILL:
        return _("A helper process was killed, as happens when the machine runs out of memory. Try again.")
    if code is not None and code < 0:
        return _("A helper process crashed (%(cause)s).", cause=signal.strsignal(-code))
    return _("A helper process failed. The server's log has the details.")
