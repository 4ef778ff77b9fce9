"""The functions that code has in both languages. They run in a helper process, and take and give JSON values."""

import base64
import hashlib
import hmac
import re
import uuid
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote

_BLOCKS = "p, div, br, li, tr, dt, dd, h1, h2, h3, h4, h5, h6, pre, blockquote, section, article, header, footer, title"
_ALGORITHMS = ("md5", "sha1", "sha256", "sha384", "sha512")
_LINE_END = "\ufdd0"  # a noncharacter


def url_quote(text: str, safe: str = "") -> str:
    return quote(text, safe)


def url_unquote(text: str) -> str:
    return unquote(text)


def new_uuid() -> str:
    return str(uuid.uuid4())


def base64_encode(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def base64_decode(text: str) -> str:
    return base64.b64decode(text, validate=True).decode()


def hash_digest(text: str, algorithm: str = "sha256", encoding: str = "hex") -> str:
    return _encoded(hashlib.new(_known(algorithm), text.encode()).digest(), encoding)


def hmac_digest(key: str | list[int], text: str, algorithm: str = "sha256", encoding: str = "hex") -> Any:
    """A key may be a list of bytes, as the encoding "bytes" gives, for signatures that derive one key from another."""
    digest = hmac.digest(bytes(key) if isinstance(key, list) else key.encode(), text.encode(), _known(algorithm))
    return list(digest) if encoding == "bytes" else _encoded(digest, encoding)


def html_to_text(html: str) -> str:
    return _text_of(_page(html).root)


def html_select(html: str, selector: str) -> list[dict[str, Any]]:
    found = _page(html).css(selector)
    return [{"text": html_to_text(_alone(each)), "attributes": each.attributes, "html": each.html} for each in found]


def xml_to_value(xml: str) -> dict[str, Any]:
    """An attribute is "@name", text beside them is "#text", and a child that repeats is a list."""
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(xml.strip().removeprefix("\ufeff").encode(), parser)
    return {_local(root.tag): _value_of(root)}


FUNCTIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        url_quote,
        url_unquote,
        hmac_digest,
        hash_digest,
        base64_encode,
        base64_decode,
        new_uuid,
        html_to_text,
        html_select,
        xml_to_value,
    )
}


def call(name: str, arguments: list[Any], named: dict[str, Any]) -> dict[str, Any]:
    """Gives "value", or else "error"."""
    try:
        return {"value": FUNCTIONS[name](*arguments, **named)}
    except MemoryError:
        raise
    except AttributeError:
        return {"error": f"{name}: it takes text"}
    except Exception as error:
        return {"error": f"{name}: {error}"[:300]}


def _known(algorithm: str) -> str:
    if (name := algorithm.lower().replace("-", "")) not in _ALGORITHMS:
        raise ValueError(f"the algorithm must be one of {', '.join(_ALGORITHMS)}")
    return name


def _encoded(digest: bytes, encoding: str) -> str:
    if encoding not in ("hex", "base64"):
        raise ValueError("the encoding must be hex or base64")
    return digest.hex() if encoding == "hex" else base64.b64encode(digest).decode()


def _page(html: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(html)


def _alone(element: Any) -> str:
    """Outside a table, a row and its cells would lose their tags."""
    return f"<table>{element.html}</table>" if element.tag in ("tr", "tbody", "thead") else str(element.html)


def _text_of(root: Any) -> str:
    for unseen in root.css("script, style, template, noscript"):
        unseen.decompose()
    for cell in root.css("td, th"):
        cell.insert_after(" ")
    for block in root.css(_BLOCKS):
        block.insert_before(_LINE_END)
        block.insert_after(_LINE_END)
    lines = (re.sub(r"\s+", " ", line).strip() for line in root.text().split(_LINE_END))
    return "\n".join(filter(None, lines))


def _value_of(element: Any) -> Any:
    value: dict[str, Any] = {f"@{_local(name)}": text for name, text in element.attrib.items()}
    children: dict[str, list[Any]] = {}
    for child in element.iterchildren("*"):
        children.setdefault(_local(child.tag), []).append(_value_of(child))
    value |= {name: found if len(found) > 1 else found[0] for name, found in children.items()}
    text = "".join(filter(None, (element.text, *(child.tail for child in element)))).strip()
    return value | ({"#text": text} if text else {}) if value else text


def _local(name: str) -> str:
    return name.rpartition("}")[2]
