"""Takes the secrets out of a foreign file before anything is made of it."""

import re
from collections.abc import Iterator

from graphs.engine.values import Value

MARK = "SECRET_REMOVED"
SHORTEST = 8  # a shorter one could be any word, so it is taken out only where it is declared

_NAME = (
    r"(?:(?:api|app|access|secret|private|subscription|auth)[-_]?key"
    r"|secret(?:[-_]?id)?|token|passw(?:or)?d|pwd|authorization|cookie)"
)
_IS_NAMED_SO = re.compile(rf"{_NAME}$|(?-i:_KEY$)", re.IGNORECASE)
_VALUE = r"[\w+/.~!@$%^*=:-]"
_ASSIGNED = rf"""{_NAME}\\?["']?(?: *: *str)?[ \t]*[:=][ \t]*"""
_SCHEME = r"(?:(?:bearer|basic|token) )?"
_IN_TEXT = re.compile(
    "|".join(
        (
            rf"""{_ASSIGNED}f?\\?["']{_SCHEME}({_VALUE}{{{SHORTEST},}})\\?["']""",
            # With no quotes it may be a name in code, which seldom has a digit far from its end.
            rf"{_ASSIGNED}{_SCHEME}((?=[a-z_-]*[0-9][\w-]{{2}}){_VALUE}{{{SHORTEST},}}+)(?![(\[])",
            rf"[?&](?:[\w-]{{0,30}}{_NAME}|key|appid|sig|signature)=({_VALUE}+)",
            r"://[^\s/:@{}]{0,100}:([^\s/@{}]{1,200})@",
            rf"\bbearer ((?=[a-z_.-]*[0-9]){_VALUE}{{16,}})",
            r"(?:hooks\.slack\.com/services/|/api/webhooks/|/bot/v2/hook/|api\.telegram\.org/bot)([\w/:-]{16,})",
            r"(?-i:\b((?:sk|tvly|xox[abp]|glpat|app|dataset|fc)-(?=[A-Za-z_-]*[0-9A-Z])[\w-]{20,}|(?:gh[pous]|hf|gsk|jina)_\w{20,}"
            r"|AKIA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}))",
            r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----([^-]{20,})",
        )
    ),
    re.IGNORECASE | re.ASCII,
)
_READS_A_NAME = re.compile(r"\{\{.*\}\}")


def is_secret_name(name: Value) -> bool:
    return isinstance(name, str) and bool(_IS_NAMED_SO.search(name.strip()))


def without_secrets(document: Value) -> Value:
    """One that is found in one place is taken out of all others too."""
    found: set[str] = set()
    marked = _marked(document, found)
    long = sorted((secret for secret in found if len(secret) >= SHORTEST), key=len, reverse=True)
    return _replaced(marked, re.compile("|".join(map(re.escape, long)))) if long else marked


def _marked(value: Value, found: set[str], is_secret: bool = False) -> Value:
    if isinstance(value, list):
        return [_marked(item, found) for item in value]
    if isinstance(value, dict):
        holders = set(_keys_of_secrets(value, is_secret))
        return {key: _marked(item, found, key in holders) for key, item in value.items()}
    if is_secret and isinstance(value, str) and value.strip() and not _READS_A_NAME.search(value):
        found.add(value.split()[-1])
        return MARK
    return _IN_TEXT.sub(lambda match: _mark(match, found), value) if isinstance(value, str) else value


def _keys_of_secrets(entry: dict[str, Value], is_secret: bool) -> Iterator[str]:
    yield from filter(is_secret_name, entry)
    is_declared = entry.get("password") is True or entry.get("value_type") == "secret"
    if is_secret or is_declared or any(is_secret_name(entry.get(key)) for key in ("name", "key", "variable")):
        yield from ("value", "default")


def _mark(match: re.Match[str], found: set[str]) -> str:
    group = match.lastindex or 0
    found.add(match[group])
    return match.string[match.start() : match.start(group)] + MARK + match.string[match.end(group) : match.end()]


def _replaced(value: Value, secrets: re.Pattern[str]) -> Value:
    if isinstance(value, list):
        return [_replaced(item, secrets) for item in value]
    if isinstance(value, dict):
        return {key: _replaced(item, secrets) for key, item in value.items()}
    return secrets.sub(MARK, value) if isinstance(value, str) else value
