"""From the paths and patterns that name several runs, to the first run and those that it is compared with."""

import glob
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.core.column_names import natural_key
from workbench.errors import WorkbenchError
from workbench.options import CONLL_SUFFIXES, SUFFIXES, Options

MOST_RUNS = 200
_OUTPUT_OPTIONS = ("hyp", "pred", "probs", "logprobs")


def matches(path: Path) -> list[Path]:
    """The files of a pattern, with step 200 before step 1000. A file that has such a name is itself."""
    if os.path.lexists(path) or not glob.has_magic(str(path)):
        return [path]
    if not (found := glob.glob(str(path), recursive=True)):  # noqa: PTH207 (the pattern may be absolute)
        raise WorkbenchError("No file matches this pattern.", file=path)
    return [Path(each) for each in sorted(found, key=natural_key)]


def _expanded(paths: Iterable[Path]) -> list[Path]:
    return [each for path in paths for each in matches(path)]


def _is_bare(path: Path) -> bool:
    """Whether its name says that it holds answers alone, and is no table or folder of a run."""
    suffixes = set(map(str.lower, path.suffixes))
    return path.is_file() and suffixes.isdisjoint({*SUFFIXES, *CONLL_SUFFIXES, ".toml"})


def with_runs(options: Options, words: Sequence[Path] = ()) -> Options:
    """The first of `words` is the run, unless an option names its answers and the words are more of their kind."""
    paths, seeds = _expanded(words), _expanded(pattern for _, pattern in options.seeds)
    outputs = next((path for name in _OUTPUT_OPTIONS if (path := getattr(options, name))), None)
    if not (paths or options.run or outputs):
        paths = seeds
    if paths and not options.run:
        first, has_others = paths[0], bool(paths[1:] or options.against)
        is_alike = outputs and (
            first.name == outputs.name or (_is_bare(first) and first.suffix == outputs.suffix)
        )
        if (
            not outputs
            and has_others
            and (options.ref or options.gold)
            and _is_bare(first)
            and first.suffix != ".npy"
        ):
            options = options.but(**{"hyp" if options.ref else "pred": first})
        elif not is_alike:
            options = replace(options, run=first)
    own = next((path for name in (*_OUTPUT_OPTIONS, "run") if (path := getattr(options, name))), None)
    others = [
        *_expanded(options.against),
        *(each for each in paths if each != options.run or each is not paths[0]),
        *seeds,
    ]
    # A pattern often matches the baseline too. Only a run that is set against itself alone keeps that.
    distinct = {os.path.realpath(each): each for each in reversed(others)}
    against = [each for each in dict.fromkeys(others) if distinct[os.path.realpath(each)] == each]
    if own is not None:
        rest = [each for each in against if os.path.realpath(each) != os.path.realpath(own)]
        against = rest if rest or not (options.against or paths[1:]) else against
    if len(against) >= MOST_RUNS:
        cause = "These are {count:,} runs, past the limit of {most:,}."
        raise WorkbenchError(cause, count=len(against) + 1, most=MOST_RUNS)
    return replace(options, against=tuple(against))
