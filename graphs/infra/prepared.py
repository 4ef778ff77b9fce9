"""Querysets that are compiled once. On the way to a first token, building SQL costs far more than running it.

It skips what the ORM does for each query: choosing a database, `select_related` and `prefetch_related`, and the check
that `select_for_update` is in a transaction. The SQL cannot depend on the arguments, so none may be None or a list.
Use it only for a query that every chat or every page makes. `docs/speed.md` says what it gains.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.expressions import Col

Row = TypeVar("Row", bound=Model)


class _Argument(Expression):
    def __init__(self, place: int, field: Field) -> None:
        super().__init__(field)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Compiled(NamedTuple):
    sql: str
    params: Any
    compiler: Any
    converters: Any
    fields: list[str]  # the model's, which come first in a row
    annotations: dict[str, int]


class Prepared(Generic[Row]):
    """One query, with places for its arguments."""

    def __init__(self, build: Callable[..., QuerySet[Row, Any]], *kinds: type[Field]) -> None:
        """`build` gets a placeholder for each argument, of these kinds, and may use it wherever a value can stand."""
        self._build = build
        self._kinds = kinds

    def first(self, *arguments: object) -> Row | None:
        """For a queryset of one model, with or without annotations."""
        compiled = self._compiled
        for values in self.tuples(*arguments):
            row = compiled.compiler.query.model.from_db("default", compiled.fields, values[: len(compiled.fields)])
            for name, column in compiled.annotations.items():
                setattr(row, name, values[column])
            return row
        return None

    def tuples(self, *arguments: object) -> list[tuple[Any, ...]]:
        compiled = self._compiled
        rows = self._fetch(compiled.sql, arguments)
        return list(map(tuple, compiled.compiler.apply_converters(rows, compiled.converters)))

    def count(self, *arguments: object) -> int:
        return self._fetch(f"SELECT COUNT(*) FROM ({self._compiled.sql}) counted", arguments)[0][0]

    @cached_property
    def _compiled(self) -> _Compiled:
        rows = self._build(*(_Argument(place, kind()) for place, kind in enumerate(self._kinds)))
        compiler: Any = rows.query.get_compiler("default")
        sql, params = compiler.as_sql()
        columns = [column for column, *_rest in compiler.select]
        fields = [column.target.attname for column in columns if isinstance(column, Col)]
        return _Compiled(sql, params, compiler, compiler.get_converters(columns), fields, compiler.annotation_col_map)

    def _fetch(self, sql: str, arguments: tuple[Any, ...]) -> list[Any]:
        database = connections["default"]
        params = [
            each.output_field.get_db_prep_value(arguments[each.place], database)
            if isinstance(each, _Argument)
            else each
            for each in self._compiled.params
        ]
        with database.cursor() as cursor:
            cursor.execute(sql, params)
            return cursor.fetchall()
