"""Names that tell runs apart."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from workbench.core.run import Run


def told_apart(runs: Sequence[Run]) -> list[str]:
    """Runs of one name get as many of their folders as it takes."""
    names = [run.name for run in runs]
    for name in (name for name, count in Counter(names).items() if count > 1):
        paths = {
            i: place.absolute().parts
            for i, run in enumerate(runs)
            if run.name == name and (place := _place(run))
        }
        lengths = range(1, max(map(len, paths.values()), default=0) + 1)
        distinct = len(set(paths.values()))
        length = next((n for n in lengths if len({parts[-n:] for parts in paths.values()}) == distinct), 1)
        for i, parts in paths.items():
            names[i] = "/".join(parts[-length:]).replace("//", "/")
    return names


def _place(run: Run) -> Path | None:
    """A run with a `run.toml` is called after its folder."""
    return run.path if run.manifest is None else run.manifest.resolve().parent
