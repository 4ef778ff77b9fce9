"""A template that was written for Dify's Jinja, with the variables that it was given."""

import re
from collections.abc import Mapping

from graphs.engine.names import RUN_NAMES
from graphs.engine.phrases import _
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import NOTHING, Ref
from graphs.templating import name_uses
from graphs.templating.sources import replaced

# Each is read to its end or else to the template's, so that a template costs no more than its length.
_TEXTS = r"""(?:"[^"]*+"|'[^']*+')"""
_PRINT = re.compile(
    rf"""\{{%[-+]?\s*+raw\b.*?(?:endraw|\Z) | \{{\#.*?(?:\#\}}|\Z)
    | (?P<opener>\{{\{{-?) (?P<expression> (?:{_TEXTS}|[^"'{{}}-]|-(?!\}}))++ ) (?P<closer>-?\}}\}})""",
    re.VERBOSE | re.DOTALL,
)
_TAG = re.compile(r"\{[{%].*?(?:[%}]\}|\Z)", re.DOTALL)
_GIVES_TEXT = re.compile(
    r"loop\.index0?|.*\|\s*(join|tojson|trim|length|upper|lower|replace|string|truncate)\b[^|]*", re.S
)
_BOUND = re.compile(r"\{%[-+]?\s*+(?:(?:set|with|for)\s++([\w\s,]+?)(?:=|\bin\b|-?%\})|macro\s++\w++\s*+\(([^)]*)\))")
_PLAIN_KINDS = ("string", "number")


def rewritten(flow: Flow, block: Block, template: str, refs: Mapping[str, Ref]) -> str:
    template = re.sub(r"\r\n?", "\n", template).removesuffix("\n")  # as Jinja itself does
    _remark_on(flow, block, template)
    template = _PRINT.sub(lambda found: _as_python_prints(found, refs), template)
    binders = filter(None, map(_BOUND.match, _TAG.findall(template)))
    bound = {name for found in binders for name in re.findall(r"\w+", found[1] or found[2] or "")}
    # In Dify these mean nothing.
    ours = {use.root for use in name_uses.in_template(template, {*RUN_NAMES, "input", "data"} - {*refs, *bound})}
    refs = {**dict.fromkeys(sorted(ours), NOTHING), **refs}
    if bound & {*refs, *RUN_NAMES}:
        names, values = ", ".join(refs), ", ".join(ref.jinja for ref in refs.values())
        return f"{{% set {names} = {values} %}}{template}" if refs else template
    uses = name_uses.in_template(template, refs)
    return replaced(
        template,
        {use._replace(key=None, span=(use.span[0], use.span[0] + len(use.root))): refs[use.root].jinja for use in uses},
    )


def _as_python_prints(found: re.Match[str], refs: Mapping[str, Ref]) -> str:
    """Here null prints as nothing, and a list as JSON."""
    expression = (found["expression"] or "").strip()
    if not expression or _GIVES_TEXT.fullmatch(expression):
        return found[0]
    if ref := refs.get(expression):
        if ref.kind in _PLAIN_KINDS and not ref.may_be_skipped:
            return found[0]
        expression += " | python('None')"
    elif all(ref.kind in _PLAIN_KINDS for ref in refs.values()) and not re.search(
        r"[\[(<>=]| (is|in|not) ", expression
    ):
        return found[0]
    else:
        expression = f"{expression} | python" if re.fullmatch(r"[\w.]+", expression) else f"({expression}) | python"
    return f"{found['opener']} {expression} {found['closer']}"


def _remark_on(flow: Flow, block: Block, template: str) -> None:
    tags = re.sub(_TEXTS, "''", " ".join(_TAG.findall(template)))
    if re.search(r"(?<!\))\.(append|extend|update|insert|pop|remove)\(", tags):
        flow.drawing.missing(
            block.key, _("A list cannot be changed. Make a longer one: {% set items = items + [item] %}.")
        )
    if re.search(r"''\s*+%\s*+[\w(]", tags):
        flow.drawing.missing(block.key, _("Its template formats with a percent sign. Use the filter “format”."))
    if found := re.search(r"\.(zfill|index)\(", tags):
        flow.drawing.missing(block.key, _("It reads %(name)s, which has no counterpart.", name=f"{found[1]}()"))
    if "tojson" in tags:
        flow.drawing.changed(block.key, _("Here “tojson” keeps the order of keys, and escapes no letters."))
