"""Names that tell runs apart."""

from collections import Counter
from collections.abc import Sequence

from workbench.core.run import Run


def told_apart(runs: Sequence[Run]) -> list[str]:
    """Runs of one name get as many of their folders as it takes."""
    names = [run.name for run in runs]
    for name in (name for name, count in Counter(names).items() if count > 1):
        alike = {i: run for i, run in enumerate(runs) if run.name == name}
        # A run with a `run.toml` is called after its folder, which several files may share.
        folders = {i: run.manifest.resolve().parent for i, run in alike.items() if run.manifest}
        sharing = Counter(folders.values())
        places = {
            i: folders[i] if i in folders and sharing[folders[i]] == 1 else run.path
            for i, run in alike.items()
        }
        paths = {i: place.absolute().parts for i, place in places.items() if place}
        lengths = range(1, max(map(len, paths.values()), default=0) + 1)
        distinct = len(set(paths.values()))
        length = next((n for n in lengths if len({parts[-n:] for parts in paths.values()}) == distinct), 1)
        for i, parts in paths.items():
            names[i] = "/".join(parts[-length:]).replace("//", "/")
    return names
