"""Another run, joined to this one example by example."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, Mask, occurrence_numbers
from workbench.errors import Message, Notices, Unsettled, WorkbenchError
from workbench.options import Options
from workbench.progress import Progress
from workbench.runs.assembly import NoSuchColumn
from workbench.runs.column import Column, encode, to_mask
from workbench.runs.formats.side_tables import KINDRED
from workbench.runs.joins import rows_of
from workbench.runs.loading import load_run
from workbench.runs.roles import declared_roles
from workbench.runs.run import Columns, Run
from workbench.tasks.classification import Classification
from workbench.tasks.labelled import Labelled
from workbench.tasks.multilabel import Multilabel
from workbench.tasks.regression import Regression
from workbench.workspace.carrying import Carry

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace

_HOLDS_PREDICTIONS = ("hyp", "pred", "probs", "logprobs")
# These speak of this run alone.
_NOT_SHARED: dict[str, Any] = dict.fromkeys(("train", "tune_on", "objective", "where", "review", "corrected"))


class Rival:
    """Its rows are in this run's order. Those outside `shared` only fill the place, and are never compared."""

    def __init__(self, main: "Workspace", path: Path, progress: Progress) -> None:
        run = _read(main.run, path, progress)
        self.name = run.name if run.name != main.run.name else str(path)
        rows = _matching_rows(main.run, run)
        aligned = replace(
            run,
            columns=run.columns.take(np.maximum(rows, 0)),
            options=replace(run.options, against=(), **_NOT_SHARED),
            notices=Notices(),
            train=None,
        )
        self.workspace = type(main)(aligned, progress)
        self.carry = Carry(main, self.workspace)
        disagrees = (rows >= 0) & ~_same_gold(main, self.workspace)
        self.shared: Mask = (rows >= 0) & ~disagrees
        self.uncompared = {
            "only_a": int((rows < 0).sum()),
            "only_b": len(run) - len(np.unique(rows[rows >= 0])),
            "gold_differs": int(disagrees.sum()),
        }
        if not self.shared.any():
            raise WorkbenchError(
                "It has no example in common with this run, with the same gold.",
                "Compare runs on one data set.",
                file=path,
            )
        self.is_unfinished = run.notices.is_unfinished
        self.warnings = [
            *self._mismatches(main, rows < 0, disagrees),
            *(
                Message("In {name}: {what}", name=self.name, what=each)
                for each in (*run.notices.warnings, *aligned.notices.warnings)
                if each.template not in {own.template for own in main.run.notices.warnings}
            ),
            *[Message("The tuned thresholds are not applied to {name}.", name=self.name)]
            * bool(main.validation),
        ]

    def _mismatches(self, main: "Workspace", absent: Mask, disagrees: Mask) -> Iterator[Message]:
        def ids(mask: Mask) -> list[str]:
            return list(main.identity.shown(np.flatnonzero(mask)[:5], main.door))

        values = {"name": self.name, "shared": int(self.shared.sum()), **self.uncompared}
        if absent.any() or self.uncompared["only_b"]:
            text = (
                "The runs cover different examples: {only_a:,} are not in {name}, and {only_b:,} only there."
            )
            yield Message(text + " {shared:,} are compared.", **values)
        if disagrees.any():
            yield Message(
                "{name} disagrees on gold in {gold_differs:,} example(s), which (is|are) not compared: {ids}.",
                ids=ids(disagrees),
                **values,
            )


def _read(main: Run, path: Path, progress: Progress) -> Run:
    """The other file stands in for the one that holds this run's predictions."""
    is_whole_run = path.suffix.lower() == ".toml" or (path / "run.toml").is_file()
    base = replace(
        main.given if is_whole_run else main.options, against=(), card=(), task=main.task, **_NOT_SHARED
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


def _matching_rows(main: Run, other: Run) -> Ints:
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


def _same_gold(main: "Workspace", other: "Workspace") -> Mask:
    ours, theirs = main.task, other.task
    if main.corrections:
        raise WorkbenchError(
            "--corrected cannot be used with --against, as the other run has no corrections."
        )
    if isinstance(ours, Classification) and isinstance(theirs, Classification):
        same = np.asarray(ours.outputs.gold == places_in(ours, theirs)[theirs.outputs.gold])
    elif isinstance(ours, Multilabel) and isinstance(theirs, Multilabel):
        same = ours.sets.gold.sum(axis=1) == theirs.sets.gold.sum(axis=1)
        for label, place in enumerate(places_in(ours, theirs)):
            same &= theirs.is_gold(label) == (ours.is_gold(place) if place >= 0 else False)
    elif isinstance(ours, Regression) and isinstance(theirs, Regression):
        same = np.isclose(ours.gold, theirs.gold, rtol=1e-6, atol=0)
    else:
        same = np.ones(len(main.run), bool)
        for name in {name for task in (ours, theirs) for name in task.texts if name.startswith("reference")}:
            sides = [
                pc.utf8_trim_whitespace(task.texts[name].strings).cast(pa.large_string())
                if name in task.texts
                else pa.scalar("", pa.large_string())
                for task in (ours, theirs)
            ]
            same &= to_mask(pc.equal(*sides))
    return same


def places_in(ours: Labelled, theirs: Labelled) -> Ints:
    """For each of their columns, ours of that name, or -1."""
    return np.array(
        [-1 if (found := ours.find(name)) is None else found for name in theirs.columns], np.int64
    )
