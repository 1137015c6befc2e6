"""Making the program start and end sooner."""

import atexit
import gc
import os
import sys
from importlib.machinery import ModuleSpec
from typing import NoReturn


def tune_memory() -> None:
    """For a process that is only this program, before Arrow is imported."""
    # Huge pages make Arrow's allocator clear, and fault in, far more memory than a parse uses.
    os.environ.setdefault("MIMALLOC_ALLOW_THP", "0")
    gc.set_threshold(50_000)  # Imports and runs make many objects and few cycles.


def exit_at_once(status: int) -> NoReturn:
    """Python would first wait for any pool of threads that cancelled work is still in, and then free the run."""
    atexit._run_exitfuncs()
    os._exit(status)


class _WithoutPandas:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)
        return None


def load_arrow() -> None:
    """Arrow imports pandas at its first array, only to ask whether the values are a pandas object.

    A process that has not imported pandas has none, and Arrow, which asks once, has no setting to skip it. This stays
    because it pays: importing pandas takes a third of a second. It can still be imported afterwards.
    """
    import pyarrow as pa

    sys.meta_path.insert(0, finder := _WithoutPandas())
    try:
        pa.scalar(0)
    finally:
        sys.meta_path.remove(finder)
