"""Find out what a model gets wrong, and whether it matters."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.api import Evaluation, load
    from workbench.errors import WorkbenchError

__all__ = ["Evaluation", "WorkbenchError", "load"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command can draw its first frame before pandas is loaded.
    if name in __all__:
        from workbench import api

        return getattr(api, name)
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")
