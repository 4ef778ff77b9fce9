"""Prepares an RTF file: groups in braces, which hold control words and text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from graphs.documents import marks
from graphs.documents.contents import Unreadable
from graphs.documents.prepared import (
    BREAK,
    END_SHIFT,
    LOWER,
    OBJECTS_UNREAD,
    PAGE_NUMBER,
    RAISE,
    RUSSIAN_FORMATS,
    SMALL_PICTURE_CM2,
    TAB,
    PreparedFile,
    is_page_field,
)
from graphs.engine.phrases import Phrase, _

DEPTH = 200
TWIPS_PER_CM = 567

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|(?:\\'[0-9a-fA-F]{2}|[^\\{}]++)++|\\.|[{}]", re.DOTALL)
_CHARACTERS = ("u", "tab", "line", "emdash", "endash", "bullet", "lquote", "rquote", "ldblquote", "rdblquote")
# Groups whose text is not the document's.
_DATA = ("fonttbl", "colortbl", "stylesheet", "info", "listtable", "listtext", "pntext", "pict", "fldinst", "sp")
_STAND_INS = dict(zip(RUSSIAN_FORMATS.values(), b"\x1c\x1d", strict=True))  # a list's label holds only bytes
_UNUSED = ("pgdsctbl", "atnid", "nonshppict")
_UNMARKED = ("", "")


@dataclass(slots=True)
class _Token:
    source: str
    word: str = ""
    number: int | None = None
    is_fallback: bool = False  # it follows a Unicode character, for programs that know none

    @property
    def is_text(self) -> bool:
        is_control = self.word or self.source in ("\\*", "\\\n", "\\\r") or not self.source.strip("\r\n")
        return self.word in _CHARACTERS or not is_control


_Group = list["_Token | _Group"]


@dataclass
class _Format:
    is_hidden: bool = False
    is_deleted: bool = False
    is_underlined: bool = False
    shift: str = ""
    font: int | None = None
    is_margin: bool = False

    @property
    def markers(self) -> tuple[str, str]:
        """Those before and after a text."""
        return (self.shift, END_SHIFT) if self.shift else marks.UNDERLINE if self.is_underlined else _UNMARKED


def prepare_rtf(content: bytes) -> PreparedFile:
    document = _parsed(content.decode("latin-1"))
    for level in (each for table in _groups(document, "listtable") for each in _groups(table, "listlevel")):
        _mark_russian_letters(level)
    writer = _Writer(document)
    text = writer.content(document, _Format())
    for margins in (writer.headers, writer.footers):
        text += rf"\par\pard\plain {_literal(BREAK)}\par " + "".join(rf"{{{each}\par}}" for each in margins)
    stand_ins = {code: marker for marker, code in _STAND_INS.items()}
    return PreparedFile(f"{{{text}}}".encode("latin-1"), writer.remarks, stand_ins=stand_ins)


def _mark_russian_letters(level: _Group) -> None:
    """anydoc counts in digits where a list has them. A label is its length, then signs and the numbers of levels."""
    if not (marker := RUSSIAN_FORMATS.get(_number(level, "levelnfc") or 0)):
        return
    for token in (token for label in _groups(level, "leveltext") for token in _tokens(label)):
        if found := re.fullmatch(r"\\'(0\w)(.*\\'0[0-8])(.*)", token.source.strip()):
            token.source = rf"\'{int(found[1], 16) + 1:02x}{found[2]}\'{_STAND_INS[marker]:02x}{found[3]}"


class _Writer:
    def __init__(self, document: _Group) -> None:
        self.headers: list[str] = []
        self.footers: list[str] = []
        self.remarks: list[Phrase] = []
        self.author = ""  # of the comment that comes next
        self.shows_underlines = bool(marks.ASKS_TO_UNDERLINE.search("".join(map(_letters_of, _tokens(document)))))
        self.switches = {token.word for token in document if isinstance(token, _Token)}
        fonts = (font for table in _groups(document, "fonttbl") for font in _groups(table, "f"))
        styles = (style for sheet in _groups(document, "stylesheet") for style in _groups(sheet, "s"))
        names = ((_number(style, "s"), re.match(r"(?i)\s*heading ([1-9]);", _own_text(style))) for style in styles)
        self.heading_levels = {number: int(found[1]) for number, found in names if found}
        self.fonts = {_number(font, "f"): _own_text(font).partition(";")[0] for font in fonts}

    def content(self, group: _Group, outer: _Format) -> str:
        now = replace(outer)
        pieces: list[str] = []
        marked = _UNMARKED
        for item in group:
            is_text = isinstance(item, _Token) and item.is_text
            if is_text and (now.is_hidden or now.is_deleted):
                continue
            markers = now.markers if isinstance(item, _Token) and is_text and item.word != "tab" else _UNMARKED
            if markers != marked and not _is_between_letters(item):
                pieces.append(_literal(marked[1] + markers[0]))
                marked = markers
            if isinstance(item, list):
                pieces.append(self._group(item, now))
            else:
                pieces.append(self._token(item, now))
        return "".join(pieces) + _literal(marked[1])

    def _token(self, token: _Token, now: _Format) -> str:
        is_on = token.number != 0
        match token.word:
            case "plain":
                now.is_hidden, now.is_deleted, now.is_underlined, now.shift = False, False, False, ""
            case word if word.startswith("ul") and word != "ulc":  # each style of line has its word, and so has colour
                now.is_underlined = self.shows_underlines and is_on and token.word != "ulnone"
            case "v":
                now.is_hidden = is_on
            case "deleted":
                now.is_deleted = is_on
            case "super" | "up":
                now.shift = RAISE * (is_on and (token.word == "super" or (token.number or 6) > 4))
            case "sub" | "dn":
                now.shift = LOWER * (is_on and (token.word == "sub" or (token.number or 6) > 4))
            case "nosupersub":
                now.shift = ""
            case "f":
                now.font = token.number
            case "s" if token.number in self.heading_levels:  # LibreOffice tells a heading only by its style's name
                return rf"{token.source}\outlinelevel{self.heading_levels[token.number] - 1} "
            case "tab":
                return _literal(TAB)
            case "chpgn" if now.is_margin:
                return _literal(PAGE_NUMBER)
            case "u" if token.number and token.number % 0x10000 >= 0xF000:
                sign = marks.with_symbols(chr(token.number % 0x10000), self.fonts.get(now.font, ""))
                return rf"\u{_signed(sign)} "
        font = self.fonts.get(now.font, "")
        if marks.is_symbol_font(font) and token.is_text and not token.word and not token.is_fallback:
            return _literal(marks.with_symbols(_bytes_of(token), font))
        return token.source

    def _group(self, group: _Group, now: _Format) -> str:
        name = _name_of(group)
        if name in _UNUSED or (name in ("pict", "footnote") and (now.is_hidden or now.is_deleted)):
            return ""
        if name == "pict" and _area_of(group) < SMALL_PICTURE_CM2:
            return ""
        if name in _DATA:
            return _source(group)
        if re.fullmatch("(head|foot)er[lrf]?", name):
            if {"f": "titlepg", "l": "facingp"}.get(name[6:], "rtf") not in self.switches:
                return ""  # Word keeps the margins of first and even pages when they are off
            margins = self.headers if name.startswith("header") else self.footers
            margins.append(self.content(_without_name(group), _Format(is_margin=True)))
            return ""
        match name:
            case "atnauthor":
                self.author = _source(_without_name(group))
                return ""
            case "annotation":
                text = "".join(_comment_text(group))
                before, between, after = marks.comment("\0", "\0").split("\0")
                return f"{{{before}{self.author}{between}{text}{after}}}"
            case "shp" if lettering := _lettering_of(group):
                return rf"{{ {lettering}\par}}"
            case "object":
                self.remarks.append(OBJECTS_UNREAD)
                return ""
            case "field" if (value := self._field_value(group, now)) is not None:
                return "" if now.is_hidden or now.is_deleted else value
        return f"{{{self.content(group, _Format() if name == 'footnote' else now)}}}"

    def _field_value(self, field: _Group, now: _Format) -> str | None:
        """As RTF, or None if the field's saved result will do."""
        instruction = "".join(
            token.source for each in _groups(field, "fldinst") for token in _tokens(each) if token.is_text
        )
        chosen, default = _number(field, "ffres"), _number(field, "ffdefres")
        chosen = default if chosen in (None, 25) else chosen  # 25 stands for the default
        if now.is_margin and is_page_field(instruction):
            return _literal(PAGE_NUMBER)
        if "FORMCHECKBOX" in instruction:
            if _number(field, "fftype") is not None:
                return _literal(marks.tick(chosen == 1))
            self.remarks.append(_("The file does not say which of its check boxes are ticked. Save it as DOCX."))
        if "FORMDROPDOWN" in instruction:
            return dict(enumerate(_source(_without_name(each)) for each in _groups(field, "ffl"))).get(chosen or 0)
        if symbol := re.match(r'\s*SYMBOL (\d{1,3}) .*?f "([^"]+)"', instruction):
            return _literal(marks.with_symbols(chr(int(symbol[1])), symbol[2]))
        return None


def _parsed(text: str) -> _Group:
    opened: list[_Group] = [[]]
    position = 0
    while found := _TOKEN.match(text, position):
        position = found.end()
        if found[0] == "{":
            group: _Group = []
            opened[-1].append(group)
            opened.append(group)
            if len(opened) > DEPTH:
                raise Unreadable("damaged")
        elif found[0] == "}":
            if len(opened) == 2:
                return opened[1]
            opened.pop()
        elif found[1]:
            number = int(found[2]) if found[2] else None
            length = max(number or 0, 0) if found[1] == "bin" else 0  # of the raw bytes that follow
            source = f"{found[0].rstrip()} {text[position : position + length]}"
            opened[-1].append(_Token(source, found[1], number))
            position += length
        else:
            before = opened[-1][-1] if opened[-1] else None
            opened[-1].append(_Token(found[0], is_fallback=isinstance(before, _Token) and before.word == "u"))
    raise Unreadable("damaged")


def _name_of(group: _Group) -> str:
    for item in group:
        if isinstance(item, list) or item.word or item.is_text:
            return "" if isinstance(item, list) else item.word
    return ""


def _without_name(group: _Group) -> _Group:
    return group[next(place for place, item in enumerate(group, 1) if isinstance(item, _Token) and item.word) :]


def _is_between_letters(item: _Token | _Group) -> bool:
    """A line's end in the file means nothing, and "uc" only says how the next letter is written."""
    return isinstance(item, _Token) and (item.word == "uc" or not item.source.strip("\r\n"))


def _groups(group: _Group, name: str) -> Iterator[_Group]:
    for item in group:
        if isinstance(item, list):
            yield from [item] if _name_of(item) == name else _groups(item, name)


def _tokens(group: _Group) -> Iterator[_Token]:
    for item in group:
        yield from _tokens(item) if isinstance(item, list) else [item]


def _number(group: _Group, word: str) -> int | None:
    return next((token.number for token in _tokens(group) if token.word == word), None)


def _own_text(group: _Group) -> str:
    return "".join(item.source for item in group if isinstance(item, _Token) and item.is_text)


def _letters_of(token: _Token) -> str:
    """Good for English and Russian text only."""
    if token.word:
        return chr(token.number % 0x10000) if token.word == "u" and token.number else ""
    return _bytes_of(token)[token.is_fallback :].encode("latin-1").decode("cp1251", "replace")


def _bytes_of(token: _Token) -> str:
    """As the characters that have their codes."""
    return re.sub(
        r"\\'([0-9a-fA-F]{2})|[\\\r\n]", lambda found: chr(int(found[1], 16)) if found[1] else "", token.source
    )


def _comment_text(group: _Group) -> Iterator[str]:
    """Its characters on one line, with the control words that say how they are encoded."""
    for item in group:
        if isinstance(item, list):
            if not _name_of(item).startswith(("atn", "field", "bkmk")):
                yield f"{{{''.join(_comment_text(item))}}}"
        elif item.word in ("par", "line"):
            yield " "
        elif item.is_text or item.word in ("f", "uc"):
            yield item.source


def _lettering_of(shape: _Group) -> str:
    """The text that a shape draws as its outline, as WordArt and watermarks do."""
    for option in _groups(shape, "sp"):
        if any(_own_text(name).strip() == "gtextUNICODE" for name in _groups(option, "sn")):
            return "".join(_source(_without_name(value)) for value in _groups(option, "sv"))
    return ""


def _area_of(picture: _Group) -> float:
    width, height = (
        (_number(picture, size) or float("inf")) * (_number(picture, scale) or 100) / 100 / TWIPS_PER_CM
        for size, scale in (("picwgoal", "picscalex"), ("pichgoal", "picscaley"))
    )
    return width * height


def _source(group: _Group) -> str:
    return "{" + "".join(_source(item) if isinstance(item, list) else item.source for item in group) + "}"


def _literal(text: str) -> str:
    return text and r"{\uc0" + "".join(rf"\u{_signed(each)} " for each in text) + "}"


def _signed(character: str) -> int:
    return ord(character) - 0x10000 * (ord(character) > 0x7FFF)
