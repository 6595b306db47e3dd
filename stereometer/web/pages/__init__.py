"""The app's pages. Each file has one `blueprint`, named as the file is."""

from typing import NamedTuple

MODULES = [
    "home",
    "read",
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


TABS = [
    Tab("Explore", "home.home", ("home",)),
    Tab("Read", "read.read", ("read",)),
    Tab("Set up", "files.choose", ("files", "jobs", "groups", "live")),
]
