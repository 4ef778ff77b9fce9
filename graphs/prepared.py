"""Querysets that are compiled once. On the way to a first token, building SQL costs far more than running it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Expression, Field, Model, QuerySet

Row = TypeVar("Row", bound=Model)


class _Argument(Expression):
    def __init__(self, place: int, field: Field) -> None:
        super().__init__(field)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class Prepared(Generic[Row]):
    def __init__(self, build: Callable[..., QuerySet[Row, Any]], *kinds: type[Field]) -> None:
        """`build` gets a placeholder for each argument, of these kinds, and may use it wherever a value can stand."""
        self._build = build
        self._kinds = kinds

    def rows(self, *arguments: object) -> list[Row]:
        """For a queryset of one model, with or without annotations."""
        model, sql, _params = self._compiled
        return list(model._default_manager.raw(sql, self._bind(arguments)))

    def first(self, *arguments: object) -> Row | None:
        return next(iter(self.rows(*arguments)), None)

    def tuples(self, *arguments: object) -> list[tuple[Any, ...]]:
        """For a `values_list` of texts and numbers, which need no conversion."""
        with connection.cursor() as cursor:
            cursor.execute(self._compiled[1], self._bind(arguments))
            return cursor.fetchall()

    def count(self, *arguments: object) -> int:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT COUNT(*) FROM ({self._compiled[1]}) counted", self._bind(arguments))
            return cursor.fetchone()[0]

    @cached_property
    def _compiled(self) -> tuple[Any, str, Any]:
        rows = self._build(*(_Argument(place, kind()) for place, kind in enumerate(self._kinds)))
        return rows.model, *rows.query.get_compiler(connection=connection).as_sql()

    def _bind(self, arguments: tuple[Any, ...]) -> list[Any]:
        return [
            each.output_field.get_db_prep_value(arguments[each.place], connection)
            if isinstance(each, _Argument)
            else each
            for each in self._compiled[2]
        ]
