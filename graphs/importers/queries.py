"""What both builders' SQL needs."""

from graphs.engine.phrases import _
from graphs.importers.drawing import Drawing, NoCounterpart
from graphs.tables.parameters import VALUE_IS_NO_QUERY

CHOOSE_A_DATABASE = _("An export holds no database's password. Add a SQL connection, and choose that.")


def check_query(drawing: Drawing, node: str, template: str, system: str) -> None:
    """`system` is the database's address or its kind, if the file tells it. Raises NoCounterpart."""
    if template.lstrip().startswith("{{"):
        raise NoCounterpart(VALUE_IS_NO_QUERY)
    check_system(system)
    drawing.to_choose(node, CHOOSE_A_DATABASE)
    if "{{" in template:
        drawing.changed(node, _("What it inserted into the query as text is now a bound value."))


def check_system(system: str) -> None:
    kind = system.partition(":")[0].partition("+")[0].strip().lower()
    if kind in ("sqlite", "oracle", "oracle11g", "mssql", "sqlserver", "clickhouse", "snowflake", "bigquery"):
        raise NoCounterpart(_("Provod connects to PostgreSQL and MySQL, and not to %(name)s.", name=kind))
