"""Read study.toml, and turn its mistakes into the key, the value and the fix."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from stereometer.config.groups import default_groups
from stereometer.config.schema import Config
from stereometer.errors import StereometerError
from stereometer.text import read_text

CONFIG_NAME = "study.toml"
MAX_BYTES = 1_000_000

# Errors never repeat what may be a credential pasted in the wrong place.
_SECRET_KEY = re.compile(r"token|secret|password|key|url|notify", re.IGNORECASE)
_PLAINER = {
    "tuple_type": 'Write a list, like ["a", "b"]',
    "dict_type": "This must be a table, under its own [heading]",
    "model_type": "This must be a table, under its own [heading]",
    "too_short": "This is empty. Give at least one",
    "missing": "This is missing. Add it",
}


def read_config(folder: Path) -> Config:
    path = folder / CONFIG_NAME
    if folder.is_file():
        raise StereometerError(f"{folder} is a file. Name the folder that holds {CONFIG_NAME}.")
    if not path.is_file():
        place = "the current folder" if folder == Path() else folder
        raise StereometerError(
            f"There is no {CONFIG_NAME} in {place}. Name a study with --study DIR, or start one "
            "with: stereometer init DIR"
        )
    if path.stat().st_size > MAX_BYTES:
        raise StereometerError(f"{path} is over {MAX_BYTES:,} bytes. Keep only settings in it.")
    try:
        tables = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise StereometerError(
            f'{path} is not valid TOML: {error}. Settings look like name = "text", with straight '
            "quotes, and each appears once."
        ) from None
    except RecursionError:
        raise StereometerError(f"{path} is nested too deeply. No setting nests lists.") from None
    return check_config(tables, place=str(path))


def default_config() -> Config:
    return Config(groups=default_groups())


def check_config(tables: dict[str, Any], *, place: str) -> Config:
    try:
        return Config.model_validate(tables)
    except ValidationError as error:
        mistakes = error.errors()
        # A list with one bad item is also reported as too short, which would mislead.
        causes = [m for m in mistakes if not (m["type"] == "too_short" and m["input"])]
        raise StereometerError("\n".join(f"{place}: {_explain(m)}" for m in causes)) from None


def _explain(mistake: ErrorDetails) -> str:
    keys = [str(part) for part in mistake["loc"] if not isinstance(part, int)]
    value = mistake["input"]
    if mistake["type"] == "key":
        keys.append(mistake["ctx"]["key"])
        value = mistake["ctx"]["value"]
    fix = _PLAINER.get(mistake["type"], mistake["msg"].removeprefix("Value error, "))
    fix = fix.replace("Input should be", "It must be")
    fix += "" if fix.endswith((".", "?")) else "."
    if not keys:
        return fix
    if isinstance(value, dict) or _SECRET_KEY.search(keys[-1]):
        return f"{'.'.join(keys)}: {fix}"
    return f"{'.'.join(keys)} = {json.dumps(value, default=str, ensure_ascii=False)[:120]}: {fix}"
