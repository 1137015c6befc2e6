"""Find out what a model gets wrong, why, and what to change first."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.api import Evaluation, Result, load
    from workbench.errors import WorkbenchError

__all__ = ["Evaluation", "Result", "WorkbenchError", "load"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command can draw its first frame before pandas is loaded.
    if name in __all__:
        from workbench import api

        return getattr(api, name)
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")
