"""What `Study.select` gives: some of a study's statements, to view, to save or to read."""

from datetime import date
from typing import Any

from stereometer import arguments
from stereometer.jobs.explore import reading
from stereometer.jobs.explore.scope import Scope
from stereometer.records import ASPECTS, STANCES

_SEEDS = range(2**32)
_PAGES = range(1, 10**9)


class Selection:
    """It holds only its filters, so each call gives the study as it then is."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.source = scope.source

    def choices(self) -> dict[str, Any]:
        """What each filter can be set to, and what the study counts when it is not set."""
        scope, config = self._scope, self._scope.folder.config
        held = scope.holdings
        return {
            "period": config.period,
            "days": self._days(),
            "sources": list(held.sources),
            "groups": held.terms,
            "attributes": {
                name: values
                for (source, name), values in held.values.items()
                if source == scope.source
            },
            "stances": {each: each in config.filter.stances for each in STANCES},
            "aspects": {each: each in config.filter.aspects for each in ASPECTS},
        }

    def read(
        self,
        *,
        search: str = "",
        dropped: bool | str = False,
        order: str = "random",
        seed: int = 0,
        page: int = 1,
    ) -> reading.Reading:
        """A page of the counted statements, or of the `dropped` ones: all, or those of a reason.

        A sentence must hold each word of `search`, and each phrase that is in quotes.
        """
        return reading.read(
            self._scope,
            search=arguments.text("search", search),
            keys=None,
            dropped=dropped if isinstance(dropped, bool) else arguments.text("dropped", dropped),
            order=arguments.text("order", order),
            seed=arguments.number("seed", seed, _SEEDS),
            page=arguments.number("page", page, _PAGES),
        )

    def _days(self) -> tuple[date, date] | None:
        span = self._scope.span
        return None if span.is_timeless else (span.start.date(), span.last_day.date())
