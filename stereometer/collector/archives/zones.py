"""Time zones, by their names and offsets. A name that several zones share is not guessed."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from tzlocal.windows_tz import win_tz

# Hours from UTC. AST, BST, CST, GST and IST are missing because each names several zones.
_HOURS = {
    -10: "HST",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "MDT",
    -5: "EST CDT COT PET",
    -4: "EDT CLT VET BOT",
    -3.5: "NST",
    -3: "BRT ART ADT CLST UYT",
    -2.5: "NDT",
    -2: "BRST",
    0: "UTC GMT UT Z WET",
    1: "CET WEST WAT MEZ",
    2: "CEST EET SAST CAT MESZ",
    3: "EEST MSK EAT TRT IDT",
    3.5: "IRST",
    5: "PKT",
    5.75: "NPT",
    7: "WIB ICT",
    8: "SGT HKT AWST PHT MYT WITA",
    9: "JST KST",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_ABBREVIATED = {name: hours for hours, names in _HOURS.items() for name in names.split()}
# As Windows spells them out.
_SPELLED = {
    **{"eastern": -5, "central": -6, "mountain": -7, "pacific": -8, "gmt": 0, "india": 5.5},
    **{"w. europe": 1, "romance": 1, "central europe": 1, "central european": 1, "china": 8},
}
_SPELLED_OUT = re.compile(r"(.+) (standard|daylight|summer) time")
_AMERICAN = {
    **{"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"},
    **{"EASTERN": "New_York", "CENTRAL": "Chicago", "MOUNTAIN": "Denver", "PACIFIC": "Los_Angeles"},
}
# As in "(UTC-05:00) Eastern Time (US & Canada)", whose offset is that of winter.
_IN_A_MENU = re.compile(r"^\((UTC|GMT) ?-[\d:]+\) | \(US (&|AND) CANADA\)$")
_WINDOWS = {name.upper(): place for name, place in win_tz.items() if name.endswith("Time")}
_WINDOWS |= {"BRITISH STANDARD TIME": "Europe/London", "GREENWICH MEAN TIME": "UTC"}
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]?)(\d\d?)(?::?([0-5]\d)|\.(0|5))?", re.ASCII)


@lru_cache(maxsize=1024)
def zone(text: str) -> tzinfo | None:
    name = text.strip().lstrip("'").replace("−", "-").upper()
    if name in _ABBREVIATED:
        return timezone(timedelta(hours=_ABBREVIATED[name]))
    if place := _AMERICAN.get(_IN_A_MENU.sub("", name).removesuffix(" TIME")):
        return ZoneInfo(f"America/{place}")
    if (match := _SPELLED_OUT.fullmatch(name.lower())) and match[1] in _SPELLED:
        return timezone(timedelta(hours=_SPELLED[match[1]] + (match[2] != "standard")))
    if place := _WINDOWS.get(re.sub("(DAYLIGHT|SUMMER) TIME$", "STANDARD TIME", name)):
        return ZoneInfo(place)
    if match := _OFFSET.fullmatch(name):
        # A spreadsheet makes -300 of -0300, and other programs mean five hours by that.
        may_be_minutes = re.fullmatch(r"[+-]?\d{3}", name) and int(name) % 15 == 0
        hours = int(match[2]) + int(match[3] or 0) / 60 + int(match[4] or 0) / 10
        if may_be_minutes or hours > 14:
            return None
        return timezone(timedelta(hours=-hours if match[1] == "-" else hours))
    return ZoneInfo(_places()[name]) if "/" in name and name in _places() else None


@cache
def _places() -> dict[str, str]:
    return {name.upper(): name for name in available_timezones()}
