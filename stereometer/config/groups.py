"""A group's settings, and the groups that a new study starts with."""

import tomllib
from importlib.resources import files
from typing import Annotated

from pydantic import Field, field_validator

from stereometer.config.section import AnyCase, Section
from stereometer.records import Pattern

MAX_TERM_LENGTH = 100


class Group(Section):
    terms: tuple[str, ...] = Field(
        min_length=1, description="What people call the group, in the plural. Case is ignored."
    )
    pattern: Annotated[Pattern, AnyCase] = Field(
        default="adjective",
        description="Which statements are kept: 'adjective' (X are kind), 'copula' (also: X are "
        "legends) or 'subject' (also: X work hard). A group with none takes the study's.",
    )
    versus: str | None = Field(default=None, description="The group it is compared with.")
    drop_contrast: bool = Field(
        default=False, description="Drop sentences that also name the `versus` group."
    )
    history_labels: tuple[str, ...] = Field(
        default=(), description="Single words that stand for the group in historical embeddings."
    )

    @field_validator("terms")
    @classmethod
    def _tidy_terms(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        tidy = [" ".join(term.lower().replace("’", "'").split()) for term in terms]
        for term in tidy:
            if not any(char.isalnum() for char in term):
                raise ValueError(f"The term {term!r} has no letters. Remove it")
            if "," in term or ";" in term:
                raise ValueError(f'{term!r} looks like several terms. Quote each: ["a", "b"]')
            if len(term) > MAX_TERM_LENGTH:
                raise ValueError(f"A term is at most {MAX_TERM_LENGTH} characters. Shorten it")
        return tuple(dict.fromkeys(tidy))


def default_groups() -> dict[str, Group]:
    tables = tomllib.loads(files(__package__).joinpath("groups.toml").read_text(encoding="utf-8"))
    return {name: Group.model_validate(table) for name, table in tables.items()}
