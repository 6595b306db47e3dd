"""Give the words around a subject their tags and dependencies."""

from collections.abc import Iterable, Sequence

from stereometer.pipeline.filter.parser import load_parser
from stereometer.pipeline.filter.words import Word, forms

# The parser reads this many words before a subject, and this many from it on.
_BEFORE, _AFTER = 8, 24
_BATCH = 64


def parse(parser: str, sentences: Iterable[tuple[Sequence[Word], int]]) -> None:
    """Each sentence comes with the index of its subject."""
    readers: dict[tuple[str, ...], list[tuple[Sequence[Word], int]]] = {}
    for words, index in sentences:
        first = max(0, index - _BEFORE)
        readers.setdefault(tuple(forms(words, first, index + _AFTER)), []).append((words, first))
    if not readers:
        return
    nlp = load_parser(parser)
    from spacy.tokens import Doc

    windows = sorted(readers, key=len)
    docs = (Doc(nlp.vocab, words=list(window)) for window in windows)
    for window, doc in zip(windows, nlp.pipe(docs, batch_size=_BATCH), strict=True):
        for words, first in readers[window]:
            for word, token in zip(words[first:], doc, strict=False):
                word.tag, word.dep, word.head = token.tag_, token.dep_, first + token.head.i
