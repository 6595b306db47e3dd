"""Measure how social groups are talked about.

The names in `__all__` are the public API. Every module inside the package is internal.
"""

from typing import TYPE_CHECKING, Any

from stereometer.errors import StereometerError

if TYPE_CHECKING:
    from stereometer.study import Study, extract, score

__all__ = ["StereometerError", "Study", "extract", "score"]


def __getattr__(name: str) -> Any:
    # On first use, so that `stereometer --help` does not wait for pandas.
    if name in __all__:
        from stereometer import study

        return getattr(study, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
