"""The archive that X gives an account's owner. Each file is JSON, assigned to a variable."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

import orjson

from stereometer.collector.archives.chunks import Chunk, loads_leniently
from stereometer.collector.archives.filetypes import json_values
from stereometer.collector.archives.options import ReadOptions
from stereometer.collector.archives.shapes import UnknownShape
from stereometer.collector.archives.unpacking import HEAD_BYTES, Member
from stereometer.collector.platforms.fields import BadRecord, at, label, listed
from stereometer.collector.platforms.times import moment

_VARIABLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:window\.YTD|Grailbird\.data)\.(\w+)[\w.]*\s*=")
_POSTS = re.compile(rb"(community_)?tweets?(_\d+_\d+)?")


def fits(head: bytes) -> bool:
    return bool(_VARIABLE.match(head))


def chunks(member: Member, options: ReadOptions) -> Iterator[Chunk]:
    start = _VARIABLE.match(member.stream.peek(HEAD_BYTES))
    if not start or not _POSTS.fullmatch(start[1]):
        raise UnknownShape("it is a part of X's archive that is not its posts; give tweets.js")
    member.stream.read(start.end())
    accounts = _items(member.beside("account.js"))
    owner = next((label(at(each, "account", "accountId")) for each in accounts), None)
    notes = dict(_notes(member.beside("note-tweet.js")))
    for chunk in json_values.chunks(member, options):
        lines = []
        for line in chunk.lines.split(b"\n") if chunk.lines else ():
            item = loads_leniently(line)
            tweet = at(item, "tweet") or item
            # With no account file, the posts are still all one person's.
            owner = owner or f"the owner of post {label(at(tweet, 'id_str'))}"
            if not at(tweet, "user"):
                known = {"owner": owner, "note": notes.get(_time(at(tweet, "created_at")))}
                inner = line if tweet is not item else b'{"tweet":' + line + b"}"
                line = orjson.dumps(known)[:-1] + b"," + inner[1:]
            lines.append(line)
        yield replace(chunk, lines=b"\n".join(lines))


def _items(data: bytes) -> list[Any]:
    return listed(loads_leniently(data.partition(b"=")[2].strip().rstrip(b";")))


def _notes(data: bytes) -> Iterator[tuple[datetime | None, str]]:
    """The whole texts of long posts. Only its time ties a note to its post."""
    for item in _items(data):
        time = _time(at(item, "noteTweet", "createdAt"))
        if time and (text := label(at(item, "noteTweet", "core", "text"))):
            yield time, text


def _time(value: Any) -> datetime | None:
    with suppress(BadRecord):
        return moment(value).replace(microsecond=0)
    return None
