"""Tables 1 to 4 of the paper, and how another series' results compare with them."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import pandas as pd

from stereometer.config.groups import baselines
from stereometer.config.schema import Config
from stereometer.history.records import ALL_TIME, TOP, Published


@cache
def published() -> Published:
    paths = sorted(Path(__file__).with_name("tables").glob("published-table*.csv"))
    tables = [pd.read_csv(path, dtype={"decade": str}) for path in paths]
    for table in tables[:2]:
        table["traits"] = table["traits"].str.split()
    return Published(*tables)


def published_traits() -> list[str]:
    paper = published()
    return sorted({*paper.top["traits"].explode(), *paper.by_decade["traits"].explode()})


def published_lists(baseline: str) -> dict[str, list[str]]:
    """The top ten traits of one of the paper's groups, over all time and by decade."""
    paper = published()
    rows = paper.by_decade[paper.by_decade["group"] == baseline]
    overall = paper.top["traits"][paper.top["group"] == baseline].iloc[0]
    return {ALL_TIME: overall, **dict(zip(rows["decade"], rows["traits"], strict=True))}


def comparison_group(config: Config, group: str) -> str | None:
    """Its `versus`, or else the study's group that stands for the one in the paper's Table 1."""
    if versus := config.groups[group].versus:
        return versus
    named = baselines(config.groups)
    wanted = published().top.set_index("group")["versus"].get(named.get(group, ""))
    return next((name for name, baseline in named.items() if baseline == wanted), None)


def compare(tables: Mapping[str, pd.DataFrame], named: Mapping[str, str]) -> pd.DataFrame:
    """A row for each published figure, beside this corpus's, which is missing if withheld.

    `named` has the paper's name for a group, which counts only if its comparison group is the
    paper's too.
    """
    paper = published()
    pairs = {
        (named.get(group), named.get(versus)): group
        for group, versus in tables["groups"][["group", "versus"]].to_numpy()
    }
    rows = []
    for baseline, versus in paper.top[["group", "versus"]].to_numpy():
        if (pair := (baseline, versus)) in pairs:
            ours = {
                name: table[(table["group"] == pairs[pair]) & (table["scope"] == "traits")]
                for name, table in tables.items()
                if "scope" in table
            }
            for number, figure, theirs, found in _figures(baseline, versus, ours):
                rows.append((number, pairs[pair], *pair, figure, theirs, found))
    columns = ["table", "group", "baseline", "versus", "figure", "published", "found"]
    frame = pd.DataFrame(rows, columns=columns).astype({"published": float, "found": float})
    return frame.sort_values("table", kind="stable", ignore_index=True)


def _figures(
    group: str, versus: str, ours: Mapping[str, pd.DataFrame]
) -> Iterator[tuple[int, str, float, float | None]]:
    paper = published()
    top = ours["associates"].query("rank <= @TOP").groupby("period")["word"].agg(set)

    def shared(period: str, traits: list[str]) -> int | None:
        return len(top[period] & set(traits)) if len(top.get(period, ())) == TOP else None

    overall = paper.top.set_index("group").loc[group].to_dict()
    valence = ours["valence"].query("top == @TOP").set_index("period")["valence"]
    yield 1, "traits", TOP, shared(ALL_TIME, overall["traits"])
    yield 1, "valence", overall["valence"], valence.get(ALL_TIME)
    for decade, traits in paper.by_decade.query("group == @group")[["decade", "traits"]].to_numpy():
        yield 2, f"traits_{decade}", TOP, shared(decade, traits)

    stability = ours["stability"]
    found = stability[stability["since"] == "1800"].set_index("period")["r"].add_prefix("r_")
    figures = found.to_dict() | stability["r"].agg(["mean", "min", "max"]).to_dict()
    for figure in paper.stability.columns[2:]:
        yield 3, figure, paper.stability.set_index("group")[figure][group], figures.get(figure)

    similarity = ours["similarity"].set_index("period")["r"]
    # The paper lists each pair once. White is the only group in several, so the second names it.
    for row in paper.overlap.query("group_a == @versus and group_b == @group").to_dict("records"):
        for figure in paper.overlap.columns[2:]:
            period = ALL_TIME if figure == "overall" else figure.removeprefix("r_")
            yield 4, figure, row[figure], similarity.get(period)
