"""Which posts a figure is narrowed to."""

from dataclasses import dataclass

# Every post has one, so figures can be split and narrowed by it as by an attribute.
SOURCE = "source"
# Intervals allow for the voices of one thread, and alerts for the mix of communities.
THREAD = "thread"
COMMUNITY = "community"


@dataclass(frozen=True, order=True)
class Condition:
    """Posts whose attribute has any of these values."""

    name: str
    values: tuple[str, ...]
    # It names no attribute, but the statement's own group, term, stance or aspect.
    own: bool = False

    def __str__(self) -> str:
        return f"{self.name}: {' or '.join(self.values)}"


# A post must meet them all.
Where = tuple[Condition, ...]


def is_recounted(having: Where) -> bool:
    """Where stances and aspects are named, those count, whatever the study counts."""
    return any(each.own and each.name == "stance" for each in having)
