"""Posts in, candidates out. Only sentences that words alone cannot settle are parsed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from stereometer.config.groups import Group
from stereometer.pipeline.filter.judging import judge, reason_without_parse
from stereometer.pipeline.filter.parser import load_parser
from stereometer.pipeline.filter.passages import Passage, PostReader
from stereometer.pipeline.filter.screen import is_candidate
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.filter.words import Mention, forms
from stereometer.records import Candidate, Post

# The parser reads this many words before a term, and this many from it on.
_WORDS_BEFORE = 10
_WORDS_AFTER = 24
_PARSER_BATCH = 64
_CHUNK = 2_000

# For each post, what `TermMatcher.mentions` finds in it.
_Mentions = Iterable[Sequence[Mention]]


class _Case(NamedTuple):
    post_index: int
    mention: Mention
    passage: Passage
    # Why it is dropped, if that is plain without a parse.
    reason: str


class Extractor:
    def __init__(self, groups: Mapping[str, Group], parser: str) -> None:
        self._groups = groups
        self._parser = parser
        self._matcher = TermMatcher(groups)

    def extract(
        self, posts: Sequence[Post], mentions: _Mentions | None = None
    ) -> list[list[Candidate]]:
        """Each post's candidates, in the order of its text. Mentions are found if not given."""
        return [list(found.values()) for found in self.locate(posts, mentions)]

    def locate(
        self, posts: Sequence[Post], mentions: _Mentions | None = None
    ) -> list[dict[Mention, Candidate]]:
        """The same, with the place of each candidate's term."""
        if mentions is None:
            mentions = (self._matcher.mentions(post.text) for post in posts)
        found: list[dict[Mention, Candidate]] = [{} for _ in posts]
        for cases in _in_chunks(self._cases(posts, mentions)):
            self._parse([case.passage for case in cases if not case.reason])
            for post_index, mention, passage, reason in cases:
                group = self._groups[mention.group]
                found[post_index][mention] = judge(passage, mention, group, reason)
        return found

    def _cases(self, posts: Sequence[Post], found: _Mentions) -> Iterator[_Case]:
        for post_index, (post, mentions) in enumerate(zip(posts, found, strict=True)):
            reader = PostReader(post, mentions)
            for mention in mentions:
                if not is_candidate(post.text, mention, self._groups[mention.group].pattern):
                    continue
                if passage := reader.passage(mention):
                    reason = reason_without_parse(passage, post.lang)
                    yield _Case(post_index, mention, passage, reason)

    def _parse(self, passages: Sequence[Passage]) -> None:
        """Give the words around each term their tags and dependencies."""
        if not passages:
            return
        nlp = load_parser(self._parser)
        from spacy.tokens import Doc

        readers: dict[tuple[str, ...], list[tuple[Passage, int]]] = {}
        for passage in passages:
            first = max(0, passage.index - _WORDS_BEFORE)
            window = tuple(forms(passage.words, first, passage.index + _WORDS_AFTER))
            readers.setdefault(window, []).append((passage, first))
        windows = sorted(readers, key=len)
        docs = (Doc(nlp.vocab, words=list(window)) for window in windows)
        for window, doc in zip(windows, nlp.pipe(docs, batch_size=_PARSER_BATCH), strict=True):
            for passage, first in readers[window]:
                for word, token in zip(passage.words[first:], doc, strict=False):
                    word.tag, word.dep, word.head = token.tag_, token.dep_, first + token.head.i


def _in_chunks(cases: Iterator[_Case]) -> Iterator[list[_Case]]:
    """Bounds memory, however many candidates the posts hold."""
    while chunk := list(islice(cases, _CHUNK)):
        yield chunk
