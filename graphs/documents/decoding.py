import re
from typing import NamedTuple

from graphs.documents.contents import Unreadable

# Of the encodings of DOS only the Russian one is still met, and the others would win over short Western texts.
_DISUSED = [f"cp{page}" for page in (437, 720, 737, 775, 850, 852, 855, 856, 857, 858, *range(860, 866), 869, 1125)]
# What a terminal obeys and does not show: colours, moves of the cursor, titles and the addresses of links.
_TERMINAL_CODES = r"(?:\x1b\(B)?\x1b\[[0-?]*+[ -/]*+[@-~]|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)"


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_damaged: bool


def decoded(content: bytes) -> Decoded | None:
    """A file in any common encoding, or None if it is not text."""
    import chardet

    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.DOS
    sample = re.sub(_TERMINAL_CODES.encode(), b"", content)  # with them a log looks binary
    found = chardet.detect(sample, encoding_era=eras, exclude_encodings=_DISUSED, max_bytes=len(content) + 1)
    if not (encoding := found["encoding"]):
        return None
    text = decode_as(content, encoding)
    return None if "\0" in text else Decoded(text, encoding, "\ufffd" in text and "\ufffd".encode() not in content)


def decode_as(content: bytes, label: str) -> str:
    """As browsers do, for which ISO-8859-1 means Windows-1252. Raises LookupError if the label names no encoding."""
    import webencodings

    if encoding := webencodings.lookup(label):
        return str(webencodings.decode(content, encoding)[0])
    return content.decode(label, errors="replace").removeprefix("\ufeff")


def require_text(content: bytes, cause: str = "not_text") -> tuple[str, str]:
    """The text, with plain line ends and no terminal codes, and the name of its encoding. Raises Unreadable."""
    if not (found := decoded(content)):
        raise Unreadable(cause)
    if found.is_damaged:
        raise Unreadable("encoding")
    text = re.sub(_TERMINAL_CODES, "", found.text)
    return re.sub(r"\r\n?", "\n", text), found.encoding.upper().removesuffix("-SIG")


def text_of(content: bytes) -> str | None:
    found = decoded(content)
    return found.text if found else None
