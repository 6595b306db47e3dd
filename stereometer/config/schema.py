"""The settings of a study."""

from datetime import timedelta
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from stereometer.config.alerts import AlertSettings
from stereometer.config.groups import Group
from stereometer.config.history import HistorySettings
from stereometer.config.scorer import ScorerSettings
from stereometer.config.section import AnyCase, Section
from stereometer.config.sources import SourceSettings, named_sources
from stereometer.periods import PeriodKind
from stereometer.records import Aspect, Pattern, Stance


class FilterSettings(Section):
    parser: str = Field(default="en_core_web_sm", min_length=1)
    """A spaCy pipeline, by name or folder."""
    reader: str | None = Field(default=None, min_length=1, examples=["my-models"])
    """A folder made by `stereometer model train`, to use in place of the shipped reader."""
    stances: tuple[Annotated[Stance, AnyCase], ...] = Field(default=("asserted",), min_length=1)
    """Stances that count: asserted, reported, denied, question, conditional."""
    aspects: tuple[Annotated[Aspect, AnyCase], ...] = Field(
        default=("trait", "appearance"), min_length=1
    )
    """Aspects that count: trait, appearance, circumstance."""


class AnalysisSettings(Section):
    min_voices: int = Field(default=10, ge=2)
    """With fewer voices, a report says 'too little data'."""
    min_cluster_voices: int = Field(default=60, ge=20)
    """With fewer voices, themes are found over a longer window, which is stated."""
    max_cluster_periods: int = Field(default=12, ge=1, le=400)
    """The longest such window, in periods."""
    min_word_voices: int = Field(default=3, ge=2)
    """A word or phrase is shown only if this many voices use it."""


class Config(Section):
    period: Annotated[PeriodKind, AnyCase] = "week"
    """The unit of time, in UTC: day, week, month, quarter or year. Or none, for texts without
    dates."""
    pattern: Annotated[Pattern, AnyCase] = "adjective"
    """adjective, copula, subject or general. Only for a group that has no pattern of its own, such
    as one you add."""
    grace_hours: float = Field(default=6, ge=0, le=8760)
    """A period closes this long after its end."""
    retention_days: int | None = Field(default=None, ge=1, le=36500, examples=[90])
    """The monitor erases a period's text this long after its end, and keeps its aggregates, frozen.
    Unset, text is kept."""
    filter: FilterSettings = FilterSettings()
    """What is counted."""
    scorer: ScorerSettings = ScorerSettings()
    """How it is scored."""
    analysis: AnalysisSettings = AnalysisSettings()
    """How much data a figure needs."""
    alerts: AlertSettings = AlertSettings()
    """Alerts and delivery."""
    history: HistorySettings = HistorySettings()
    """Historical baselines."""
    sources: dict[str, SourceSettings] = Field(default_factory=dict)
    """Live sources. Secrets come from the environment."""
    groups: dict[str, Group] = Field(min_length=1)
    """The groups to measure."""

    @property
    def is_timeless(self) -> bool:
        return self.period == "none"

    @property
    def grace(self) -> timedelta:
        return timedelta(hours=self.grace_hours)

    @property
    def retention(self) -> timedelta | None:
        """How long after its end a period keeps its text. It never loses it while still open."""
        if self.retention_days is None:
            return None
        return max(timedelta(days=self.retention_days), self.grace)

    @field_validator("sources", mode="before")
    @classmethod
    def _name_sources(cls, tables: Any) -> Any:
        return named_sources(tables) if isinstance(tables, dict) else tables

    @field_validator("groups")
    @classmethod
    def _inherit_pattern(cls, groups: dict[str, Group], info: Any) -> dict[str, Group]:
        inherited = {"pattern": info.data.get("pattern", "adjective")}
        return {
            name: group
            if "pattern" in group.model_fields_set
            else group.model_copy(update=inherited)
            for name, group in groups.items()
        }

    @model_validator(mode="after")
    def _check_time(self) -> Self:
        needs = {"sources": self.sources, "retention_days": self.retention_days}
        for name, value in needs.items():
            if self.is_timeless and value:
                raise ValueError(
                    f'{name}: This needs dates, and period = "none" has none. Leave it out, or '
                    "start a study with a period"
                )
        return self

    @model_validator(mode="after")
    def _check_groups(self) -> Self:
        owners: dict[str, str] = {}
        for name, group in self.groups.items():
            if not name.strip():
                raise ValueError("groups: A group has no name. Write it like [groups.nurses]")
            if group.versus is not None and (
                group.versus == name or group.versus not in self.groups
            ):
                raise ValueError(
                    f"groups.{name}.versus = {group.versus!r}: That is not another group of this "
                    "study. Add the group, or remove the line"
                )
            if group.drop_contrast and group.versus is None:
                raise ValueError(
                    f"groups.{name}.drop_contrast = true: Also set `versus` to the other group"
                )
            for term in group.terms:
                if owners.setdefault(term, name) != name:
                    raise ValueError(
                        f"groups.{name}.terms: {term!r} is also a term of {owners[term]}. A term "
                        "belongs to one group, so remove one"
                    )
        return self
