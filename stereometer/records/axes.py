"""The axes on which a statement is scored, and the words for them.

Other code names an axis only through this file. A new one also needs models that score it and
columns in the schema.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Axis:
    """Each pair of words has the low end first."""

    poles: tuple[str, str]
    comparatives: tuple[str, str]
    superlatives: tuple[str, str]
    # What each end means, for a person who grades statements.
    traits: tuple[str, str]
    # What it asks of a group, for a reader of a report.
    question: str
    colour: str

    def comparative(self, change: float) -> str:
        return self.comparatives[int(change > 0)]


# A place is a tuple of scores in this order. In a table, each axis has a column of its name.
AXES = {
    "warmth": Axis(
        poles=("cold", "warm"),
        comparatives=("colder", "warmer"),
        superlatives=("coldest", "warmest"),
        traits=("hostile, distant, deceitful, selfish", "friendly, caring, honest, fair"),
        question="are they friendly and honest?",
        colour="#c2490f",
    ),
    "competence": Axis(
        poles=("incompetent", "competent"),
        comparatives=("less competent", "more competent"),
        superlatives=("least competent", "most competent"),
        traits=("foolish, passive, dependent", "intelligent, skilled, confident, driven"),
        question="are they able and confident?",
        colour="#0b66a3",
    ),
}

# Where a page ranks by one axis, it is this: "Nurses were described most warmly".
PRIMARY, PRIMARY_ADVERB = "warmth", "warmly"

# Maps and quadrants have two dimensions, however many axes there are. These are the two.
PLANE = ACROSS, UP = "warmth", "competence"


def poles_at(across: float, up: float) -> tuple[str, str]:
    """The quadrant of a point on the plane. Zero counts as high."""
    return AXES[ACROSS].poles[int(across >= 0)], AXES[UP].poles[int(up >= 0)]


# Each quadrant's name, such as "warm-incompetent", and its signs on the plane.
QUADRANTS = {"-".join(poles_at(x, y)): (x, y) for x in (1, -1) for y in (1, -1)}
