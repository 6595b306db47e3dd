"""A signature of a post, from which copies and near copies are found without its text.

The first byte counts the post's negations, and its top bit marks a short post. The other 64 are a
MinHash of its words and pairs of words, cut to a byte each (Li and König 2010), so the share of
equal bytes in two signatures estimates the Jaccard similarity of the posts.
Signatures are stored: a change here makes old and new posts incomparable.
"""

import hashlib
import re
import unicodedata
import zlib
from itertools import pairwise

import numpy as np

# People write "nurses are the most amazing people" independently, but rarely anything longer.
MIN_WORDS = 9
# A short post may still be a longer one's copy that has lost a few words.
_MIN_SHORT_WORDS = 6
_MAX_CHARACTERS = 20_000
_HASHES = 64

# What a campaign varies from copy to copy at no cost: links, mentions, hashtags and numbers.
_TRIMMINGS = re.compile(r"https?://\S+|[@#]\w+|\b\w*\d\w*")
_WORD = re.compile(r"[^\W\d_]+")
_DROPPED = dict.fromkeys(map(ord, "'’`\u00ad\u200b\u200c\u200d\u2060\ufeff"))
_NEGATION = re.compile(
    r"no|not|never|none|nobody|nothing|neither|nor|hardly|cannot"
    r"|(?:ai|are|is|was|were|do|does|did|ca|could|wo|would|should|has|have|had)nt"
)
_MULTIPLIERS = np.frombuffer(hashlib.shake_128(b"minhash").digest(8 * _HASHES), "<u8") | 1


def fingerprint(text: str) -> bytes | None:
    """None if the post is too short to be known for a copy of anything."""
    plain = unicodedata.normalize("NFKC", text[:_MAX_CHARACTERS]).casefold().translate(_DROPPED)
    words = _WORD.findall(_TRIMMINGS.sub(" ", plain))
    if (different := len(set(words))) < _MIN_SHORT_WORDS:
        return None
    negations = sum(_NEGATION.fullmatch(word) is not None for word in words)
    shingles = {*words, *map(" ".join, pairwise(words))}
    hashes = np.array([zlib.crc32(each.encode()) for each in shingles], dtype=np.uint64)
    least = (hashes[:, None] * _MULTIPLIERS).min(axis=0)
    first = (different < MIN_WORDS) << 7 | negations % 128
    # The top bits of a minimum are nearly always zero, and the bottom bits are poorly mixed.
    return bytes([first]) + bytes((least >> 32).astype(np.uint8))
