"""Making the program start sooner."""

import gc
import os
import sys


def tune_memory() -> None:
    """For a process that is only this program, before Arrow is imported."""
    # Huge pages make Arrow's allocator clear, and fault in, far more memory than a parse uses.
    os.environ.setdefault("MIMALLOC_ALLOW_THP", "0")
    gc.set_threshold(50_000)  # Imports and runs make many objects and few cycles.


def load_arrow() -> None:
    """Spare the import of pandas that Arrow makes at its first array, only to ask whether that is a pandas object.

    It pays: see "Starting" in docs/performance.md. pandas can still be imported afterwards.
    """
    import pyarrow as pa

    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]
        try:
            pa.scalar(0)
        finally:
            del sys.modules["pandas"]
