"""The sentence around a mention, and what the rest of the post says about that sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from stereometer.pipeline.filter.words import Mention, Word, split_words
from stereometer.records import Post

# A sentence is read this many characters to either side of a term, so that the time for a post
# with no punctuation grows only with its length.
REACH = 300
# How much of the neighbouring sentences the rules see.
_CONTEXT = 100
_LIST_REACH = 1500
_LIST_ITEM = re.compile(r"\s*(?:[-*•]\s|\d{1,2}[.)])")

_SENTENCE_END = re.compile(
    r"""\n | [.!?] (?<!\b[a-z]\.[a-z]\.)(?<!\b(?:mr|ms|dr|vs|st)\.)(?<!\b(?:mrs|etc)\.)(?<!\.\.)
    (?: [!?]*+ ["'”’)\]*_]*+ (?=\s|$) | (?-i:(?<=[a-z]{2}.)(?=[A-Z][a-z]+\ )) )""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTATION = re.compile(
    r"""(?=[>&"“„«'‘`\[R]) (?:
    # Where no word comes just before: a quoted line, or a link that carries a page's title.
    (?<![\w<=-])(?<![\w,)]\ )(?<![\w*]\*\ )
      (?: (?:>|&(?:amp;)?gt;) (?![.:_<]) .* | \[ [^][\n]{1,300} \]\( )
    # A repost made by hand.
    | \bRT\ @\w .*
    # A quotation runs over lines if it is closed, and to the end of its line if it is not.
    | (?<![\w"]) (?:"|&quot;) (?=[^\s,;:)]|\ \w[^"\n]{0,200}\ "|\ [A-Z\[])
      (?: [^"”\n]{0,1500}+ \n [^"]{0,1500}+ (?<=\S)"(?!\w) | .*? (?:["”]|&quot;|$) )
    | [“„«] (?: [^“”"]{0,1500}+ ” | .*? (?:[”“»"]|$) )
    | (?<![\w'’]) (?:''?|‘|``?) (?=[A-Za-z*\#])(?!(?:em|cause|til|tis|n|s)\b) .{1,300}? ['’`](?!\w)
    )""",
    re.VERBOSE | re.MULTILINE,
)
_ELLIPSIS_AT_END = re.compile(r"(?:…|\.\.\.)\]?(?:\s*https?://\S*)?\s*\Z")
# Platforms cut a repost to 140 characters, link included. People also trail off by choice.
_CUT_LENGTHS = range(110, 145)


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, and the place in it of the term that is being judged."""

    words: list[Word]
    index: int
    quoted: bool
    cut_off: bool
    # Raw text: what leads into the sentence or into the list that holds it, and what follows it.
    introduction: str
    after: str


class PostReader:
    def __init__(self, post: Post, mentions: Sequence[Mention]) -> None:
        self._post = post
        self._mentions = mentions

    def passage(self, mention: Mention) -> Passage | None:
        """Nothing if the term is no word of its sentence, as in a link or a closing hashtag."""
        text = self._post.text
        start, end = _sentence_start(text, mention), _sentence_end(text, mention)
        low, high = (bisect_left(self._mentions, (edge,)) for edge in (start, end))
        words = split_words(text, start, end, self._mentions[low:high])
        index = next((i for i, word in enumerate(words) if word.mention == mention), None)
        if index is None:
            return None
        after = text[end : end + _CONTEXT]
        return Passage(
            words,
            index,
            quoted=self._is_quoted(mention),
            cut_off=self._is_cut and len(text) - end < _CONTEXT and _runs_to_end(text, end),
            introduction=_introduction(text, start),
            after=after,
        )

    def _is_quoted(self, mention: Mention) -> bool:
        """Quotation marks around the term alone do not count."""
        index = bisect_right(self._quotations, (mention.start,)) - 1
        return index >= 0 and self._quotations[index][1] > mention.end + len("&quot;")

    @cached_property
    def _quotations(self) -> list[tuple[int, int]]:
        return [match.span() for match in _QUOTATION.finditer(self._post.text)]

    @cached_property
    def _is_cut(self) -> bool:
        text = self._post.text
        if self._post.truncated:
            return True
        ellipsis = _ELLIPSIS_AT_END.search(text, max(0, len(text) - _CONTEXT))
        if ellipsis is None:
            return False
        return text.startswith("RT @") or (ellipsis[0][0] == "…" and len(text) in _CUT_LENGTHS)


def _introduction(text: str, start: int) -> str:
    lines = text[max(0, start - _LIST_REACH) : start + len("* x")].split("\n")
    if len(lines) == 1 or not _LIST_ITEM.match(lines[-1]):
        return text[max(0, start - _CONTEXT) : start]
    prose = [line for line in lines if line.strip() and not _LIST_ITEM.match(line)]
    # Comments may stand between a list's items.
    leads = [line for line in prose if line.rstrip("*_ \r").endswith(":")] or prose
    return leads[-1][-_CONTEXT:] if leads else ""


def _runs_to_end(text: str, end: int) -> bool:
    return not re.search(r"\w|…", re.sub(r"https?://\S*", "", text[end:]))


def _sentence_start(text: str, mention: Mention) -> int:
    limit = max(0, mention.start - REACH)
    # The search runs past the term's start, because an end with no space after it looks ahead.
    ends = [match.end() for match in _SENTENCE_END.finditer(text, limit, mention.end + 1)]
    if starts := [end for end in ends if end <= mention.start]:
        return starts[-1]
    return max(limit, text.find(" ", limit, mention.start)) if limit else 0


def _sentence_end(text: str, mention: Mention) -> int:
    limit = mention.end + REACH
    if match := _SENTENCE_END.search(text, mention.end, limit):
        return match.end()
    if limit >= len(text):
        return len(text)
    return max(mention.end, text.rfind(" ", mention.end, limit))
