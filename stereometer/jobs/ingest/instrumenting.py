"""Compare the instruments that study.toml describes with those that made the stored scores."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from stereometer.errors import StereometerError
from stereometer.jobs.folder import StudyFolder
from stereometer.jobs.layout import SUPERSEDED_NAME
from stereometer.pipeline.filter.parser import ensure_parser
from stereometer.pipeline.instruments import absent, changes, instruments_of, users_changes
from stereometer.pipeline.measuring import Recipe
from stereometer.records import Instrument
from stereometer.storage import instruments, meta

# Numbers only: `forget` could not take a post's words out of these files.
_SAVED = ("estimates", "quadrants", "facets", "funnel", "shift_tests", "alerts", "clusters")
_WORDS = ["summary", "explanation", "words_up", "words_down", "words"]


@dataclass(frozen=True)
class Adoption:
    """How a study measures from now on, and what its stored posts still need."""

    recipe: Recipe
    # Each instrument that stored posts have to leave, with the one that takes its place.
    moves: list[tuple[Instrument, Instrument]]
    # Where the figures were saved, if a release has changed the instrument.
    saved: Path | None = None

    @property
    def notice(self) -> str | None:
        """What to say before posts are moved unasked."""
        if not self.moves:
            return None
        if self.saved is None:
            return "Bringing the stored posts to the instrument in study.toml."
        return (
            "This release of Stereometer measures differently, so the stored posts are being "
            f"measured again. The earlier figures are saved in {self.saved}."
        )


def adopt(folder: StudyFolder, *, rescoring: bool = False) -> Adoption:
    """Make study.toml's instruments the study's. Only `rescoring` may follow a user's change."""
    key = folder.key()
    wanted = _wanted(folder)
    measuring = tuple((each.group, each.id) for each in wanted)
    with folder.store.write() as db:
        if rescoring:
            dropped = {each.group for each in instruments.read(db)} - folder.config.groups.keys()
            wanted += map(absent, sorted(dropped))
        if unwanted := _moves(instruments.read(db), wanted):
            instruments.retire_unused(db, [old.id for old, _ in unwanted])
        moves = _moves(instruments.read(db), wanted)
        has_figures = not instruments.are_mixed(db)
    if not rescoring:
        _refuse_users_changes(moves)
    is_upgrade = any(changes(*move) != users_changes(*move) for move in moves)
    saved = _save_figures(folder) if is_upgrade and has_figures else None
    with folder.store.write() as db:
        meta.put(db, "period", folder.config.period)
        instruments.register(db, wanted)
    return Adoption(Recipe(folder.config, folder.path, key, measuring), moves, saved)


def require_same_settings(folder: StudyFolder) -> None:
    """Stop if study.toml no longer describes the stored scores. Nothing is written."""
    _refuse_users_changes(_pending(folder))


def is_outdated_by_release(folder: StudyFolder) -> bool:
    moves = _pending(folder)
    return bool(moves) and not any(users_changes(*move) for move in moves)


def _pending(folder: StudyFolder) -> list[tuple[Instrument, Instrument]]:
    with folder.store.read() as db:
        in_use = instruments.read(db)
    return _moves(in_use, _wanted(folder)) if in_use else []


def _wanted(folder: StudyFolder) -> list[Instrument]:
    ensure_parser(folder.config.filter.parser)
    return instruments_of(folder.config, folder=folder.path)


def _moves(
    in_use: list[Instrument], wanted: list[Instrument]
) -> list[tuple[Instrument, Instrument]]:
    new = {each.group: each for each in wanted}
    return [(old, new[old.group]) for old in in_use if new.get(old.group, old).id != old.id]


def _refuse_users_changes(moves: list[tuple[Instrument, Instrument]]) -> None:
    if not (changed := [move for move in moves if users_changes(*move)]):
        return
    old, new = changed[0]
    told = "; ".join(
        f"{part} was {old.parts.get(part, 'unset')!r} and is now {new.parts.get(part, 'unset')!r}"
        for part in users_changes(old, new)
    )
    more = f" and {len(changed) - 1} more groups" if len(changed) > 1 else ""
    raise StereometerError(
        f"The instrument has changed for {old.group}{more}: {told}. A series never mixes two. "
        "Run `stereometer rescore` to move the study to the new one, or undo the change."
    )


def _save_figures(folder: StudyFolder) -> Path:
    """The folder appears whole or not at all, and none is ever overwritten."""
    from stereometer.jobs.publish.exports import table
    from stereometer.reports.exports import write_table

    now = datetime.now(UTC)
    saved = folder.path / SUPERSEDED_NAME / f"{now:%Y-%m-%d-%H%M%S}"
    draft = saved.with_name("unfinished")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for name in (*_SAVED, "instruments"):
        figures = table(folder, name, now=now).drop(columns=_WORDS, errors="ignore")
        write_table(figures, draft / f"{name}.csv")
    return draft.rename(saved)
