"""What `Study.select` gives: some of a study's statements, to view, to save or to read."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import reduce
from typing import Any

from stereometer import arguments
from stereometer.arguments import Place, optional
from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.explore import comparing, past, reading, saving, themes, views
from stereometer.jobs.explore.scope import Scope
from stereometer.jobs.publish.outputs import check_output
from stereometer.records import ASPECTS, STANCES

_SEEDS = range(2**32)
_PAGES = range(1, 10**9)
_PLAIN_VIEWS: dict[str, Callable[[Scope, datetime], views.View]] = {
    "map": views.of_map,
    "trends": views.of_trends,
    "themes": views.of_themes,
    "terms": views.of_terms,
    "alerts": views.of_alerts,
    "history": past.of_history,
}
_VIEWS = (*_PLAIN_VIEWS, "attributes", "compare", "statements")


class Selection:
    """It keeps its filters and its source. Each call takes the study as it is then."""

    def __init__(self, scope_of: Callable[[str | None], Scope], source: str | None) -> None:
        self._scope_of, self._latest = scope_of, scope_of(source)

    @property
    def source(self) -> str:
        """Empty while the study has no posts."""
        return self._latest.source or self._scope.source

    @property
    def _scope(self) -> Scope:
        if not self._latest.is_current:
            self._latest = self._scope_of(self._latest.source or None)
        return self._latest

    def choices(self) -> dict[str, Any]:
        """What each filter can be set to, and what the study counts when it is not set."""
        scope = self._scope
        config, held, span = scope.folder.config, scope.holdings, scope.span
        return {
            "period": config.period,
            "days": None if span.is_timeless else (span.start.date(), span.last_day.date()),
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

    def view(
        self,
        name: str,
        *,
        by: str | None = None,
        versus: "Selection | None" = None,
        private: bool = False,
    ) -> views.View:
        """One of `stereometer view`. `by` is for attributes, and `versus` for compare."""
        scope, now, other = self._scope, datetime.now(UTC), self._checked(name, by, versus)
        if private and name != "statements":
            raise UsageError("--private is for a report, or for statements. Leave it out.")
        if other:
            return comparing.of_comparison(scope, other, now)
        if name == "attributes":
            return views.of_attributes(scope, now, by=by)
        if name == "statements":
            return views.of_statements(scope, now, private=private)
        return _PLAIN_VIEWS[name](scope, now)

    def save(
        self,
        name: str,
        output: Place,
        *,
        by: str | None = None,
        versus: "Selection | None" = None,
        private: bool = False,
        brief: bool = False,
    ) -> list[str]:
        """Write a view's figure or table, or a report, by the file's suffix.

        Returns the notes that qualify a figure or a table. A report has them on its page.
        """
        path, other = arguments.path("output", output), self._checked(name, by, versus)
        allowed = saving.PAGES if brief else (*saving.FIGURES, *saving.TABLES, *saving.PAGES)
        if path.suffix.lower() not in allowed:
            raise UsageError(f"-o {path}: End the file's name in one of: {', '.join(allowed)}.")
        check_output(self._scope.folder, path)
        if path.suffix.lower() not in saving.PAGES:
            view = self.view(name, by=by, versus=versus, private=private)
            saving.write_view(view, path)
            return view.notes
        by = views.attribute(self._scope, by) if name == "attributes" else None
        saving.write_report(
            self._scope,
            path,
            by=by,
            versus=other,
            private=private,
            brief=brief,
            now=datetime.now(UTC),
        )
        return []

    def read(
        self,
        *,
        search: str = "",
        word: str | None = None,
        theme: int | None = None,
        copied: bool = False,
        burst: bool = False,
        dropped: bool | str = False,
        order: str = "random",
        seed: int = 0,
        page: int = 1,
    ) -> reading.Reading:
        """A page of the counted statements, or of the `dropped` ones: all, or those of a reason.

        A sentence must hold each word of `search`, and each phrase that is in quotes. `word`
        and `theme` are those of a view. `copied` keeps only the texts of copy campaigns, and
        `burst` only each period's largest thread.
        """
        scope, keys = self._scope, []
        if word is not None:
            keys.append(themes.with_word(scope, arguments.text("word", word)))
        if theme is not None:
            keys.append(themes.in_theme(scope, arguments.number("theme", theme)))
        if copied:
            keys.append(themes.in_campaigns(scope))
        if burst:
            keys.append(themes.in_bursts(scope))
        return reading.read(
            scope,
            search=arguments.text("search", search),
            keys=reduce(lambda a, b: a[a.isin(b)], keys) if keys else None,
            dropped=dropped if isinstance(dropped, bool) else arguments.text("dropped", dropped),
            order=arguments.text("order", order),
            seed=arguments.number("seed", seed, _SEEDS),
            page=arguments.number("page", page, _PAGES),
        )

    def _checked(self, name: str, by: str | None, versus: object) -> Scope | None:
        """The other side, if there is one."""
        if arguments.text("name", name) not in _VIEWS:
            raise UsageError(f"There is no view {name!r}. Choose from: {', '.join(_VIEWS)}.")
        if optional(arguments.text, "by", by) is not None and name != "attributes":
            raise UsageError("--by is for the view attributes. Leave it out.")
        if (versus is None) == (name == "compare"):
            raise UsageError('The view compare, and no other, takes --versus "--group NAME".')
        if not self.source:
            raise StereometerError(
                "No post in this study mentions a group yet. Start with: stereometer replay FILE"
            )
        if versus is None or isinstance(versus, Selection):
            return None if versus is None else versus._scope
        raise arguments.wrong("versus", versus, "a selection, from Study.select")
