"""What the reader's networks give for each token. Training and running both go by this layout."""

from itertools import product

from stereometer.records import ASPECTS, AXES, STANCES

# Who is meant, and what is said of them. benchmarks/mentions/GUIDE.md defines each.
SCOPES = ("whole", "some", "subgroup", "particular", "other_sense")
CLAIMS = ("general", "event", "should", "implied", "nothing")
# The claims that have a clause, and so a stance.
SAID = CLAIMS[:3]
KINDS = tuple(product(SCOPES, CLAIMS))


def _after(earlier: slice, size: int) -> slice:
    return slice(earlier.stop, earlier.stop + size)


# Logits, read at the term.
KIND = slice(0, len(KINDS))
STANCE = _after(KIND, len(STANCES))
# Logits, read at every token: that the clause starts there, and that it ends there.
EDGES = _after(STANCE, 2)
# Only training reads these. Grading the clause is a second task to learn from.
ASPECT = _after(EDGES, len(ASPECTS))
GRADES = _after(ASPECT, len(AXES))
WIDTH = GRADES.stop
