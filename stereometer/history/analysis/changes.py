"""Which traits have faded or are new, and which period of the past today most resembles."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from stereometer.analysis.intervals import share_difference_error
from stereometer.config.schema import Config
from stereometer.history.analysis.published import published_lists
from stereometer.history.analysis.today import Talk, Talks
from stereometer.history.records import (
    ALL_TIME,
    CHOICE,
    TOP,
    Change,
    Resemblance,
    Tables,
    ThenAndNow,
)
from stereometer.periods import Period

_DRAWS = 400
# One-sided, at 5%.
_Z = 1.645


@dataclass(frozen=True)
class Present:
    # How far each trait sets the group apart from its comparison group.
    scores: pd.Series
    # Those that do so most, and beyond doubt if that can be told.
    top: list[str]
    # The score of a trait that is left out: 0 if nobody used it, NaN if it has no vector.
    absent: float


@dataclass(frozen=True)
class Past:
    # The top traits over all time, and all that were ever among a period's.
    usual: list[str]
    ever: set[str]
    versus: str | None
    # The rest are for a corpus, not the published lists. Relative MACs, periods by traits:
    scores: pd.DataFrame | None = None
    corpus: str | None = None
    # The periods that were trained on too little text.
    small: frozenset[str] = frozenset()


@dataclass(frozen=True)
class CorpusPasts:
    """The past of each group in a corpus; None if its traits are withheld."""

    name: str
    # Set if it was trained on the study's own posts.
    source: str | None
    # The higher, the better it serves as the past.
    merit: tuple[bool, int]
    groups: dict[str, Past | None]

    @classmethod
    def of(cls, tables: Tables) -> "CorpusPasts":
        name, method, source = tables["corpora"][["corpus", "method", "source"]].iloc[0]
        merit = method == "imported", len(tables["periods"])
        groups = {group: corpus_past(tables, group) for group in tables["groups"]["group"]}
        return cls(name, source if pd.notna(source) else None, merit, groups)


def trait_changes(
    group: ThenAndNow,
    corpora: Sequence[CorpusPasts],
    talks: Talks,
    config: Config,
    *,
    source: str,
    period: str,
) -> list[Change]:
    """The past is a corpus, or else the published lists. Today is the period's statements, and
    embeddings trained on the source's own posts. Both have the same comparison group.
    """
    named = config.history.corpus
    pasts = [each for each in corpora if each.name == named or not (named or each.source)]
    past = max(pasts, key=lambda each: each.merit).groups.get(group.group) if pasts else None
    if past is None and group.baseline and group.as_in_paper:
        lists = published_lists(group.baseline[0])
        past = Past(lists[ALL_TIME], set().union(*lists.values()), group.versus)
    if past is None:
        return []
    own = next((each.groups.get(group.group) for each in corpora if each.source == source), None)
    return [
        *_in_statements(past, group.group, talks, config),
        *_in_embeddings(past, own, period, config),
    ]


def _in_statements(past: Past, group: str, talks: Talks, config: Config) -> Iterator[Change]:
    if past.scores is None or not (talk := talks.get(group)):
        return
    versus = talks.get(past.versus)
    heard = versus.voices if versus else 0 if past.versus else talk.voices
    if min(talk.voices, heard) < config.history.min_voices:
        yield Change(past.corpus, None, past.versus)
        return
    min_voices = config.analysis.min_word_voices
    present = present_in_talk(talk, versus, past.scores.columns, min_voices=min_voices)
    yield _change(past, present, config, trained=None, small=False)


def _in_embeddings(past: Past, own: Past | None, period: str, config: Config) -> Iterator[Change]:
    """Today is the latest trained period that had begun when the report's did."""
    if own is None or own.scores is None or own.versus != past.versus:
        return
    start = Period.parse(period).start
    if begun := [each for each in own.scores.index if Period.parse(each).start <= start]:
        present = present_in_macs(own.scores.T[begun[-1]])
        yield _change(past, present, config, trained=begun[-1], small=begun[-1] in own.small)


def _change(
    past: Past, present: Present, config: Config, *, trained: str | None, small: bool
) -> Change:
    small = small or bool(past.small)
    like = None if small else resemblance(past, present, min_words=config.history.min_words)
    faded, new = faded_and_new(past, present)
    return Change(past.corpus, trained, past.versus, faded, new, like, small)


def corpus_past(tables: Tables, group: str) -> Past | None:
    top = tables["associates"]
    top = top[(top["group"] == group) & (top["scope"] == "traits") & (top["rank"] <= TOP)]
    about = tables["groups"].set_index("group").loc[group]
    versus = str(about["versus"]) or None
    scores = _macs(tables, group) - _macs(tables, versus) if versus else _macs(tables, group)
    scores = scores.dropna(thresh=CHOICE * TOP).dropna(axis=1, how="all")
    # Today's talk is read only for these traits, so any other would seem to have faded.
    usual = top[(top["period"] == ALL_TIME) & (top["difference"] > 0)]["word"]
    usual = usual[usual.isin(scores.columns)]
    if usual.empty:
        return None
    small = frozenset(tables["periods"].query("small")["period"]) & set(scores.index)
    return Past(usual.tolist(), set(top["word"]), versus, scores, str(about["corpus"]), small)


def present_in_talk(
    talk: Talk, versus: Talk | None, traits: pd.Index, *, min_voices: int
) -> Present:
    """The share of voices that use each trait, less that of the comparison group."""
    other = versus or Talk(talk.uses[:0], talk.voices)
    counts = pd.DataFrame({"own": talk.uses, "other": other.uses}).fillna(0).sort_index()
    counts = counts[counts.index.isin(traits)]
    scores = counts["own"] / talk.voices - counts["other"] / other.voices
    error = share_difference_error(counts.sum(axis=1), talk.voices, other.voices)
    clear = scores[(counts["own"] >= min_voices) & (scores > _Z * error)]
    return Present(scores, list(clear.nlargest(TOP).index), absent=0)


def present_in_macs(scores: pd.Series) -> Present:
    return Present(scores.dropna(), list(scores[scores > 0].nlargest(TOP).index), absent=np.nan)


def faded_and_new(past: Past, present: Present) -> tuple[list[str], list[str]]:
    """Traits that were at the top on one side, and do not set the group apart on the other."""
    faded = [trait for trait in past.usual if present.scores.get(trait, present.absent) <= 0]
    new = [trait for trait in present.top if trait not in past.ever]
    if past.scores is not None:
        then = past.scores.mean()
        new = [trait for trait in new if then.get(trait, np.nan) <= 0]
    return faded, new


def resemblance(past: Past, present: Present, *, min_words: int) -> Resemblance | None:
    """The period whose traits correlate best with today's, if chance cannot explain that.

    All periods are judged on the same traits. The best must correlate above zero, allowing for
    their number. Then the traits are resampled, and the periods that win 95% of the draws
    between them must be at most a third of all.
    """
    if past.scores is None or len(past.scores) < 2:
        return None
    then = past.scores.reindex(columns=present.scores.index).dropna(axis=1)
    periods, size = then.shape
    if size < min_words:
        return None
    draws = np.random.default_rng(0).multinomial(size, [1 / size] * size, _DRAWS)
    weights = np.vstack([np.ones(size), draws]) / size
    x, y = present.scores[then.columns].to_numpy()[:, None], then.to_numpy().T
    mean_x, mean_y = weights @ x, weights @ y
    spread = (weights @ x**2 - mean_x**2) * (weights @ y**2 - mean_y**2)
    r = (weights @ (x * y) - mean_x * mean_y) / np.sqrt(np.where(spread > 1e-20, spread, np.inf))
    best = int(r[0].argmax())
    t = r[0, best] * np.sqrt((size - 2) / max(1 - r[0, best] ** 2, 1e-12))
    wins = np.bincount(r[1:].argmax(axis=1), minlength=periods)
    order = np.argsort(-wins, kind="stable")
    likely = {best, *order[: np.searchsorted(wins[order].cumsum(), 0.95 * _DRAWS) + 1].tolist()}
    # A tie goes to the first period in every draw, which is no evidence for it.
    likely |= set(np.flatnonzero(np.isclose(r[0], r[0, best])).tolist())
    if special.stdtr(size - 2, -t) * periods > 0.05 or len(likely) > max(1, periods // 3):
        return None
    rivals = tuple(then.index[sorted(likely - {best})])
    return Resemblance(then.index[best], float(r[0, best]), size, rivals)


def _macs(tables: Tables, group: str) -> pd.DataFrame:
    """The periods in which it has enough labels, by the traits that are not among those labels."""
    traits = tables["corpora"]["words"].iloc[0]
    rows = tables["profiles"].query("group == @group and covered")
    values = np.array(rows["macs"].tolist(), dtype=np.float64).reshape(-1, len(traits))
    labels = tables["groups"].set_index("group")["labels"][group]
    return pd.DataFrame(values, rows["period"], traits).drop(columns=labels, errors="ignore")
