"""Takes the secrets out of a foreign file before anything is made of it."""

import re

from graphs.engine.checker import SECRET_MARK
from graphs.engine.values import Value
from graphs.importers.server_secrets import is_about_servers, without_server_secrets

MARK = SECRET_MARK
SHORTEST = 8  # a shorter one could be any word, so it is taken out only where it is declared

_HARMLESS = "".join(
    rf"(?<!{word})(?<!{word}_)"
    for word in ["max", "min", "stop", "page", "next", "sort", "cache", "primary", "input", "output"]
)
_NAME = (
    r"(?:(?:api|app|access|secret|private|subscription|auth)[-_]?key"
    rf"|secret(?:[-_]?id)?|{_HARMLESS}token|passw(?:or)?d|pwd|authorization|cookie|{_HARMLESS}(?-i:_KEY))"
)
# These name a secret only if the value looks like a key.
_DOUBTFUL_NAME = r"(?:key|appid|auth|sig|signature|session(?:[-_]?id)?)"
_IS_NAMED_SO = re.compile(rf"{_NAME}$", re.IGNORECASE)
_MAY_BE_NAMED_SO = re.compile(rf"(?:^|[-_]){_DOUBTFUL_NAME}$", re.IGNORECASE)
_VALUE = r"[\w+/.~!@$%^*=:-]"
_HAS_A_DIGIT = r"(?=[a-z_.-]{0,200}+[0-9])"
_ASSIGNED = rf"""{_NAME}\\?["']?\]?(?: {{0,9}}: {{0,9}}str)?[ \t]{{0,40}}[:=][ \t]{{0,40}}"""
_SCHEME = r"(?:(?:bearer|basic|token|client-id) )?"
_IN_TEXT = re.compile(
    "|".join(
        (
            rf"""{_ASSIGNED}f?\\?["']{_SCHEME}([^\s"'\\{{}}]{{{SHORTEST},4000}}+)\\?["']""",
            # With no quotes it may be a name in code, which seldom has a digit far from its end.
            rf"{_ASSIGNED}{_SCHEME}((?=[a-z_-]{{0,200}}+[0-9][\w-]{{2}}){_VALUE}{{{SHORTEST},}}+)(?![(\[])",
            rf"[?&][\w-]{{0,30}}{_NAME}=({_VALUE}+)",
            rf"[?&]{_DOUBTFUL_NAME}=({_HAS_A_DIGIT}{_VALUE}{{{SHORTEST},}})",
            r"://[^\s/:@{}]{0,100}:([^\s/@{}]{1,200})@",
            r""" (?:-u|--user) ["']?[^\s:{}]{1,100}:([^\s"'{}]{1,200})""",
            rf"\bbearer ({_HAS_A_DIGIT}{_VALUE}{{16,}})",
            r"(?:hooks\.slack\.com/services/|/api/webhooks/|/bot/v2/hook/|api\.telegram\.org/bot)([\w/:-]{16,})",
            r"(?-i:\b((?:sk|tvly|xox[abp]|glpat)-(?=[a-z_-]{0,200}+[0-9A-Z])[\w-]{20,}|(?:app|dataset|fc)-[A-Za-z0-9]{24,}"
            r"|(?:gh[pous]|hf|gsk|jina)_\w{20,}|AKIA[A-Z0-9]{16}|AIza[\w-]{30,}"
            r"|eyJ[\w-]{10,200}+\.[\w-]{10,}+\.[\w-]{10,}))",
            r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----([^-]{20,})",
        )
    ),
    re.IGNORECASE | re.ASCII,
)
_PAIR = re.compile(r"^([ \t]*+([\w-]{1,100})[ \t]*+:[ \t]*+)(.+)$", re.MULTILINE)
_LISTS_OF_PAIRS = ("headers", "params")  # Dify writes one pair on each line


def without_secrets(document: Value) -> Value:
    """One that cannot be an ordinary word is also taken out of every other place."""
    found: set[str] = set()
    marked = _marked(document, found)
    keys = sorted((secret for secret in found if len(secret) >= SHORTEST), key=len, reverse=True)
    return _replaced(marked, re.compile("|".join(map(re.escape, keys)))) if keys else marked


def _marked(value: Value, found: set[str]) -> Value:
    if isinstance(value, list):
        return [_marked(item, found) for item in value]
    if isinstance(value, dict):
        return {key: _field(value, key, found) for key in value}
    return _IN_TEXT.sub(lambda match: _mark(match, found), value) if isinstance(value, str) else value


def _field(entry: dict[str, Value], key: str, found: set[str]) -> Value:
    names: list[Value] = [key]
    value, is_declared = entry[key], False
    if key in ("value", "default"):
        names = [entry.get(each) for each in ("name", "key", "variable")]
        is_declared = entry.get("password") is True or entry.get("value_type") == "secret"
    if is_declared and (text := _given(value)):
        found.add(text.split()[-1])
        return MARK
    if key != "key" and _is_secret(names, value, found):  # a row's `key` is its name
        return MARK
    if is_about_servers(names, value):
        value = without_server_secrets(value)
    if isinstance(value, dict):
        hidden = [each for each in ("value", "default") if _is_secret(names, value.get(each), found)]
        value = value | dict.fromkeys(hidden, MARK)
    elif key in _LISTS_OF_PAIRS and isinstance(value, str):
        value = _PAIR.sub(lambda pair: _without_its_secret(pair, found), value)
    elif key == "key" and entry.keys().isdisjoint(("value", "default", "type")) and _is_secret(names, value, found):
        return MARK
    return _marked(value, found)


def _without_its_secret(pair: re.Match[str], found: set[str]) -> str:
    return pair[1] + MARK if _is_secret([pair[2]], pair[3], found) else pair[0]


def _is_secret(names: list[Value], value: Value, found: set[str]) -> bool:
    if not (text := _given(value)):
        return False
    named = [name.strip() for name in names if isinstance(name, str)]
    if not _looks_like_a_key(word := text.split()[-1]):
        return any(map(_IS_NAMED_SO.search, named))
    if is_secret := any(_IS_NAMED_SO.search(name) or _MAY_BE_NAMED_SO.search(name) for name in named):
        found.add(word)
    return is_secret


def _given(value: Value) -> str:
    """Nothing, if it only reads a name."""
    text = str(value).strip() if type(value) in (str, int) else ""
    return "" if "{{" in text and "}}" in text else text


def _looks_like_a_key(text: str) -> bool:
    has_digits, has_letters = any(map(str.isdigit, text)), any(map(str.isalpha, text))
    return len(text) >= SHORTEST and has_letters and (has_digits or (len(text) >= 20 and not text.islower()))


def _mark(match: re.Match[str], found: set[str]) -> str:
    group = match.lastindex or 0
    if _looks_like_a_key(match[group]):
        found.add(match[group])
    return match.string[match.start() : match.start(group)] + MARK + match.string[match.end(group) : match.end()]


def _replaced(value: Value, secrets: re.Pattern[str]) -> Value:
    if isinstance(value, list):
        return [_replaced(item, secrets) for item in value]
    if isinstance(value, dict):
        return {key: _replaced(item, secrets) for key, item in value.items()}
    return secrets.sub(MARK, value) if isinstance(value, str) else value
