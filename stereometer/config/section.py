"""What every table of study.toml has in common."""

import difflib
from typing import Any, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic_core import PydanticCustomError


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


# Annotates a choice, so that "Week" means "week".
AnyCase = BeforeValidator(_lower)


class Section(BaseModel):
    """A table of settings. A field's docstring is its comment in study.toml and in the docs."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        settings: dict[str, Any] = {}
        for key, value in table.items():
            name = key.lower()
            if name in settings:
                raise _key_error(key, value, f"'{name}' is set twice. Remove one")
            if name not in cls.model_fields:
                close = difflib.get_close_matches(name, cls.model_fields, n=1)
                known = ", ".join(cls.model_fields)
                fix = f"Did you mean '{close[0]}'?" if close else f"This table takes: {known}"
                raise _key_error(key, value, f"There is no such setting. {fix}")
            kind = cls.model_fields[name].annotation
            if isinstance(value, bool) and {int, float} & {kind, *get_args(kind)}:
                raise _key_error(key, value, "It must be a number")
            settings[name] = value
        return settings


def _key_error(key: str, value: object, fix: str) -> PydanticCustomError:
    return PydanticCustomError("key", "{fix}", {"key": key, "value": value, "fix": fix})
