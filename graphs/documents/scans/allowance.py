"""What text recognition may spend on the one file that a reader's process has, with all the files inside it."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from graphs.documents.scans import language_data

if TYPE_CHECKING:
    from graphs.documents.scans.recognition import Recogniser

PAGES_WHILE_WAITING = 50  # of an attachment, or of a page of the web
PAGES_IN_THE_BACKGROUND = 1_000

most_pages = PAGES_WHILE_WAITING
_pages_read = 0
_on_page: Callable[[], object] = str


def begin(pages: int, on_page: Callable[[], object]) -> None:
    global most_pages, _pages_read, _on_page
    most_pages, _pages_read, _on_page = pages, 0, on_page


def is_spent() -> bool:
    return _pages_read >= most_pages


def count_page() -> None:
    global _pages_read
    _pages_read += 1
    _on_page()


@cache
def recogniser() -> tuple["Recogniser | None", bool]:
    """None where no language has its data. Also tells whether all have."""
    from graphs.documents.scans.model_files import second_model
    from graphs.documents.scans.recognition import Recogniser

    folder, languages = language_data.best_folder()
    return Recogniser(folder, languages, second_model()) if languages else None, languages == language_data.languages()
