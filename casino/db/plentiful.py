"""A base for the models that each round has rows of, which are made and read by the million."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any, Self

from django.db import models
from django.db.models.base import ModelState


class Plentiful(models.Model):
    """Takes its columns' values all at once, where Django sets each in turn and sends two signals.

    That is several times as quick. A row that is given a related object is made Django's own way.
    """

    class Meta:
        abstract = True

    def __init__(self, *args: Any, **values: Any) -> None:
        defaults, makers = _defaults(type(self))
        row = defaults | values
        if args or len(row) > len(defaults):
            super().__init__(*args, **values)
            return
        for name, make in makers:
            if name not in values:
                row[name] = make()
        row["_state"] = ModelState()
        self.__dict__ = row

    @classmethod
    def from_db(cls, db: str | None, field_names: Collection[str], values: Collection[Any]) -> Self:
        row = cls.__new__(cls)
        row.__dict__ = dict(zip(field_names, values, strict=True))
        row._state = state = ModelState()
        state.adding, state.db = False, db
        return row


@cache
def _defaults(
    model: type[models.Model],
) -> tuple[dict[str, Any], list[tuple[str, Callable[[], Any]]]]:
    """Each column's default, and the functions for those that are made afresh for each row."""
    fields = model._meta.concrete_fields
    makers = [(f.attname, f.default) for f in fields if f.has_default() and callable(f.default)]
    return {field.attname: field.get_default() for field in fields}, makers
