"""Opens pictures, and makes of one what a model is given. It belongs in the helper process."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphs.documents.contents import Unreadable

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 1568  # providers scale down what is larger
PNG_BYTES = 1_000_000
SUFFIXES = (".png", ".jpg", ".jpeg", ".heic", ".heif", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")


def opened(content: bytes) -> "Image":
    if not (picture := _opened(content)):
        raise Unreadable("damaged")
    return picture


def is_picture(content: bytes) -> bool:
    return bool(_opened(content))


def pages_of(picture: "Image") -> Iterator["Image"]:
    """Each upright and on white. Only a TIFF has more than one: the frames of other kinds are an animation's."""
    from PIL import Image, ImageOps

    for frame in range(_page_count(picture)):
        if picture.format == "TIFF":
            picture.seek(frame)
        upright = ImageOps.exif_transpose(picture)
        if upright.mode.startswith("I;16"):  # converting it would only cut off all that is bright
            upright = upright.convert("I").point(lambda value: value / 256)
        across, down = picture.info.get("dpi", (0, 0))
        if picture.format == "TIFF" and across > down > 0:  # a fax has half as many rows as it should
            upright = upright.resize((upright.width, round(upright.height * min(across / down, 2))))
        coloured = upright.convert("RGBA")
        page = Image.new("RGB", coloured.size, "white")
        page.paste(coloured, mask=coloured)
        yield page


def fitted(content: bytes) -> tuple[str, bytes] | None:
    """Upright, scaled down and in a format that every provider takes, with its media type.

    None if it is no picture, or is a document of many pages.
    """
    if not (found := _opened(content)) or _page_count(found) > 1:
        return None
    picture = next(pages_of(found))
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if found.format not in ("JPEG", "MPO", "HEIF"):  # the text in a screenshot stays sharp
        picture.save(saved := io.BytesIO(), "PNG")
        if saved.tell() <= PNG_BYTES:
            return "image/png", saved.getvalue()
    return "image/jpeg", as_jpeg(picture)


def as_jpeg(picture: "Image") -> bytes:
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    picture.convert("RGB").save(saved := io.BytesIO(), "JPEG", quality=85)
    return saved.getvalue()


def _page_count(picture: "Image") -> int:
    return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1


def _opened(content: bytes) -> "Image | None":
    from pi_heif import register_heif_opener
    from PIL import Image, UnidentifiedImageError

    register_heif_opener()
    try:
        return Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF"))
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError:
        raise Unreadable("too_large") from None
