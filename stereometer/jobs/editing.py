"""Edit a study's groups and sources, and say what that means for the posts that it holds."""

import hashlib
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from stereometer.config.editing import Changes, changed_lines, edited
from stereometer.config.reading import CONFIG_NAME
from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.layout import WORK_NAME
from stereometer.pipeline.instruments import absent, instruments_of
from stereometer.storage import inputs, instruments, rescores
from stereometer.text import read_text


@dataclass(frozen=True)
class Edit:
    """What is still to do counts any earlier edit too, whether or not it was made by hand."""

    # The lines of study.toml that change: see `changed_lines`.
    lines: list[str]
    # Names the study.toml that this edit starts from.
    version: str
    # Groups whose stored posts `rescore` has to measure again, and how many posts those are.
    rescore: list[str]
    posts: int
    # Groups that have left, whose results `rescore` sets aside.
    set_aside: list[str]
    # Each archive that has to be replayed, by name, with the groups that it lacks terms of.
    replay: dict[str, list[str]]


def edit(
    folder: StudyFolder, *, groups: Changes, sources: Changes, save: bool, version: str | None
) -> Edit:
    path = (folder.path / CONFIG_NAME).resolve()
    old = read_text(path)
    found = hashlib.sha256(old.encode()).hexdigest()[:16]
    if version not in (None, found):
        raise _overtaken()
    new, config = edited(old, groups=groups, sources=sources)
    wanted = {each.group: each.id for each in instruments_of(config, folder=folder.path)}
    with folder.store.read() as db:
        outdated = [
            each
            for each in instruments.read(db)
            if each.id != wanted.get(each.group, absent(each.group).id)
            and rescores.count_due(db, [each.id], stale=False)
        ]
        posts = rescores.count_due(db, [each.id for each in outdated], stale=False)
        unread = inputs.unread(db, replace(folder, config=config).terms)
    if save and new != old:
        _save(folder.path, path, old, new)
    names = dict.fromkeys(each.group for each in outdated)
    return Edit(
        changed_lines(old, new),
        found,
        rescore=[name for name in names if name in wanted],
        posts=posts,
        set_aside=[name for name in names if name not in wanted],
        replay={each.name: each.groups for each in unread},
    )


def _save(study: Path, path: Path, old: str, new: str) -> None:
    """Whole or not at all, with the file's own line ends and permissions."""
    (study / WORK_NAME).mkdir(exist_ok=True)
    with FileLock(study / WORK_NAME / "editing.lock"):
        if read_text(path) != old:
            raise _overtaken()
        draft = path.with_name(f".{path.name}.new")
        try:
            draft.write_text(new, "utf-8", newline="\r\n" if b"\r" in path.read_bytes() else "\n")
            shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _overtaken() -> StereometerError:
    return StereometerError(
        f"{CONFIG_NAME} has changed since this edit was begun, so nothing was saved. Look at it "
        "as it is now, and make the edit again."
    )
