"""Jinja takes any argument by position or by keyword. For some filters minijinja takes only one of the two."""

Tokens = list[str]  # each with the white space before it; a bracketed group is one

# For each filter, test or method: Jinja's names for its arguments, with their defaults as source text.
_POSITIONAL_ONLY = {
    "default": {"default_value": "''", "boolean": "false"},
    "d": {"default_value": "''", "boolean": "false"},
    "batch": {"linecount": "none", "fill_with": "none"},
    "slice": {"slices": "none", "fill_with": "none"},
    "filesizeformat": {"binary": "false"},
    "replace": {"old": "none", "new": "none", "count": "none"},
    "divisibleby": {"num": "none"},
    ".split": {"sep": "none", "maxsplit": "-1"},
    ".splitlines": {"keepends": "false"},
}
# For each filter: the names of its arguments, in Jinja's order.
_KEYWORD_ONLY = {
    "sort": ("reverse", "case_sensitive", "attribute"),
    "dictsort": ("case_sensitive", "by", "reverse"),
}
REARRANGED_CALLS = (*_POSITIONAL_ONLY, *_KEYWORD_ONLY)


def rearranged(called: str, arguments: list[Tokens]) -> list[Tokens]:
    """The arguments as minijinja wants them. Any that do not fit are left as they are, for it to refuse."""
    named = {each[0].strip(): each[2:] for each in arguments if len(each) > 2 and each[1].strip() == "="}
    positional, rest = arguments[: len(arguments) - len(named)], arguments[len(arguments) - len(named) :]
    if len(positional) <= len(names := _KEYWORD_ONLY.get(called, ())):
        positional = [[name, "=", *value] for name, value in zip(names, positional, strict=False)]
    remaining = list(_POSITIONAL_ONLY.get(called, {}).items())[len(positional) :]
    if named and named.keys() <= dict(remaining).keys():
        last = max(place for place, (name, _default) in enumerate(remaining) if name in named)
        rest = [named.get(name, [default]) for name, default in remaining[: last + 1]]
    return positional + rest
