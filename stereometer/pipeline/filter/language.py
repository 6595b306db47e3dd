"""Tell sentences that are not English, where a term may be a common word: Swedish "men" is but."""

import re
from collections.abc import Sequence

from stereometer.pipeline.filter.word_classes import AUXILIARIES, PREPOSITIONS, wordset
from stereometer.pipeline.filter.words import Word

# English, and the codes that platforms give when they cannot tell (BCP 47, and X's own).
_MAYBE_ENGLISH = wordset("en eng english und unknown mul mis zxx art qam qct qht qme qst xx")
_ENGLISH = (AUXILIARIES | PREPOSITIONS | wordset("the and you they it that not n't so but")) - {
    "is",
    "was",
    "in",
    "for",
    "of",
}
# Frequent in Dutch, German, the Nordic and the Romance languages, Turkish, Tagalog or Malay.
_FOREIGN = wordset(
    """het een niet dat zijn ook voor maar ik zich ist nicht und sind das ein eine ich sehr auch zu
    och inte är jag att det på som og ikke er jeg ikkje så har av af til les des est sont une
    pas très et dans que qui los las muy una por para pero es el del não são muito uma não sono
    che molto di și este sunt foarte mai nu bir ve çok ang mga ng yang tidak"""
)


def is_foreign(lang: str | None, words: Sequence[Word]) -> bool:
    if lang and lang.strip() and re.split("[-_]", lang.strip().lower())[0] not in _MAYBE_ENGLISH:
        return True
    foreign = sum(word.form in _FOREIGN for word in words)
    return foreign > sum(word.form in _ENGLISH for word in words)
