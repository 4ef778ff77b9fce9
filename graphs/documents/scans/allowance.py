"""What text recognition may spend on the one file that a reader's process has, with all the files inside it."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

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


class Tools(NamedTuple):
    recogniser: "Recogniser | None"  # None where no language has its data
    has_all_data: bool
    lacks_model: bool  # though the second one is wanted


@cache
def tools() -> Tools:
    from graphs.documents.scans.model_files import model_source, second_model
    from graphs.documents.scans.recognition import Recogniser

    folder, languages = language_data.best_folder()
    if not languages:
        return Tools(None, has_all_data=False, lacks_model=False)
    model = second_model()
    return Tools(
        Recogniser(folder, languages, model), languages == language_data.languages(), bool(model_source()) and not model
    )
