from functools import partial

from graphs.agents.earlier_results import table_result
from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Flag
from graphs.engine.step import NOT_DONE, Step
from graphs.engine.values import Value, as_text
from graphs.nodes.support.services import services_of
from graphs.nodes.support.sql import CONNECTION, LIMITS, remark_on_a_cut, rows_given_to, run_query, sheet_tables
from graphs.nodes.support.tools import DESCRIPTION, EXTENSION_OUT, Arguments, Tool, name_setting, one_string
from graphs.tables.describing import describe_all, outline_of_rows
from graphs.tables.parameters import INPUT, Query, quoted
from graphs.tables.tasks import tables_of_database

SAMPLE_ROWS = 3

_DESCRIPTION = "Runs one SQL query on the user's tables. Use it for any total, count, average or look-up in them."
_SAMPLES = ("What is the total of each month?", "How many rows does the sheet have?", "Which customer bought most?")
_TITLES = {"postgresql": "PostgreSQL", "mysql": "MySQL"}
_ASK_BEFORE_WRITING = Flag(
    "asks_before_writing",
    _("Ask before changing data"),
    True,
    help=_("Only a database whose connection allows it can be changed at all."),
)


async def resolve(step: Step) -> list[Tool]:
    async def call(arguments: Arguments) -> Value:
        return await step.once(partial(_answer, step, as_text(arguments["query"])))

    name, description = step.settings["name"], step.settings["description"] or _DESCRIPTION
    tables = await step.once(partial(_database if step.settings["connection"] else _sheets, step), name="tables")
    parameters = one_string("query", "One SQL statement.")
    return [Tool(name, description, parameters, call, samples=_SAMPLES, guidance=f"The tool {name} {tables}")]


async def _answer(step: Step, text: str) -> Value:
    async def approve() -> None:
        is_to_ask = step.settings[_ASK_BEFORE_WRITING.name] and not step.settings["needs_approval"]
        if is_to_ask and not await step.approve(as_text({"query": text}), tool=step.settings["name"]):
            raise Failure("The user declined this call. Do not try it again.")

    if not text.strip():
        raise Failure("The query is empty.")
    if not (result := await run_query(step, Query(text), approve)):
        return NOT_DONE
    remark_on_a_cut(step, result)
    return await table_result(step, result["rows"], result["is_cut"])


async def _sheets(step: Step) -> str:
    tables = {quoted(name): table.outline for name, table in (await sheet_tables(step)).items()}
    if rows := rows_given_to(step):
        tables[INPUT] = outline_of_rows(rows, SAMPLE_ROWS)
    if not tables:
        return "has no tables yet. It will have one for each spreadsheet that the user attaches."
    return f"runs DuckDB SQL on all the rows of these tables.\n\n{describe_all(tables, SAMPLE_ROWS)}"


async def _database(step: Step) -> str:
    """The agent goes on without a database that is away, as it may not need it."""
    database = await services_of(step).database(step.settings["connection"])
    dialect = database.address.dialect
    try:
        tables = await tables_of_database(database, SAMPLE_ROWS)
    except Failure as failure:
        step.note(_("The database could not be reached, so the answer may lack its data."), True, failure.sentence)
        return f"runs {_TITLES[dialect]} queries, but its database could not be reached just now. Make up no data."
    rights = "It can also change data." if database.is_writable else "It can only read."
    described = describe_all(tables, SAMPLE_ROWS, "`" if dialect == "mysql" else '"')
    return f"runs {_TITLES[dialect]} queries on these tables. {rights}\n\n{described}"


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
