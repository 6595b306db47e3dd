"""Which scorer a study uses."""

from typing import Annotated, Literal

from pydantic import Field

from stereometer.config.section import AnyCase, Section


class ScorerSettings(Section):
    method: Annotated[Literal["builtin", "polar", "paper"], AnyCase] = Field(
        default="builtin", description="'builtin', 'polar' or 'paper'."
    )
