"""Name the instrument that a study's settings describe, without loading it."""

import hashlib
import json
from pathlib import Path

from stereometer.config.schema import Config, FilterSettings
from stereometer.pipeline import names
from stereometer.pipeline.filter.parser import parser_identity
from stereometer.pipeline.filter.reasons import RULES_VERSION
from stereometer.pipeline.models import READER_FILES, digest, model_folder
from stereometer.pipeline.scoring.scorer import scorer_identity
from stereometer.records import Instrument

_SETTINGS = ("terms", "pattern", "contrast", "stances", "aspects")


def instruments_of(config: Config, *, folder: Path) -> list[Instrument]:
    """One for each group, so that adding a group leaves the other series valid."""
    model = model_folder(config.filter.reader, READER_FILES, folder=folder)
    reader = digest(model / name for name in READER_FILES)
    common = {
        "parser": parser_identity(config.filter.parser),
        "rules": str(RULES_VERSION),
        "reader": f"{'supplied' if config.filter.reader else 'builtin'} {reader}",
        "names": names.identity(),
        "scorer": scorer_identity(config.scorer, folder=folder),
        "stances": ", ".join(sorted(set(config.filter.stances))),
        "aspects": ", ".join(sorted(set(config.filter.aspects))),
    }
    scorer = config.scorer
    supplied = bool(scorer.model if scorer.method == "builtin" else scorer.lexicon)
    instruments = []
    for name, group in config.groups.items():
        parts = common | {"terms": ", ".join(sorted(group.terms)), "pattern": group.pattern}
        if group.drop_contrast and group.versus:
            parts["contrast"] = ", ".join(sorted(config.groups[group.versus].terms))
        instruments.append(Instrument(_id(name, parts), name, parts, supplied))
    return instruments


def absent(group: str) -> Instrument:
    """Stands for a group that has left study.toml, so that its posts can be found again."""
    return Instrument(_id(group, {}), group, {})


def changes(old: Instrument, new: Instrument) -> list[str]:
    """The parts that differ. A group that leaves or comes back has changed in none."""
    parts = old.parts | new.parts if old.parts and new.parts else {}
    return sorted(part for part in parts if old.parts.get(part) != new.parts.get(part))


def users_changes(old: Instrument, new: Instrument) -> list[str]:
    """The parts that differ through study.toml or the user's files, and not through a release."""

    def is_users(part: str) -> bool:
        # The parser's name ends in a version, and a model's in a digest.
        before, now = (each.parts.get(part, "").rpartition(" ")[0] for each in (old, new))
        if part == "parser":
            return not before == now == FilterSettings().parser
        if part == "scorer":
            return before != now or old.supplied or new.supplied
        return part in _SETTINGS or (part == "reader" and "supplied" in {before, now})

    return list(filter(is_users, changes(old, new)))


def _id(group: str, parts: dict[str, str]) -> str:
    return hashlib.sha256(json.dumps([group, parts], sort_keys=True).encode()).hexdigest()[:12]
