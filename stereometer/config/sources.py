"""Live sources."""

from pydantic import Field

from stereometer.config.section import Section


class SourceSettings(Section):
    url: str | None = Field(default=None, description="The server to read from.")


def named_sources(tables: dict[str, object]) -> dict[str, object]:
    """Fill in what a source's name implies, before its table is checked."""
    return tables
