"""Reading the run of --against, and pairing its rows with this run's."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, occurrence_numbers
from workbench.errors import Unsettled, WorkbenchError
from workbench.options import Options
from workbench.progress import Progress
from workbench.runs.assembly import NoSuchColumn
from workbench.runs.column import Column, encode
from workbench.runs.formats.side_tables import KINDRED
from workbench.runs.joins import rows_of
from workbench.runs.loading import load_run
from workbench.runs.roles import declared_roles
from workbench.runs.run import Columns, Run

_HOLDS_PREDICTIONS = ("hyp", "pred", "probs", "logprobs")
_ABOUT_PREDICTIONS = ("grade", "probs", "logits", "score", "confidence", "logprobs")
# These speak of this run alone.
NOT_SHARED: dict[str, Any] = dict.fromkeys(("train", "tune_on", "objective", "where", "review", "corrected"))


def read_rival(main: Run, path: Path, progress: Progress) -> Run:
    return _with_own_outputs(_read(main, path, progress))


def _read(main: Run, path: Path, progress: Progress) -> Run:
    """The other file stands in for the one that holds this run's predictions."""
    is_whole_run = path.suffix.lower() == ".toml" or (path / "run.toml").is_file()
    base = replace(
        main.given if is_whole_run else main.options, against=(), card=(), task=main.task, **NOT_SHARED
    )
    base = replace(base, split=main.split) if "split" in main.columns else base
    side = None if is_whole_run else next((name for name in _HOLDS_PREDICTIONS if getattr(base, name)), None)
    without = base if side == "hyp" else replace(base, hyp=None, pred=None, probs=None, logprobs=None)
    if side:
        return load_run(Options.parse({side: path}).over(without), progress)
    try:
        return _alone(replace(without, run=path), progress)
    except Unsettled as question:
        if is_whole_run or not {"gold", "reference"} & set(question.roles) or base.run is None:
            raise
        # It holds only predictions.
        roles = set(question.columns.roles) if isinstance(question.columns, Columns) else set()
        has_only_scores = "pred" not in roles and roles & set(KINDRED["probs"])
        side = "hyp" if main.task == "generation" else "probs" if has_only_scores else "pred"
        return load_run(Options.parse({side: path}).over(base), progress)


def _alone(options: Options, progress: Progress) -> Run:
    """`--col` speaks of this run's file. Where the other has no such column, its usual names apply."""
    try:
        return load_run(options, progress)
    except NoSuchColumn as error:
        others = tuple(pair for pair in declared_roles(options.col) if pair[0] != error.role)
        if len(others) == len(options.col):
            raise
        return _alone(replace(options, col=others), progress)


def _with_own_outputs(run: Run) -> Run:
    """Grades and scores that --with joins are of the first run's predictions."""
    joined = {str(each) for each in run.options.with_}
    if not any(
        str(run.columns[role].file) not in joined for role in ("pred", "hypothesis") if role in run.columns
    ):
        return run
    own = {
        role: columns
        for role, columns in run.columns.roles.items()
        if role not in _ABOUT_PREDICTIONS or str(columns[0].file) not in joined
    }
    return replace(run, columns=Columns(own, run.columns.metadata))


def matching_rows(main: Run, other: Run) -> Ints:
    """For each example, its row in the other run, or -1. By ID, else by text, else by position at equal length."""
    if main.has_ids and other.has_ids:
        return rows_of(main.columns["id"], other.columns["id"])
    role = next(
        (role for role in ("text", "reference") if role in main.columns and role in other.columns), None
    )
    if role is not None:
        return rows_of(*(_numbered(run.columns[role]) for run in (main, other)))
    if main.has_ids == other.has_ids and len(main) + main.unlabelled == len(other) + other.unlabelled:
        return rows_of(main.columns["id"], other.columns["id"])
    if len(main) != len(other):
        raise WorkbenchError(
            "It has {theirs:,} examples and this run {ours:,}, with no IDs or texts to pair them by.",
            "Give both runs an id column.",
            file=other.path,
            theirs=len(other),
            ours=len(main),
        )
    return np.arange(len(main))


def _numbered(texts: Column) -> Column:
    """Each text with the number of its occurrence, so that repeats pair in order."""
    strings = pc.utf8_trim_whitespace(texts.strings).cast(pa.large_string())
    counts = pa.array(occurrence_numbers(encode(strings)[0])).cast(pa.large_string())
    return replace(
        texts, values=pc.binary_join_element_wise(counts, strings, pa.scalar(":", pa.large_string()))
    )
