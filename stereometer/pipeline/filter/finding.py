"""Find the candidates: the mentions that may say something of a group."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from stereometer.config.groups import Group
from stereometer.pipeline.filter.passages import PostReader
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.filter.verbs import may_have_verb
from stereometer.pipeline.filter.words import Mention, Word, split_words
from stereometer.pipeline.reader.windows import Span
from stereometer.records import Post

_ARTICLE = re.compile(r"\bthe \Z", re.IGNORECASE)
_DETERMINER = re.compile(
    r"(?:\b(?:the|my|your|his|her|our|their|these|those|both|two|three)|['’]s|\d) +\Z",
    re.IGNORECASE,
)
_PLURAL = re.compile("(?:[^s]s|people|men|folk|children)$")


@dataclass
class Case:
    """One mention on its way through the filter."""

    post: PostReader
    post_index: int
    lang: str | None
    mention: Mention
    group: Group
    # Finds the terms of the mention's own group.
    matcher: TermMatcher = field(repr=False)
    # The word that is the clause's subject: the term, or a later "they".
    subject: Span = (0, 0)

    @property
    def term(self) -> Span:
        """With the article of "the homeless", where the configured term is "homeless"."""
        start, end, _, term = self.mention
        has_article = _ARTICLE.search(self.post.text, max(0, start - 5), start)
        return start - len("the ") * bool(has_article and not _PLURAL.search(term)), end

    @property
    def is_bare(self) -> bool:
        """No article, possessive or number stands before the term."""
        start = self.term[0]
        return not _DETERMINER.search(self.post.text, max(0, start - 10), start)

    @cached_property
    def sentence(self) -> Span:
        return self.post.sentence(self.mention.start, max(self.mention.end, self.subject[1]))

    @cached_property
    def words(self) -> list[Word]:
        return split_words(self.post.text, *self.sentence, self.own_mentions(*self.sentence))

    @cached_property
    def index(self) -> int | None:
        """The subject's place. Nothing if the term is no word, as in a link or closing hashtag."""
        subject = self._pronoun or self.mention
        return next((i for i, word in enumerate(self.words) if word.mention == subject), None)

    def own_mentions(self, start: int, end: int) -> list[Mention]:
        """The group's mentions in a part of the post, this one among them."""
        start = max(0, start)
        found = (
            each._replace(start=each.start + start, end=each.end + start)
            for each in self.matcher.mentions(self.post.text[start:end])
        )
        apart = [e for e in found if e.end <= self.mention.start or e.start >= self.mention.end]
        return sorted([*apart, self.mention, *filter(None, [self._pronoun])])

    def through(self, pronoun: Span) -> "Case":
        """The same mention, where what is said of it is said of a later "they"."""
        return Case(
            self.post, self.post_index, self.lang, self.mention, self.group, self.matcher, pronoun
        )

    @property
    def _pronoun(self) -> Mention | None:
        start, end = self.subject
        return self.mention._replace(start=start, end=end) if end else None


def find_cases(
    posts: Sequence[Post],
    mentions: Sequence[Sequence[Mention]],
    groups: Mapping[str, Group],
    matcher: TermMatcher,
) -> Iterator[Case]:
    """Under `general`, every mention: what is said of one may come later, through a pronoun."""
    for post_index, (post, found) in enumerate(zip(posts, mentions, strict=True)):
        reader = PostReader(post.text, truncated=post.truncated)
        for mention in found:
            group = groups[mention.group]
            if group.pattern == "general" or may_have_verb(post.text, mention, group.pattern):
                yield Case(
                    reader, post_index, post.lang, mention, group, matcher.only(mention.group)
                )
