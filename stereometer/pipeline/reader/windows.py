"""What the reader sees of a post: the tokens around one mention, with every name hidden."""

import html
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from stereometer.pipeline.graphs import encode
from stereometer.pipeline.names import hide_words

Span = tuple[int, int]

# Tokens on each side of the term: for the reader, and for the screen that goes before it.
BEFORE, AFTER = 32, 28
NEAR_BEFORE, NEAR_AFTER = 7, 10
# A list's heading is cut to this many tokens.
_HEADING = 12
_CHARACTERS_A_TOKEN = 7
_NOWHERE = (-1, -1)
_PAD = 0

_PIECE = re.compile(
    r"""[^\W_]+(?!://) (?![^\W_]) | ['’](?:s|t|re|ve|ll|d|m)\b | \n\s* | \.{2,}
    | (?P<noise> \]\(\S{1,500}?\) | </?[a-z]{1,6}\ ?/?> | [*_~^\\|\[\]\#\u200b-\u200f\ufeff]+ )
    | (?P<link> https?://\S+ ) | (?P<someone> @\w[\w.-]* ) | &(?:amp;)?\#?\w{2,6}; | \S""",
    re.VERBOSE | re.IGNORECASE,
)
# "Man nurses are tough" is about no subgroup.
_EXCLAMATIONS = frozenset({"man", "dude", "girl", "boy"})
_PLAIN = {"’": "'", "‘": "'", "“": '"', "”": '"', "…": "...", "•": "-", "–": "-", "—": "-"}


class Window(NamedTuple):
    tokens: tuple[int, ...]
    # The place of the term among them.
    term: int
    # For each token, the characters of the post that hold its word.
    spans: Sequence[Span]

    def near(self) -> tuple[int, ...]:
        """Of one length, with the term always in the same place. Its two marks are left out."""
        before = self.tokens[: self.term - 1][-NEAR_BEFORE:]
        after = self.tokens[self.term + 2 :][:NEAR_AFTER]
        left, right = (_PAD,) * (NEAR_BEFORE - len(before)), (_PAD,) * (NEAR_AFTER - len(after))
        return (*left, *before, self.tokens[self.term - 1], *after, *right)


class Setting(NamedTuple):
    """What the post says of a mention from further away than the window reaches."""

    quoted: bool = False
    # The line that introduces the list which holds the mention.
    heading: Span | None = None
    # The last quoted line before the mention.
    answered: Span = _NOWHERE


class Windows:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._tokens = lru_cache(maxsize=2**16)(self._encode)
        self._first, self._last, self._mark, self._term = (
            tokenizer.token_to_id(token) for token in ("[CLS]", "[SEP]", "▁*", "▁people")
        )

    def wide(self, text: str, term: Span, setting: Setting, names: Sequence[Span] = ()) -> Window:
        """`names` are the places of the group's other terms, which the fixed list may lack."""
        lead: list[tuple[int, Span]] = []
        first = term[0] - BEFORE * _CHARACTERS_A_TOKEN
        # The reader would take the answer to a quoted line on the same group for more of it.
        if any(setting.answered[0] <= start < setting.answered[1] for start, _ in names):
            answer = text[setting.answered[1] : term[0]].lstrip()
            first = max(first, term[0] - len(answer))
        before = self._read(text, first, term[0], names)[-BEFORE:]
        if setting.heading and before and setting.heading[1] <= before[0][1][0]:
            lead = self._read(text, *setting.heading, names)[-_HEADING:]
            lead += [(token, _NOWHERE) for token in self._tokens("\n")]
            before = before[len(lead) :]
        if setting.quoted:
            lead.insert(0, (self._tokens(" >")[0], _NOWHERE))
        after = self._read(text, term[1], term[1] + AFTER * _CHARACTERS_A_TOKEN, names)[:AFTER]
        return self._window([*lead, *before], term, after)

    def narrow(self, text: str, term: Span) -> tuple[int, ...]:
        before = self._read(text, term[0] - NEAR_BEFORE * _CHARACTERS_A_TOKEN, term[0], ())
        after = self._read(text, term[1], term[1] + NEAR_AFTER * _CHARACTERS_A_TOKEN, ())
        return self._window(before, term, after).near()

    def _window(
        self, before: list[tuple[int, Span]], term: Span, after: list[tuple[int, Span]]
    ) -> Window:
        middle = [(self._mark, _NOWHERE), (self._term, term), (self._mark, _NOWHERE)]
        pairs = [(self._first, _NOWHERE), *before, *middle, *after, (self._last, _NOWHERE)]
        tokens, spans = zip(*pairs, strict=True)
        return Window(tokens, len(before) + 2, spans)

    def _read(
        self, text: str, start: int, end: int, names: Sequence[Span]
    ) -> list[tuple[int, Span]]:
        words: list[str] = []
        spans, position = [], max(0, start)
        for first, last in [*(each for each in names if start <= each[0] < end), (end, end)]:
            for piece in _PIECE.finditer(text, position, first):
                # A reply opens with the handles that it is addressed to.
                is_address = piece.lastgroup == "someone" and words[-1:] in ([], ["\n"])
                if piece.lastgroup != "noise" and not is_address:
                    words.append(piece.lastgroup or _word(piece))
                    spans.append(piece.span())
            if first < last:
                words.append("people")
                spans.append((first, last))
            position = last
        if words and words[-1] in _EXCLAMATIONS and not "".join(words[-2:-1]).isalnum():
            words[-1] = "wow"
        tokens = self._tokens
        pairs = zip(hide_words(words), spans, strict=True)
        return [(token, span) for word, span in pairs for token in tokens(word)]

    def _encode(self, word: str) -> tuple[int, ...]:
        if word == "\n":
            return (self._tokenizer.token_to_id("▁|"),)
        # The tokenizer would put a space before each of these.
        marks = ("'", word[1:]) if word[0] == "'" and word[1:].isalpha() else (word,)
        if not word[0].isalnum():
            marks = (".", ".") if word == ".." else marks
            known = [self._tokenizer.token_to_id(mark.replace(" ", "▁")) for mark in marks]
            if None not in known:
                return tuple(known)
        return tuple(encode(self._tokenizer, word)[1:-1])


def _word(piece: re.Match[str]) -> str:
    """In lower case. A mark that opens a quotation or a bracket has a space before it."""
    word = piece[0].lower()
    if word.isalnum():
        return word
    if word[0] == "\n":
        return "\n"
    if word[0] == "&":
        word = html.unescape(word.replace("&amp;", "&")).strip() or ","
    word = ".." if word.startswith("..") else _PLAIN.get(word[0], word[0]) + word[1:]
    word = word.encode(errors="replace").decode()
    is_spaced = not piece.string[max(0, piece.start() - 1) : piece.start()].strip()
    return f" {word}" if is_spaced and word in "\"'(-/>" else word
