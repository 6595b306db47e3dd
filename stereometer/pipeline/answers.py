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
    r"""(?:(?:sorry|honestly|i|im|am|really|have)\ )*
    (?: (?:dont|do\ not)\ (?:really\ )?(?:know|care|have\ an\ opinion) | dunno | idk | dk | dk\ ?na
      | (?:not\ (?:really\ )?|un)sure | no\ (?:idea|clue|opinion|comments?|answer|response)
      | (?:cant|cannot)\ say | (?:prefer|(?:would\ )?rather)\ not\ (?:to\ )?(?:say|answer)
      | n\ ?a | nan | null | none | nothing | not\ applicable | refused | skip(?:ped)? | missing )
    (?:\ (?:sorry|really|honestly|tbh))*""",
    re.VERBOSE,
)
_TARGET = "target"
_PEOPLE = ("people", "persons", "folks", "individuals", "men", "women")
# Endings, in the singular and the plural. Every one that fits is tried: a form that is no word
# matches nothing.
_ENDINGS = (
    *(("person", "people"), ("man", "men"), ("child", "children"), ("y", "ies"), ("", "s")),
    *(("fe", "ves"), ("f", "ves"), *((end, f"{end}es") for end in ("ss", "x", "ch", "sh", "o"))),
)
_PLURAL = re.compile(r"(?:(?<!s)s|people|men|children)$")


def sentences(text: str) -> Iterator[str]:
    """Those that say something. One that runs on is cut into pieces that a scorer reads whole."""
    reader, start = PostReader(text), 0
    while start < len(text):
        end = reader.sentence(start, start)[1]
        end = end if end > start else start + REACH
        sentence, start = text[start:end].strip(), end
        words = " ".join(re.findall(r"[^\W\d_]+", re.sub("['’`´]", "", sentence.lower())))
        if words and not _NO_ANSWER.fullmatch(words):
            yield sentence


class Target:
    """Whom a row is about, by terms in either number. Raises ValueError for one that is no term."""

    def __init__(self, terms: Iterable[str]) -> None:
        singular: set[str] = set()
        plural: set[str] = set()
        for term in Group(terms=tuple(terms)).terms:
            bare = re.sub("^(?:an?|the) ", "", term)
            if _PLURAL.search(bare):
                plural.add(bare)
                singular |= {bare.removesuffix(b) + a for a, b in _ENDINGS if bare.endswith(b)}
            else:
                singular.add(bare)
                plural |= {bare.removesuffix(a) + b for a, b in _ENDINGS if bare.endswith(a)}
                plural |= {f"the {bare}"} if is_modifier(bare) else set()
        singular = {each for each in singular if each[-1:].isalnum()}
        plural |= {f"{each} {noun}" for each in singular for noun in _PEOPLE}
        # "Poor" may be what is said of them. The fixed list hides it where it says who is meant.
        nouns = {each for each in singular if not is_modifier(each)}
        nouns |= {f"{each} person" for each in singular}
        self._plural = plural
        self._many = _matcher(plural)
        self._any = _matcher(plural | nouns)

    def mask(self, text: str) -> str:
        """Many become "these people". One becomes "person", as a name on the fixed list does."""
        for mention in reversed(self._any.mentions(text)):
            if mention.term not in self._plural:
                text = f"{text[: mention.start]}person{text[mention.end :]}"
        return mask_words(split_words(text, 0, len(text), self._many.mentions(text)), _TARGET)


def _matcher(terms: set[str]) -> TermMatcher:
    return TermMatcher({_TARGET: Group.model_construct(terms=tuple(sorted(terms)))})
