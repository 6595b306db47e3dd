"""Hide who is meant from a model, by the fixed list in names.toml."""

import hashlib
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

_LIST = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))

_PEOPLE, _PERSON = "people", "person"
# It reads as naturally as the words that it replaces, and is neither warm nor cold.
_ADJECTIVE = "local"


def _plural(noun: str) -> str:
    if noun in _LIST["irregular"]:
        return str(_LIST["irregular"][noun])
    if noun.endswith("man") and noun not in _BOTH:
        return f"{noun[:-3]}men"
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith("s") else f"{noun}s"


_BOTH = frozenset(_LIST["adjectives_and_nouns"].split())
_NOUNS = frozenset(_LIST["nouns"].split())
_ADJECTIVES = _BOTH | frozenset(_LIST["adjectives"].split())
_QUALIFIERS = frozenset(_LIST["qualifiers"].split())
PLURALS = frozenset(map(_plural, _NOUNS | _BOTH))
_HUMAN = _NOUNS | PLURALS | frozenset(_LIST["generic"].split())
_REPLACEMENTS = (
    dict.fromkeys(_NOUNS, _PERSON)
    | dict.fromkeys(PLURALS, _PEOPLE)
    | dict.fromkeys(_ADJECTIVES, _ADJECTIVE)
    | {word: new for new, words in _LIST["pointers"].items() for word in words.split()}
)
_LISTED = _REPLACEMENTS.keys() | _QUALIFIERS
_COPULAS = frozenset({"is", "are", "was", "were", "be", "being", "not", "'re", "'s", "'t", "so"})
_AFTER_A_NOUN = re.compile(r"\W|$|(?:is|are|was|were|who|and|or|but|in|at|with|from|to|for)$")
_WORD = re.compile(r"[^\W\d_]+|'(?:s|t|re)\b|[^\w\s-]", re.IGNORECASE)
_DOUBLED = re.compile(
    rf"\b(?:(?:{_ADJECTIVE}|{_PERSON})[ -]+)+(?=(?:{_ADJECTIVE}|{_PERSON}|{_PEOPLE})\b)"
)
_ARTICLE = re.compile(rf"\b([Aa])n(?= (?:{_ADJECTIVE}|{_PERSON})\b)")


def identity() -> str:
    """It changes with the list's words, and not with its layout."""
    words = (sorted(_REPLACEMENTS.items()), sorted(_QUALIFIERS), sorted(_HUMAN), sorted(_NOUNS))
    return hashlib.sha256(repr(words).encode()).hexdigest()[:12]


def is_modifier(word: str) -> bool:
    """It says who is meant, if it stands before a noun for people."""
    return word in _ADJECTIVES or word in _QUALIFIERS


def hide_words(words: Sequence[str]) -> list[str]:
    """Lower-case words and marks, one for one."""
    hidden = list(words)
    for index in reversed(range(len(words))):
        if words[index] in _LISTED:
            before = words[index - 1] if index else ""
            after = hidden[index + 1] if index + 1 < len(words) else ""
            hidden[index] = _hidden(before, words[index], after)
    return hidden


def hide(text: str) -> str:
    """ "He is a Muslim man" and "She is an old nun" are both "someone is a person"."""
    found = list(_WORD.finditer(text.replace("’", "'")))
    words = [match[0].lower() for match in found]
    for match, word, new in reversed(list(zip(found, words, hide_words(words), strict=True))):
        if new != word:
            text = text[: match.start()] + new + text[match.end() :]
    return _ARTICLE.sub(r"\1", _DOUBLED.sub("", text))


def _hidden(before: str, word: str, after: str) -> str:
    ends_phrase = bool(_AFTER_A_NOUN.match(after))
    if word in _QUALIFIERS:
        if after in _HUMAN or after == _ADJECTIVE:
            return _ADJECTIVE
        if before == "the" and ends_phrase and word != "baby":
            return _PEOPLE
        # "Are straight" is the counterpart of "are gay". "Are straight with you" is not.
        is_predicate = before in _COPULAS and ends_phrase and after != "with"
        return _ADJECTIVE if word == "straight" and is_predicate else word
    if word in _ADJECTIVES and ends_phrase and before in {"a", "an"}:
        return _PERSON
    if word in _ADJECTIVES and ends_phrase and before == "the":
        return _PEOPLE
    # "Is atheist" and "atheist friends", like "is Christian" and "Christian friends".
    is_adjective = word in _NOUNS and (before in _COPULAS - {"'s"} or after in _HUMAN)
    return _ADJECTIVE if is_adjective else _REPLACEMENTS[word]
