"""From the reader's probabilities to a decision, under a group's pattern."""

import math
from typing import NamedTuple, get_args

from stereometer.pipeline.reader.outputs import KINDS, SAID
from stereometer.pipeline.reader.reading import Odds
from stereometer.records import STANCES, Pattern, Stance

# These four were chosen on development cases. A statement is kept from this confidence up.
_KEPT = 0.45
# The reader is too sure. This slope and shift of its log odds mend that (Platt).
_CALIBRATION = dict.fromkeys(get_args(Pattern), (0.72, -0.3)) | {"general": (0.88, -0.82)}
# The reader sees a mention unless the screen gives it less chance than this of being a statement.
_WORTH_READING = 0.05
# It stops after its first layers where they give less than this.
_WORTH_FINISHING = 0.25

# The older patterns go by grammar, and so keep an event too.
_CLAIMS: dict[Pattern, tuple[str, ...]] = dict.fromkeys(get_args(Pattern), SAID) | {
    "general": ("general",)
}
_SCOPE_REASONS = {
    "some": "some_members",
    "particular": "some_members",
    "subgroup": "subgroup",
    "other_sense": "not_subject",
}
_CLAIM_REASONS = {"event": "event", "should": "should", "implied": "implied"}


def _reason(scope: str, claim: str, pattern: Pattern) -> str:
    if claim == "nothing" or (claim == "implied" and pattern != "general"):
        return "not_subject"
    if scope == "whole":
        return "" if claim in _CLAIMS[pattern] else _CLAIM_REASONS[claim]
    if (scope, claim, pattern) == ("particular", "event", "general"):
        return "event"
    return _SCOPE_REASONS[scope]


# For each kind of mention, why the pattern drops it, or nothing if it is a statement.
_REASONS = {pattern: [_reason(*kind, pattern) for kind in KINDS] for pattern in _CLAIMS}


class Verdict(NamedTuple):
    stance: Stance
    # The probability that it is a statement and has this stance.
    confidence: float
    # Why it is no statement, if it is none.
    reason: str


def is_worth_reading(odds: Odds, pattern: Pattern) -> bool:
    return _chance(odds, pattern, "") >= _WORTH_READING


def is_worth_finishing(odds: Odds, pattern: Pattern) -> bool:
    return _chance(odds, pattern, "") >= _WORTH_FINISHING


def says_something(odds: Odds) -> bool:
    return _chance(odds, "subject", "not_subject") < 0.5


def quoted(odds: Odds) -> Odds:
    """What stands in a quotation, a quoted line or a repost is never the writer's own claim."""
    chances = dict(zip(STANCES, odds.stances, strict=True))
    chances |= {"asserted": 0.0, "reported": chances["reported"] + chances["asserted"]}
    return odds._replace(stances=list(chances.values()))


def by_grammar(odds: Odds) -> Odds:
    """`subject` takes a bare plural for the whole group, even in "Teachers are marching"."""
    chances = dict(zip(KINDS, odds.kinds, strict=True))
    for claim in SAID:
        chances["whole", claim] += chances["particular", claim]
        chances["particular", claim] = 0.0
    return odds._replace(kinds=list(chances.values()))


def judge(odds: Odds, pattern: Pattern) -> Verdict:
    statement = _chance(odds, pattern, "")
    chances = dict(zip(STANCES, odds.stances, strict=True))
    if (asserted := _confidence(statement * chances["asserted"], pattern)) >= _KEPT:
        return Verdict("asserted", asserted, "")
    stance = max(chances, key=chances.__getitem__)
    if statement < 0.5:
        reason = max(sorted(set(_REASONS[pattern]) - {""}), key=lambda r: _chance(odds, pattern, r))
    else:
        reason = "unsure" if stance == "asserted" else ""
    return Verdict(stance, _confidence(statement * chances[stance], pattern), reason)


def _confidence(chance: float, pattern: Pattern) -> float:
    slope, shift = _CALIBRATION[pattern]
    weight = math.pow(chance, slope) * math.exp(shift)
    return round(weight / (weight + math.pow(max(0.0, 1 - chance), slope)), 3)


def _chance(odds: Odds, pattern: Pattern, reason: str) -> float:
    pairs = zip(odds.kinds, _REASONS[pattern], strict=True)
    return sum(chance for chance, its_reason in pairs if its_reason == reason)
