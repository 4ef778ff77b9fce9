"""Jinja takes any argument by its name or by its place. For some filters minijinja takes only one of the two."""

Tokens = list[str]  # each with the white space before it; a bracketed group is one

# For those that take arguments only by place: Jinja's name for each, and what stands in for one that is left out.
_BY_PLACE = {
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
# For those that take them only by name: the names, in Jinja's order.
_BY_NAME = {
    "sort": ("reverse", "case_sensitive", "attribute"),
    "dictsort": ("case_sensitive", "by", "reverse"),
}
CALLED = (*_BY_PLACE, *_BY_NAME)


def rearranged(called: str, arguments: list[Tokens]) -> list[Tokens]:
    """The arguments as minijinja wants them. Any that do not fit are left as they are, for it to refuse."""
    named = {each[0].strip(): each[2:] for each in arguments if len(each) > 2 and each[1].strip() == "="}
    placed, rest = arguments[: len(arguments) - len(named)], arguments[len(arguments) - len(named) :]
    if len(placed) <= len(names := _BY_NAME.get(called, ())):
        placed = [[name, "=", *value] for name, value in zip(names, placed, strict=False)]
    unplaced = list(_BY_PLACE.get(called, {}).items())[len(placed) :]
    if named and named.keys() <= dict(unplaced).keys():
        last = max(place for place, (name, _default) in enumerate(unplaced) if name in named)
        rest = [named.get(name, [default]) for name, default in unplaced[: last + 1]]
    return placed + rest
