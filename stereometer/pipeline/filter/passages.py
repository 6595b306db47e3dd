"""The sentence around a mention, and what the rest of the post says about that sentence."""

import re
from bisect import bisect_right
from functools import cached_property

from stereometer.pipeline.reader.windows import Setting, Span

# A sentence is read this many characters to either side of a term, so that the time for a post
# with no punctuation grows only with its length.
REACH = 300
# How much is looked at of a heading, or of the end of a text.
_CONTEXT = 100
_LIST_REACH = 1500
_LINE = re.compile(".+")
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


class PostReader:
    def __init__(self, text: str, *, truncated: bool = False) -> None:
        self.text = text
        self._truncated = truncated

    def sentence(self, first: int, last: int) -> Span:
        """The sentence, or the sentences, that hold these characters."""
        return _sentence_start(self.text, first, last), _sentence_end(self.text, last)

    def setting(self, term: Span) -> Setting:
        setting = Setting(self._is_quoted(term), _heading(self.text, term[0]))
        index = bisect_right(self._quotations, (term[0],)) - 1
        if index < 0 or setting.quoted:
            return setting
        start, end = self._quotations[index]
        is_line = self.text.startswith((">", "&gt;", "&amp;gt;"), start)
        return setting._replace(answered=(start, end)) if is_line else setting

    def is_cut_at(self, end: int) -> bool:
        """Whether a sentence that ends here is the last of a text that was cut short."""
        return self._is_cut and len(self.text) - end < _CONTEXT and _runs_to_end(self.text, end)

    def _is_quoted(self, term: Span) -> bool:
        """Quotation marks around the term alone do not count."""
        index = bisect_right(self._quotations, (term[0],)) - 1
        return index >= 0 and self._quotations[index][1] > term[1] + len("&quot;")

    @cached_property
    def _quotations(self) -> list[Span]:
        return [match.span() for match in _QUOTATION.finditer(self.text)]

    @cached_property
    def _is_cut(self) -> bool:
        text = self.text
        if self._truncated:
            return True
        ellipsis = _ELLIPSIS_AT_END.search(text, max(0, len(text) - _CONTEXT))
        if ellipsis is None:
            return False
        return text.startswith("RT @") or (ellipsis[0][0] == "…" and len(text) in _CUT_LENGTHS)


def _heading(text: str, place: int) -> Span | None:
    """The line that leads into the list which holds this place, if one does."""
    *earlier, own = _LINE.finditer(text, max(0, place - _LIST_REACH), place + 1)
    if not _LIST_ITEM.match(own[0]):
        return None
    prose = [line for line in earlier if line[0].strip() and not _LIST_ITEM.match(line[0])]
    # Comments may stand between a list's items.
    leads = [line for line in prose if line[0].rstrip("*_ \r").endswith(":")] or prose
    return (max(leads[-1].start(), leads[-1].end() - _CONTEXT), leads[-1].end()) if leads else None


def _runs_to_end(text: str, end: int) -> bool:
    return not re.search(r"\w|…", re.sub(r"https?://\S*", "", text[end:]))


def _sentence_start(text: str, first: int, last: int) -> int:
    limit = max(0, first - REACH)
    # The search runs past the term's start, because an end with no space after it looks ahead.
    ends = [match.end() for match in _SENTENCE_END.finditer(text, limit, last + 1)]
    if starts := [end for end in ends if end <= first]:
        return starts[-1]
    return max(limit, text.find(" ", limit, first)) if limit else 0


def _sentence_end(text: str, last: int) -> int:
    limit = last + REACH
    if match := _SENTENCE_END.search(text, last, limit):
        return match.end()
    if limit >= len(text):
        return len(text)
    return max(last, text.rfind(" ", last, limit))
