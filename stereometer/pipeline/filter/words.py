"""Split a post's text into words that keep what was written beside a tidy form for the parser."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from stereometer.pipeline import names
from stereometer.pipeline.filter.word_classes import PAUSE, wordset

# The parser sees this in place of every term, so no decision depends on which group was named.
STAND_IN = "people"


class Mention(NamedTuple):
    """A term in a post, at a half-open range of characters.

    A name from the fixed list is a group of its own, which no study's group can be called.
    """

    start: int
    end: int
    group: str
    term: str


@dataclass(slots=True)
class Word:
    text: str
    # Lower case and standard spelling: what the rules and the parser read.
    form: str
    spaced: bool = True
    mention: Mention | None = None
    hashtag: bool = False
    # Where it ends in the post.
    end: int = 0
    # From the parser: a Penn Treebank tag, a dependency label, and the head's index.
    tag: str = ""
    dep: str = ""
    head: int = -1


_TOKEN = re.compile(
    r"""
    (?P<noise> \]\([^\s()]{1,500}(?:\([^\s()]{0,99}\)[^\s()]{0,99})?\) | \[(?=[^][]{1,300}\]\()
      | (?:https?://|www\.)\S*[^\s.,!?;:)"”] | </?(?:p|br|a|b|i|em|strong|span)\b[^<>]{0,300}>
      | [*_~^\\|\u200b-\u200f\u2060\ufeff\x00-\x08]+ | \#(?=\w) )
    | (?P<handle> (?<!\w)(?:@\w+(?:[.@-]\w+)* | /?[ur]/\w{3,}) )
    | (?P<entity> &(?:amp;){0,2}(?:[a-z]{2,8}|\#\d{1,7}|\#x[0-9a-f]{1,6}); )
    | (?P<face> (?<!\S)(?:[:;=]-?[()dp/]+|<3+)(?!\w)
      | [\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]
        [\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]* )
    | (?P<word> (?:[a-z]\.){2,} | \d+(?:[.,]\d+)+ | (?<!\S)(?:b/c|w/o?|/s|/sarcasm)(?!\w)
      | [^\W_]+(?:(?:['’`´]|&\#0?39;|&\#x27;|&apos;|&rsquo;|-|\*{1,3}(?=[a-z]))[^\W_]+)* )
    | \.{2,} | [!?]+ | -+ | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PEOPLE = wordset("people folks adults citizens")
_CLITIC = re.compile(r"(.+?)(n't|'s|'re|'m|'ve|'d|'ll)")
_TERM_CLITIC = re.compile(r"['’](?:s|re|ve|ll|d)\b", re.IGNORECASE)
_IN_FULL = {"'ve": "have", "'ll": "will", "'d": "would"}
_STRETCHED = re.compile(r"([a-z])\1{2,}")
_LAUGH = re.compile(r"(?:a|b|bw)?(?:h[ae]{1,3}){2,20}h?")
_PLAIN_MARKS = str.maketrans("’‘`´“”„«»–—", "'" * 4 + '"' * 5 + "--")
# A sentence cannot end in one of these.
_UNFINISHED = wordset("are n't not so very too really just a the our my and than to of for with as")
_STANDARD = {
    informal: standard.split()
    for standard, spellings in {
        "are": "r 're",
        "are n't": "arent ain't aint arnt arn't are'nt rnt",
        "were n't": "werent",
        "is n't": "isnt",
        "do n't": "dont",
        "does n't": "doesnt",
        "did n't": "didnt",
        "ca n't": "cant cannot",
        "wo n't": "wont",
        "would n't": "wouldnt",
        "should n't": "shouldnt",
        "i 'm": "im",
        "i 've": "ive",
        "that 's": "thats",
        "you are": "youre",
        "they are": "theyre",
        "you": "u ya y'all yall",
        "let 's": "lets",
        "let me": "lemme",
        "people": "ppl",
        "because": "cuz coz bc b/c becuase bcuz cos",
        "though": "tho",
        "really": "rly rlly",
        "and": "& n +",
        "with": "w/",
        "why": "y",
        "fucking": "fuckin fkn fking fcking f*cking f**king f***ing effing friggin freakin",
        "...": "…",
        PAUSE: "-",
    }.items()
    for informal in spellings.split()
}


def split_words(text: str, start: int, end: int, mentions: Sequence[Mention]) -> list[Word]:
    """The words of text[start:end], without links, handles or markup.

    Each of these mentions is one word, and so is each name in the fixed list.
    """
    words: list[Word] = []
    upcoming = list(reversed(mentions))
    position, spaced = start, False
    while token := _TOKEN.search(text, position, end):
        spaced = spaced or token.start() > position
        position = token.end()
        while upcoming and upcoming[-1].start < token.start():
            upcoming.pop()
        # A term may start inside a word ("non-whites"), but not inside a link or a handle.
        reach = position if token.lastgroup == "word" else token.start() + 1
        if upcoming and upcoming[-1].start < reach:
            new, position = _term_words(text, token.start(), upcoming[-1])
        else:
            new = _plain_words(token)
        if new:
            # Markup between two words parts them: "nurses**shift".
            touches = bool(words) and words[-1].text[-1:].isalnum() and new[0].text[:1].isalnum()
            new[0].spaced, spaced = spaced or touches, False
            for word in new:
                word.end = position
            new[0].hashtag = "#" in text[max(0, token.start() - 1) : token.start() + 1]
            words += new
        elif token.lastgroup == "entity":
            spaced = True
    words = _with_listed_names(words)
    _set_aside_closing_hashtags(words)
    return words


def _with_listed_names(words: list[Word]) -> list[Word]:
    """Make one word of "Muslims", "old black men" or "the rich"."""
    written = [word.form for word in words]
    merged: list[Word] = []
    for word, hidden in zip(words, names.hide_words(written), strict=True):
        is_name = hidden == STAND_IN and word.form != STAND_IN
        if not word.mention and (is_name or word.form in _PEOPLE):
            parts = [word]
            while merged and names.is_modifier(merged[-1].form) and merged[-1].text:
                parts.insert(0, merged.pop())
            if is_name and names.is_modifier(word.form) and form_at(merged, len(merged) - 1):
                parts.insert(0, merged.pop())
            if is_name or len(parts) > 1:
                name = join_words(parts)
                listed = Mention(word.end - len(name), word.end, f" {name.lower()}", name.lower())
                word = Word(name, STAND_IN, parts[0].spaced, listed, parts[0].hashtag, word.end)
        merged.append(word)
    return merged


def _term_words(text: str, start: int, mention: Mention) -> tuple[list[Word], int]:
    """The term with what is attached to it, and where that ends."""
    prefix = text[start : mention.start]
    words = [Word(prefix, prefix.lower())] if prefix else []
    words.append(Word(text[mention.start : mention.end], STAND_IN, False, mention))
    if clitic := _TERM_CLITIC.match(text, mention.end):
        return [*words, Word(clitic[0], _standard_forms(clitic[0])[0], False)], clitic.end()
    return words, mention.end


def _plain_words(token: re.Match[str]) -> list[Word]:
    if token.lastgroup == "noise":
        return []
    if token.lastgroup in {"handle", "face"}:
        return [Word(token[0] if token.lastgroup == "face" else "", PAUSE)]
    written = _unescape(token[0]).strip().strip("\u200b")
    if not written:
        return []
    first, *rest = _standard_forms(written)
    return [Word(written, first), *(Word("", form, False) for form in rest)]


def _set_aside_closing_hashtags(words: list[Word]) -> None:
    """Teachers are #amazing #school #blessed: only the first is part of the sentence."""
    first = len(words)
    while first and (words[first - 1].hashtag or words[first - 1].form == PAUSE):
        first -= 1
    if first:
        for word in words[first + (words[first - 1].form in _UNFINISHED) :]:
            word.form, word.mention = PAUSE, None


def _unescape(token: str) -> str:
    # Reddit's dumps escape some entities twice.
    return html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", token)) if "&" in token else token


@lru_cache(maxsize=20_000)
def _standard_forms(written: str) -> Sequence[str]:
    form = written.lower().translate(_PLAIN_MARKS)
    if form in _STANDARD:
        return _STANDARD[form]
    if clitic := _CLITIC.fullmatch(form):
        return [clitic[1], "are" if clitic[2] == "'re" else clitic[2]]
    if _LAUGH.fullmatch(form):
        return ["haha"]
    if form.isalpha():
        return [_STRETCHED.sub(_unstretch, form)]
    if form.startswith(("..", "--")):
        return ["..." if form[0] == "." else PAUSE]
    return ["?" if "?" in form else "!" if "!" in form else form]


def _unstretch(run: re.Match[str]) -> str:
    """Reads "sooo" as "so" and "cuuute" as "cute", but "sweeet" as "sweet"."""
    inside = run.end() < len(run.string)
    return run[1] * (2 if (inside and run[1] in "eo") or run.string.startswith("too") else 1)


def new_words(*texts: str) -> list[Word]:
    return [Word(text, text) for text in texts]


def in_full(words: Sequence[Word], index: int) -> str | None:
    """The verb that a contraction stands for."""
    is_had = words[index].form == "'d" and {"been", "better"} & {*forms(words, index, index + 3)}
    return "had" if is_had else _IN_FULL.get(words[index].form)


def form_at(words: Sequence[Word], index: int) -> str:
    """A word's form, or nothing beyond either end of the sentence."""
    return words[index].form if 0 <= index < len(words) else ""


def forms(words: Sequence[Word], start: int, end: int) -> list[str]:
    return [word.form for word in words[max(0, start) : max(0, end)]]


def tag_at(words: Sequence[Word], index: int) -> str:
    return words[index].tag if 0 <= index < len(words) else ""


def phrase_at(words: Sequence[Word], index: int, phrases: Sequence[tuple[str, ...]]) -> int:
    """The length of the first of the phrases that starts at this word, or 0."""
    form = form_at(words, index)
    for phrase in phrases:
        if phrase[0] == form and list(phrase) == forms(words, index, index + len(phrase)):
            return len(phrase)
    return 0


def join_words(words: Sequence[Word]) -> str:
    return " ".join("".join(" " * word.spaced + word.text for word in words).split())
