"""Erase the posts and authors that a person names, and nobody else's."""

import logging
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, NamedTuple

from stereometer.collector.archives.columns import SOURCE as TABLES
from stereometer.collector.platforms import references
from stereometer.collector.platforms.references import Reference
from stereometer.errors import StereometerError, UsageError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.ingest.erasure import erase_leftovers
from stereometer.jobs.layout import KEY_NAME, UPLOADS_NAME
from stereometer.pipeline.pseudonyms import is_address, pseudonymise_deletion
from stereometer.records import Deletion
from stereometer.storage import named, posts
from stereometer.storage.rows import ANY_SOURCE
from stereometer.storage.store import Db

log = logging.getLogger(__name__)

Kind = Literal["post", "author"]

# A table that numbers its rows has such ids, so only a person can say that one is meant.
_ROW_NUMBER = re.compile(r"\d{1,7}")
_AS_EXPORTED = "its post_id from `stereometer export statements`"
# For the forms that only the platform could resolve.
_ADVICE = {
    ("post", "bluesky"): "Bluesky posts are stored by their author's DID, which a handle does not "
    f"give. Put the DID (did:plc:…) in the link in place of the handle, or give {_AS_EXPORTED}.",
    ("post", "mastodon"): "Mastodon posts are stored by their `uri`, which not every link gives. "
    f"Give the link on the author's own server, the `uri`, or {_AS_EXPORTED}.",
    ("post", "reddit"): "For Reddit, give an id or a link with /comments/ in it. A share link, "
    "with /s/, holds no id.",
    ("author", "bluesky"): "Bluesky authors are stored by DID, which a handle does not give. Give "
    "the account's DID (did:plc:…).",
    ("author", "mastodon"): "For Mastodon, give user@server as the profile shows it.",
    ("author", "x"): "X authors are stored by number, which a name does not give. Give the "
    "account's numeric user id.",
}


def forget(
    folder: StudyFolder,
    *,
    post_ids: Sequence[str],
    authors: Sequence[str],
    now: datetime,
    warn: Callable[[str], object] = log.warning,
) -> int:
    """Erase posts and authors, and keep them out. Returns the posts erased.

    `warn` hears of each that matched nothing, or may be another's. It is never told a name.
    """
    if not any(name.strip() for name in [*post_ids, *authors]):
        raise UsageError("Name what to erase, with --post ID or --author NAME.")
    items = [*_items("post", post_ids), *_items("author", authors)]
    try:
        key = folder.key()
    except StereometerError:
        key = None
        if not any(item.stored_ids(None) for item in items):
            raise
    with folder.store.write() as db:
        search = _Search(db, folder, key, items)
        plans = [search.plan(item) for item in items]
        erased = posts.delete(db, [each for plan in plans for each in plan.deletions])
        kept = named.held(db, search.readings)
    # An upload that is still waiting may hold the same posts, with their authors' names.
    shutil.rmtree(folder.path / UPLOADS_NAME, ignore_errors=True)
    erase_leftovers(folder, now=now)
    for item, plan in zip(items, plans, strict=True):
        # Another item may have named one of the others outright.
        if others := [words for place, words in plan.others.items() if place in kept]:
            warn(_doubt(item, others, erased=plan.found))
        elif not plan.found and not plan.others:
            warn(search.miss(item))
    return erased


@dataclass(frozen=True)
class _Item:
    kind: Kind
    text: str
    label: str

    def reference(self, *, exact: bool = False) -> Reference:
        """If `exact`, its brackets or quotes are part of it, and what they hold is doubtful."""
        read = references.post_reference if self.kind == "post" else references.author_reference
        inner = references.unwrapped(self.text) or self.text
        found = read(inner)
        if exact and inner != self.text:
            return Reference((self.text,), found.sure + found.doubtful)
        return replace(found, sure=(self.text, *found.sure))

    def stored_id(self, name: str, key: bytes | None) -> str | None:
        """None if that takes the key, and it is missing. A hash from an export stays as it is."""
        if key is None and (self.kind == "author" or is_address(name)):
            return None
        return pseudonymise_deletion(Deletion(ANY_SOURCE, self.kind, name), key or b"").id

    def stored_ids(self, key: bytes | None) -> set[str]:
        """Of every way to read it."""
        reference = self.reference()
        names = reference.sure + reference.doubtful
        return {id for name in names if (id := self.stored_id(name, key))}


def _items(kind: Kind, texts: Sequence[str]) -> Iterator[_Item]:
    for place, text in enumerate(map(str.strip, texts), 1):
        label = f"{kind.capitalize()} {place} of {len(texts)}"
        # A link names its author.
        is_plain = kind == "post" and re.fullmatch(r"[\w#-]+", text)
        if text:
            yield _Item(kind, text, f"{label} ({text})" if is_plain else label)


class _Plan(NamedTuple):
    deletions: list[Deletion]
    # It is stored, or was erased before.
    found: bool
    # What it may also mean, each in words.
    others: dict[Deletion, str]


class _Search:
    """Where each reading of the items is stored or was erased. A place is a `Deletion`."""

    def __init__(self, db: Db, folder: StudyFolder, key: bytes | None, items: list[_Item]) -> None:
        self._db, self._key = db, key
        live = {name: settings.kind for name, settings in folder.config.sources.items()}
        self._platforms = {name: name for name in references.PLATFORMS} | live
        self._in_study = named.sources(db) | set(live)
        self._sources = self._in_study | {TABLES, *self._platforms}
        readings = [Deletion(ANY_SOURCE, i.kind, id) for i in items for id in i.stored_ids(key)]
        self.readings, self._held = readings, named.held(db, readings)
        past = [replace(each, source=s) for each in readings for s in (ANY_SOURCE, *self._sources)]
        made = named.already_made(db, [*past, *map(_unmatched, past)])
        erased = {each for each in past if each in made and _unmatched(each) not in made}
        self._places: defaultdict[tuple[str, str | None], set[Deletion]] = defaultdict(set)
        for place in self._held | erased:
            self._places[place.kind, place.id].add(place)

    def plan(self, item: _Item) -> _Plan:
        kind, key = item.kind, self._key
        reference = item.reference(exact=bool(self._places[kind, item.stored_id(item.text, key)]))
        sure = {id for name in reference.sure if (id := item.stored_id(name, key))}
        certain = {place for id in sure for place in self._places[kind, id]}
        if reference.status:
            ids = named.by_local_id(self._db, *reference.status)
            certain |= {Deletion(ANY_SOURCE, kind, id) for id in ids}
        names = {id: name for name in reference.doubtful if (id := item.stored_id(name, key))}
        possible = set()
        for place in (place for id in names for place in self._places[kind, id]):
            platform = self._platforms.get(place.source)
            if reference.native and platform == reference.platform:
                certain.add(place)
            elif not (platform and reference.platform) or platform == reference.platform:
                possible.add(place)
        chosen = certain or (possible if self._is_clear(possible, names) else set())
        left = (possible & self._held) - chosen

        deletions = chosen | {Deletion(ANY_SOURCE, kind, id) for id in sure}
        for id, name in names.items():
            # Once a bare id has been found to be a comment's, it is not the submission's.
            if reference.platform or not (chosen or left) or self._places[kind, id] & chosen:
                deletions |= {Deletion(s, kind, id) for s in self._reach(reference, name)} - left
        missed = [
            each
            for each in deletions - chosen
            if each not in self._places[kind, each.id]
            and not (chosen and each.source == ANY_SOURCE)
        ]
        # A name or a link is never shown. A hashed id can be given back as it is.
        others = {
            each: f"{each.id if kind == 'post' else 'an author'} in {each.source}" for each in left
        }
        return _Plan([*deletions, *map(_unmatched, missed)], bool(chosen), others)

    def miss(self, item: _Item) -> str:
        reference = item.reference()
        if self._key is None and (reference.status or not item.stored_ids(None)):
            return f"{item.label} cannot be found without the study's {KEY_NAME}. Restore the key."
        present = {self._platforms.get(source, "") for source in self._in_study}
        platforms = [reference.platform] if reference.platform else sorted(present)
        advice = [_ADVICE[item.kind, each] for each in platforms if (item.kind, each) in _ADVICE]
        return " ".join(
            [f"{item.label} matched nothing, so nothing was erased for it. Check it.", *advice]
        )

    def _is_clear(self, places: set[Deletion], names: dict[str, str]) -> bool:
        """Whether these are one post or author. One name in two sources may be two people."""
        if any(_ROW_NUMBER.fullmatch(names[each.id]) for each in places):
            return False
        things = {(each.id, each.source if each.kind == "author" else None) for each in places}
        return len(things) == 1 or not places & self._held

    def _reach(self, reference: Reference, name: str) -> set[str]:
        """The sources from which a doubtful id is kept out: none of another platform."""
        if reference.platform is None:
            return {ANY_SOURCE}
        allowed = [reference.platform] + ([] if _ROW_NUMBER.fullmatch(name) else [None])
        return {source for source in self._sources if self._platforms.get(source) in allowed}


def _doubt(item: _Item, others: list[str], *, erased: bool) -> str:
    doubt = "is erased, but may also" if erased else "was not erased, since it may"
    fix = (
        "give its id as it is written here"
        if item.kind == "post"
        else "give the bare name or number, which erases it from every source"
    )
    return (
        f"{item.label} {doubt} mean {' or '.join(sorted(others))}. That may be someone else's, "
        f"and was kept. To erase it, {fix}."
    )


def _unmatched(deletion: Deletion) -> Deletion:
    """A tombstone beside the real one, so that a typo made twice does not pass for an erasure."""
    return replace(deletion, source=f"\0unmatched {deletion.source}")
