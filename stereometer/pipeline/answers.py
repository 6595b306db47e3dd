"""An answer in a table, as the masked sentences that are scored."""

import re
from collections.abc import Iterable, Iterator

from stereometer.config.groups import Group
from stereometer.pipeline.filter.masking import mask_words
from stereometer.pipeline.filter.passages import REACH, PostReader
from stereometer.pipeline.filter.terms import TermMatcher
from stereometer.pipeline.filter.words import split_words
from stereometer.pipeline.names import is_modifier

_NO_ANSWER = re.compile(
    r"""(?:(?:sorry|honestly|i|im|ive|am|really|have|just|but|or|and|as|because|so)\ )*
    (?: (?:dont|do\ not)\ (?:really\ )?
        (?:know|care|have\ (?:an|any)\ (?:opinion|idea|answer)s?)
      | never\ (?:met|known|thought) | (?:have|has)nt\ (?:met|thought) | not\ familiar
      | dunno | idk | dk | (?:not\ (?:really\ |too\ )?|un)(?:sure|known) | (?:cant|cannot)\ say
      | no\ (?:idea|clue|opinion|comment|answer|response|thought)s?
      | (?:prefer|(?:would\ |id\ )?rather)\ not(?:\ to)?(?:\ (?:say|answer|respond))?
      | declined?(?:\ to\ (?:say|answer|respond|state))? | ref(?:used)?(?:\ to\ answer)?
      | n\ ?a | nan | null | none | nothing | not\ applicable | skip(?:ped)? | missing )
    (?:\ (?:sorry|really|honestly|tbh|much|enough|any|anything|about|of|them|what|to|say|write
        |on|with|at\ all|either\ way|one|personally|this|that|group|answer|comment|judge
        |(?:these\ |many\ |(?<=any\ ))people|an?\ person))*
    (?:\ |$)""",
    re.VERBOSE,
)
_TARGET = "target"
_PEOPLE = ("people", "persons", "folks", "individuals", "men", "women")
# Endings, in the singular and the plural. Every one that fits is tried: a form that is no word
# matches nothing.
_ENDINGS = (
    *(("person", "people"), ("man", "men"), ("child", "children"), ("y", "ies"), ("", "s")),
    *(("fe", "ves"), ("f", "ves"), *((end, f"{end}es") for end in ("s", "x", "ch", "sh", "o"))),
)
_PLURAL = re.compile(r"(?:(?<!s)(?<!iu)s|people|men|children|police|clergy)$")
# As in "people of colour", whose number is in its first word.
_TAIL = re.compile(r" (?:of|with|without|in|on|from|who) .*|$")
# The words around a term tell its number better than its ending does.
_BEFORE_ONE = re.compile(r"(?i)\b(?:an?|each|every) $")
_AFTER_MANY = re.compile(r"(?i) (?:are|were|have|do)(?:n['’]t)?\b")


def sentences(text: str) -> Iterator[str]:
    """Those that say something. One that runs on is cut into pieces that a scorer reads whole."""
    reader, start = PostReader(text), 0
    while start < len(text):
        end = reader.sentence(start, start)[1]
        end = end if end > start else start + REACH
        sentence, start = text[start:end].strip(), end
        if not is_no_answer(sentence):
            yield sentence


def is_no_answer(sentence: str) -> bool:
    """One may follow another, as in "Don't know / No answer". Its target may be masked."""
    words = " ".join(re.findall(r"[^\W\d_]+", re.sub("['’`´]", "", sentence.lower())))
    while match := _NO_ANSWER.match(words):
        words = words[match.end() :]
    return not words


class TargetMasker:
    """Whom a row is about, by terms in either number. Raises ValueError for one that is no term."""

    def __init__(self, terms: Iterable[str]) -> None:
        singular: set[str] = set()
        plural: set[str] = set()
        for term in Group(terms=tuple(terms)).terms:
            bare = re.sub("^(?:an?|the) ", "", term)
            head = _TAIL.split(bare, maxsplit=1)[0]
            ones, manys = _numbers(head)
            for tail in _tails(bare.removeprefix(head)):
                singular |= {each + tail for each in ones}
                plural |= {each + tail for each in manys}
            plural |= {f"the {bare}"} if is_modifier(bare) else set()
        singular = {each for each in singular if each[-1:].isalnum()}
        plural |= {f"{each} {noun}" for each in singular for noun in _PEOPLE}
        # "Poor" may be what is said of them. The fixed list hides it where it says who is meant.
        nouns = {each for each in singular if not is_modifier(each)}
        nouns |= {f"{each} person" for each in singular}
        self._plural = plural
        self._matcher = TermMatcher(
            {_TARGET: Group.model_construct(terms=tuple(sorted(plural | nouns)))}
        )

    def mask(self, text: str) -> str:
        """Many become "these people". One becomes "person", as a name on the fixed list does."""
        for mention in reversed(self._matcher.mentions(text)):
            before, after = text[: mention.start], text[mention.end :]
            is_many = mention.term in self._plural or _AFTER_MANY.match(after)
            if not is_many or _BEFORE_ONE.search(before[-7:]):
                text = f"{before}person{after}"
        many = [each for each in self._matcher.mentions(text) if each.term != "person"]
        return mask_words(split_words(text, 0, len(text), many), _TARGET)


def _numbers(noun: str) -> tuple[set[str], set[str]]:
    """What it may be in the singular, and in the plural."""
    if _PLURAL.search(noun):
        return {noun.removesuffix(b) + a for a, b in _ENDINGS if noun.endswith(b)}, {noun}
    return {noun}, {noun.removesuffix(a) + b for a, b in _ENDINGS if noun.endswith(a)}


def _tails(tail: str) -> set[str]:
    """ "With a disability" goes with "with disabilities"."""
    if not tail:
        return {""}
    link, _, noun = tail.strip().partition(" ")
    ones, manys = _numbers(re.sub("^an? ", "", noun))
    nouns = manys | {f"{article}{each}" for each in ones for article in ("", "a ", "an ")}
    return {tail} | {f" {link} {each}" for each in nouns}
