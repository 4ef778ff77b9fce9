"""An office file, rewritten so that anydoc reads what a person sees in it.

anydoc's document model has no raised text, pages or headers. They pass through it as markers in the text: Unicode
noncharacters, which are reserved for a program's own use.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphs.documents.contents import page_list
from graphs.engine.phrases import Phrase, _

RAISE, LOWER, END_SHIFT = "\ufdd0", "\ufdd1", "\ufdd2"  # around raised or lowered text
PAGE_NUMBER = "\ufdd3"  # in place of one, in a header or a footer
BREAK = "\ufdd4"  # a paragraph of its own: before each slide, or before a document's headers and before its footers
LABEL = "\ufdd7"  # begins a paragraph that holds the label of its list's item
LOWER_RUSSIAN, UPPER_RUSSIAN = "\ufdd8", "\ufdd9"  # after a number in a label that is shown as a Russian letter
TAB = "\ufdda"  # of which anydoc would make a space
RUSSIAN_FORMATS = {58: LOWER_RUSSIAN, 59: UPPER_RUSSIAN}  # by their codes in DOC and RTF

SMALL_PICTURE_CM2 = 30  # a picture that is shown smaller is taken for a logo, an icon or a signature
LOGO_REPEATS = 3  # and so is one that stands in so many places

OBJECTS_UNREAD = _("Embedded objects, such as sheets, charts or attached files, were not read.")
CHARTS_UNREAD = _("Some charts were not read.")


class PreparedFile(NamedTuple):
    content: bytes
    remarks: Sequence[Phrase] = ()
    slide_numbers: Sequence[int] = ()  # of the slides that are shown
    stand_ins: Mapping[int, str] = {}  # the text that each of these characters stands for
    # Text that anydoc cannot be made to read:
    header: str = ""
    footer: str = ""
    appendix: str = ""


def hidden_slides_remark(numbers: Sequence[int]) -> list[Phrase]:
    return [_("Hidden slides were not read: %(numbers)s.", numbers=page_list(numbers))] if numbers else []


def shift_by_position(text: str, half_points: int) -> str:
    """A power may be merely moved off the baseline, as in files made from PDF. Longer text is moved to line it up."""
    if abs(half_points) < 5 or not re.fullmatch(r"-?\d{1,2} ?", text):
        return ""
    return RAISE if half_points > 0 else LOWER


def is_page_field(instruction: str) -> bool:
    """Whether a field of Word gives the number of a page, or of all pages."""
    return instruction.upper().strip().partition(" ")[0] in ("PAGE", "NUMPAGES", "SECTIONPAGES")
