"""Reads documents and slides. Each format is first prepared, so that anydoc reads what a person sees."""

import io
import re
import zipfile
from collections import Counter
from typing import Any

import anydoc

from graphs.documents import formats
from graphs.documents.contents import Contents, Pages, Unreadable
from graphs.documents.office.blocks import PICTURE, sections_of, with_shifts
from graphs.documents.pictures import opened
from graphs.documents.prepared import LOGO_REPEATS, PAGE_NUMBER, PreparedFile
from graphs.engine.phrases import _

SCAN_CHARS = 100  # a document with pictures and less text than this is taken for pasted scans
SCANS = 100
LOGO_PIXELS = 125_000  # a picture with fewer is taken for a logo or an icon

_PAGE_WORDS = r"page|pg?\.|стр(?:аница|\.)?|лист|seite|p[aá]gina"
_PAGE_NUMBERING = re.compile(
    rf"(?:[-–—|·•,] ?)?(?:\b(?:{_PAGE_WORDS}):? ?)?{PAGE_NUMBER}(?: ?(?:[^\W\d]{{1,3}}|/) ?{PAGE_NUMBER})?"
    r"(?: ?[-–—|·•])?(?: ?page$)?",
    re.IGNORECASE,
)


def read_office(content: bytes, kind: Any, read_as: str) -> Contents:
    if kind == "epub":
        from graphs.documents.office.books import read_epub

        return read_epub(content)
    if kind == "ppt":
        from graphs.documents.office.slides_binary import read_slides_binary

        return read_slides_binary(content, read_as)
    try:
        prepared = _prepared(content, kind)
        document = anydoc.to_document(prepared.content, kind)
    except anydoc.EncryptedError:
        raise Unreadable("encrypted") from None
    except anydoc.ResourceLimitError:
        raise Unreadable("too_large") from None
    first, *rest = sections_of(document, prepared.stand_ins)
    if prepared.slide_numbers:
        slides: Pages = list(zip(prepared.slide_numbers, rest, strict=True))
        read = _with_pictures(Contents(slides, read_as, prepared.remarks), document.assets)
    else:
        read = _with_pictures(Contents([(None, first)], read_as, prepared.remarks), document.assets)
        header, footer = rest[-2:] if len(rest) > 1 else (prepared.header, prepared.footer)
        parts = (_margin(header), read.pages[0][1], with_shifts(prepared.appendix), _margin(footer))
        read = read._replace(pages=[(None, "\n\n".join(parts))])
    pages = [(page, text) for page, text in read.pages if text.strip()]
    return read._replace(pages=pages, remarks=list(dict.fromkeys(read.remarks)))


def _prepared(content: bytes, kind: str) -> PreparedFile:
    is_archive = zipfile.is_zipfile(io.BytesIO(content))  # one that has a password is not, and anydoc says so
    match kind:
        case "docx" if is_archive:
            from graphs.documents.office.word import prepare_word

            return prepare_word(content)
        case "pptx" if is_archive:
            from graphs.documents.office.slides import prepare_slides

            return prepare_slides(content)
        case "odt" | "odp" if is_archive:
            from graphs.documents.office.open_document import prepare_open_document

            return prepare_open_document(content)
        case "rtf":
            from graphs.documents.office.rtf import prepare_rtf

            return prepare_rtf(content)
        case "doc":
            from graphs.documents.office.word_binary import prepare_word_binary

            return prepare_word_binary(content)
    return PreparedFile(content)


def _margin(text: str) -> str:
    """Headers or footers, without pictures and page numbers. What several sections repeat is said once."""
    blocks = []
    for block in PICTURE.sub("", with_shifts(text)).split("\n\n"):
        lines = (_without_page_number(line) if PAGE_NUMBER in line else line for line in block.split("\n"))
        blocks.append("\n".join(filter(None, lines)).strip())
    return "\n\n".join(dict.fromkeys(blocks))


def _without_page_number(line: str) -> str:
    rest = _PAGE_NUMBERING.sub(" ", " ".join(line.replace("*", "").split()))
    return " ".join(rest.split()) if re.search(r"\w", rest) else ""


def _with_pictures(read: Contents, assets: list[anydoc.Asset]) -> Contents:
    """Pasted scans are read in their places. Other pictures are counted in a remark."""
    whole = "".join(text for _page, text in read.pages)
    places = Counter(map(int, PICTURE.findall(whole)))
    pictures = [each for each, count in places.items() if count < LOGO_REPEATS and not is_logo(assets[each].data)]
    own_text = re.sub(r"\[Picture: [^\]]*\]|\s", "", PICTURE.sub("", whole))
    scans: dict[int, Contents] = {}
    failure = None
    for asset in pictures[:SCANS] if len(own_text) < SCAN_CHARS else ():
        try:
            scans[asset] = formats.read(".png", assets[asset].data)
        except Unreadable as error:
            if error.args[0] != "damaged":  # a drawing, such as an EMF, is no fault of the document's
                failure = error
        except OSError:  # nor is a picture that is cut off
            continue
    if failure and not (scans or own_text):
        raise failure
    texts = {str(asset): "\n\n".join(["", *(text for _page, text in scan.pages), ""]) for asset, scan in scans.items()}
    remarks = [*read.remarks, *(remark for scan in scans.values() for remark in scan.remarks)]
    recognised = sum(bool(text.strip()) for text in texts.values())
    if unread := len(pictures) - recognised:
        remarks.append(_("Pictures that were not read: %(count)s.", count=unread))
    unread_scans = (picture for scan in scans.values() for picture in scan.unread_pages.values())
    pages = [(page, PICTURE.sub(lambda found: texts.get(found[1], ""), text)) for page, text in read.pages]
    return read._replace(
        pages=pages, remarks=remarks, is_recognised=bool(recognised), unread_pages=dict(enumerate(unread_scans, 1))
    )


def is_logo(picture: bytes) -> bool:
    try:
        width, height = opened(picture).size
    except (OSError, Unreadable):
        return False
    return width * height < LOGO_PIXELS
