"""Hide which groups a clause names, and leave it grammatical."""

from collections.abc import Sequence
from dataclasses import replace

from stereometer.pipeline.filter.word_classes import (
    AUXILIARIES,
    COORDINATORS,
    PAUSE,
    PREPOSITIONS,
    is_adverb,
    wordset,
)
from stereometer.pipeline.filter.words import Word, form_at, forms, in_full, join_words, tag_at
from stereometer.pipeline.names import is_modifier
from stereometer.records import MASK, OTHER_MASK

# The mask brings its own determiner, so it takes the place of these.
_ABSORBED = wordset("all the these those us we my your his her our their other")
_PARTITIVES = wordset("some many most few several")
# After these the mask needs no determiner: "more people", never "more these people".
_AMOUNTS = wordset("more fewer less certain such any no enough two three")
_INFORMAL_ARE = {"r": "are", "'re": "are", "’re": "are", "rnt": "aren't"}
_NOT_DESCRIPTIVE = _ABSORBED | _PARTITIVES | _AMOUNTS
_DIALECT_ARE = {"is": "are", "be": "are", "isn't": "aren't", "isn’t": "aren't", "isnt": "aren't"}


def mask_words(words: Sequence[Word], subject: str) -> str:
    """The text with the subject group as "these people", and any other as "other people".

    The words' mentions must be the subject group's and the fixed list's alone. A score then owes
    nothing to a study's other groups.
    """
    masked: list[Word] = []
    for index, word in enumerate(words):
        if word.mention and not _is_attributive(words, index):
            _append_mask(masked, word, MASK if word.mention.group == subject else OTHER_MASK)
        elif index and words[index - 1].mention:
            copulas = _INFORMAL_ARE | _DIALECT_ARE if len(masked) == 1 else _INFORMAL_ARE
            plain = copulas.get(word.text.lower()) or in_full(words, index)
            if word.form == "'" and not word.spaced and form_at(words, index + 1).isalpha():
                plain = None if "'" in forms(words, 0, index) else "'s"
            masked.append(Word(plain, word.form, plain != "'s") if plain else word)
        else:
            masked.append(word)
    # A closing hashtag is no part of the clause, and may give the group away.
    return join_words([word for word in masked if not (word.hashtag and word.form == PAUSE)])


def _is_attributive(words: Sequence[Word], index: int) -> bool:
    """In "the poor dogs are hungry", "the poor" names no group."""
    following = form_at(words, index + 1)
    if not words[index].text.lower().startswith("the "):
        return False
    if following == PAUSE and words[index + 1].text == "-" and not words[index + 1].spaced:
        return True
    if not following.isalpha() or following in AUXILIARIES | COORDINATORS or is_adverb(following):
        return False
    return tag_at(words, index + 1).startswith("NN") or form_at(words, index + 2) in {"is", "are"}


def _append_mask(masked: list[Word], word: Word, mask: str) -> None:
    if masked and masked[-1].form == "non-":
        word, mask = replace(word, spaced=masked.pop().spaced), OTHER_MASK
    while masked and is_modifier(masked[-1].form):
        word = replace(word, spaced=masked.pop().spaced)
    adjectives: list[Word] = []
    while masked and _describes(masked):
        adjectives.insert(0, masked.pop())
    spaced = (adjectives or [word])[0].spaced
    while masked and masked[-1].form in _ABSORBED and not _is_negated_all(masked):
        absorbed = masked.pop()
        spaced = absorbed.spaced
        mask = OTHER_MASK if absorbed.form == "other" else mask
    determiner, noun = mask.split()
    earlier = form_at(masked, len(masked) - 1)
    # In "women are good mothers", the term only carries the adjective.
    if (adjectives and earlier in {"are", "n't", "not"}) or (earlier in _AMOUNTS and mask == MASK):
        determiner = ""
    elif mask == MASK and earlier in _PARTITIVES:
        determiner = f"of {determiner}"
    text = " ".join([determiner, join_words(adjectives), noun])
    masked.append(Word(text, word.form, spaced))


def _describes(masked: Sequence[Word]) -> bool:
    """Whether the last word is an adjective of the next. Without a parse: are | good | mothers."""
    last = masked[-1]
    if last.form in _NOT_DESCRIPTIVE | PREPOSITIONS | {"like", "not"} or is_adverb(last.form):
        return False
    return last.dep == "amod" if last.tag else form_at(masked, len(masked) - 2) == "are"


def _is_negated_all(masked: Sequence[Word]) -> bool:
    """Not all women are rude."""
    return masked[-1].form == "all" and form_at(masked, len(masked) - 2) in {"not", "n't", "almost"}
