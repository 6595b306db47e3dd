"""Tell a user what a file of unknown shape holds, and a `--map` that has been tried on it."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from stereometer.collector.archives import paths, values
from stereometer.collector.archives.columns import Columns, known_names
from stereometer.collector.archives.dates import DateReader, Exactness, exactness, is_date
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.platforms.fields import BadRecord, Json
from stereometer.tables.delimited import column_key

_SHOWN_KEYS = 40
_DEPTH = 4
_ID = re.compile(r"(?i:(^|[\W_])(id|key|uid|uuid|ref|number|no)$)|I[dD]$")
_TIME = re.compile(r"(?i)date|time|creat|publish|posted|when|^ts$|_at$|unix|epoch")
OTHER_TIME = re.compile(
    r"(?i)user|author|account|page|join|birth|edit|updat|modif|collect|retriev|scrap"
)
_TEXT = re.compile(
    r"(?i)text|body|content|messag|msg|words|caption|tweet|comment|review|answer|response|output|"
    r"completion|generat|^com$"
)
_OTHER_TEXT = re.compile(
    r"(?i)user|author|bio|location|name|photo|file|thumb|source|url|prompt|instruction|"
    r"(question|input|query|title)(_?text|\.rendered)?$"
)
_AUTHOR = re.compile(r"(?i)author|user|account|handle|speaker|writer|who|(^|[\W_])(by|from)($|\.)")
_ABOUT_AUTHOR = re.compile(r"(?i)count|follow|locat|descr|verif|lang|flair|zone|creat|reply|agent")
_WORD = re.compile(r"(?<!\S)[^\W\d_]+[.,!?]?(?!\S)")

# Each path's values in the first records, without the missing ones.
Cells = dict[str, list[Any]]


class UnknownShape(Exception):
    """A file can't be read as posts. The message gives the cause and the fix."""

    def __init__(self, message: str, rows: Sequence[Json] = ()) -> None:
        super().__init__(message)
        # Its first records, for a person who has to say where each field is.
        self.rows = rows


def check_header(names: Sequence[str], rows: Sequence[Json], options: ReadOptions) -> None:
    """Refuse a table that has no text, lacks a mapped column, or has a column twice."""
    columns = Columns(names, options, DateReader(), in_table=True)
    unmatched = [
        f"{field}={path}" for field, path in options.mapping if field not in columns.mapped
    ]
    if unmatched or not columns.has_text:
        rows = rows or [dict.fromkeys(names)]
        raise unknown_shape(rows, unmatched, options, noun="columns")
    known = known_names(options)
    counts = Counter(name.casefold() for name in names if column_key(name) in known)
    read = {name.casefold() for getters in columns.found.values() for name in getters}
    read |= {path.casefold() for _, path in options.keep}
    if twice := [name for name, count in counts.items() if count > 1 and name in read]:
        raise UnknownShape(f"it has the column {twice[0]!r} twice; rename or remove one")


def no_header(rows: Sequence[Json], options: ReadOptions) -> UnknownShape:
    """Its first line may be a post, which a message must not quote."""
    found = suggestion(rows, replace(options, mapping=()))
    numbered = f", or give their numbers, such as: {found}" if found else ""
    return UnknownShape(
        "it is not JSON, and has no header row. Name its columns in its first line, as in "
        f"id,created_at,text{numbered}",
        rows,
    )


def unknown_shape(
    rows: Sequence[Json], unmatched: Sequence[str], options: ReadOptions, *, noun: str = "keys"
) -> UnknownShape:
    inner = list(collections(rows[0]))
    if inner and "0" in inner[0][0] and len(inner[0]) == len(rows[0]):
        return UnknownShape("it holds a table by columns; in pandas, save it with orient='records'")
    # A path through a list of whole posts would read the first and lose the rest.
    rows = next((each[:50] for each in inner if _are_posts(each[:50])), rows)
    keys = [path for path in _cells(rows) if path]
    seen = ", ".join(keys[:_SHOWN_KEYS]) + (", ..." if len(keys) > _SHOWN_KEYS else "")
    cause = f"nothing is at --map {unmatched[0]}" if unmatched else "its shape is not known"
    sound = tuple(pair for pair in options.mapping if "=".join(pair) not in unmatched)
    found = suggestion(rows, replace(options, mapping=sound))
    if not found and "text" in (guess := _guess(_cells(rows))):
        # Its posts have the usual names, and any mapping looks for them inside the wrapper.
        found = map_option("text", guess["text"]) if inner else ""
    fix = f"Say where each field is, such as: {found}"
    return UnknownShape(
        f"{cause}. Its {noun} are: {seen or '(none)'}. "
        + (fix if found else "None looks like text; if one is, name it with --map text=PATH"),
        rows,
    )


def suggestion(rows: Sequence[Json], options: ReadOptions) -> str:
    """Options that read most of these records, or none. Fields that are found need none."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    found = Columns(names, options, DateReader(), in_table=True)
    has_text = any(
        paths.first(found.found["text"].values(), dict.fromkeys(names) | row) for row in rows
    )
    lacking = {field for field, getters in found.found.items() if not getters}
    guess = {
        field: path
        for field, path in _guess(_cells(rows)).items()
        if (field in lacking and path not in found.found["author"])
        or (field == "text" and not (has_text and _reads(rows, options, {})))
    }
    mapping = dict(options.mapping) | guess
    for left_out in ("", "created_at"):
        tried = {field: path for field, path in mapping.items() if field != left_out}
        if tried and _reads(rows, options, tried):
            return " ".join(map_option(*pair) for pair in tried.items())
    return ""


def map_option(field: str, path: str) -> str:
    return f"--map {shlex.quote(f'{field}={path}')}"


def collections(wrapper: Json, depth: int = 0) -> Iterator[list[Json]]:
    """Each list of objects inside an object, and each set of like objects filed by key."""
    inner = list(wrapper.values())
    if inner and all(type(each) is dict and each.keys() == inner[0].keys() for each in inner):
        yield inner
        if len(inner) > 1:
            return
    for value in inner:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield value
        elif isinstance(value, dict) and depth < _DEPTH:
            yield from collections(value, depth + 1)


def _reads(rows: Sequence[Json], options: ReadOptions, mapping: dict[str, str]) -> bool:
    """The order of day and month is asked about later, if it must be."""
    pairs = tuple(mapping.items()) or options.mapping
    options = replace(options, mapping=pairs, date=datetime.min.replace(tzinfo=UTC))
    for order in ("dmy", "mdy"):
        texts = []
        for row in rows:
            with suppress(BadRecord):
                layout = Columns(list(row), options, DateReader(order, zone=UTC), in_table=True)
                texts.append(layout.read(row).text if layout.has_text else "")
        if any(texts) and len(texts) > len(rows) / 2:
            return True
    return False


def _are_posts(rows: Sequence[Json]) -> bool:
    return {"text", "created_at"} <= _guess(_cells(rows)).keys()


def _cells(rows: Sequence[Json]) -> Cells:
    cells: Cells = {}
    for row in rows:
        for path, value in paths.leaves(row):
            filled = cells.setdefault(path, [])
            if value not in (None, [], {}) and str(value).strip() not in values.ABSENT:
                filled.append(value)
    return cells


def _guess(cells: Cells) -> dict[str, str]:
    """By the values, and among columns whose values would do, by the names."""
    cells = {path: filled for path, filled in cells.items() if path and filled}
    rows = max(map(len, cells.values()), default=0)
    dated = [path for path, filled in cells.items() if _are_dates(filled)]
    merits = {path: _prose(path, filled) for path, filled in cells.items() if path not in dated}
    guess = {}
    if any(merits.values()):
        guess["text"] = max(merits, key=lambda path: merits[path])
    if times := [path for path in dated if not _ID.search(path)]:
        guess["created_at"] = max(times, key=lambda path: _timeliness(path, cells[path]))
    others = [path for path in cells if path not in guess.values()]
    for path in sorted(others, key=lambda path: path.count(".")):
        texts = list(map(str, cells[path]))
        if len(texts) < rows / 2 or max(map(len, texts)) > 100:
            continue
        if path.isdecimal():
            # With no names, only long numbers are sure to be ids, and varied single words names.
            is_id = all(text.isdecimal() and len(text) > 8 for text in texts)
            is_author = all(re.fullmatch(r"@?[A-Za-z_][\w.-]+", text) for text in texts)
            is_author &= len(set(texts)) > max(1, rows / 2)
        else:
            is_author = bool(_AUTHOR.search(path)) and not _ABOUT_AUTHOR.search(path)
            is_id = bool(_ID.search(path)) and not is_author
        if is_id and len(set(texts)) == rows:
            guess.setdefault("id", path)
        elif is_author and path not in dated:
            guess.setdefault("author", path)
    return {
        field: guess[field] for field in ("id", "created_at", "text", "author") if field in guess
    }


def _are_dates(filled: list[Any]) -> bool:
    return sum(map(is_date, filled[:10])) >= 0.7 * len(filled[:10])


def _prose(path: str, filled: list[Any]) -> float:
    """Words in different values, so that neither a label nor a placeholder gains by repeating."""
    texts = {value[:2000] for value in filled if isinstance(value, str)}
    words = sum(len(_WORD.findall(text)) - 0.9 * bool(_WORD.search(text)) for text in texts)
    name = path.rpartition(".")[2]
    if _OTHER_TEXT.search(path):
        # A name has a few words too.
        return 0.05 * words if words > 3 * len(texts) else 0
    return words * (3 if _TEXT.search(name) else 1)


def _timeliness(path: str, filled: list[Any]) -> tuple[bool, bool, int, Exactness]:
    """Many ids would pass for a Unix time, so a number needs a name that bears it out."""
    is_spelled = not re.fullmatch(r"[\d.]{9,}", str(filled[0])) or str(filled[0]).count(".") == 2
    is_sure = is_spelled or bool(_TIME.search(path))
    return is_sure, not OTHER_TIME.search(path), len(filled), exactness(filled[0])
