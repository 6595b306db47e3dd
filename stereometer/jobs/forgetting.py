"""Erase the posts and authors that a person names."""

from collections.abc import Sequence
from datetime import datetime

from stereometer.errors import UsageError
from stereometer.jobs.erasure import erase_leftovers
from stereometer.jobs.folder import StudyFolder
from stereometer.pipeline.pseudonyms import pseudonymise_deletion
from stereometer.records import Deletion
from stereometer.storage import posts
from stereometer.storage.rows import ANY_SOURCE


def forget(
    folder: StudyFolder, *, post_ids: Sequence[str], authors: Sequence[str], now: datetime
) -> int:
    """Erase posts and authors from every source, and keep them out. Returns the posts erased."""
    if not any(name.strip() for name in [*post_ids, *authors]):
        raise UsageError("Name what to erase, with --post ID or --author NAME.")
    key = folder.key()
    named = [Deletion(ANY_SOURCE, "post", id.strip()) for id in post_ids]
    named += [Deletion(ANY_SOURCE, "author", author) for author in authors]
    deletions = [pseudonymise_deletion(deletion, key) for deletion in named]
    # An export shows a Bluesky or Mastodon post's id already hashed, and that form works too:
    # a hash is not an address, so it is left as it is.
    with folder.store.write() as db:
        erased = posts.delete(db, deletions)
    erase_leftovers(folder, now=now)
    return erased
