"""Set aside the texts that can't name a group, a whole chunk at a time.

In an unfiltered archive that is 98 texts in 100, and one pass of RE2 over them costs far less
than the term matcher. It reads decoded text, so that no JSON escape can hide a term.
"""

import re
from collections.abc import Mapping
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from stereometer.config.groups import Group
from stereometer.pipeline.filter.terms import TermMatcher

# Arrow compiles the pattern on each call, which is far quicker for bytes than for UTF-8. So a
# letter beyond ASCII counts as a gap, but for İ and the Kelvin sign, which the matcher reads as
# i and k.
_LOWER_IS_ASCII = r"\xc4\xb0|\xe2\x84\xaa"
_NOT_IN_A_WORD = "[^a-z0-9]"
_GAP = f"(?:{_NOT_IN_A_WORD}|nbsp)*"
# With a longer pattern the matcher is quicker, and soon RE2's automaton outgrows its memory.
_LONGEST_PATTERN = 12_000


class Sieve:
    def __init__(self, groups: Mapping[str, Group], matcher: TermMatcher) -> None:
        terms = [term for group in groups.values() for term in group.terms]
        self._matcher = matcher
        spellings = {spelling for term in terms for spelling in matcher.spellings(term)}
        phrases = "|".join(sorted({_GAP.join(re.findall("[a-z0-9]+", each)) for each in spellings}))
        self._pattern = (
            f"{_LOWER_IS_ASCII}|(?:^|{_NOT_IN_A_WORD})(?:{phrases})(?:{_NOT_IN_A_WORD}|$)"
        )

    def __call__(self, texts: list[str]) -> list[bool]:
        """True for every text that names a group, and for a few that don't."""
        if len(self._pattern) > _LONGEST_PATTERN:
            return [bool(self._matcher.mentions(text)) for text in texts]
        # `pa.array` would import pandas, which takes a worker longer than 100,000 posts do.
        data = [text.encode(errors="replace") for text in texts]
        offsets = np.fromiter(accumulate(map(len, data), initial=0), np.int64)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(data))]
        array = pa.Array.from_buffers(pa.large_binary(), len(data), buffers)
        found = pc.match_substring_regex(array, self._pattern, ignore_case=True)
        return list(found.to_pylist())
