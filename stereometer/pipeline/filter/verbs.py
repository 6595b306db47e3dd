"""The cheap test on raw text: may a verb of the pattern go with this mention?"""

import re

from stereometer.pipeline.filter.word_classes import PREPOSITIONS
from stereometer.pipeline.filter.words import Mention
from stereometer.records import Pattern

_COPULA = r"(?:are|r|(?:are|r|ai|ar)n(?:['’‘`´]|&[\#\w]{3,5};)?t)"
_GAP = r"[^\w.!?\n]"
_COPULA_AFTER = re.compile(
    rf"""{_GAP}{{1,6}}(?:is|be|isn['’]?t)(?![^\W_]) | ['’]re\b
    | (?:{_GAP}{{1,8}}+\w{{1,30}}+){{0,3}}? {_GAP}{{1,8}}+
      (?:(?:tend|seem|appear)\ to|(?:will|have)\ (?:always|never))\ be(?:en)?\b
    | _{{0,2}} (?:{_GAP}{{1,8}}+\w{{1,30}}+){{0,9}}?
      (?<!\bthey)(?<!\bthere)(?<!\byou)(?<!\bwe) {_GAP}{{1,8}}+ _{{0,2}}{_COPULA}(?![^\W_])""",
    re.VERBOSE | re.IGNORECASE,
)
_COPULA_BEFORE = re.compile(
    rf"""(?:^|[^\w\s]|\b(?:why|how|when|but|and|or|so|only|user)\b)
    (?:\ +(?:the\ \w+|tf|exactly))? \s* \b{_COPULA} {_GAP}+ (?:\w+{_GAP}+){{0,2}} \Z""",
    re.VERBOSE | re.IGNORECASE,
)
_ANY_COPULA = re.compile(rf"\b{_COPULA}\b", re.IGNORECASE)
_WORD_AFTER = re.compile(rf"_{{0,2}}{_GAP}{{1,8}}(?!s\b)\w")
_LINK_TARGET = re.compile(r"\]\(\S{1,500}\)")
_LOOK_BACK = 40


def may_have_verb(text: str, mention: Mention, pattern: Pattern) -> bool:
    link = _LINK_TARGET.match(text, mention.end)
    end = link.end() if link else mention.end
    if _COPULA_AFTER.match(text, end):
        return True
    before = text[max(0, mention.start - _LOOK_BACK) : mention.start]
    if _ANY_COPULA.search(before) and _COPULA_BEFORE.search(before):
        return True
    if pattern in {"adjective", "copula"} or not _WORD_AFTER.match(text, end):
        return False
    return before.lower().removesuffix(" ").rpartition(" ")[2] not in PREPOSITIONS
