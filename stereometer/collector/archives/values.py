"""What one value of a table or of plain JSON means, after programs and spreadsheets have had it."""

import ast
import locale
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from stereometer.collector.platforms.fields import label
from stereometer.collector.platforms.reddit import PLACEHOLDERS
from stereometer.tables.cells import YES_OR_NO

_MISSING = r"- NA <NA> N/A n/a #N/A NaN nan NaT NULL null None \N"
ABSENT = frozenset(["", *_MISSING.split()])

# None of these is one person. 4CAT writes REDACTED for every author when it anonymises.
_NOBODY = ABSENT | {*PLACEHOLDERS, "REDACTED", "Anonymous", "anonymous", "Unknown", "unknown"}
# A column of flags may hold numbers, or kinds of post.
_YES = "1 1.0 repost retweet retweeted reblog reshare retruth forward forwarded"
_NO = "0 0.0 none nan [] original tweet post reply replied_to quote quoted"
_FLAGS = YES_OR_NO | dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
# The codes and names that locales go by, such as `de`, `deu` and `german`.
_LANGUAGES = {
    alias.partition("_")[0]: name.partition("_")[0]
    for alias, name in locale.locale_alias.items()
    if "_" in name and len(alias) > 1
}
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+")
# A spreadsheet keeps 15 digits of a number, and may group them.
_ROUNDED = re.compile(r"(\d[,.'\s]?){15}(0[,.'\s]?)*0")
# How people and programs keep an id from being rounded, and how pandas writes a whole number.
_WRAPPED = re.compile(r"""="(\d+)"|'(\d+)|(-?\d+)\.0""")
_PRINTED_ID = re.compile(r"(?:\{'|[A-Z]\w+\()(?:.{0,500}?[ '])??(?:user_)?id(?:': |=)'?(\d+)")


def post_id(value: Any, *, in_table: bool) -> tuple[str, bool]:
    """The id, and whether it can be trusted to tell this post from others."""
    text = _unwrapped(value)
    if not text[:1].isdigit():
        return text, bool(text)
    if len(text) > 15 and text.isdecimal() and value == f"{float(text):.1f}":
        # It has been a float, which keeps hardly more digits than a spreadsheet.
        return text, False
    was_number = in_table or not isinstance(value, str)
    return text, not (_SCIENTIFIC.fullmatch(text) or (was_number and _ROUNDED.fullmatch(text)))


def author(value: Any) -> str | None:
    if isinstance(value, dict):
        keys = ("id_str", "id", "did", "username", "screen_name", "handle", "name")
        value = next(filter(None, map(value.get, keys)), None)
    name = _unwrapped(value)
    # A number that was rounded to 1.25E+18 would make one voice of many people.
    return None if name in _NOBODY or _SCIENTIFIC.fullmatch(name) else name


def account(value: Any) -> Any:
    """An object that stands for an author, as their id if `author` would not find it."""
    value = unflattened(value)
    # With a date or a class in it, it stays text. Its follower count would split one author.
    if type(value) is str and (match := _PRINTED_ID.match(value)):
        return match[1]
    # Telethon's and YouTube's.
    ids = map(value.get, ("user_id", "channel_id", "value")) if isinstance(value, dict) else ()
    return value if author(value) else next(filter(None, ids), None)


def unflattened(value: Any) -> Any:
    """pandas writes a list or an object into one cell, as Python spells it."""
    if type(value) is str and value.startswith(("{'", "[{'", "['", '["')) and len(value) < 10**5:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return ast.literal_eval(value)
    return value


def attribute(value: Any) -> str | None:
    """One spelling for what JSON, Parquet and CSV write differently: 3 and 3.0, true and TRUE."""
    if type(value) is str and len(value) > 5 and value.isascii() and value.isalnum():
        return value
    if isinstance(value, list):
        return ", ".join(filter(None, map(attribute, value))) or None
    is_number = isinstance(value, float) and not value.is_integer()
    text = " ".join((str(value) if is_number or type(value) is bool else _unwrapped(value)).split())
    if text.lower() in ("true", "false"):
        return text.lower()
    # "None" is an answer, as to a question about religion.
    return None if text in ABSENT and text != "None" else text


def names_author(value: str, author: str | None) -> bool:
    """A letter or a small number is as likely a score or a condition as a participant."""
    if author is None or len(value) < (4 if value.isdecimal() else 2):
        return False
    return value.casefold().removeprefix("@").removeprefix("u/") == author.casefold()


def flag(value: Any) -> bool | None:
    return _FLAGS.get(str(value).strip().lower())


@lru_cache(maxsize=1024)
def language(text: str) -> str | None:
    """A code, English if it is among several. With none, the filter judges by the words."""
    tags = re.findall(r"[\w-]+", text)
    codes = [_LANGUAGES.get(re.split("[-_]", tag.lower())[0]) for tag in tags]
    if "en" in codes:
        return "en"
    return codes[0] if codes and all(codes) else None


def _unwrapped(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and value < 2**53 else f"{value:.16e}"
    text = label(value) or ""
    if not text.isalnum() and (match := _WRAPPED.fullmatch(text)):
        return match[1] or match[2] or match[3]
    return text
