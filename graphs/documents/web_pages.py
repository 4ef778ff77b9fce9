"""Reads HTML."""

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

from graphs.documents.contents import Contents
from graphs.documents.decoding import require_text


def read_html(content: bytes, address: str = "") -> Contents:
    """Its links are completed with `address`."""
    text, encoding = require_text(content)
    options = ConversionOptions(
        compact_tables=True,
        extract_metadata=False,
        skip_images=True,
        sup_symbol="^",  # or a power or the mark of a footnote would join the number before it
        base_url=address or None,
        preprocessing=PreprocessingOptions(remove_forms=False),  # some sites put the whole page in one
    )
    return Contents([(None, convert(text, options).content or "")], f"HTML, {encoding}")
