"""The fields of a run that no threshold or tag changes."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np
import pyarrow.compute as pc

from workbench.privacy import Door
from workbench.query.fields import Field, Ids, Numbers, Values
from workbench.runs.column import Column
from workbench.runs.run import Run
from workbench.tasks.protocol import Task
from workbench.workspace import review_names
from workbench.workspace.identity import Identity


class RunFields:
    """Each is made once."""

    def __init__(self, run: Run, task: Task, identity: Identity, computed: Sequence[str]) -> None:
        self.size = len(run)
        self._run = run
        self.texts = {name: Values(column, is_prose=True) for name, column in task.texts.items()}
        taken = {"id", *self.texts, *computed, *review_names.NAMES, *["change"] * bool(run.options.against)}
        carried = [run.columns[role] for role in ("group", "split", "grade") if role in run.columns]
        # A file's own `wer` or `note` must not pass for the one worked out here.
        self.metadata: dict[str, Column] = {
            f"meta.{column.name}" if column.name.casefold() in taken else column.name: column
            for column in (*run.columns.metadata, *carried)
            if not (column.name == "grade" and "grade" in computed)
        }
        makers: dict[str, Callable[[], Field]] = {
            "id": lambda: Ids(Values(run.columns["id"]), identity.find),
            **{name: partial(self.texts.__getitem__, name) for name in self.texts},
            **{name: partial(Values, column) for name, column in self.metadata.items()},
        }
        for role in ("group", "split"):
            if role in run.columns:
                makers.setdefault(role, partial(Values, run.columns[role]))
        if task.texts and "length" not in map(str.casefold, makers):
            makers["length"] = partial(_word_counts, next(iter(task.texts.values())))
        self.makers: Mapping[str, Callable[[], Field]] = {
            name: cache(maker) for name, maker in makers.items()
        }

    def is_hidden(self, name: str, door: Door) -> bool:
        """Whether redaction hides most of a metadata column, going by some of its values."""
        column = self.metadata.get(name) or (
            self._run.columns.get(name) if name in ("group", "split") else None
        )
        if door.raw or column is None:
            return False
        rows = np.flatnonzero(~column.blank)
        sample = column.take(rows[:: max(1, len(rows) // 20)]).strings.to_pylist()
        return 4 * sum(bool(door.policy.cell_spans(column.name, each)) for each in sample) > len(sample)


def _word_counts(column: Column) -> Field:
    words = pc.list_value_length(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(column.strings)))
    return Numbers(np.where(column.blank, 0, words.to_numpy()))
