"""Which traits have faded or are new, wherever the study has embeddings to tell."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from stereometer.config.schema import Config
from stereometer.history.analysis import today
from stereometer.history.analysis.today import Past, Present, Talks
from stereometer.history.records import Change, ThenAndNow
from stereometer.jobs.folder import StudyFolder
from stereometer.periods import Period
from stereometer.storage import history
from stereometer.storage.store import Store


class _Corpus(NamedTuple):
    name: str
    # Set if it was trained on the study's own posts.
    source: str | None
    # The higher, the better it serves as the past.
    merit: tuple[bool, int]
    groups: dict[str, Past | None]


def trait_changes(
    folder: StudyFolder,
    groups: Sequence[ThenAndNow],
    talks: Talks,
    *,
    stamp: str,
    source: str,
    period: str,
) -> dict[str, list[Change]]:
    """The past is a corpus, or else the published lists. Today is the period's statements, and
    embeddings trained on the source's own posts. Both have the same comparison group.
    """
    config, corpora = folder.config, _corpora(folder.store, stamp)
    named = config.history.corpus
    pasts = [each for each in corpora if each.name == named or not (named or each.source)]
    then = max(pasts, key=lambda each: each.merit).groups if pasts else {}
    own = next((each.groups for each in corpora if each.source == source), {})
    changes: dict[str, list[Change]] = {each.group: [] for each in groups}
    for each in groups:
        past = then.get(each.group)
        if past is None and each.baseline and each.as_in_paper:
            past = today.published_past(each.baseline[0], versus=each.versus)
        if past is not None:
            changes[each.group] += _in_statements(past, each.group, talks, config)
            changes[each.group] += _in_embeddings(past, own.get(each.group), period, config)
    return changes


def _in_statements(past: Past, group: str, talks: Talks, config: Config) -> Iterator[Change]:
    if past.scores is None or not (talk := talks.get(group)):
        return
    versus = talks.get(past.versus)
    heard = versus.voices if versus else 0 if past.versus else talk.voices
    if min(talk.voices, heard) < config.history.min_voices:
        yield Change(past.corpus, None, past.versus)
        return
    min_voices = config.analysis.min_word_voices
    present = today.present_in_talk(talk, versus, past.scores.columns, min_voices=min_voices)
    yield _change(past, present, config, trained=None, small=False)


def _in_embeddings(past: Past, own: Past | None, period: str, config: Config) -> Iterator[Change]:
    """Today is the latest trained period that had begun when the report's did."""
    if own is None or own.scores is None or own.versus != past.versus:
        return
    start = Period.parse(period).start
    if begun := [each for each in own.scores.index if Period.parse(each).start <= start]:
        present = today.present_in_macs(own.scores.T[begun[-1]])
        yield _change(past, present, config, trained=begun[-1], small=begun[-1] in own.small)


def _change(
    past: Past, present: Present, config: Config, *, trained: str | None, small: bool
) -> Change:
    small = small or bool(past.small)
    like = None if small else today.resemblance(past, present, min_words=config.history.min_words)
    faded, new = today.faded_and_new(past, present)
    return Change(past.corpus, trained, past.versus, faded, new, like, small)


@lru_cache(maxsize=1)
def _corpora(store: Store, _stamp: str) -> list[_Corpus]:
    """Read once for all the pages of a run."""
    with store.read() as db:
        stored = {name: history.read(db, name) for name in history.corpora(db)}
    corpora = []
    for name, tables in stored.items():
        method, source = tables["corpora"][["method", "source"]].iloc[0]
        merit = method == "imported", len(tables["periods"])
        groups = {group: today.corpus_past(tables, group) for group in tables["groups"]["group"]}
        corpora.append(_Corpus(name, source if pd.notna(source) else None, merit, groups))
    return corpora
