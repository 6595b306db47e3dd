"""Posts in, candidates out: find each, judge it, and mask its clause.

The steps go from the cheapest to the dearest, and each drops what it can.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from stereometer.config.groups import Group
from stereometer.config.schema import FilterSettings
from stereometer.pipeline.filter import clauses, judging
from stereometer.pipeline.filter.finding import Case, find_cases
from stereometer.pipeline.filter.judging import Verdict
from stereometer.pipeline.filter.language import is_foreign
from stereometer.pipeline.filter.masking import mask_words
from stereometer.pipeline.filter.parsing import parse
from stereometer.pipeline.filter.predicate import Kind
from stereometer.pipeline.filter.subject import means_none
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.filter.words import Mention, Word, join_words
from stereometer.pipeline.models import READER_FILES, model_folder
from stereometer.pipeline.reader.reading import Edges, Odds, Reader
from stereometer.pipeline.reader.windows import Window
from stereometer.records import Candidate, Pattern, Post

# Bounds memory, however many mentions the posts hold.
_CHUNK = 2_000
# Further than the reader sees, in characters.
_CONTEXT = 250
_KINDS: dict[Pattern, set[Kind]] = {
    "adjective": {"adjective"},
    "copula": {"adjective", "noun"},
    "subject": {"adjective", "noun", "other"},
}
_MISFITS: dict[Kind | None, str] = {None: "not_subject", "none": "incomplete"}
_PRONOUN = re.compile(r"(?:\w+\W{1,3}){0,3}?(they|them)(?=re\b|\b)", re.IGNORECASE)

Mentions = Sequence[Sequence[Mention]]
Judged = tuple[Case, Verdict]


class Extractor:
    def __init__(
        self,
        groups: Mapping[str, Group],
        settings: FilterSettings,
        *,
        folder: Path = Path(),
        threads: int | None = None,
    ) -> None:
        """Paths in the settings are relative to `folder`. By default, all cores are used."""
        self.matcher = TermMatcher(groups)
        self._groups, self._settings, self._folder, self._threads = (
            groups,
            settings,
            folder,
            threads,
        )

    def extract(
        self, posts: Sequence[Post], mentions: Mentions | None = None
    ) -> list[list[Candidate]]:
        """Each post's candidates, in the order of its text. Mentions are found if not given."""
        return [list(found.values()) for found in self.locate(posts, mentions)]

    def locate(
        self, posts: Sequence[Post], mentions: Mentions | None = None
    ) -> list[dict[Mention, Candidate]]:
        """The same, with the place of each candidate's term."""
        if mentions is None:
            mentions = [self.matcher.mentions(post.text) for post in posts]
        found: list[dict[Mention, Candidate]] = [{} for _ in posts]
        cases = find_cases(posts, mentions, self._groups, self.matcher)
        while chunk := list(islice(cases, _CHUNK)):
            for case, candidate in self._decide(chunk):
                found[case.post_index][case.mention] = candidate
        return [dict(sorted(each.items())) for each in found]

    def _decide(self, cases: list[Case]) -> Iterator[tuple[Case, Candidate]]:
        dropped: list[Judged] = []
        open_cases = self._fitting(self._screened(cases, dropped), dropped)
        for case, verdict, edges in self._read(open_cases, dropped):
            assert case.index is not None
            clause = clauses.read_clause(case.words, case.index, edges.ends)
            reason = self._last_reason(case, clause.kind)
            yield case, _candidate(case, verdict._replace(reason=reason), clause.words)
        for case, verdict in dropped:
            assert case.index is not None
            yield case, _candidate(case, verdict, clauses.as_written(case.words, case.index))

    def _screened(self, cases: list[Case], dropped: list[Judged]) -> list[Judged]:
        """Those that the screen cannot clear. Where nothing is said, there is no candidate."""
        left: list[Judged] = []
        glances = self._reader.glance([(case.post.text, case.term) for case in cases])
        for case, odds in zip(cases, glances, strict=True):
            pattern, odds = case.group.pattern, _for_pattern(case, odds)
            is_open = judging.is_worth_reading(odds, pattern)
            if not (is_open or pattern != "general" or judging.says_something(odds)):
                continue
            if case.index is None:
                continue
            verdict = judging.judge(odds, pattern)
            if is_foreign(case.lang, case.words):
                dropped.append((case, verdict._replace(reason="not_english")))
            else:
                (left if is_open else dropped).append((case, verdict))
        return left

    def _fitting(self, cases: list[Judged], dropped: list[Judged]) -> list[Case]:
        """Those whose grammar is the pattern's. Any is, under `general`."""
        self._parse([case for case, _ in cases if case.group.pattern in _KINDS])
        left = []
        for case, verdict in cases:
            assert case.index is not None
            kinds = _KINDS.get(case.group.pattern)
            kind = clauses.predicate_kind(case.words, case.index) if kinds else None
            if kinds is None or kind in kinds:
                left.append(case)
            else:
                reason = _MISFITS.get(kind, "pattern")
                # To the screen, "Women are marching" is about particular women.
                is_news = kind == "other" and case.is_bare and verdict.reason == "some_members"
                if verdict.reason not in {"", "unsure"} and not is_news:
                    reason = verdict.reason
                dropped.append((case, verdict._replace(reason=reason, confidence=0.0)))
        return left

    def _read(self, cases: list[Case], dropped: list[Judged]) -> list[tuple[Case, Verdict, Edges]]:
        """The statements, parsed."""
        left = []

        def is_open(place: int, odds: Odds) -> bool:
            case = cases[place]
            return judging.is_worth_finishing(_for_pattern(case, odds), case.group.pattern)

        readings = self._reader.read([self._window(case) for case in cases], is_open)
        for case, (odds, edges) in zip(cases, readings, strict=True):
            odds = _for_pattern(case, odds)
            if case.post.setting(case.term).quoted:
                odds = judging.quoted(odds)
            if (verdict := judging.judge(odds, case.group.pattern)).reason:
                dropped.append((case, verdict))
            else:
                left.append((_with_subject(case, edges), verdict, edges))
        self._parse([case for case, _, _ in left if case.group.pattern not in _KINDS])
        return left

    def _window(self, case: Case) -> Window:
        start, end = case.term
        others = case.own_mentions(start - _CONTEXT, end + _CONTEXT)
        names = [(each.start, each.end) for each in others if each != case.mention]
        return self._reader.windows.wide(
            case.post.text, case.term, case.post.setting(case.term), names
        )

    def _parse(self, cases: list[Case]) -> None:
        parse(self._settings.parser, ((case.words, case.index or 0) for case in cases))

    def _last_reason(self, case: Case, kind: Kind | None) -> str:
        start, end = case.sentence
        if case.post.is_cut_at(end):
            return "cut_off"
        if means_none(case.words, case.index or 0):
            return "some_members"
        if kind == "none":
            return "incomplete"
        versus = case.group.drop_contrast and case.group.versus
        named = versus and self.matcher.only(versus).mentions(case.post.text[start:end])
        own = range(case.mention.start - start, case.mention.end - start)
        return "contrast" if named and any(each.start not in own for each in named) else ""

    @cached_property
    def _reader(self) -> Reader:
        model = model_folder(self._settings.reader, READER_FILES, folder=self._folder)
        return Reader(model, threads=self._threads)


def _for_pattern(case: Case, odds: Odds) -> Odds:
    return judging.by_grammar(odds) if case.group.pattern == "subject" and case.is_bare else odds


def _with_subject(case: Case, edges: Edges) -> Case:
    """Under `general`, the clause may be about a later "they"."""
    if case.group.pattern == "general" and edges.start >= case.mention.end:
        pronoun = _PRONOUN.match(case.post.text, edges.start)
        if pronoun and (later := case.through(pronoun.span(1))).index is not None:
            return later
    return case


def _candidate(case: Case, verdict: Verdict, clause: Sequence[Word]) -> Candidate:
    stance = verdict.stance
    return Candidate(
        group=case.mention.group,
        term=case.mention.term,
        sentence=join_words(case.words),
        masked=mask_words(clause, case.mention.group).rstrip(",:;(-–— "),
        stance=stance,
        is_statement=not verdict.reason,
        reason=verdict.reason or ("" if stance == "asserted" else stance),
        confidence=verdict.confidence,
    )
