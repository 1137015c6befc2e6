"""Reading the run of --against, and pairing its rows with this run's."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, occurrence_numbers
from workbench.core.column import Column, encode
from workbench.core.run import Columns, Run
from workbench.core.task.task import Task
from workbench.errors import NeedsInput, WorkbenchError
from workbench.options import Options
from workbench.progress import Progress
from workbench.readers.assembly import NoSuchColumn
from workbench.readers.formats.side_tables import KINDRED
from workbench.readers.hints import hints
from workbench.readers.keys import rows_of
from workbench.readers.loading import load_run
from workbench.readers.pairs import named
from workbench.readers.roles import declared_roles
from workbench.readers.shared_keys import shared_key
from workbench.readers.tagged import Sample
from workbench.tasks import TASKS

_HOLDS_PREDICTIONS = ("hyp", "pred", "probs", "logprobs")
_ABOUT_PREDICTIONS = ("grade", "probs", "logits", "score", "confidence", "logprobs")


def shared_options(options: Options) -> Options:
    """The options without those that speak of one run alone."""
    return options.but(
        **{name: () if spec.repeats else None for name, spec in TASKS.specs.items() if not spec.is_shared}
    )


def read_compared(main: Task, path: Path, progress: Progress) -> Run:
    return _with_own_outputs(_read(main, path, progress))


def _read(task: Task, path: Path, progress: Progress) -> Run:
    """The other file stands in for the one that holds this run's predictions."""
    main = task.run
    is_whole_run = path.suffix.lower() == ".toml" or (path / "run.toml").is_file()
    base = replace(shared_options(main.given if is_whole_run else main.options), card=(), task=main.task)
    base = replace(base, split=main.split) if "split" in main.columns else base
    side = None if is_whole_run else next((name for name in _HOLDS_PREDICTIONS if getattr(base, name)), None)
    without = base if side == "hyp" else replace(base, hyp=None, pred=None, probs=None, logprobs=None)
    if side:
        return load_run(Options.parse({side: path}).over(without), TASKS, progress)
    try:
        run = _alone(replace(without, run=path), progress)
        # Its inputs may pass for gold by their values, in a file that holds only predictions.
        ours, theirs = (named(each.columns, "gold") for each in (main, run))
        if (
            is_whole_run
            or not (ours and theirs)
            or ours.name == theirs.name
            or hints(theirs.name).gold
            or base.run is None
            or base.col
        ):
            return run
        return load_run(Options.parse({task.output_option: path}).over(base), TASKS, progress)
    except NeedsInput as question:
        # A tagger's one column of tags has no name to say which it is.
        gold = question.columns.get("gold") if isinstance(question.columns, Columns) else None
        lacks_gold = {"gold", "reference"} & set(question.roles) or (gold and Sample(gold).is_tagged)
        if is_whole_run or not lacks_gold or base.run is None:
            raise
        # It holds only predictions.
        roles = set(question.columns.roles) if isinstance(question.columns, Columns) else set()
        has_only_scores = "pred" not in roles and roles & set(KINDRED["probs"])
        side = "probs" if has_only_scores and task.output_option == "pred" else task.output_option
        return load_run(Options.parse({side: path}).over(base), TASKS, progress)


def _alone(options: Options, progress: Progress) -> Run:
    """`--col` speaks of this run's file. Where the other has no such column, its usual names apply."""
    try:
        return load_run(options, TASKS, progress)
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
    roles = {
        role: columns
        for role, columns in run.columns.roles.items()
        if role not in _ABOUT_PREDICTIONS or str(columns[0].file) not in joined
    }
    return replace(run, columns=Columns(roles, run.columns.metadata))


def matching_rows(main: Run, other: Run) -> Ints:
    """For each example, its row in the other run, or -1. By ID, text or another key, or else by position."""
    if main.has_ids and other.has_ids:
        ours, theirs = main.columns["id"], other.columns["id"]
        return np.arange(len(main)) if ours.values.equals(theirs.values) else rows_of(ours, theirs)
    role = next(
        (role for role in ("text", "reference") if role in main.columns and role in other.columns), None
    )
    if role is not None:
        return rows_of(*(_numbered(run.columns[role]) for run in (main, other)))
    sides = [
        Columns({"id": run.columns.roles["id"]} if run.has_ids else {}, run.columns.metadata)
        for run in (main, other)
    ]
    if (
        all(each.all for each in sides)
        and "id" not in main.stated
        and (key := shared_key(sides[0], sides[1], main.notices))
    ):
        return rows_of(*key)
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
