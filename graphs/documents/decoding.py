from typing import NamedTuple


class Decoded(NamedTuple):
    text: str
    encoding: str


def decoded(content: bytes) -> Decoded | None:
    """A file in any common encoding, or None if it is not text."""
    import chardet

    found = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content) + 1)
    if not (encoding := found["encoding"]):
        return None
    text = content.decode(encoding, errors="replace").removeprefix("\ufeff")
    return None if "\0" in text else Decoded(text, encoding)


def text_of(content: bytes) -> str | None:
    found = decoded(content)
    return found.text if found else None


def language_of(text: str) -> str | None:
    """A guess, as a two-letter code."""
    import chardet

    return chardet.detect(text.encode(errors="replace"))["language"]
