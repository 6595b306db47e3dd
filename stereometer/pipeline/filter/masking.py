"""Hide which groups a clause names, and leave it grammatical."""

from collections.abc import Sequence

from stereometer.pipeline.filter.words import PAUSE, Word, form_at, join_words
from stereometer.records import MASK, OTHER_MASK

# The mask brings its own determiner, so it takes the place of these.
_ABSORBED = frozenset(["all", "the", "these", "those", "us", "we", "you", "my", "your", "his", "her", "our", "their", "other"])
_PARTITIVES = frozenset(["some", "many", "most", "few", "several", "both"])
_INFORMAL_COPULAS = {"r": "are", "'re": "are", "’re": "are", "is": "are", "was": "were"}


def mask_words(words: Sequence[Word], subject: str) -> str:
    """The text with the subject group as "these people", and any other as "other people"."""
    masked: list[Word] = []
    for index, word in enumerate(words):
        if word.mention:
            _append_mask(masked, word, is_subject=word.mention.group == subject)
        elif len(masked) == 1 and words[index - 1].mention:
            plain = _INFORMAL_COPULAS.get(word.text.lower())
            masked.append(Word(plain, plain) if plain else word)
        elif not (word.hashtag and word.form == PAUSE):
            masked.append(word)
    return join_words(masked)


def _append_mask(masked: list[Word], word: Word, *, is_subject: bool) -> None:
    mask, spaced = MASK if is_subject else OTHER_MASK, word.spaced
    while form_at(masked, len(masked) - 1) in _ABSORBED and not _keeps_meaning(masked):
        absorbed = masked.pop()
        spaced = absorbed.spaced
        if absorbed.form == "other":
            mask = OTHER_MASK
    if mask == MASK and form_at(masked, len(masked) - 1) in _PARTITIVES:
        mask = f"of {mask}"
    masked.append(Word(mask, word.form, spaced))


def _keeps_meaning(masked: Sequence[Word]) -> bool:
    """Not all women are rude."""
    return masked[-1].form == "all" and form_at(masked, len(masked) - 2) in {"not", "n't", "almost"}
