"""Another run, joined to this one example by example."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints, Mask
from workbench.errors import Message, Notices, WorkbenchError
from workbench.progress import Progress
from workbench.runs.column import Column, to_mask
from workbench.runs.other_run import NOT_SHARED, matching_rows, read_rival
from workbench.runs.splits import standard_name
from workbench.tasks.classification import Classification
from workbench.tasks.labelled import Labelled
from workbench.tasks.multilabel import Multilabel
from workbench.tasks.protocol import Task
from workbench.tasks.regression import Regression
from workbench.workspace.carrying import Carry

if TYPE_CHECKING:
    from workbench.workspace.workspace import Workspace


class Rival:
    """Its rows are in this run's order. Those outside `shared` only fill the place, and are never compared."""

    def __init__(self, main: "Workspace", path: Path, progress: Progress) -> None:
        run = read_rival(main.run, path, progress)
        self.name = run.name if run.name != main.run.name else str(path)
        rows = matching_rows(main.run, run)
        aligned = replace(
            run,
            columns=run.columns.take(np.maximum(rows, 0)),
            options=replace(run.options, against=(), **NOT_SHARED),
            notices=Notices(choices=run.notices.choices),
            train=None,
            shared_positive=main.task.positive_label if isinstance(main.task, Classification) else None,
        )
        self.workspace = type(main)(aligned, progress)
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
        if not self.shared.all() and "reference" in main.run.columns:
            # CIDEr weighs words by all the references, so the places that are only filled must not differ.
            columns = aligned.columns.with_role("reference", *main.run.columns.roles["reference"])
            self.workspace = type(main)(replace(aligned, columns=columns, notices=Notices()), progress)
        _measure_alike(main.task, self.workspace.task)
        self.carry = Carry(main, self.workspace)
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
        ours, theirs = main.run, self.workspace.run
        if "text" in ours.columns and "text" in theirs.columns:
            reworded = self.shared & ~_same_text(ours.columns["text"], theirs.columns["text"])
            if reworded.any():
                text = "{count:,} example(s) (has|have) another text in {name}, and (is|are) still compared: {ids}."
                yield Message(text, count=int(reworded.sum()), name=self.name, ids=ids(reworded))
        if ours.split and theirs.split and standard_name(ours.split) != standard_name(theirs.split):
            yield Message(
                "This is the {a} split, and {name} is the {b} split.",
                a=ours.split,
                b=theirs.split,
                name=self.name,
            )
        if ("grade" in ours.columns) != ("grade" in theirs.columns) and ours.task == "generation":
            yield Message(
                "Only one run is graded, so fixed and broken set grades against word edits. See --error-when."
            )


def _measure_alike(ours: Task, theirs: Task) -> None:
    """Where a measure depends on the whole run, the first run's holds for both."""
    if isinstance(ours, Regression) and isinstance(theirs, Regression):
        theirs.cut_at(ours.mae)
    if isinstance(ours, Multilabel) and isinstance(theirs, Multilabel):
        theirs.width = ours.width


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
            same &= _same_text(ours.texts.get(name), theirs.texts.get(name))
    return same


def _same_text(*sides: Column | None) -> Mask:
    trimmed = (pa.scalar("") if each is None else pc.utf8_trim_whitespace(each.strings) for each in sides)
    return to_mask(pc.equal(*(each.cast(pa.large_string()) for each in trimmed)))


def places_in(ours: Labelled, theirs: Labelled) -> Ints:
    """For each of their columns, ours of that name, or -1."""
    return np.array(
        [-1 if (found := ours.find(name)) is None else found for name in theirs.columns], np.int64
    )
