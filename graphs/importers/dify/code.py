"""Dify's Code node."""

import ast
import keyword
import re
from collections.abc import Mapping

from graphs.engine.names import GROUPS, RUN_NAMES
from graphs.engine.phrases import _
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.code_outputs import checked_in_javascript, checked_in_python
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref
from graphs.importers.drawing import NoCounterpart
from graphs.importers.writing import literal
from graphs.sandboxes.javascript import lacking_for
from graphs.sandboxes.python import MODULES

_AS_TEXT = """
def as_text(value):
    import json
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
"""
_AS_TEXT_IN_JAVASCRIPT = """\
function asText(value) {
  return value === null || typeof value === "string" ? value : JSON.stringify(value);
}"""
_OUR_FUNCTIONS = {
    "str(uuid.uuid4())": "new_uuid()",
    "uuid.uuid4().hex": 'new_uuid().replace("-", "")',
    "urllib.parse.quote(": '(lambda text, safe="/": url_quote(text, safe))(',
    "urllib.parse.unquote(": "url_unquote(",
}


def code(flow: Flow, block: Block) -> None:
    data = block.data
    language, refs = data["code_language"].text or "python3", flow.named_refs(block, data["variables"])
    if language == "javascript":
        key = flow.step(block, "code", language=language, code=_javascript(flow, block, refs))
    elif language == "python3":
        key = flow.step(block, "code", code=_python(flow, block, refs))
    else:
        raise NoCounterpart(_("The sandbox cannot run this: %(names)s.", names=language))
    result = Ref.of_step(key, "object")
    block.outputs = {name: result.at(name, kind) for name, kind in _declared(block).items()}


def _declared(block: Block) -> dict[str, str]:
    return {name: block.data["outputs"][name]["type"].text for name in block.data["outputs"].mapping}


def _javascript(flow: Flow, block: Block, refs: Mapping[str, Ref]) -> str:
    source = block.data["code"].text.strip()
    if lacking := lacking_for(source):
        flow.drawing.missing(block.key, _("The sandbox cannot run this: %(names)s.", names=", ".join(lacking)))
    arguments = "{" + "".join(f"\n  {literal(name)}: {ref.javascript}," for name, ref in refs.items()) + "\n}"
    helpers = [_AS_TEXT_IN_JAVASCRIPT] * any(ref.is_json_text for ref in refs.values())
    if re.search(rf"^(const|let|var|function) +({'|'.join(RUN_NAMES)})\b", source, re.MULTILINE):
        parts, call = helpers, f"((given) => {{\n{source}\nreturn main(given);\n}})({arguments})"
    else:
        parts, call = [source, *helpers], f"main({arguments})"
    return "\n\n".join([*parts, checked_in_javascript(call, _declared(block))])


def _python(flow: Flow, block: Block, refs: Mapping[str, Ref]) -> str:
    data = block.data
    arguments = "".join(f"\n    {_argument(name, ref)}," for name, ref in refs.items())
    source = _with_modules_at_hand(flow, block, _with_our_functions(data["code"].text.strip("\n").rstrip()))
    helpers = [_AS_TEXT.strip()] * any(ref.is_json_text for ref in refs.values())
    if re.search(rf"^(def )?({'|'.join(GROUPS)})\b", source, re.MULTILINE):  # it would hide what its arguments read
        parts, call = [*helpers, f"arguments_of_main = dict({arguments}\n)", source], "main(**arguments_of_main)"
    else:
        parts, call = [source, *helpers], f"main({arguments}\n)" if arguments else "main()"
    return "\n\n\n".join([*parts, checked_in_python(call, _declared(block))])


def _with_our_functions(source: str) -> str:
    """In place of the usual calls of modules that the sandbox lacks. Their imports are then unused."""
    if re.search(r"^ *from urllib\.parse import .*\bquote\b", source, re.MULTILINE):
        source = re.sub(r"(?<![\w.])(?<!def )quote\(", "urllib.parse.quote(", source)
    for theirs, ours in _OUR_FUNCTIONS.items():
        source = source.replace(theirs, ours)
    return source


def _argument(name: str, ref: Ref) -> str:
    return (
        f"{name}={ref.python}"
        if name.isidentifier() and not keyword.iskeyword(name)
        else f"**{{{name!r}: {ref.python}}}"
    )


def _beyond_the_sandbox(node: ast.AST) -> str:
    match node:
        case ast.Yield() | ast.YieldFrom():
            return "yield"
        case ast.ClassDef(bases=[_base, *_others]):
            return f"class {node.name}(…)"
        case ast.Call(func=ast.Attribute(attr="sub"), args=[*given]) if any(
            isinstance(each, ast.Lambda) for each in given
        ):
            return "re.sub(…, lambda …)"
        case ast.Constant(value="unicode_escape" | "unicode-escape"):
            return "unicode_escape"
    return ""


def _with_modules_at_hand(flow: Flow, block: Block, source: str) -> str:
    """Without the imports that it does not use, and that the sandbox lacks."""
    try:
        tree = ast.parse(source := re.sub(r"\r\n?", "\n", source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return source  # the checker says what is wrong
    nodes, lines = list(ast.walk(tree)), source.split("\n")
    if lacking := sorted(set(filter(None, map(_beyond_the_sandbox, nodes)))):
        flow.drawing.missing(block.key, _("The sandbox cannot run this: %(names)s.", names=", ".join(lacking)))
    used = {node.id for node in nodes if isinstance(node, ast.Name)} | {"*"}
    tries = (node for node in nodes if isinstance(node, ast.Try) and "ImportError" in ast.dump(node))
    guarded = {statement for node in tries for statement in node.body}
    for node in nodes:
        if not isinstance(node, ast.Import | ast.ImportFrom) or node in guarded:
            continue
        line = lines[node.lineno - 1]
        stands_alone = node.lineno == node.end_lineno and ";" not in line and not line[: node.col_offset].strip()
        for alias in list(node.names):
            module = (getattr(node, "module", None) or alias.name).partition(".")[0]
            if module in MODULES:
                continue
            if (alias.asname or alias.name).partition(".")[0] in used or not stands_alone:
                flow.drawing.missing(block.key, _("The sandbox has no module “%(name)s”.", name=module))
                continue
            node.names.remove(alias)
            lines[node.lineno - 1] = line[: node.col_offset] + (ast.unparse(node) if node.names else "pass")
            flow.drawing.changed(block.key, _("An unused import was left out: %(name)s.", name=module))
    return "\n".join(lines)
