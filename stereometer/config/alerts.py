"""When to alert. Whom to tell is a secret, and comes from the environment."""

from pydantic import Field

from stereometer.config.section import Section


class AlertSettings(Section):
    false_alerts_per_year: float = Field(default=1, ge=0.001, le=50)
    """The most false shift alerts to expect from each source, over all groups. To be told of
    alerts, put Apprise URLs in the environment variable STEREOMETER_NOTIFY."""
    min_effect: float = Field(default=0.2, ge=0, le=10)
    """The least change that alerts, in standard deviations between voices."""
    min_voices: int = Field(default=20, ge=10)
    """A test for a shift needs this many voices. A period with fewer is pooled with those before
    it."""
    max_pooled_periods: int = Field(default=13, ge=1, le=52)
    """How many periods such a pool may span. With 1, a thin period is not tested."""
    min_baseline: int = Field(default=4, ge=3, le=52)
    """A group is tested once it has this many earlier periods, with as many voices in all as that
    many periods of `min_voices`."""
    campaign_accounts: int = Field(default=10, ge=3)
    """This many accounts pasting one text are a campaign."""
    gap_minutes: float = Field(default=10, ge=0, le=525_600)
    """An outage or a silent stream is listed at once, and notified when it has lost this long."""
    # Not in the repr, which is part of the alerts' stamp.
    attach_brief: bool = Field(default=False, repr=False)
    """Attach the period's one-page brief to a message about a group, if its service takes files."""
    max_gap_share: float = Field(default=0.1, ge=0, le=1)
    """A period that loses a greater share of its time to gaps is not tested, and is left out of
    baselines."""
