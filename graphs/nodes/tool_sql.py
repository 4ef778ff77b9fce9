from collections.abc import Sequence
from functools import partial

from graphs.agents.earlier_results import table_result
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Flag
from graphs.engine.step import NOT_DONE, Step
from graphs.engine.values import Value, as_text
from graphs.inputs.sheets import remark_on_unqueried_sheets
from graphs.nodes.support.services import services_of
from graphs.nodes.support.sql import CONNECTION, LIMITS, remark_on_a_cut, rows_given_to, run_query, sheet_tables
from graphs.nodes.support.tools import DECLINED, DESCRIPTION, EXTENSION_OUT, Arguments, Tool, name_setting, one_string
from graphs.tables.describing import describe_all, example_queries, outline_of_rows
from graphs.tables.parameters import INPUT, Query, quoted
from graphs.tables.tasks import tables_of_database

SAMPLE_ROWS = 3

_DESCRIPTION = "Runs one SQL query on the user's tables. Use it for any total, count, average or look-up in them."
_SAMPLES = ("How many orders were there?", "Which customer bought most?")
_TITLES = {"postgresql": "PostgreSQL", "mysql": "MySQL"}
_ASK_BEFORE_WRITING = Flag(
    "asks_before_writing",
    _("Ask before changing data"),
    True,
    help=_("Only a database whose connection allows it can be changed at all."),
)


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> Value:
        queries.append(arguments["query"])
        return await step.once(partial(_answer, step, as_text(arguments["query"])))

    def remark_if_unused() -> None:
        if not queries:
            remark_on_unqueried_sheets(step)

    name, description = step.settings["name"], step.settings["description"] or _DESCRIPTION
    queries: list[Value] = []
    told = await step.once(partial(_database if step.settings["connection"] else _sheets, step), name="tables")
    if not step.settings["connection"]:
        step.on_end(remark_if_unused)
    parameters = one_string("query", "One SQL statement.")
    worked = tuple((question, {"query": query}) for question, query in told["examples"])
    samples = (*_SAMPLES, *(question for question, _arguments in worked))
    return [
        Tool(
            name,
            description,
            parameters,
            call,
            samples=samples,
            worked=worked,
            guidance=f"The tool {name} {told['text']}",
        )
    ]


async def _answer(step: Step, text: str) -> Value:
    async def approve() -> None:
        is_to_ask = step.settings[_ASK_BEFORE_WRITING.name] and not step.settings["needs_approval"]
        call = as_text({str(_("Changes data in")): step.settings["connection"], "query": text})
        if is_to_ask and not await step.approve(call, tool=step.settings["name"]):
            raise Failure(DECLINED)

    if not text.strip():
        raise Failure("The query is empty.")
    if not (result := await run_query(step, Query(text), approve)):
        return NOT_DONE
    remark_on_a_cut(step, result)
    return await table_result(step, result["rows"], result["is_cut"])


def _told(text: str, examples: Sequence[tuple[str, str]] = ()) -> dict[str, Value]:
    return {"text": text, "examples": list(map(list, examples))}


async def _sheets(step: Step) -> dict[str, Value]:
    tables = {quoted(name): table.outline for name, table in (await sheet_tables(step)).items()}
    if rows := rows_given_to(step):
        tables[INPUT] = outline_of_rows(rows, SAMPLE_ROWS)
    if not tables:
        return _told("has no tables yet. It will have one for each spreadsheet that the user attaches.")
    text = f"runs DuckDB SQL on all the rows of these tables.\n\n{describe_all(tables, SAMPLE_ROWS)}"
    return _told(text, example_queries(*next(iter(tables.items()))))


async def _database(step: Step) -> dict[str, Value]:
    """The agent goes on without a database that is away, as it may not need it."""
    database = await services_of(step).database(step.settings["connection"])
    dialect = database.address.dialect
    try:
        tables = await tables_of_database(database, SAMPLE_ROWS)
    except Failure as failure:
        step.note(_("The database could not be reached, so the answer may lack its data."), True, failure.sentence)
        return _told(f"runs {_TITLES[dialect]} queries, but its database cannot be reached just now. Make up no data.")
    rights = "It can also change data." if database.is_writable else "It can only read."
    described = describe_all(tables, SAMPLE_ROWS, "`" if dialect == "mysql" else '"')
    return _told(f"runs {_TITLES[dialect]} queries on these tables. {rights}\n\n{described}")


NODE = NodeType(
    key="tool_sql",
    title=_("SQL tool"),
    icon="database-search",
    role=Role.CONFIG,
    help=_("Lets an agent query the attached spreadsheets, or a database. It is told their columns and first rows."),
    outputs=EXTENSION_OUT,
    settings=(CONNECTION, name_setting("sql"), DESCRIPTION, *LIMITS, _ASK_BEFORE_WRITING),
    glance="connection",
    run=resolve,
)
