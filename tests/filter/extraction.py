"""Short ways to run the real filter on invented posts."""

from stereometer.config.groups import default_groups
from stereometer.config.schema import FilterSettings
from stereometer.pipeline.filter.extractor import Extractor
from tests.studies import post


def extractor(groups=None, **settings):
    groups = groups or default_groups()
    changed = {name: group.model_copy(update=settings) for name, group in groups.items()}
    return Extractor(changed, FilterSettings())


DEFAULT = extractor()


def candidates(text, using=DEFAULT, **fields):
    return using.extract([post(1, text, **fields)])[0]


def outcomes(text, using=DEFAULT, **fields):
    return [candidate.reason or "kept" for candidate in candidates(text, using, **fields)]


def masked(text, using=DEFAULT):
    return [candidate.masked for candidate in candidates(text, using)]
