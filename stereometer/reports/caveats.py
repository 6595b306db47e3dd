"""What a reader must know before trusting a page's figures."""

from collections.abc import Sequence

from stereometer.reports.corrections import corrected
from stereometer.reports.methods import shortfall
from stereometer.reports.results import Row, SourceResults
from stereometer.wording import (
    counted,
    duration,
    listed,
    percent,
    signed,
)


def warnings(results: SourceResults) -> list[str]:
    span, found = results.span, []
    if results.having:
        untested = "" if span.is_timeless else " They are not tested for shifts."
        found += [f"Only posts with {results.scope}.{untested}", *uncounted(results)]
    if results.asked and results.is_cut:
        found.append(f"Of {results.asked.dates}, there are posts only for {span.dates}.")
    if results.is_open:
        untested = ", and it has not been tested for shifts" if span.period else ""
        found.append(f"This {span.noun} is still open. Its figures will change{untested}.")
    if expired := results.expired:
        others = "" if results.having else "trends, alerts and "
        which = expired[0] if len(expired) == 1 else f"{expired[0]} to {expired[-1]}"
        found.append(
            f"Missing from this range: {counted(len(expired), results.config.period)} ({which}) "
            f"whose text has expired. Only {others}those periods’ own reports cover them."
        )
    if results.lost:
        whole = results.asked or span
        share = f"{percent(results.lost / (whole.end - whole.start))} of this {span.noun}"
        within = "in the dates compared" if results.funnel is None else share
        found.append(
            f"The source was not read for {duration(results.lost)} ({within}). That is a gap in "
            "collection, not a quiet spell."
        )
    elif span.period:
        found += [alert["summary"] for alert in results.alerts_in_span("source")]
    if results.unread:
        found.append(f"{shortfall(results)} The command stereometer status names what to replay.")
    if said := corrected(results):
        found.append(said)
    if results.anonymous and results.measured:
        some = f"{percent(results.anonymous)} of the counted posts have no author"
        found.append(
            f"{'No counted post has an author' if results.anonymous == 1 else some}. Each counts "
            "as a voice of its own, so the intervals are too narrow if one person wrote several."
        )
    return found


def uncounted(results: SourceResults) -> list[str]:
    """If a selection counts stances or aspects that the study leaves out."""
    usual = {"stance": results.config.filter.stances, "aspect": results.config.filter.aspects}
    named = [(each.name, value) for each in results.having if each.own for value in each.values]
    extra = [pair for pair in dict.fromkeys(named) if pair[1] not in usual.get(pair[0], pair)]
    if not extra:
        return []
    said = f"This takes in what the study does not count: {listed(value for _, value in extra)}."
    if any(name == "stance" for name, _ in extra):
        said += " Those scores are of what was quoted, denied or asked, not of what writers hold."
    return [said]


def comparison_warnings(results: SourceResults, at_one_mix: Sequence[Row]) -> list[str]:
    found = [
        f"The two sides have a different mix of {results.by}, and that changes the gap in "
        f"{row['axis']}. With the mix held constant, it is {signed(row['difference'])} (95% "
        f"interval {signed(row['low'])} to {signed(row['high'])})."
        for row in at_one_mix
        if row["differs"]
    ]
    if len({each.parts.get("pattern") for each in results.instruments}) > 1:
        found.append(
            "The two sides were filtered with different patterns, which can make a difference by "
            "itself."
        )
    if ", " in results.source:
        found.append("The sides are from different sources, which differ in who posts and how.")
    return found
