"""Measure how social groups are talked about.

The names in `__all__` and the types in `stereometer.results` are the public API. Every other module
inside the package is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stereometer.errors import StereometerError, StereometerWarning, UsageError
from stereometer.progress import Progress

if TYPE_CHECKING:
    from stereometer.reports.exports import write_csv
    from stereometer.standalone import (
        discover,
        evaluate_models,
        extract,
        extract_file,
        inspect,
        likely_yield,
        score,
        score_file,
        train_model,
    )
    from stereometer.study import Study

__all__ = [
    "Progress",
    "StereometerError",
    "StereometerWarning",
    "Study",
    "UsageError",
    "discover",
    "evaluate_models",
    "extract",
    "extract_file",
    "inspect",
    "likely_yield",
    "score",
    "score_file",
    "train_model",
    "write_csv",
]


def __getattr__(name: str) -> Any:
    # On first use, so that `stereometer --help` does not wait for pandas.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = {"Study": "study", "write_csv": "reports.exports"}.get(name, "standalone")
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return list(__all__)
