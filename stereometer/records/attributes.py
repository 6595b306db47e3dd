"""Which posts a figure is narrowed to."""

from dataclasses import dataclass

# Every post has one, so figures can be split and narrowed by it as by an attribute.
SOURCE = "source"


@dataclass(frozen=True, order=True)
class Condition:
    """Posts whose attribute has any of these values."""

    name: str
    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}: {' or '.join(self.values)}"


# A post must meet them all.
Where = tuple[Condition, ...]
