"""Takes a secret out of what a server says. Servers quote credentials back, above all in their errors."""

import re

MASK = "…"


def could_be_a_word(secret: str) -> bool:
    return len(secret) < (16 if secret.isalpha() else 8)


def mask(secret: str, text: str, is_error: bool) -> str:
    """A key such as "demo" may be part of a word, so a short one is masked only where it stands alone.

    If it is itself a word or a number, it is masked only in an error.
    """
    if not secret:
        return text
    if not could_be_a_word(secret):
        return text.replace(secret, MASK)
    is_ordinary = secret.isalpha() or secret.isdecimal()
    return re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", MASK, text) if is_error or not is_ordinary else text
