"""X: search queries for a study's terms. Every post that matches is paid for."""

from collections.abc import Mapping, Sequence

from stereometer.config.groups import Group

RECENT_LIMIT = 512
ARCHIVE_LIMIT = 1024

# Search has returned no reposts since May 2026. Leaving them out makes earlier dates comparable.
_FILTERS = "lang:en -is:retweet"
_ANY_VERB = {"subject", "general"}


def pack_queries(groups: Mapping[str, Group], verbs: Sequence[str], *, limit: int) -> list[str]:
    packs: list[list[str]] = []
    for phrase in phrases(groups, verbs):
        if packs and len(_query([*packs[-1], phrase]).encode()) <= limit:
            packs[-1].append(phrase)
        else:
            packs.append([phrase])
    return [_query(pack) for pack in packs]


def phrases(groups: Mapping[str, Group], verbs: Sequence[str]) -> list[str]:
    """Leaves out one that another covers, as "women are" covers "black women are"."""
    wanted = {
        " ".join(f"{term} {verb}".replace('"', " ").replace("\\", " ").lower().split())
        for group in groups.values()
        for term in group.terms
        for verb in ([""] if group.pattern in _ANY_VERB else verbs)
    }
    return sorted(phrase for phrase in wanted if wanted.isdisjoint(_parts(phrase)))


def _parts(phrase: str) -> set[str]:
    words = phrase.split()
    ends = range(len(words) + 1)
    return {" ".join(words[start:end]) for end in ends for start in range(end)} - {phrase}


def _query(pack: Sequence[str]) -> str:
    return "({}) {}".format(" OR ".join(f'"{phrase}"' for phrase in pack), _FILTERS)
