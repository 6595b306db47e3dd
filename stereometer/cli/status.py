import json
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

import stereometer
from stereometer.cli.app import StudyOption, app

_GAPS_LISTED = 10


@app.command()
def status(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")] = False,
    study: StudyOption = Path(),
) -> None:
    """Show the sources, their gaps and the funnel from posts to statements.

    Example: stereometer status --study s
    """
    state = stereometer.Study(study).status()
    if as_json:
        typer.echo(json.dumps(state, indent=2, ensure_ascii=False))
        return
    out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    out.print(f"{state['posts']:,} posts stored, {state['statements']:,} statements counted")
    for line in _describe(state):
        out.print(line)
    if state["funnel"]["mentions"]:
        out.print()
        out.print(_funnel(state))
        reasons = ", ".join(f"{reason} {count:,}" for reason, count in state["dropped"].items())
        out.print(f"\nNot kept: {reasons or 'none'}")
        for line in _thin(state["thin"], state["period"]):
            out.print(line)
    elif not state["sources"]:
        out.print("Add posts with: stereometer replay FILE")


def _describe(state: dict[str, Any]) -> list[str]:
    lines = [
        f"  {each['source']}: {each['posts']:,} posts"
        + (f", {each['first'][:10]} to {each['last'][:10]}" if each["first"] else "")
        for each in state["stored"]
    ]
    if frozen := state["frozen"]:
        lines.append(f"Frozen, with aggregates only: {frozen[0]} to {frozen[-1]}")
    if archives := state["inputs"]:
        posts, bad = (sum(each[key] for each in archives) for key in ("posts", "bad_lines"))
        lines.append(f"Archives: {len(archives):,}; posts read: {posts:,}; bad lines: {bad:,}")
        for each in archives:
            if not each["complete"]:
                lines.append(f"  {each['name']} was interrupted. Replay it again to finish.")
            elif each["partial"]:
                lines.append(f"  {each['name']} is damaged or cut short, and was read in part.")
        interrupted = {each["name"] for each in archives if not each["complete"]}
        lines += [
            f"  {each['name']} has not been read for {', '.join(each['groups'])}. Replay it again."
            for each in state["unread"]
            if each["name"] not in interrupted
        ]
    for each in state["sources"]:
        lines += _source(each)
    if gaps := state["gaps"]:
        lines.append(f"Gaps: {len(gaps):,}. The latest (all are in `stereometer export gaps`):")
        lines += [
            f"  {gap['source']}: {gap['reason']}, {gap['started_at']} to {gap['ended_at'] or 'now'}"
            + (" (posts fetched afterwards)" if gap["filled"] else "")
            for gap in sorted(gaps, key=lambda gap: gap["started_at"])[-_GAPS_LISTED:]
        ]
    return lines


def _source(source: dict[str, Any]) -> list[str]:
    lines = [
        f"Source {source['name']}: {source['state']}; {source['posts_seen']:,} posts seen; last "
        f"contact {source['last_contact'] or 'never'}. {source['detail']}".rstrip()
    ]
    if source["read_until"]:
        lines.append(f"  Read up to {source['read_until']}")
    if failure := source["deletions_failing"]:
        lines.append(
            "  The check for deleted posts has been failing since {since}. {detail}".format(
                **failure
            )
        )
    elif source["deletions_checked"]:
        lines.append(f"  Checked for deleted posts at {source['deletions_checked']}")
    if spend := source["spend"]:
        lines.append(
            "  Spend: today {posts_today:,} of {daily_cap:,} posts (${dollars_today:,.2f}), "
            "this month {posts_this_month:,} of {monthly_cap:,} "
            "(${dollars_this_month:,.2f})".format(**spend)
        )
    return lines


def _thin(groups: list[dict[str, Any]], period: str) -> list[str]:
    if not groups:
        return []
    when, rate = f" in at least half of their {period}s", f" a {period}"
    if period == "none":
        when = rate = ""
    lines = [
        f"\nThin groups, with fewer than {groups[0]['voices_needed']} voices{when}. "
        "Estimated from a sample, the pattern general would give:"
    ]
    for each in groups:
        said = "no estimate yet. To make one, run: stereometer rescore"
        if general := each["general"]:
            estimate, low, high = (f"{general[key]:,.1f}" for key in ("estimate", "low", "high"))
            said = f"about {estimate} voices{rate} (95% interval {low} to {high})"
        lines.append(f"  {each['group']} in {each['source']}: {said}")
    change = 'To use it, set pattern = "general" for the group in study.toml, and run: '
    return [*lines, f"{change}stereometer rescore"]


def _funnel(state: dict[str, Any]) -> Table:
    steps = ["posts", "candidates", "kept", "counted"]
    table = Table("group", box=None, pad_edge=False)
    for step in steps:
        table.add_column(step, justify="right")
    total = state["funnel"] | {"group": "all groups", "posts": state["funnel"]["mentions"]}
    for row in [*state["groups"], total]:
        table.add_row(row["group"], *(f"{row[step]:,}" for step in steps))
    return table
