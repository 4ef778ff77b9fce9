"""Lets text of any length be put into a binary file, in which one character can only be overwritten by one other."""

from graphs.engine.phrases import _

FORMATTING_UNREAD = _("Some superscripts, ticks or symbols were not read. Save the file as DOCX or PPTX.")


class StandIns:
    """Hands out characters that the file does not use. `texts` turns them into what they stand for."""

    def __init__(self, used: str) -> None:
        taken = set(used)
        self._narrow = [each for each in map(chr, range(0xC0, 0x100)) if each not in taken]
        self._wide = [each for each in map(chr, range(0xE000, 0xF000)) if each not in taken]
        self._given: dict[tuple[str, int], str] = {}
        self.texts: dict[int, str] = {}
        self.have_run_out = False

    def for_text(self, text: str, width: int) -> str:
        """A character that takes `width` bytes, in Latin-1 or in UTF-16. It is empty if none is left."""
        free = self._narrow if width == 1 else self._wide
        if (text, width) not in self._given and free:
            self._given[text, width] = character = free.pop()
            self.texts[ord(character)] = text
        self.have_run_out |= (text, width) not in self._given
        return self._given.get((text, width), "")
