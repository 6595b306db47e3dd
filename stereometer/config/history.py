"""Word lists for the historical analyses."""

from stereometer.config.section import Section


class HistorySettings(Section):
    pass
