"""The study's messages name flags and settings. Here they name the form's own controls."""

import re
import shlex
from collections.abc import Callable, Iterable

from stereometer.web.setup.drafts import FIELDS
from stereometer.wording import label

_MAP = r"""--map ((?:'[^']*'|"'")+|\w+=[^\s,;]*[^\s,;.])"""


def _choice(found: re.Match[str]) -> str:
    unquoted = "".join(shlex.split(found[1])) if found[1].startswith("'") else found[1]
    name, _, path = unquoted.partition("=")
    box = f"“{FIELDS.get(name, name)}”"
    return f"the box {box}" if path in ("PATH", "COLUMN") else f"“{path}” as {box}"


_REWORDINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"; with --map text=PATH it is read as plain JSON.*", ""),
    (r"its shape is not known\. Its .*", "it is not clear which column holds the text"),
    (r"it is not JSON, and has no header row\..*", "its columns have no names"),
    (r"nothing is at --map \w+=(.*?)\. Its (columns|keys) are: .*", r"it has no column “\1”"),
    (r"its posts have no dates\. Give them.*", "its posts have no dates"),
    (r"; --date gives one to such posts", ""),
    (r"; add --date-order.*", ". Say which under “Order of dates”"),
    (r"(like|and a name like) --map text=text --zone \S+", "under “Time zone”"),
    (r"(name|give) it like --zone \S+", "choose one under “Time zone”"),
    (r" and a name like --zone \S+", " and a “Time zone”"),
    (r"--zone (.*?): name a place,", r"there is no time zone “\1”. Name a place,"),
    (r"--date (.*?): write", r"“\1” is not a date. Write"),
    (r"--source (.*?): give a name.*", r"\1 will not do as a source. Give a plain name."),
    (r"(add|use) (?=--map)", "choose "),
    (r"--keep (.*?): ", r"“\1” cannot be kept: "),
    (r"Did you mean --keep .*", ""),
    (r"If files number their posts separately.*", "If your files number their posts separately, "
     "give each a “Source” of its own, in a new study."),
    (_MAP, _choice),
    (r"Run the same command with fewer --workers,", "Close other programs and try again,"),
    (r"Run `stereometer rescore` to move.*", "Bring the study up to date under “Groups” first."),
    (r"(Finish with: |Finish `)stereometer rescore.*", "Bring it up to date under “Groups”."),
    (r"The new study's settings: ", ""),
    (r"groups\.(\S+)\.terms(?: = \[.*?\])?: ", lambda found: f"{label(found[1])}: "),
    (r"(?<=is also a term of )\w+", lambda found: label(found[0])),
    (r"groups: This is empty\. Give at least one", "A study needs at least one group"),
    (r"sources\.\w+\.url: ", "The server's address will not do. "),
    (r"sources\.\w+\.(\w+)(?: = .*?)?: ", lambda found: f"{label(found[1])}: "),
    (r"sources\.\w+: ", ""),
    (r"Set public = true, or list", "Tick the public timeline, or list"),
]  # fmt: skip


def plain(message: object) -> str:
    text = str(message)
    for pattern, replacement in _REWORDINGS:
        text = re.sub(pattern, replacement, text)
    return text


def sentence(message: object) -> str:
    text = plain(message).strip()
    starts_with_file_name = re.match(r"[^:]*\.\w+[:,] ", text)
    text = text if starts_with_file_name else text[:1].upper() + text[1:]
    return text + "." * (not text.endswith((".", "?")))


def by_cause(notes: Iterable[str]) -> list[str]:
    """Bad lines with the same cause become one note, which names the first few."""
    lines: dict[tuple[str, str], list[str]] = {}
    for note in notes:
        found = re.fullmatch(r"(.*?\b(?:line|row|record)) ([\d,]+)(: .*)", note)
        before, line, after = found.groups() if found else (note, "", "")
        lines.setdefault((before, after), []).append(line)
    return [
        f"{before}{'s' * bool(its[1:])} {', '.join(its[:4])}{' and others' * bool(its[4:])}{after}"
        if after
        else before
        for (before, after), its in lines.items()
    ]


def size(number: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if number >= scale:
            return f"{float(f'{number / scale:.2g}'):g} {unit}"
    return f"{number:g} bytes"
