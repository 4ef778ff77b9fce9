"""Cases in a file: a sheet with a header, or JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from chat.evaluations.cases import CASES_PER_GRAPH, too_many
from chat.evaluations.cells import CaseCell, cell_of
from chat.evaluations.spec import KINDS, Check, Spec
from graphs.documents.decoding import decoded
from graphs.documents.reading import CAUSES, read_rows, suffix_of
from graphs.documents.sheets.cells import RawCell
from graphs.engine.declaration import Settings
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text, parse_json
from graphs.inputs.fields import Field

FILE_BYTES = 10_000_000
_FENCE = "```"  # a table that was copied from a model's answer ends with one

Record = dict[str, Value]

_COLUMNS = {
    "message": "message",
    "сообщение": "message",
    "expected": "expected",
    "ожидается": "expected",
    "check": "check",
    "проверка": "check",
}
# These count only where no column has the proper name, and no variable has theirs.
_OTHER_NAMES = {
    "message": r"questions?|input|query|prompt|вопрос|запрос",
    "expected": r"expected[ _].+|answer|ideal|ответ|ожидаемый.*",
}
_KINDS = {kind: kind for kind in KINDS} | {
    "": "contains",
    "does_not_contain": "not_contains",
    "содержит": "contains",
    "не_содержит": "not_contains",
    "равно": "equals",
}


async def read(name: str, content: bytes, entry: Settings) -> list[Spec]:
    """`entry` has the settings of the graph's Entry. Raises Failure, which names the row."""
    suffix, declared = suffix_of(name), {field["name"].casefold() for field in entry.get("variables", ())}
    plain = await in_thread(decoded, content)
    if plain and plain.is_damaged:
        raise Failure(CAUSES["encoding"])
    if plain and (suffix in (".jsonl", ".ndjson", ".json") or plain.text.lstrip().startswith('{"')):
        records = list(_in_lines(plain.text, declared))
    else:
        records = await in_thread(_in_sheets, await read_rows(suffix, content), declared)
    if len(records) > CASES_PER_GRAPH:
        raise too_many()
    if not records:
        raise Failure(_("The file holds no cases."))
    specs = await in_thread(lambda: [_spec_at(number, record, entry) for number, record in records])
    strays = (name for spec in specs for name in spec.variables if name.casefold() not in declared)
    if not any(spec.checks for spec in specs) and (stray := next(strays, None)):
        raise Failure(_("No case has a check. Perhaps the column “%(name)s” should be named “expected”.", name=stray))
    return specs


def written(specs: Iterable[Spec]) -> str:
    """As JSON Lines that `read` takes back. Whether a case may act on other systems is not for a file to say."""
    records = ({"message": spec.turns, "variables": spec.variables, "checks": _checks_in(spec)} for spec in specs)
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _checks_in(spec: Spec) -> list[Record]:
    return [{"check": check.kind, "expected": check.expected} for check in spec.checks]


def _in_lines(text: str, declared: set[str]) -> Iterator[tuple[int, Record]]:
    if text.lstrip().startswith("["):
        raise Failure(
            _("The file is one JSON list. Write each case on a line of its own, with no brackets around all.")
        )
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip():
            continue
        try:
            record = parse_json(line)
        except ValueError:
            record = None
        if not isinstance(record, dict):
            raise Failure(_("Line %(line)s is not a JSON object.", line=number))
        yield number, dict(zip(_columns(list(record), declared), record.values(), strict=True))


def _columns(written: list[str], declared: set[str]) -> list[str]:
    names = [_COLUMNS.get(name.strip().casefold(), name) for name in written]
    for ours, others in _OTHER_NAMES.items():
        alike = [name for name in names if re.fullmatch(others, name.casefold()) and name.casefold() not in declared]
        if alike and ours not in names:
            names[names.index(alike[0])] = ours
    return names


def _in_sheets(sheets: Sequence[Sequence[Sequence[RawCell]]], declared: set[str]) -> list[tuple[int, Record]]:
    """Of every sheet that has a header, which is the first row that names one of our columns."""
    records: list[tuple[int, Record]] = []
    has_header = False
    for rows in sheets:
        header: list[str] = []
        for number, row in enumerate(rows, 1):
            texts = [cell.strip() if isinstance(cell, str) else cell.get("shown", "?") for cell in row]
            if header and "".join(texts) not in ("", _FENCE):
                with _naming_the_row(number):
                    cells = list(map(cell_of, row))
                records.append((number, _under(header, cells, number)))
            elif not header and {"message", "expected"} & set(names := _columns(texts, declared)):
                header, has_header = _header(names), True
    if not has_header:
        raise Failure(_("No row of the file names the columns “message” and “expected”."))
    return records


def _header(names: list[str]) -> list[str]:
    folded = [name.casefold() for name in names if name]
    if twice := next((name for name in folded if folded.count(name) > 1), None):
        raise Failure(_("The name “%(name)s” is used twice.", name=twice))
    return names


def _under(header: list[str], row: list[CaseCell], number: int) -> Record:
    if any(cell.shown for cell in row[len(header) :]):
        raise Failure(_("Row %(row)s has more cells than the header. A text with a comma needs quotes.", row=number))
    filled = ((name, cell) for name, cell in zip(header, row, strict=False) if name and cell.shown)
    return {name: cell.shown if name in _COLUMNS.values() else cell for name, cell in filled}


@contextmanager
def _naming_the_row(number: int) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        raise Failure(_("Row %(row)s: %(cause)s", row=number, cause=failure.sentence)) from None


def _spec_at(number: int, record: Record, entry: Settings) -> Spec:
    with _naming_the_row(number):
        spec = _spec(record, entry)
        spec.verify()
    return spec


def _spec(record: Record, entry: Settings) -> Spec:
    rest = dict(record)
    message = rest.pop("message", "")
    listed = rest.pop("checks") if isinstance(rest.get("checks"), list | dict) else []
    listed = listed if isinstance(listed, list) else [listed]
    own = {name: rest.pop(name, None) for name in ("check", "expected")}
    checks = [_check(each) for each in (own, *listed) if each != dict.fromkeys(own)]
    nested = rest.pop("variables") if isinstance(rest.get("variables"), dict) else {}
    declared = {field["name"].casefold(): field for field in entry.get("variables", ())}
    variables = dict(nested)
    for name, value in rest.items():
        field = declared.get(name.casefold(), {"name": name, "type": "text"})
        variables[field["name"]] = _variable(value, field) if isinstance(value, CaseCell) else value
    turns = list(map(as_text, message if isinstance(message, list) and message else [message or ""]))
    if not (turns[-1].strip() or entry.get("form")):
        raise Failure(_("The message is empty."))
    return Spec(turns, variables, checks)


def _variable(cell: CaseCell, field: Field) -> Value:
    """As it is stored, unless what the sheet shows is one of a choice's options, or a code with leading zeros."""
    is_an_option = field["type"] == "choice" and cell.shown in map(as_text, field["options"])
    is_a_code = field["type"] != "number" and cell.shown.isdecimal() and cell.shown.lstrip("0") == cell.stored
    text = cell.shown if is_an_option or is_a_code else cell.stored
    return text if field["type"] else json_or_text(text)


def _check(given: Value) -> Check:
    if isinstance(given, dict):
        given = dict(zip(_columns(list(given), set()), given.values(), strict=True))
    named = as_text(given.get("check")) if isinstance(given, dict) else as_text(given)
    if not isinstance(given, dict) or not (kind := _KINDS.get(re.sub(r"[\s-]+", "_", named.strip().casefold()))):
        raise Failure(
            _("“%(name)s” is not a check. The checks are: %(kinds)s.", name=named[:80], kinds=", ".join(KINDS))
        )
    if not (expected := as_text(given.get("expected"))) and kind != "equals":
        raise Failure(_("“%(name)s” must be filled in.", name="expected"))
    return Check(kind, expected)
