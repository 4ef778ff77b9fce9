"""The writes that every chat makes, as plain SQL. Through the ORM, building them costs several times running them.

They skip `save` and its signals, and cascade to nothing. Names are those of a model's attributes, as in `run_id`.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from django.db import connections
from django.db.models import Model

Fields = Mapping[str, object]

VALUES_PER_STATEMENT = 2_000  # parsing a long one costs more than running it, and SQLite parses a repeated one once


def insert(rows: Sequence[Model], unique: Sequence[str] = (), updating: Sequence[str] = ()) -> None:
    """Rows of one model. One that meets another on `unique` updates that. A key that the database gives is not read."""
    if not rows:
        return
    model = type(rows[0])
    names = [field.attname for field in model._meta.fields if field is not model._meta.auto_field]
    values = [_prepared(model, {name: getattr(row, name) for name in names}) for row in rows]
    changes = ", ".join(f"{column} = excluded.{column}" for column in _columns(model, updating))
    on_conflict = f" ON CONFLICT ({', '.join(_columns(model, unique))}) DO UPDATE SET {changes}" if unique else ""
    insert_values(model, names, values, on_conflict)
    for row in rows:
        row._state.adding, row._state.db = False, "default"


def insert_values(model: type[Model], names: Sequence[str], rows: Sequence[Sequence[object]], ending: str = "") -> None:
    """The values are as the database takes them."""
    head = f"INSERT INTO {_table(model)} ({', '.join(_columns(model, names))}) VALUES "
    places, together = f"({', '.join(['%s'] * len(names))})", VALUES_PER_STATEMENT // len(names)
    for start in range(0, len(rows), together):
        some = rows[start : start + together]
        _execute(head + ", ".join([places] * len(some)) + ending, [value for row in some for value in row])


def update(model: type[Model], where: Fields, fields: Fields) -> int:
    changes = ", ".join(f"{column} = %s" for column in _columns(model, fields))
    condition, values = _condition(model, where)
    return _execute(f"UPDATE {_table(model)} SET {changes} WHERE {condition}", _prepared(model, fields) + values)


def delete(model: type[Model], where: Fields) -> None:
    condition, values = _condition(model, where)
    _execute(f"DELETE FROM {_table(model)} WHERE {condition}", values)


def add_to(model: Any, key: Fields, amounts: Mapping[str, float]) -> None:
    """To one row with this key, or to a new one. Two processes may each begin one, so a reader sums them."""
    table, (condition, values) = _table(model), _condition(model, key)
    sums = ", ".join(f"{column} = {column} + %s" for column in _columns(model, amounts))
    statement = f"UPDATE {table} SET {sums} WHERE id = (SELECT id FROM {table} WHERE {condition} LIMIT 1)"
    if not _execute(statement, [*amounts.values(), *values]):
        insert([model(**key, **amounts)])


def _condition(model: type[Model], where: Fields) -> tuple[str, list[Any]]:
    pairs = zip(_columns(model, where), where.values(), strict=True)
    tests = (f"{column} IS NULL" if value is None else f"{column} = %s" for column, value in pairs)
    return " AND ".join(tests), [value for value in _prepared(model, where) if value is not None]


def _prepared(model: type[Model], fields: Fields) -> list[Any]:
    database, known = connections["default"], _fields_of(model)
    return [known[name].get_db_prep_save(value, database) for name, value in fields.items()]


def _columns(model: type[Model], names: Iterable[str]) -> list[str]:
    known = _fields_of(model)
    return [f'"{known[name].column}"' for name in names]


def _table(model: type[Model]) -> str:
    return f'"{model._meta.db_table}"'


@cache
def _fields_of(model: Any) -> dict[str, Any]:
    return {field.attname: field for field in model._meta.fields}


def _execute(statement: str, values: list[Any]) -> int:
    with connections["default"].cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.rowcount
