"""Which scorer a study uses."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from stereometer.config.section import AnyCase, Section

Method = Literal["builtin", "polar", "paper"]

PAPER_ENCODER = "sentence-transformers/roberta-large-nli-mean-tokens"


class ScorerSettings(Section):
    method: Annotated[Method, AnyCase] = Field(
        default="builtin",
        description="'builtin' is the fine-tuned model. 'polar' is the method of Fraser et al. on "
        f"the encoder in `model`, and 'paper' is that method on theirs, {PAPER_ENCODER}.",
    )
    model: str | None = Field(default=None, min_length=1, examples=["intfloat/e5-small-v2"])
    """For 'polar', a sentence-transformers model, by name or folder. For 'builtin', a folder made
    by `stereometer model train`, to use in place of the shipped model."""
    revision: str | None = Field(
        default=None, min_length=1, examples=["ffb93f3bd4047442299a41ebb6fa998a38507c52"]
    )
    """For 'polar' and 'paper', the encoder's commit on the model hub. Set it so that an update
    there cannot change your scores."""
    lexicon: str | None = Field(default=None, min_length=1, examples=["seeds.csv"])
    """For 'polar' and 'paper', a CSV file of seed adjectives, with the columns word, warmth and
    competence. Unset, seeds come from the built-in lexicon."""

    @property
    def encoder(self) -> str:
        """What the paper's method embeds sentences with."""
        return self.model or PAPER_ENCODER

    def encoder_folder(self, study: Path) -> Path | None:
        """Where the encoder is, unless its name is for the model hub."""
        path = study / Path(self.encoder).expanduser()
        return path if path.is_dir() else None

    @model_validator(mode="after")
    def _check_method(self) -> Self:
        if self.method == "polar" and self.model is None:
            raise ValueError(
                "The method 'polar' needs an encoder. Set `model`, such as intfloat/e5-small-v2"
            )
        if self.method == "paper" and self.model is not None:
            raise ValueError(
                f"The method 'paper' has its own encoder. To use {self.model!r}, choose 'polar'"
            )
        if self.method == "builtin" and (self.lexicon or self.revision):
            raise ValueError(
                "The method 'builtin' takes no `lexicon` or `revision`. Remove the line, or "
                "choose 'polar'"
            )
        return self
