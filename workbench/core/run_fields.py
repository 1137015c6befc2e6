"""The fields of a run that no threshold or tag changes."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from workbench.core import review_names
from workbench.core.column import Column
from workbench.core.identity import Identity
from workbench.core.query.fields import ColumnValues, Field, Ids, Numbers
from workbench.core.run import Run
from workbench.core.text.words import SplitTexts
from workbench.redaction import Redactor

_SHOWN_ROLES = ("group", "split", "grade", "image", "messages")


class RunFields:
    def __init__(
        self, run: Run, texts: Mapping[str, Column], identity: Identity, computed: Sequence[str]
    ) -> None:
        self.size = len(run)
        self._run = run
        self.texts = {name: ColumnValues(column, is_prose=True) for name, column in texts.items()}
        self.split = {name: SplitTexts(column) for name, column in texts.items()}
        taken = {"id", *self.texts, *computed, *review_names.NAMES}
        taken |= {"change"} if run.options.against else set()
        also_shown = [run.columns[role] for role in _SHOWN_ROLES if role in run.columns]
        # A file's own `wer` or `note` must not pass for the one worked out here.
        self.metadata: dict[str, Column] = {
            f"meta.{column.name}" if column.name.casefold() in taken else column.name: column
            for column in (*run.columns.metadata, *also_shown)
            if not (column.name == "grade" and "grade" in computed)
        }
        makers: dict[str, Callable[[], Field]] = {
            "id": lambda: Ids(ColumnValues(run.columns["id"]), identity.find),
            **{name: partial(self.texts.__getitem__, name) for name in self.texts},
            **{name: partial(ColumnValues, column) for name, column in self.metadata.items()},
        }
        for role in ("group", "split"):
            if role in run.columns:
                makers.setdefault(role, partial(ColumnValues, run.columns[role]))
        if texts and "length" not in map(str.casefold, makers):
            makers["length"] = lambda: Numbers(next(iter(self.split.values())).lengths())
        self.makers: Mapping[str, Callable[[], Field]] = {
            name: cache(maker) for name, maker in makers.items()
        }

    def is_hidden(self, name: str, redactor: Redactor) -> bool:
        """Whether redaction hides most of a metadata column, going by some of its values."""
        column = self.metadata.get(name) or (
            self._run.columns.get(name) if name in ("group", "split") else None
        )
        if redactor.raw or column is None:
            return False
        rows = np.flatnonzero(~column.blank)
        sample = column.take(rows[:: max(1, len(rows) // 20)]).strings.to_pylist()
        return 4 * sum(bool(redactor.policy.cell_spans(column.name, each)) for each in sample) > len(sample)
