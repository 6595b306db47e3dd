"""Word lists and coverage limits for the historical analyses."""

from pydantic import Field

from stereometer.config.section import Section


class HistorySettings(Section):
    traits: str | None = Field(default=None, min_length=1, examples=["traits.txt"])
    """A file of traits, one a line. Unset, the built-in lexicon's traits are used."""
    norms: str | None = Field(default=None, min_length=1, examples=["warriner-norms.csv"])
    """The valence norms of Warriner et al. (2013). Unset, valence comes from the built-in
    lexicon."""
    min_labels: int = Field(default=3, ge=1)
    """A group's figures for a period need vectors for this many of its labels, or for half of a
    short list."""
    min_words: int = Field(default=20, ge=5)
    """A correlation needs this many traits or words."""
    min_voices: int = Field(default=30, ge=2)
    """With fewer voices, a report does not say that a trait has faded or is new."""
    corpus: str | None = Field(default=None, min_length=1, examples=["eng-all"])
    """The corpus that reports compare posts with. Unset, it is the imported one with the most
    periods, or else a trained one."""
    url: str = Field(
        default="http://snap.stanford.edu/historical_embeddings/", pattern=r"^https?://[!-~]+$"
    )
    """The folder that `history import` downloads HistWords from."""
