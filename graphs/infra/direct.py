"""The writes that every chat makes, as plain SQL. `docs/speed.md` says what that gains over the ORM.

They skip `save` and its signals. Names are those of a model's attributes, as in `run_id`.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from django.db import connections, models
from django.db.models import Model

Fields = Mapping[str, object]

VALUES_PER_STATEMENT = 2_000  # parsing a long one costs more than running it, and SQLite parses a repeated one once
# The database takes the values of these as they are.
_PLAIN = {models.CharField, models.TextField, models.BooleanField, models.BigIntegerField, models.PositiveIntegerField}


def insert(rows: Sequence[Model], unique: tuple[str, ...] = (), updating: str = "") -> None:
    """Rows of one model. One that meets another on `unique` updates a field of that. No generated key is read."""
    if not rows:
        return
    model = type(rows[0])
    names = tuple(field.attname for field in model._meta.fields if field is not model._meta.auto_field)
    on_conflict = ""
    if unique:
        column = _columns(model, (updating,))
        on_conflict = f" ON CONFLICT ({_columns(model, unique)}) DO UPDATE SET {column} = excluded.{column}"
    insert_values(model, names, [_values(model, names, vars(row)) for row in rows], on_conflict)
    for row in rows:
        row._state.adding, row._state.db = False, "default"


def insert_values(model: Any, names: tuple[str, ...], rows: Sequence[Sequence[object]], ending: str = "") -> None:
    """The values are as the database takes them."""
    head = f"INSERT INTO {model._meta.db_table} ({_columns(model, names)}) VALUES "
    placeholders, together = f"({', '.join(['%s'] * len(names))})", VALUES_PER_STATEMENT // len(names)
    for start in range(0, len(rows), together):
        some = rows[start : start + together]
        _execute(head + ", ".join([placeholders] * len(some)) + ending, [value for row in some for value in row])


def update(model: Any, where: Fields, fields: Fields) -> int:
    condition, values = _condition(model, where)
    statement = f"UPDATE {model._meta.db_table} SET {_columns(model, tuple(fields), '{} = %s')} WHERE {condition}"
    return _execute(statement, _values(model, fields, fields) + values)


def add_to(model: Any, key: Fields, amounts: Mapping[str, float]) -> None:
    """To one row with this key, or to a new one. Two processes may each begin one, so a reader sums them."""
    table, (condition, values) = model._meta.db_table, _condition(model, key)
    sums = _columns(model, tuple(amounts), "{0} = {0} + %s")
    statement = f"UPDATE {table} SET {sums} WHERE id = (SELECT id FROM {table} WHERE {condition} LIMIT 1)"
    if not _execute(statement, [*amounts.values(), *values]):
        insert([model(**key, **amounts)])


def _condition(model: Any, where: Fields) -> tuple[str, list[Any]]:
    tests = (_columns(model, (name,), "{} IS NULL" if value is None else "{} = %s") for name, value in where.items())
    return " AND ".join(tests), [value for value in _values(model, where, where) if value is not None]


def _values(model: Any, names: Iterable[str], given: Fields) -> list[Any]:
    database, fields = connections["default"], _fields_of(model)
    return [
        given[name] if type(fields[name]) in _PLAIN else fields[name].get_db_prep_save(given[name], database)
        for name in names
    ]


@cache
def _columns(model: Any, names: tuple[str, ...], pattern: str = "{}") -> str:
    """Each in the pattern, with commas between them."""
    return ", ".join(pattern.format(f'"{_fields_of(model)[name].column}"') for name in names)


@cache
def _fields_of(model: Any) -> dict[str, Any]:
    return {field.attname: field for field in model._meta.fields}


def _execute(statement: str, values: list[Any]) -> int:
    with connections["default"].cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.rowcount
