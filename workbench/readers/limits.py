"""The sizes past which a run is refused."""

import os
import resource
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.readers import cgroups

ROWS = 20_000_000
CLASSES = 5_000
FIELD_BYTES = 16 * 2**20
JSON_DEPTH = 100


def check_rows(count: int, file: str, exact: bool = True) -> None:
    if count > ROWS:
        rows = f"{count:,} rows," if exact else "rows"
        cause = "It has {rows} past the limit of {limit:,}."
        raise WorkbenchError(cause, "Open a part of it.", file=file, rows=rows, limit=ROWS)


def check_memory(needed: int, file: str) -> None:
    if needed > free_memory():
        raise memory_error(file)


def memory_error(file: str) -> WorkbenchError:
    return WorkbenchError(
        "Unpacked, it is past the limit of what fits in free memory ({free:,} MB).",
        "Open a part of it, or use a larger machine.",
        file=file,
        free=free_memory() // 2**20,
    )


def free_memory() -> int:
    """Bytes that this process can still take, under the machine's, its container's and its own limits."""
    page = os.sysconf("SC_PAGE_SIZE")
    bounds = [os.sysconf("SC_PHYS_PAGES") * page]
    if available := _number_in("/proc/meminfo", after="MemAvailable:"):
        bounds.append(available * 1024)
    if (container := cgroups.memory_limit()) is not None:
        bounds.append(container)
    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    if cap != resource.RLIM_INFINITY:
        bounds.append(cap - _number_in("/proc/self/statm") * page)
    return max(0, min(bounds))


def _number_in(path: str, after: str = "") -> int:
    try:
        text = Path(path).read_text()
        return int(text[text.index(after) + len(after) :].split()[0])
    except (OSError, ValueError, IndexError):
        return 0
