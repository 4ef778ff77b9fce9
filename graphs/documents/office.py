"""Reads documents and slides."""

from typing import Any

import anydoc

from graphs.documents.contents import Contents, Unreadable
from graphs.documents.tables import with_tidy_tables


def read_office(content: bytes, kind: Any, read_as: str) -> Contents:
    try:
        return Contents([(None, with_tidy_tables(anydoc.to_markdown_bytes(content, kind)))], read_as)
    except anydoc.EncryptedError:
        raise Unreadable("encrypted") from None
    except anydoc.ResourceLimitError:
        raise Unreadable("too_large") from None
