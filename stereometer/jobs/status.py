"""What a study holds, and how its sources are doing."""

import json
from datetime import datetime
from typing import Any

import pandas as pd

from stereometer.analysis.prospects import enough_voices, thin_groups, with_estimates
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.source_status import source_status
from stereometer.jobs.publish.exports import shown
from stereometer.storage import counts, gaps, inputs, summaries, trials


def status(folder: StudyFolder, *, now: datetime) -> dict[str, Any]:
    """Plain values, ready for JSON. `posts` and `statements` leave out frozen periods."""
    with folder.store.read() as db:
        stored = counts.by_source(db)
        groups = counts.funnel_by_group(db).set_index("group")
        mentioning, dropped = counts.mentioning_posts(db), counts.dropped(db)
        archives, outages = inputs.inputs(db), gaps.read(db)
        unread = inputs.unread(db, folder.terms)
        frozen = sorted({period for _, period in summaries.frozen(db)})
        thin = with_estimates(thin_groups(trials.survey(db), folder.config))
    steps = groups[["candidates", "kept", "counted"]].sum()
    # A group that was taken out of study.toml keeps its results, and is in the totals.
    names = list(dict.fromkeys([*folder.config.groups, *groups.index]))
    groups = groups.reindex(names, fill_value=0).rename_axis("group")
    return {
        "period": folder.config.period,
        "posts": int(stored["posts"].sum()),
        "statements": int(stored["statements"].sum()),
        "funnel": {"mentions": mentioning, **{step: int(n) for step, n in steps.items()}},
        "dropped": dropped,
        "groups": _records(groups.reset_index()),
        "thin": [_thin(row, enough_voices(folder.config)) for row in _records(thin)],
        "stored": _records(shown(folder, stored)),
        "inputs": _records(shown(folder, archives)),
        "unread": [{"name": each.name, "groups": each.groups} for each in unread],
        "sources": source_status(folder, now=now),
        "gaps": _records(outages),
        "frozen": frozen,
    }


def _thin(row: dict[str, Any], enough: int) -> dict[str, Any]:
    """Voices are means over the periods. `general` is None until the group has had a trial."""
    general = None
    if row["sampled"]:
        general = {key: round(row[key], 1) for key in ("estimate", "low", "high")}
        general["sampled"] = int(row["sampled"])
    return {
        **{key: row[key] for key in ("source", "group", "periods")},
        "thin_periods": row["thin"],
        "voices_needed": enough,
        "general": general,
    }


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return list(json.loads(frame.to_json(orient="records", date_format="iso", date_unit="s")))
