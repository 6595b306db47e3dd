"""When to alert, and whom to tell."""

from stereometer.config.section import Section


class AlertSettings(Section):
    pass
