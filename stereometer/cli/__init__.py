"""The `stereometer` command. Heavy imports happen inside a command, so that help is quick."""

import importlib
import pkgutil

from stereometer.cli.app import run_app


def main() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    run_app()
