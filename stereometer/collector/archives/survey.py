"""What a file's first records show: the column taken for each field, and those passed over.

A title, author, clock, zone or repost that is likely but not sure is named, never guessed.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC
from typing import Any

from stereometer.collector.archives import values, zones
from stereometer.collector.archives.columns import NO_TITLE, Columns
from stereometer.collector.archives.dates import DateReader, Exactness, exactness, is_date
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.paths import first, leaves
from stereometer.collector.archives.shapes import OTHER_TIME, map_option
from stereometer.collector.archives.timing import MIDNIGHT, agree, from_figures
from stereometer.collector.platforms.fields import Json
from stereometer.tables.delimited import column_key

_PERSON = (
    "author|user|speaker|sender|writer|creator|owner|member|account|profile|person|participant|"
    "respondent|reviewer|commenter|customer|student|subject|worker|channel|blogger|poster|"
    "influencer|tweeter|contributor|interviewee|informant|(?<!f)actor|character|rater|annotator|pupil|"
    "patient|employee|teller|autor|auteur|nutzer|usuario|utilisateur"
)
LIKELY_AUTHOR = re.compile(
    rf".*({_PERSON}|from|by)(id|uid|url|hash|code|number|handle|nick|(full|screen|display|user)?name)"
    rf"|.*({_PERSON})|(full|display|nick|screen)?name|nick|from|by|who|pid|uid|email(address)?"
    r"|op|byline|login|alias|pseudonym|subj(id)?|(anon|mturk|prolific|panel|case)id"
)
# Someone other than the author.
_OTHERS = re.compile("reply|mention|quote|retweet|parent|target|recipient|forward|^to|^is|^has")
_TITLE = re.compile(r".*(title|headline|heading)|subject|subjectline|summary|titel|titre|t[ií]tulo")
_ZONE = re.compile(r".*(timezone|utcoffset|gmtoffset)(name|id)?|zone|tz|tzname|offset")
_REPOST = re.compile(r"retweet|repost|reblog|retruth|reshare|forward|crosspost|boost|^(is)?shared")
_COUNT = re.compile(r"count|num|total|(tweet|post|blog|share|ward|boost|truth)s|^can|^allow|able$")
_CLOCK = re.compile(r"(?i)\d\d?([:.h]\d\d){1,2}(\.\d+)? ?([ap]\.?m\.?)?|\d\d? ?[ap]\.?m\.?")
_SHOWN_AS = {"full_text": "text", "repost_of": "repost", "kind": "repost", "shared": "repost"}


@dataclass
class Survey:
    columns: dict[str, list[str]] = field(default_factory=dict)
    # Columns with a usual name, whose values show that they mean something else.
    unused: frozenset[str] = frozenset()
    cautions: list[str] = field(default_factory=list)
    # If rows have no id and no time of day, the columns that are left to tell them apart.
    known_by: Sequence[str] = ()


def survey(rows: Sequence[Json], options: ReadOptions, *, in_table: bool) -> Survey:
    names = list(dict.fromkeys(name for row in rows for name in row))
    rows = [dict.fromkeys(names) | row for row in rows]
    unused = frozenset(
        _misleading(Columns(names, options, DateReader(), in_table=True), rows, options)
    )
    layout = Columns(names, options, DateReader(), in_table=in_table, unused=unused)
    columns: dict[str, list[str]] = {}
    for name in ("full_text", *layout.found):
        if filled := [column for column, get in layout.found[name].items() if _has(get, rows)]:
            shown = columns.setdefault(_SHOWN_AS.get(name, name), [])
            shown += [
                each for each in filled[: 1 if name == "author" else None] if each not in shown
            ]
    times = [layout.timing.choose(row) for row in rows] if layout.timing else []
    times = [(name, value) for name, value in times if value is not None]
    written = [value for _, value in times]
    level = min(map(exactness, written), default=Exactness.UNIVERSAL)
    if times:
        columns["created_at"] = list(dict.fromkeys(name for name, _ in times))
    if all(row.get(name) == value for row, (name, value) in zip(rows, times, strict=False)):
        columns.pop("clock", None)
    if level is not Exactness.LOCAL:
        columns.pop("zone", None)
    likely = {} if options.first_rules else dict(_likely(rows, columns, written, level, options))
    cautions = [
        f"{column!r} may hold the {what}, and was not read as that. If it does, add "
        f"{map_option(name, column)}{more}"
        for (name, what, more), column in likely.items()
    ]
    if level is Exactness.LOCAL and not (options.zone or "zone" in columns or options.first_rules):
        cautions += [
            f"{name!r} names a time zone, but its times were read as UTC. Give the zone like "
            "--zone America/New_York"
            for name in columns.get("created_at", []) + columns.get("clock", [])
            if _names_zone(name)
        ]
    has_clock = any(
        exactness(value) > Exactness.DAY and not _is_midnight(value) for _, value in times
    )
    if options.first_rules or "id" in columns or has_clock:
        return Survey(columns, unused, cautions)
    fields = ["full_text", "text", "title", "author", *(["created_at"] if times else [])]
    known_by = [
        part for each in fields for name in layout.found[each] for part in _parts(name, names)
    ]
    return Survey(columns, unused, cautions, known_by)


def _names_zone(heading: str) -> bool:
    """As "Date (EST)" and `time_pst` do."""
    last = re.split(r"[ _(\[]", heading.rstrip(")] "))[1:][-1:]
    found = [zones.zone(word) or word.upper() in ("CST", "IST", "BST") for word in last]
    return any(found) and UTC not in found and not last[0].isdecimal()


def _is_midnight(value: Any) -> bool:
    return bool(MIDNIGHT.search(str(value).replace("+00:00", "")))


def _parts(column: str, names: Sequence[str]) -> list[str]:
    """A date may be put together from "year, month, day"."""
    return [column] if column in names else column.split(", ")


def _has(get: Callable[[Json], Any], rows: Sequence[Json]) -> bool:
    return any(first([get], row) is not None for row in rows)


def _misleading(layout: Columns, rows: Sequence[Json], options: ReadOptions) -> Iterator[str]:
    if options.first_rules:
        return
    is_submission = any(column_key(name) == "selftext" for name in layout.found["text"])
    for name, get in (
        {} if "title" in layout.mapped or is_submission else layout.found["title"].items()
    ):
        # That of a thread, an article or a job comes again and again.
        titles = [str(t) for row in rows if (t := first([get], row)) and t not in NO_TITLE]
        if len(set(titles)) < 0.8 * len(titles):
            yield name
    for name, get in {} if "zone" in layout.mapped else layout.found["zone"].items():
        # A profile's own setting, such as "Quito" or -18000, says nothing of how times are written.
        written = [str(zone)[:80] for row in rows if (zone := first([get], row)) is not None]
        is_number = column_key(name) == "zone" and any(map(str.isdecimal, written))
        # `--zone` says what a name like CST means, and leaves the other rows their own zones.
        unclear = [z for z in written if not (options.zone and re.fullmatch("[A-Z]{2,4}T", z))]
        if is_number or not all(map(zones.zone, unclear)):
            yield name


def _likely(
    rows: Sequence[Json],
    taken: dict[str, list[str]],
    times: list[Any],
    level: Exactness,
    options: ReadOptions,
) -> Iterator[tuple[tuple[str, str, str], str]]:
    """For each field that wants one, a column. Of several, the first in the file comes last."""
    used = {column for columns in taken.values() for column in columns}
    cells: dict[str, list[str]] = {}
    for row in rows:
        for path, value in leaves(row, depth=2, width=len(row)):
            if not {path, path.partition(".")[0]} & used and (text := values.attribute(value)):
                cells.setdefault(path, []).append(text)
    is_local = level is not Exactness.UNIVERSAL and not options.zone and "zone" not in taken
    is_local &= not any(re.search("(?i)utc|gmt", name) for name in taken.get("created_at", ()))
    is_undated = "created_at" not in taken and not options.timeless
    for path, texts in reversed(cells.items()):
        key = column_key(path)
        is_prose = any(" " in text for text in texts)
        # WordPress wraps a title. Any other that is nested is that of something else.
        is_title = _TITLE.fullmatch(key) and "." not in path
        if "title" not in taken and (is_title or path == "title.rendered") and is_prose:
            yield ("title", "title of each post", ""), path
        elif "author" not in taken and LIKELY_AUTHOR.fullmatch(key):
            if not _OTHERS.search(key) and key != "groupname" and "community" not in key:
                yield ("author", "author", ", so that one person counts once"), path
        elif level is Exactness.DAY and all(map(_CLOCK.fullmatch, texts)) and ":" in texts[0]:
            yield ("clock", "time of day", ""), path
        elif level is Exactness.DAY and "clock" not in taken and key in ("time", "clock", "hour"):
            more = "" if all(map(from_figures, texts)) else ", and write it like 09:30"
            yield ("clock", "time of day", more), path
        elif is_local and level is Exactness.LOCAL and _are_zones(key, texts):
            more = "" if all(map(zones.zone, texts)) else " and a name like --zone Europe/London"
            yield ("zone", "time zone", more), path
        elif is_local and _is_exact_time(key, texts, times):
            yield ("created_at", "time in UTC", ""), path
        elif is_undated and re.search("date|time|posted|when", key) and _are_own_times(key, texts):
            yield ("created_at", "date", ""), path
        elif "repost" not in taken and _marks_reposts(key, texts):
            yield ("repost", "mark of a repost", ""), path


def _are_own_times(key: str, texts: list[str]) -> bool:
    return not (_OTHERS.search(key) or OTHER_TIME.search(key)) and all(map(is_date, texts[:5]))


def _is_exact_time(key: str, texts: list[str], local: list[Any]) -> bool:
    """Under any name, a Unix time shows by being near a local one."""
    return (
        all(exactness(text) is Exactness.UNIVERSAL for text in texts)
        and _are_own_times(key, texts)
        and (
            bool(re.search("unix|epoch|utc|timestamp", key))
            or all(any(agree(each, text) for each in local) for text in texts[:3])
        )
    )


def _are_zones(key: str, texts: list[str]) -> bool:
    if key in ("gmt", "utc"):
        return all(map(zones.zone, texts))
    return bool(_ZONE.fullmatch(key)) or all("/" in t and zones.zone(t[:80]) for t in texts)


def _marks_reposts(key: str, texts: list[str]) -> bool:
    if _REPOST.search(key) and not _COUNT.search(key):
        return any(values.flag(text) is not False for text in texts)
    return any(re.match("(?i)re|forward", text) and values.flag(text) for text in texts)
