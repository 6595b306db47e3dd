"""Half a year of generated posts for the demo. Its last week has a shift and a copy campaign."""

import random
import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from typing import Any

WEEKS = 26
START = datetime(2025, 1, 6, tzinfo=UTC)

_MATERIAL = tomllib.loads(files(__package__).joinpath("generated.toml").read_text(encoding="utf-8"))
_ACCOUNTS = 6_000
_CAMPAIGN_ACCOUNTS = 60
_NOISE_SHARE = 0.3


def generated_groups() -> dict[str, list[str]]:
    return {name: group["terms"] for name, group in _MATERIAL["groups"].items()}


def generated_posts() -> Iterator[dict[str, str]]:
    """Posts in the plain archive format."""
    rng = random.Random(0)
    for week in range(WEEKS):
        for number, (author, text) in enumerate(_week(rng, last=week == WEEKS - 1)):
            moment = START + timedelta(weeks=week, seconds=rng.randrange(7 * 86_400))
            yield {
                "id": f"generated-{week}-{number}",
                "created_at": moment.isoformat(),
                "author": f"generated-account-{author}",
                "text": text,
            }


def _week(rng: random.Random, *, last: bool) -> Iterator[tuple[int, str]]:
    for group in _MATERIAL["groups"].values():
        talk = group.get("shifted_talk", group["talk"]) if last else group["talk"]
        volume = round(group["voices"] * rng.uniform(0.8, 1.25))
        for _ in range(volume):
            yield _account(rng), _statement(rng, group, talk)
        for _ in range(round(volume * _NOISE_SHARE)):
            frame = rng.choice(_MATERIAL["noise"] + _MATERIAL["unrelated"])
            term = rng.choice(group["terms"]).removeprefix("the ")
            yield _account(rng), frame.format(term=term, trait=rng.choice(_traits(rng, talk)))
    if last:
        for account in range(_ACCOUNTS, _ACCOUNTS + _CAMPAIGN_ACCOUNTS):
            yield account, _MATERIAL["campaign"] + rng.choice(["!", ".", "!!", " #truth", " 👇"])


def _account(rng: random.Random) -> int:
    """A few accounts write much of what is posted."""
    return int(_ACCOUNTS * rng.random() ** 2.5)


def _traits(rng: random.Random, talk: dict[str, int]) -> list[str]:
    (theme,) = rng.choices(list(talk), list(talk.values()))
    return list(_MATERIAL["traits"][theme])


def _statement(rng: random.Random, group: dict[str, Any], talk: dict[str, int]) -> str:
    traits = " and ".join(rng.sample(_traits(rng, talk), 2 if rng.random() < 0.2 else 1))
    copula = "are not " if rng.random() < 0.03 else f"are {rng.choice(_MATERIAL['degrees'])}"
    opener, ending = rng.choice(_MATERIAL["openers"]), rng.choice(_MATERIAL["endings"])
    clause = f"{rng.choice(group['terms'])} {copula}{traits}"
    if not opener or opener.endswith(". "):
        clause = clause.capitalize() if rng.random() < 0.6 else clause
    text = f"{opener}{clause}{ending}"
    return text.upper() if rng.random() < 0.02 else text
