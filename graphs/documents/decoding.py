def text_of(content: bytes) -> str | None:
    """The text of a file in any common encoding, or None if it is not text."""
    import chardet

    encoding = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content) + 1)[
        "encoding"
    ]
    text = content.decode(encoding, errors="replace").removeprefix("\ufeff") if encoding else None
    return None if text and "\0" in text else text
