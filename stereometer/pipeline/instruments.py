"""Name the instrument that a study's settings describe, without loading it."""

import hashlib
import json
from pathlib import Path

from stereometer.config.schema import Config
from stereometer.pipeline.filter.parser import parser_identity
from stereometer.pipeline.filter.reasons import RULES_VERSION
from stereometer.pipeline.scoring.scorer import scorer_identity
from stereometer.records import Instrument


def instruments_of(config: Config, *, folder: Path) -> list[Instrument]:
    """One for each group, so that adding a group leaves the other series valid."""
    common = {
        "parser": parser_identity(config.filter.parser),
        "rules": str(RULES_VERSION),
        "scorer": scorer_identity(config.scorer, folder=folder),
        "stances": ", ".join(sorted(set(config.filter.stances))),
        "aspects": ", ".join(sorted(set(config.filter.aspects))),
    }
    instruments = []
    for name, group in config.groups.items():
        parts = common | {"terms": ", ".join(sorted(group.terms)), "pattern": group.pattern}
        if group.drop_contrast and group.versus:
            parts["contrast"] = ", ".join(sorted(config.groups[group.versus].terms))
        digest = hashlib.sha256(json.dumps([name, parts], sort_keys=True).encode())
        instruments.append(Instrument(digest.hexdigest()[:12], name, parts))
    return instruments
