"""A group's settings, and the groups that a new study starts with."""

import tomllib
import unicodedata
from collections.abc import Mapping
from importlib.resources import files
from typing import Annotated

from pydantic import Field, field_validator

from stereometer.config.section import AnyCase, Section
from stereometer.records import Pattern

MAX_TERM_LENGTH = 100
MAX_HISTORY_LABELS = 200
# The groups of Charlesworth et al. (2022), as its tables name them.
BASELINES = (
    *("White", "Black", "Asian", "Irish", "Hispanic", "Native American"),
    *("Men", "Women", "Old", "Young", "Fat", "Thin", "Rich", "Poor"),
)
NO_BASELINE = "none"


class Group(Section):
    terms: tuple[str, ...] = Field(min_length=1)
    """What people call the group, in the plural. Case is ignored."""
    pattern: Annotated[Pattern, AnyCase] = "adjective"
    """Which statements are kept: 'adjective' (X are kind), 'copula' (also: X are legends),
    'subject' (any verb, events too: X are marching) or 'general' (any generalisation, and no
    event: X work hard). A group with none takes the study's."""
    versus: str | None = None
    """The group it is compared with."""
    drop_contrast: bool = False
    """Drop sentences that also name the `versus` group."""
    history_baseline: str | None = Field(
        default=None,
        description="The group of Charlesworth et al. (2022) whose published traits reports show "
        f"beside it: {', '.join(BASELINES)} or {NO_BASELINE}. Unset, it goes by the group's name.",
    )
    history_labels: tuple[str, ...] = Field(default=(), max_length=MAX_HISTORY_LABELS)
    """Single words that stand for the group in historical embeddings. The default lists are
    Stereometer's, not the paper's."""

    @field_validator("terms")
    @classmethod
    def _tidy_terms(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        composed = [unicodedata.normalize("NFC", term) for term in terms]
        tidy = [" ".join(term.lower().replace("’", "'").split()) for term in composed]
        for term in tidy:
            if not any(char.isalnum() for char in term):
                raise ValueError(f"The term {term!r} has no letters. Remove it")
            if "," in term or ";" in term:
                raise ValueError(f'{term!r} looks like several terms. Quote each: ["a", "b"]')
            if len(term) > MAX_TERM_LENGTH:
                raise ValueError(f"A term is at most {MAX_TERM_LENGTH} characters. Shorten it")
        return tuple(dict.fromkeys(tidy))

    @field_validator("history_baseline")
    @classmethod
    def _name_baseline(cls, name: str | None) -> str | None:
        if name is None:
            return None
        for known in (*BASELINES, NO_BASELINE):
            if known.lower() == name.strip().lower():
                return known
        raise ValueError(f"It must be one of {', '.join(BASELINES)} or {NO_BASELINE}")

    @field_validator("history_labels")
    @classmethod
    def _tidy_labels(cls, labels: tuple[str, ...]) -> tuple[str, ...]:
        # Embeddings that hold phrases join their words with underscores.
        tidy = ["_".join(label.lower().split()) for label in labels]
        for label in tidy:
            if not label or "," in label or ";" in label:
                raise ValueError(f'{label!r} is not one label. Quote each: ["a", "b"]')
        return tuple(dict.fromkeys(tidy))


def default_groups() -> dict[str, Group]:
    tables = tomllib.loads(files(__package__).joinpath("groups.toml").read_text(encoding="utf-8"))
    return {name: Group.model_validate(table) for name, table in tables.items()}


def baselines(groups: Mapping[str, Group]) -> dict[str, str]:
    """The paper's name for each group that has one."""
    by_name = {name.lower().replace(" ", "_"): name for name in BASELINES}
    by_name |= {name: group.history_baseline or "" for name, group in default_groups().items()}
    named = {
        name: group.history_baseline or by_name.get(name.lower(), "")
        for name, group in groups.items()
    }
    return {name: baseline for name, baseline in named.items() if baseline in BASELINES}
