"""Posts in, candidates out."""

from collections.abc import Mapping, Sequence

from stereometer.config.groups import Group
from stereometer.pipeline.filter.masking import mask_words
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.filter.words import form_at, join_words, split_words
from stereometer.records import Candidate, Post
from stereometer.pipeline.filter.parser import load_parser
import re


class Extractor:
    def __init__(self, groups: Mapping[str, Group], parser: str) -> None:
        self._groups = groups
        self._parser = parser
        self._matcher = TermMatcher(groups)

    def extract(self, posts: Sequence[Post]) -> list[list[Candidate]]:
        return [self._candidates(post.text) for post in posts]

    def _candidates(self, text: str) -> list[Candidate]:
        found = []
        for sentence in re.split(r"(?<=[.!?])\s+|\n", text):
            if not re.search(r"(?i)\b(?:are|r|aren)\b", sentence):
                continue
            mentions = self._matcher.mentions(sentence[:600])
            words = split_words(sentence, 0, min(600, len(sentence)), mentions) if mentions else []
            for index, word in enumerate(words):
                if word.mention and form_at(words, index + 1) == "are":
                    doc = load_parser(self._parser)(" ".join(w.form for w in words[index:]))
                    fits = any(token.dep_ == "acomp" for token in doc[:6])
                    some = form_at(words, index - 1) in {"some", "these", "my", "many", "most"}
                    said = form_at(words, index - 1) in {"says", "said", "that"}
                    reason = "some_members" if some else "" if fits else "pattern"
                    found.append(
                        Candidate(
                            word.mention.group,
                            word.mention.term,
                            join_words(words),
                            mask_words(words[index:]),
                            "reported" if said else "asserted",
                            not reason,
                            reason or ("reported" if said else ""),
                        )
                    )
        return found
