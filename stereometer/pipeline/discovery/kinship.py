"""Which of a study's groups a term may belong with.

This goes by the words, since their use misleads: nothing is used more like "men" than "women".
"""

from collections.abc import Mapping

from stereometer.config.groups import Group
from stereometer.pipeline import names
from stereometer.pipeline.discovery.kinds import ANYONE, singular

_SYNONYMS = """
woman female lady gal girl chick, man male guy dude gentleman bloke boy, child kid,
mother mom mum, father dad, old older elderly elder senior pensioner retiree boomer,
young younger youth youngster, teenager teen adolescent, millennial millenial, rich wealthy,
fat obese overweight, thin skinny, white caucasian, hispanic latino latina latinx, jew jewish,
muslim moslem islamic, british brit briton, australian aussie, swede swedish, scot scottish,
turk turkish, gay homosexual, straight heterosexual, trans transgender transsexual,
immigrant migrant, democrat dem, liberal lib, leftist lefty, cop police policeman,
doctor physician, lawyer attorney, professor prof lecturer, teacher educator,
student undergrad, journalist reporter, programmer developer dev coder, soldier troop
"""
_USUAL = {word: row.split()[0] for row in _SYNONYMS.split(",") for word in row.split()}
_EMPTY = ANYONE | {"the", "folk", "citizens"}


def kindred_groups(term: str, groups: Mapping[str, Group]) -> list[str]:
    """Those that list it, or else those with a term that means much the same."""
    if listing := [name for name, group in groups.items() if term in group.terms]:
        return listing
    core = _core(term)
    return [
        name
        for name, group in groups.items()
        if any(_is_kin(core, _core(other)) for other in group.terms)
    ]


def _core(term: str) -> tuple[str, ...]:
    words = (singular(word) for word in term.replace("-", " ").split() if word not in _EMPTY)
    return tuple(dict.fromkeys(_USUAL.get(word, word) for word in words))


def _is_kin(core: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """ "College students" go with "students", but "white women" are a group of their own."""
    return bool(other) and (core == other or (core[1:] == other and not names.is_modifier(core[0])))
