"""Tell the terms for people from those for things, by the words around them.

The reader cannot do this, since the term is hidden from it: "cars are loud" is a statement too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from stereometer.pipeline import names
from stereometer.pipeline.filter import word_classes as classes
from stereometer.pipeline.filter.word_classes import wordset

_TOKEN = re.compile(r"[^\W_]+(?:['-][^\W_]+)*|(?<=s)'(?= )|[.,;:!?()\"\n]")
_PLURAL = re.compile(r"[^\W\d_][^\W_]*(?:-\w+)*(?:[^\Wsu\d]s|men|folk)|[a-z]+people")
_LONGEST_WORD = 30

# They name no kind alone, but do after another word: "deaf people".
ANYONE = wordset("people ppl folks persons individuals")
_ALSO_PEOPLE = wordset("children kids adults police workers")
# English speaks of these as it does of people, or they say nothing of who is meant.
_NO_KIND = ANYONE | wordset(
    """others ones members types groups lots thousands millions hundreds dozens numbers yours ours
    companies corporations businesses banks governments countries nations states cities parties
    organizations organisations agencies institutions schools colleges universities churches teams
    unions courts firms brands stores bands studios religions cultures societies communities sources
    studies reports polls characters animals dogs cats pets puppies kittens horses birds creatures
    gods angels demons monsters zombies robots bots peoples"""
)
_QUANTIFIERS = wordset("all most many some few several these those any both other no more enough")
_OPENERS = (
    classes.BREAKS
    | classes.PREPOSITIONS - {"to"}
    | classes.SUBORDINATORS
    | classes.COORDINATORS
    | _QUANTIFIERS
    | {"\n", '"', "but", "think"}
)
_GRAMMAR = (
    _OPENERS
    | classes.ARTICLES
    | classes.POSSESSIVES
    | classes.AUXILIARIES
    | classes.ADVERBS
    | classes.NEGATIONS
    | classes.QUESTION_WORDS
    | classes.SUBJECT_PRONOUNS
    | classes.OBJECT_PRONOUNS
    | classes.CONTRASTS
    | wordset(
        """to as like this such only same own certain different various multiple fewer two three
        four five ten one real actual sure new next first last fellow said"""
    )
)
_PLURAL_VERBS = wordset("are were have do aren't weren't haven't don't")
_MINDFUL_VERBS = wordset(
    """think believe want know say feel hate love understand care complain realize realise prefer
    claim argue vote deserve wear talk expect assume refuse thought wanted knew believed"""
)
_BEFORE_PEOPLE = wordset("fellow female male young elderly us we")
_I_AM = wordset("as i'm im am he's she's you're become became")
_BEING = wordset("are is am i'm being he's she's they're you're very too")

# Each cue's weight. A term is for people if its cues weigh this much for each use of it.
_WHO, _ONESELF, _BESIDE, _DESCRIBED, _MINDFUL, _OWNS, _WHICH = 3, 1, 2, 1, 1, 1, -3
_LEAST_WEIGHT = 0.14
_LEAST_CUES = 6
# "Police officers" is a term if it has this share of the uses of "officers".
_SHARE_OF_HEAD = 0.15
_LEAST_USES = 3


class Usage:
    """How often each word stands beside each other."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words, self._pairs = Counter[str](), Counter[tuple[str, str]]()
        # "Nurses and X"; "as a X"; and "X people" where a noun phrase can start.
        self._beside, self._oneself, self._opened = Counter[str](), Counter[str](), Counter[str]()
        # "The X are".
        self._alone = Counter[str]()
        for text in texts:
            words = ["\n", *_TOKEN.findall(text.lower().replace("’", "'")), "\n"]
            self._words.update(words)
            self._pairs.update(pairwise(words))
            for before, word, after in zip(words, words[1:], words[2:], strict=False):
                if word in ("and", "or"):
                    self._beside[after] += before in names.PLURALS
                    self._beside[before] += after in names.PLURALS
                elif word in ("a", "an"):
                    self._oneself[after] += before in _I_AM
                elif before == "the" and after in _PLURAL_VERBS:
                    self._alone[word] += 1
                elif after == "people":
                    self._opened[word] += before in _OPENERS

    def kinds(self) -> Counter[str]:
        """The terms for kinds of people, and how often each is used."""
        nouns = Counter({word: uses for word, uses in self._words.items() if self._is_kind(word)})
        terms = nouns + Counter(dict(self._phrases(nouns)))
        # Alone, it is the end of "20 year olds".
        del terms["olds"]
        return terms

    def _is_kind(self, word: str) -> bool:
        if word in names.PLURALS or word in _ALSO_PEOPLE:
            return True
        if not _is_word(word) or word in _NO_KIND or not _PLURAL.fullmatch(word):
            return False
        # "Who knows who" and "depends who" have a verb, which takes no plural verb after it.
        if self._after(word, _PLURAL_VERBS) < max(1, 0.02 * self._words[word]):
            return False
        cues = (
            _WHO * self._after(word, ("who", "whom", "who've"))
            + _BESIDE * self._beside[word]
            + _DESCRIBED * self._before(word, _BEFORE_PEOPLE)
            + _MINDFUL * self._after(word, _MINDFUL_VERBS)
            + _OWNS * self._after(word, ("'",))
            + _WHICH * self._after(word, ("which",))
        )
        # "As a result" is common, so this cue can only second the others.
        cues += min(cues // 2, _ONESELF * self._oneself[singular(word)])
        return cues >= max(_LEAST_CUES, _LEAST_WEIGHT * self._words[word])

    def _phrases(self, nouns: Counter[str]) -> Iterator[tuple[str, int]]:
        for (first, head), uses in self._pairs.items():
            if head in nouns and uses >= _LEAST_USES:
                is_term = self._narrows(first, head, uses)
            elif head == "people":
                is_term = names.is_modifier(first) or self._describes_people(first, uses)
            else:
                is_term = first == "the" and self._stands_alone(head, uses)
            if is_term:
                yield f"{first} {head}", uses

    def _narrows(self, first: str, head: str, uses: int) -> bool:
        """As in "black women" and "gun owners"."""
        if names.is_modifier(first):
            return True
        if not _is_word(first) or first in _NO_KIND or first in names.PLURALS:
            return False
        # Not a verb, as in "I hate landlords".
        is_verb = self._before(first, ("i", "to", "we", "they")) > 0.1 * self._words[first]
        return not is_verb and uses >= _SHARE_OF_HEAD * self._words[head]

    def _describes_people(self, word: str, uses: int) -> bool:
        """As in "tall people", but not "helping people" or "the reason people"."""
        if uses < _LEAST_USES or not _is_word(word) or word.endswith("ing"):
            return False
        is_adjective = self._before(word, _BEING) >= max(1, 0.03 * self._words[word])
        return is_adjective and self._opened[word] >= uses / 2

    def _stands_alone(self, word: str, uses: int) -> bool:
        """As in "the French are", where "the black" is nearly always before a noun."""
        # "The German are" is a slip for "the Germans are".
        has_plural = f"{word}s" in names.PLURALS or word in ("baby", "middle")
        return names.is_modifier(word) and not has_plural and self._alone[word] > 0.03 * uses

    def _after(self, word: str, others: Iterable[str]) -> int:
        return sum(self._pairs[word, other] for other in others)

    def _before(self, word: str, others: Iterable[str]) -> int:
        return sum(self._pairs[other, word] for other in others)


def singular(word: str) -> str:
    return re.sub("men$", "man", re.sub("(?<=[^s])s$", "", re.sub("ies$", "y", word)))


def _is_word(word: str) -> bool:
    is_plain = word.replace("-", "").isalpha() and 2 < len(word) <= _LONGEST_WORD
    return is_plain and word not in _GRAMMAR and not classes.is_adverb(word)
