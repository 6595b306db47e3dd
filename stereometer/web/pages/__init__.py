"""The app's pages. Each file has one `blueprint`, named as the file is."""

from typing import NamedTuple

MODULES = [
    "explore",
    "read",
    "corrections",
    "validate",
    "files",
    "new",
    "jobs",
    "groups",
    "live",
]


class Tab(NamedTuple):
    """An entry of the navigation."""

    label: str
    endpoint: str
    # Whose pages it stands for.
    blueprints: tuple[str, ...]
    needs_study: bool = True
    # The filters in the address go along to it.
    is_filtered: bool = False


TABS = [
    Tab("Explore", "explore.home", ("explore",), is_filtered=True),
    Tab("Read", "read.read", ("read",), is_filtered=True),
    Tab("Corrections", "corrections.log", ("corrections",)),
    Tab("Validate", "validate.overview", ("validate",)),
    Tab("Set up", "files.choose", ("files", "jobs", "groups", "live")),
]
