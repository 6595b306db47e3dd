"""What a page says of people's corrections."""

from stereometer.reports.results import GroupResult, SourceResults
from stereometer.wording import counted, scores


def corrected(results: SourceResults) -> str:
    """How many there were, and each mean without them. Empty if there were none."""
    touched = [group for group in results.groups if group.uncorrected]
    said = []
    if touched:
        means = "; ".join(_without(each, results.config.analysis.min_voices) for each in touched)
        said.append(
            "These figures include corrections made by hand, and people correct only what "
            f"surprises them. {means[0].upper()}{means[1:]}."
        )
    if results.earlier_corrections:
        said.append(
            f"The trends and tests draw on earlier {results.config.period}s that have "
            f"{counted(results.earlier_corrections, 'correction')} made by hand. The table of "
            "estimates gives each mean without them."
        )
    return " ".join(said)


def _without(group: GroupResult, least: int) -> str:
    row = group.uncorrected
    mean = scores(row) if row["voices"] >= least else "too few voices to measure"
    return f"without {counted(row['corrections'], 'correction')}, {group.label} would have {mean}"
