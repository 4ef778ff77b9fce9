"""Tells a model of tables: their names, columns, sizes and first rows."""

from graphs.engine.values import as_text
from graphs.tables.parameters import quoted
from graphs.tables.rows import Row, clipped, names_in
from graphs.tables.tasks import TableOutline

DESCRIBED_CHARS = 12_000  # of all the tables. Those past it are only named
NAMED_CHARS = 4_000


def outline_of_rows(rows: list[Row], sample_rows: int) -> TableOutline:
    names = names_in(rows)
    sample = [[clipped(row.get(name)) for name in names] for row in rows[:sample_rows]]
    return {"label": "", "columns": dict.fromkeys(names, ""), "row_count": len(rows), "sample": sample, "notes": []}


def describe(name: str, table: TableOutline, sample_rows: int, quote: str = '"') -> str:
    """`name` is as a query would write it."""
    size = "" if table["row_count"] is None else f", {table['row_count']} rows"
    columns = ", ".join(f"{quoted(column, quote)} {kind}".rstrip() for column, kind in table["columns"].items())
    sample = [as_text(row) for row in table["sample"][:sample_rows]]
    first_rows = [f"Its first {len(sample)} rows:", *sample] if sample else []
    return "\n".join([f"Table {name}{size}. Columns: {columns}.", *table["notes"], *first_rows])


def describe_all(tables: dict[str, TableOutline], sample_rows: int, quote: str = '"') -> str:
    described, others, chars = list[str](), list[str](), 0
    for name, table in tables.items():
        text = describe(name, table, sample_rows, quote)
        if described and (chars := chars + len(text)) > DESCRIBED_CHARS:
            others.append(name)
        else:
            described.append(text)
    if others:
        names = ", ".join(others)
        names = names if len(names) < NAMED_CHARS else f"{names[:NAMED_CHARS].rpartition(', ')[0]}, …"
        described.append(f"There are {len(others)} more tables. Select a row of one to see its columns: {names}")
    return "\n\n".join(described)


def example_queries(name: str, table: TableOutline) -> list[tuple[str, str]]:
    """Questions about this table, each with its DuckDB query, for a model that is too small to write one unaided."""

    def columns_of(*kinds: str) -> list[str]:
        return [column for column, kind in table["columns"].items() if kind.startswith(kinds)]

    numbers = columns_of("DECIMAL", "DOUBLE") + columns_of("BIGINT")
    examples = [("Count the rows.", f"select count(*) as row_count from {name}")]
    for word, function in (("total", "sum"), ("average", "avg"), ("highest", "max")):
        for number in numbers[: 2 if function == "sum" else 1]:
            examples.append(
                (f"What is the {word} {number}?", f"select {function}({quoted(number)}) as {word} from {name}")
            )
    groups = {column: quoted(column) for column in columns_of("VARCHAR")[:2]}
    if dates := columns_of("DATE", "TIMESTAMP"):
        groups["month"] = f"strftime({quoted(dates[0])}, '%Y-%m')"
    for group, expression in groups.items() if numbers else ():
        selected = f"{expression} as {quoted(group)}, sum({quoted(numbers[0])}) as total"
        examples.append((f"Total it by {group}.", f"select {selected} from {name} group by 1 order by 1"))
        examples.append(
            (f"Which {group} has most?", f"select {selected} from {name} group by 1 order by 2 desc limit 1")
        )
    return examples
