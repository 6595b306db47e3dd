"""What a page says of people's corrections."""

from stereometer.reports.results import Row, SourceResults
from stereometer.wording import counted, label, scores

_MOST_PERIODS = 4


def number(results: SourceResults) -> int:
    """All that its figures rest on."""
    return sum(row["corrections"] for _, row in _touched(results)) + results.earlier_corrections


def corrected(results: SourceResults) -> str:
    """How many there were, and each mean without them. Empty if there were none."""
    said, least = [], results.config.analysis.min_voices
    if touched := _touched(results):
        shown = touched[-_MOST_PERIODS:] if results.uncorrected_series else touched
        means = "; ".join(_without(name, row, least) for name, row in shown)
        said.append(
            "These figures include corrections made by hand, and people correct only what "
            f"surprises them. {means[0].upper()}{means[1:]}."
        )
        if rest := sum(row["corrections"] for _, row in touched[: -len(shown)]):
            said.append(f"The table of trends gives the means without the other {rest:,}.")
    if results.earlier_corrections:
        said.append(
            f"The trends and tests draw on earlier {results.config.period}s that have "
            f"{counted(results.earlier_corrections, 'correction')} made by hand. The table of "
            "estimates gives each mean without them."
        )
    return " ".join(said)


def _touched(results: SourceResults) -> list[tuple[str, Row]]:
    """Each mean that was corrected, as it would be otherwise. In a view of trends, a period's."""
    periods = sorted(results.uncorrected_series, key=lambda row: (row["period"], row["group"]))
    return [(group.label, group.uncorrected) for group in results.groups if group.uncorrected] + [
        (f"{label(row['group'])} in {row['period']}", row) for row in periods
    ]


def _without(name: str, row: Row, least: int) -> str:
    mean = scores(row) if row["voices"] >= least else "too few voices to measure"
    return f"without {counted(row['corrections'], 'correction')}, {name} would have {mean}"
