"""Reads EPUB, whose chapters are web pages."""

import lxml.html
from lxml import etree

from graphs.documents.archives import Package, path_from
from graphs.documents.contents import Contents, Unreadable
from graphs.documents.decoding import decode_as
from graphs.documents.elements import attribute, name_of, text_in
from graphs.documents.web_pages import read_page
from graphs.engine.phrases import _


def read_epub(content: bytes) -> Contents:
    package = Package(content)
    index = attribute(package.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    book = package.xml(index)
    parts = {item.get("id"): path_from(index, item.get("href", "")) for item in book.iterfind("{*}manifest/{*}item")}
    chapters = [parts[entry.get("idref")] for entry in book.iterfind("{*}spine/{*}itemref")]
    if "META-INF/encryption.xml" in package.names:  # it may list only fonts
        locked = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        if {path_from("", attribute(each, "URI")) for each in locked} & set(chapters):
            raise Unreadable(_("The book is copy-protected, so it cannot be read."))
    read = [_read_chapter(package, chapter) for chapter in dict.fromkeys(chapters)]
    text = "\n\n".join(chapter.pages[0][1] for chapter in read)
    remarks = [_("The book's pictures were not read.")] if any(chapter.remarks for chapter in read) else []
    return Contents([(None, text)], "EPUB", remarks, text_in(book.find("{*}metadata/{*}title")).strip())


def _read_chapter(package: Package, part: str) -> Contents:
    try:
        chapter = package.xml(part)
    except etree.XMLSyntaxError:  # many books hold HTML where the standard asks for XHTML
        return read_page(decode_as(package.archive.read(part), "utf-8"), "EPUB")
    linked = (path_from(part, link.get("href", "")) for link in chapter.iterfind(".//{*}link[@rel='stylesheet']"))
    sheets = [decode_as(package.archive.read(name), "utf-8") for name in linked if name in package.names]
    for element in chapter.iter("{*}*"):
        element.tag = name_of(element)
    for link in chapter.iter("a"):
        if ":" not in link.get("href", ":"):  # it leads to another part of the book
            del link.attrib["href"]
    # Written again as HTML, in which <title/> or <a/> would never end.
    return read_page(lxml.html.tostring(chapter, encoding="unicode"), "EPUB", style_sheets=sheets)
