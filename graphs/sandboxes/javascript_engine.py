"""Runs JavaScript in QuickJS, which has no files, network or modules. It belongs in a helper process."""

import json
import re
from typing import Any

import quickjs

from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value, parse_json
from graphs.helpers.task_process import phrase_as_json
from graphs.sandboxes import functions
from graphs.sandboxes.limits import CALL_MAIN, MEGABYTES, PRINTED_CHARS

# A whole number that a double cannot hold is a BigInt on its way in, and a number again on its way out.
_PRELUDE = r"""
(function (callHost, print, functionNames, namesAsJson) {
  const { parse, stringify, rawJSON } = JSON;
  const isLong = (value, source) => typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source);
  const exact = (_key, value, { source }) => (isLong(value, source) ? BigInt(source) : value);
  const plain = (_key, value) => (typeof value === "bigint" ? rawJSON(String(value)) : value);
  const strict = (key, value) => {
    const isLost = [Function, Map, Set, Promise].some((kind) => value instanceof kind);
    if (isLost) throw new TypeError(`a ${value.constructor.name}`);
    if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(String(value));
    return plain(key, value);
  };
  for (const name of parse(functionNames)) {
    globalThis[name] = (...given) => {
      const outcome = parse(callHost(name, stringify(given, plain)));
      if (outcome.error) throw Object.assign(new Error(outcome.error), { stack: "" });
      return outcome.value;
    };
  }
  // QuickJS has no Intl, and would pass over a locale in silence.
  for (const { prototype } of [Number, BigInt, Date]) {
    for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
      const plainly = prototype[name];
      if (!plainly) continue;
      prototype[name] = function (...given) {
        if (given.length) throw Object.assign(new Error(`${name} has no locales here`), { stack: "" });
        return plainly.call(this);
      };
    }
  }
  const isData = (each) => each instanceof Object && !(each instanceof Error);
  const shown = (each) => (isData(each) ? stringify(each, plain) : String(each));
  const log = (...given) => void print(stringify(`${given.map(shown).join(" ")}\n`));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  Object.assign(globalThis, /\d{16}/.test(namesAsJson) ? parse(namesAsJson, exact) : parse(namesAsJson));
  const evaluate = eval;
  let outcome = stringify({ unsettled: true });
  const give = (value) => {
    try {
      outcome = stringify({ value: value ?? null, nothing: value === undefined }, strict);
    } catch (error) {
      outcome = stringify({ [error instanceof TypeError ? "unfit" : "thrown"]: String(error?.message) });
    }
  };
  const fail = (error) => (outcome = stringify({ thrown: String(error), stack: String(error?.stack) }));
  return (codeAsJson) => {
    if (codeAsJson === null) return outcome;
    try {
      const value = evaluate(parse(codeAsJson));
      if (value instanceof Promise) value.then(give, fail);
      else give(value);
    } catch (error) {
      fail(error);
    }
  };
})
"""
_PARSED = "parsed"
_LINE = re.compile(r"<input>:(\d+)")
_OPENING_BRACE = re.compile(r"(?:^|;)[ \t]*+\{", re.MULTILINE)
_LAST_SEMICOLON = re.compile(r";(?=(?:\s|//[^\n]*+)*+\Z)")
BRACES_TRIED = 10


def run(code: str, names: dict[str, Value]) -> dict[str, Any]:
    """Gives "printed", and "value" or "error"."""
    printed = [""]

    def collect(text: str) -> None:
        if len(printed[0]) < PRINTED_CHARS:
            printed[0] = (printed[0] + json.loads(text))[:PRINTED_CHARS]

    def call_host(name: str, arguments: str) -> str:
        return json.dumps(functions.call(name, json.loads(arguments), {}))

    try:
        script = _as_a_script(code)
        context = quickjs.Context()
        context.set_memory_limit(MEGABYTES << 20)
        context.add_callable("host", call_host)
        context.add_callable("collect", collect)
        given = context.get("host"), context.get("collect"), json.dumps(list(functions.FUNCTIONS)), json.dumps(names)
        context.eval("delete globalThis.host; delete globalThis.collect")
        evaluate = context.eval(_PRELUDE)(*given)
        evaluate(json.dumps(script))
        while context.execute_pending_job():
            pass
        return {"printed": printed[0], "value": _value_in(parse_json(evaluate(None)), code)}
    except (quickjs.JSException, quickjs.StackOverflow) as error:  # there was no memory left to report it
        return {"printed": printed[0], "error": _describe(str(error).partition("\n")[0], "")}
    except ValueError as error:
        return {"printed": printed[0], "error": _no_json(error)}
    except Failure as failure:
        return {"printed": printed[0], "error": failure.sentence}


def syntax_fault(code: str) -> Value:
    """It runs none of the code."""
    try:
        _as_a_script(code)
    except Failure as failure:
        return json.loads(json.dumps(failure.sentence, default=phrase_as_json))
    return None


def _as_a_script(code: str) -> str:
    """Code may end with an object, which a script would take for a block, or with `return`. No line is moved."""
    start = _start_of_last_block(code)
    forms = [] if start is None else [f"{code[:start]};({_LAST_SEMICOLON.sub('', code[start:])}\n)"]
    forms.append(code)
    if re.search(r"\breturn\b", code):
        forms.append(f"(async () => {{{code}\n}})()")
    if re.search(r"\bawait\b", code):  # with no `return` of its own, its last line is the output
        head, line_end, last = _LAST_SEMICOLON.sub("", code).rstrip().rpartition("\n")
        forms.insert(forms.index(code) + 1, f"(async () => {{{head}{line_end};return ({last}\n)}})()")
    faults = []
    for form in forms:
        if not (fault := _syntax_fault(form)):
            return form
        faults.append(fault)
    line, cause = max(faults, key=lambda fault: fault[0])  # of the form that got the farthest
    raise Failure(_("Line %(line)s has a syntax error: %(cause)s.", line=min(line, code.count("\n") + 1), cause=cause))


def _start_of_last_block(code: str) -> int | None:
    """Of the last brace that begins a statement. What is before it must be whole by itself, as `if (x)` is not."""
    starts = [found.end() - 1 for found in _OPENING_BRACE.finditer(code)][::-1]
    least_indented = sorted(starts, key=lambda start: start - code.rfind("\n", 0, start))
    tried = sorted({*starts[:BRACES_TRIED], *least_indented[:BRACES_TRIED]}, reverse=True)
    return next((start for start in tried if not _syntax_fault(code[:start])), None)


def _syntax_fault(script: str) -> tuple[int, str] | None:
    context = quickjs.Context()
    context.set_memory_limit(MEGABYTES << 20)
    try:
        context.eval(f"throw '{_PARSED}';{script}".replace("\0", "\\0").encode(errors="replace").decode())
    except (quickjs.JSException, quickjs.StackOverflow) as error:
        if not str(error).startswith(_PARSED):
            line = _LINE.search(str(error))
            return int(line[1]) if line else 1, str(error).partition("\n")[0].removeprefix("SyntaxError: ")[:200]
    return None


def _value_in(outcome: dict[str, Value], code: str) -> Value:
    if "thrown" in outcome:
        raise Failure(_describe(outcome["thrown"], outcome.get("stack", "")))
    if "unfit" in outcome:
        raise Failure(_no_json(outcome["unfit"]))
    if "unsettled" in outcome:
        raise Failure(_no_json("a Promise that never settles"))
    if outcome["nothing"] and len(re.findall(r"\bmain\b", code)) == 1 and re.search(r"(function|const) main\b", code):
        raise Failure(CALL_MAIN)
    return outcome["value"]


def _no_json(cause: object) -> Phrase:
    return _("The code's last expression is not a JSON value: %(cause)s.", cause=str(cause))


def _describe(cause: str, stack: str) -> Phrase:
    if "out of memory" in cause or cause == "null":  # it throws null when it cannot even make the error
        return _("It needed more than the limit of %(limit)s MB of memory.", limit=MEGABYTES)
    if lines := _LINE.findall(stack.partition("at eval (native)")[0]):
        return _("The code raised %(cause)s (line %(line)s).", cause=cause[:300], line=lines[0])
    return _("The code raised %(cause)s.", cause=cause[:300])
