"""Another run, joined to this one example by example."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

import numpy as np

from workbench.arrays import Mask, mask_at
from workbench.core.column import same_text
from workbench.core.column_names import standard_name
from workbench.core.row_mapping import RowMapping
from workbench.core.run import Run
from workbench.core.selection import Selection
from workbench.core.task.task import Task
from workbench.core.workspace import Workspace
from workbench.errors import Message, Notices, WorkbenchError
from workbench.features.compare.reading import matching_rows, shared_options
from workbench.features.compare.scorers import score_both
from workbench.progress import Progress


class Uncompared(TypedDict):
    only_a: int
    only_b: int
    gold_differs: int


def _refuse_without_common_metric(a: Task, b: Task, path: Path) -> None:
    ours, theirs = (each.scored(each.settings) for each in (a, b))
    if not set(ours.metric_names) & set(theirs.metric_names):
        raise WorkbenchError(
            "The two runs have no metric in common: this one has {theirs}, and the first has {ours}.",
            "Give both the same kind of output, such as grades, or references and outputs.",
            file=path,
            theirs=list(theirs.headline),
            ours=list(ours.headline),
        )


class ComparedRun:
    """Another run, with its rows in this run's order. Those outside `shared` only fill the place."""

    def __init__(self, main: Workspace, run: Run, name: str, number: int, progress: Progress) -> None:
        self.name, path = name, main.run.options.against[number]
        rows = matching_rows(main.run, run)
        is_in_order = np.array_equal(rows, np.arange(len(run)))
        columns = run.columns if is_in_order else run.columns.take(np.maximum(rows, 0))
        # The weights belong to the examples, so both runs have this one's.
        roles = {role: each for role, each in columns.roles.items() if role != "weight"}
        roles |= {role: each for role, each in main.run.columns.roles.items() if role == "weight"}
        aligned = replace(
            run,
            columns=replace(columns, roles=roles),
            options=shared_options(run.options).but(**main.task.options_for(run, number)),
            notices=Notices(choices=run.notices.choices),
            train=main.run.train,  # so that its errors get their causes by the same rules
        )
        self.workspace = self.as_filed = main.sibling(aligned, progress, main.task)
        of_review = self.workspace.review_warnings
        self.present: Mask = rows >= 0
        _refuse_without_common_metric(main.task, self.workspace.task, path)
        disagrees = (rows >= 0) & ~main.task.same_gold(self.workspace.task)
        self.shared: Mask = (rows >= 0) & ~disagrees
        self.uncompared: Uncompared = {
            "only_a": int((rows < 0).sum()),
            "only_b": len(run) - int(mask_at(rows[rows >= 0], len(run)).sum()),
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
            self.workspace = main.sibling(
                replace(aligned, columns=columns, notices=Notices()), progress, main.task
            )
        if not disagrees.any():
            self.as_filed = self.workspace
        self.workspace.groups = main.groups
        self.mapping = RowMapping(main, self.workspace)
        self.is_unfinished = run.notices.is_unfinished
        said = {each.template for each in main.run.notices.warnings}
        theirs = (
            each for each in (*run.notices.warnings, *aligned.notices.warnings) if each.template not in said
        )
        self.warnings = list(self._mismatches(main, rows < 0, disagrees))
        self.warnings += [
            Message("In {name}: {what}", name=self.name, what=each) for each in (*of_review, *theirs)
        ]
        self.warnings += main.task.comparison_warnings(self.workspace.task, self.name)
        self.warnings += score_both(
            Selection(main), Selection(self.workspace), self.shared, self.name, progress
        )

    def _mismatches(self, main: Workspace, absent: Mask, disagrees: Mask) -> Iterator[Message]:
        def ids(mask: Mask) -> list[str]:
            return list(main.identity.shown(np.flatnonzero(mask)[:5], main.redactor))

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
            reworded = self.shared & ~same_text(ours.columns["text"], theirs.columns["text"])
            if reworded.any():
                text = "{count:,} example(s) (has|have) another text in {name}, and (is|are) still compared: {ids}."
                yield Message(text, count=int(reworded.sum()), name=self.name, ids=ids(reworded))
        if ours.split and theirs.split and standard_name(ours.split) != standard_name(theirs.split):
            text = "This is the {a} split, and {name} is the {b} split."
            yield Message(text, a=ours.split, b=theirs.split, name=self.name)
