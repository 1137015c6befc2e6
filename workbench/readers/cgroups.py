"""The memory limit that Linux's control groups set, as containers, systemd and cluster schedulers do."""

import os
import re
from collections.abc import Iterator
from pathlib import Path


def memory_limit(process: Path = Path("/proc/self")) -> int | None:
    """The lowest limit of the process's group and those above it, in version 1 or 2."""
    texts = (_text(file).strip() for file in _limit_files(process))
    return min((int(text) for text in texts if text.isdecimal()), default=None)


def _limit_files(process: Path) -> Iterator[Path]:
    groups: dict[str, Path] = {}
    for _, controllers, group in re.findall(r"(?m)^(\d+):([^:\n]*):(.*)$", _text(process / "cgroup")):
        groups |= dict.fromkeys(controllers.split(","), Path(group))
    mounts = re.findall(
        r"(?m)^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S+ (\S+)$", _text(process / "mountinfo")
    )
    for root, place, kind, options in mounts:
        if kind == "cgroup2":
            group, name = groups.get(""), "memory.max"
        else:
            group, name = (
                groups.get("memory") if "memory" in options.split(",") else None,
                "memory.limit_in_bytes",
            )
        if group is not None:
            # A container often has only its own part of the tree mounted.
            top = _unescaped(root)
            below = (
                group.relative_to(top) if group.is_relative_to(top) and ".." not in group.parts else Path()
            )
            yield from (_unescaped(place) / each / name for each in (below, *below.parents))


def _unescaped(path: str) -> Path:
    return Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path))


def _text(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes())
    except OSError:
        return ""
