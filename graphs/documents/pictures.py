"""A picture as a model is given it: upright, scaled down, and in a format that every provider takes."""

import io

from graphs.documents.contents import Unreadable

LONGEST_SIDE = 1568  # providers scale down what is larger
PNG_BYTES = 1_000_000
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")


def fitted(content: bytes) -> tuple[str, bytes] | None:
    """Its media type and bytes, or None if it is no picture. It belongs in the helper process."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        opened = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"))
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError:
        raise Unreadable("too_large") from None
    upright = ImageOps.exif_transpose(opened)
    if upright.mode.startswith("I;16"):  # converting it would only cut off all that is bright
        upright = upright.convert("I").point(lambda value: value / 256)
    coloured = upright.convert("RGBA")
    coloured.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    picture = Image.new("RGB", coloured.size, "white")
    picture.paste(coloured, mask=coloured)
    if opened.format not in ("JPEG", "MPO"):  # the text in a screenshot stays sharp
        picture.save(saved := io.BytesIO(), "PNG")
        if saved.tell() <= PNG_BYTES:
            return "image/png", saved.getvalue()
    picture.save(saved := io.BytesIO(), "JPEG", quality=85)
    return "image/jpeg", saved.getvalue()
