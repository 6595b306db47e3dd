"""The `stereometer` command. It parses and prints, and the public API does the rest.

Write `stereometer.Study` inside a command: importing that name would make help wait for pandas.
"""

from importlib import import_module

from stereometer.cli.app import run_app as main

__all__ = ["main"]

# Importing a module registers its commands. Help lists them in this order.
for _module in (
    "demo",
    "serve",
    "init",
    "replay",
    "inspect",
    "discover",
    "run",
    "backfill",
    "report",
    "alerts",
    "status",
    "export",
    "view",
    "score",
    "extract",
    "correct",
    "validate",
    "cite",
    "rescore",
    "forget",
    "history",
    "model",
):
    import_module(f"{__name__}.{_module}")
