"""Applies a spreadsheet's format codes, such as `#,##0.00 "₽"`, to stored values."""

import operator
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

STORED_DIGITS = 15  # a spreadsheet keeps so many, and the rest of a float is noise
TYPED_DIGITS = 12  # a fraction with more is the result of a calculation, such as 1/3
GENERAL_DIGITS = 10  # of such a result where it has no format, as in Excel
LEAST_DIGITS = 4  # of such a result, whatever its format
NOISE = Decimal("1e-9")  # a result below this is what a subtraction left of zero

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "<>": "ne"}
_FRACTION = re.compile(r"([#0,]+ )?[#0?]+/([#0?]+|\d+)")
_DOTTED_DATE = re.compile(r"d{1,2}\\?\.m{1,2}\\?\.y", re.IGNORECASE)
_CURRENCY = re.compile(r"[$€£¥₽₹₸₴]|руб|\bр\.|USD|EUR|GBP|RUB|CHF")
_PLACEHOLDERS = ("0", "#", "?")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


class _Section(NamedTuple):
    """The part of a code for positive numbers, negative numbers, zero, or those that meet a condition."""

    prefix: str
    suffix: str
    pattern: str  # from the first digit's placeholder to the last; "general"; or nothing, for a fixed text
    scale: int  # a power of ten: 2 for percent, -3 for thousands
    condition: tuple[str, float] | None


def readable(value: bool | float | date | time | timedelta, code: str) -> str:
    """The value with its format's units and zeros. Nothing is rounded away, or written so that it reads two ways."""
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, code, keeps_value=True)
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds()), 3), 60)
            clock = _clock(int(minutes // 60), int(minutes % 60), seconds, code)
            return f"-{clock}" if value < timedelta() else clock
        case time():
            return _clock(value.hour, value.minute, value.second + value.microsecond / 1e6, code)
        case datetime() if value.time() != time() or "h" in _date_letters(code):
            return f"{_day(value, code)} {readable(value.time(), code)}"
    is_a_month = value.day == 1 and _date_letters(code) == {"m", "y"}
    return f"{value.year}-{value.month:02}" if is_a_month else _day(value, code)


def readable_result(value: float, code: str) -> str:
    """Of a formula. A price is what it shows, whatever a discount made of it."""
    section = _sections(code)[0]
    has_cents = section.pattern.endswith(".00") and not section.scale
    is_money = _CURRENCY.search(section.prefix + section.suffix)
    if has_cents and is_money and 1 <= abs(value) < 10**TYPED_DIGITS:
        value = float(Decimal(f"{value:.{STORED_DIGITS}g}").quantize(Decimal("0.01"), context=_ROUNDING))
    return readable(value, code)


def shown(number: float, code: str) -> str:
    """As a spreadsheet in English shows it, rounded and with its digits in groups."""
    return _number(number, code, keeps_value=False)


def _day(day: date, code: str) -> str:
    """31.12.2026 has the day first everywhere, while 03/04/26 reads three ways."""
    if _DOTTED_DATE.search(code):
        return f"{day.day:02}.{day.month:02}.{day.year}"
    return f"{day.year}-{day.month:02}-{day.day:02}"


def _clock(hours: int, minutes: int, seconds: float, code: str) -> str:
    text = f"{hours:0{2 if 'hh' in code.lower() else 1}}:{minutes:02}"
    if seconds % 1 and "s.0" in code.lower():
        return f"{text}:{seconds:06.3f}".rstrip("0")
    return f"{text}:{int(seconds):02}" if seconds >= 1 or "s" in _date_letters(code) else text


@lru_cache(maxsize=1000)
def _date_letters(code: str) -> set[str]:
    return set(_TOKEN.findall(code.lower())) & set("ymdhs")


def _number(value: float, code: str, keeps_value: bool) -> str:
    if isinstance(value, int) and code in ("", "General"):
        return str(value)
    section, sign = _section_for(value, _sections(code))
    if keeps_value and value == 0 and "-" in section.prefix:  # an accountant's dash
        return "0"
    if not section.pattern:  # a word such as "Yes" stands for the number, but a dash or nothing would lose it
        words = section.prefix.strip()
        is_enough = sum(map(str.isalpha, words)) > 1 and value in (0, 1) if keeps_value else words
        return words if is_enough else _number(value, "", keeps_value)
    number = Decimal(abs(value) if isinstance(value, int) else f"{abs(value):.{STORED_DIGITS}g}").scaleb(section.scale)
    digits = _digits(number, section.pattern, keeps_value)
    if keeps_value and value < 0 and not set("-−–(") & set(section.prefix + section.suffix):
        sign = "-"  # the format tells it by colour alone
    return (sign * bool(digits.strip("0.,")) + section.prefix + digits + section.suffix).strip()


def _section_for(value: float, sections: list[_Section]) -> tuple[_Section, str]:
    """Also the minus sign, unless the section has its own way to show one."""
    sign = "-" if value < 0 else ""
    if any(section.condition for section in sections):
        fits = (each for each in sections if not (test := each.condition) or getattr(operator, test[0])(value, test[1]))
        return next(fits, sections[-1]), sign
    if value < 0 and len(sections) > 1:
        return sections[1], ""
    return sections[2 if value == 0 and len(sections) > 2 else 0], sign


@lru_cache(maxsize=1000)
def _sections(code: str) -> list[_Section]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return [_section(part) for part in parts[:3] if "@" not in part] or [_section(["general"])]


def _section(tokens: list[str]) -> _Section:
    tests = (_CONDITION.fullmatch(token) for token in tokens)
    condition = next(((_COMPARISONS[test[1]], float(test[2])) for test in tests if test), None)
    places = [at for at, token in enumerate(tokens) if token.lower() in (*_PLACEHOLDERS, "general")]
    if not places or ({tokens[at] for at in places} == {"?"} and "/" not in tokens):
        return _Section(_literal(token for token in tokens if token != "?"), "", "", 0, condition)
    start, end = places[0] - (tokens[places[0] - 1 : places[0]] == ["."]), places[-1] + 1
    if "/" in tokens[start : end + 1]:  # a fraction's fixed denominator
        end += len(re.findall(r"^/?\d*", "".join(tokens[end:]))[0])
    thousands = len(re.findall("^,*", "".join(tokens[end:]))[0])
    pattern = "general" if tokens[start].lower() == "general" else _literal(tokens[start:end])
    scale = 2 * tokens.count("%") - 3 * thousands
    return _Section(_literal(tokens[:start]), _literal(tokens[end + thousands :]), pattern, scale, condition)


def _literal(tokens: Iterable[str]) -> str:
    def text_of(token: str) -> str:
        if token.startswith("[$"):  # a currency, and after it a language
            return token[2:-1].partition("-")[0]
        return {'"': token[1:-1], "\\": token[1:], "_": "", "*": "", "[": ""}.get(token[0], token)

    return "".join(map(text_of, tokens))


def _digits(number: Decimal, pattern: str, keeps_value: bool) -> str:
    if fraction := _FRACTION.fullmatch(pattern):
        text, exact = _as_fraction(number, bool(fraction[1]), fraction[2])
        return text if exact or not keeps_value else _digits(number, "general", keeps_value)
    mantissa, *exponent = re.split("[eE][+-]", pattern)
    whole, _point, decimals = mantissa.partition(".")
    if pattern == "general":
        is_extreme = number and not -10 < number.adjusted() < 21
        return _scientific(number, "#" * 5, keeps_value) if is_extreme else _fixed(number, None, keeps_value)
    if exponent:
        return _scientific(number, decimals, keeps_value)
    if re.search(r"[^#0?, \xa0]", whole + decimals) or re.search(r"0 0", whole) or "." in decimals:
        return _masked(number, pattern)
    integer, point, rest = _fixed(number, decimals, keeps_value).partition(".")
    integer = integer.zfill(whole.count("0"))
    if not keeps_value and (separator := re.search("[, \xa0]", whole)):
        integer = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", separator[0], integer)
    return integer + point + rest


def _fixed(number: Decimal, decimals: str | None, keeps_value: bool) -> str:
    """`decimals` holds the placeholders after the point. It is None where there is no format."""
    _sign, digits, exponent = number.normalize().as_tuple()
    places, is_calculated = -int(exponent), len(digits) > TYPED_DIGITS
    if decimals is None:
        places = max(2, GENERAL_DIGITS - 1 - number.adjusted()) if is_calculated and keeps_value else places
    elif not keeps_value or (is_calculated and number < NOISE):
        places = len(decimals)
    elif is_calculated:
        places = max(2, len(decimals), LEAST_DIGITS - 1 - number.adjusted())
    integer, _point, rest = f"{number.quantize(Decimal(1).scaleb(-max(places, 0)), context=_ROUNDING):f}".partition(".")
    rest = rest.rstrip("0").ljust((decimals or "").count("0"), "0")
    return f"{integer}.{rest}" if rest else integer


def _scientific(number: Decimal, decimals: str, keeps_value: bool) -> str:
    exponent = number.adjusted() if number else 0
    return f"{_fixed(number.scaleb(-exponent), decimals, keeps_value)}E{exponent:+03}"


def _masked(number: Decimal, pattern: str) -> str:
    """Digits with signs between them, as in a telephone number. They fill the pattern from the right."""
    if number != number.to_integral_value():
        return _fixed(number, None, keeps_value=True)
    digits, text = list(str(int(number))), ""
    for sign in reversed(pattern):
        text = (sign if sign not in _PLACEHOLDERS else digits.pop() if digits else "0" * (sign == "0")) + text
    return "".join(digits) + text


def _as_fraction(number: Decimal, has_whole: bool, denominator: str) -> tuple[str, bool]:
    """Also whether the fraction is the number itself."""
    fixed = int(denominator) if denominator.isdecimal() else 0
    below = fixed or Fraction(number).limit_denominator(10 ** len(denominator) - 1).denominator
    parts = round(number * below)
    whole, above = divmod(parts, below) if has_whole else (0, parts)
    text = " ".join(filter(None, (str(whole or ""), f"{above}/{below}" if above else "")))
    return text or "0", abs(number * below - parts) < NOISE
