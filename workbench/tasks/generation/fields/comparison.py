"""A run's outputs set against gold: each example's statistics, and every field that is not right."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Mask, mask_at
from workbench.core.column import Column
from workbench.progress import Progress
from workbench.tasks.generation.fields import diff, metrics, parsing
from workbench.tasks.generation.fields.columns import holds_structs
from workbench.tasks.generation.fields.diff import Change, name_of

_BLOCK = 2000


class Compared(NamedTuple):
    changes: list[Change]
    is_valid: bool
    reference: int  # which of the example's it was set against


class Documents:
    """The texts of a run, parsed when they are asked for."""

    def __init__(self, references: Sequence[Column], hypothesis: Column) -> None:
        self._columns = references
        self._drops_nulls = any(map(holds_structs, (*references, hypothesis)))
        self._references = [each.strings.to_pylist() for each in references]
        self.outputs: list[str] = hypothesis.strings.to_pylist()

    def compared(self, row: int, rewrite: Callable[[str], str] | None, output: str | None = None) -> Compared:
        """Against the reference that leaves the fewest fields wrong."""
        output, found = self.outputs[row] if output is None else output, []
        for i, text in enumerate(each[row] for each in self._references):
            if i and not text.strip():
                continue
            # Where gold was saved as Python prints it, so was the output.
            as_python = (gold := parsing.document(text)) is None
            if gold is None and (gold := parsing.find(text, {}, as_python=True)) is None:
                remedy = "Mend it, or pass --outputs text to score the outputs as words."
                raise self._columns[i].fault(row, "Column {column} holds something that is not JSON.", remedy)
            given = gold if output == text else parsing.find(output, gold, as_python and "```" not in text)
            is_valid = given is not None
            if self._drops_nulls:
                gold, given = diff.without_nulls(gold), diff.without_nulls(given)
            if rewrite:
                gold, given = diff.rewritten(gold, rewrite), diff.rewritten(given, rewrite)
            found.append(
                Compared(list(diff.changes(gold, given) if is_valid else diff.lost(gold)), is_valid, i)
            )
        return min(found, key=lambda each: sum(not change.is_right for change in each.changes))


class Comparison:
    def __init__(
        self, documents: Documents, rewrite: Callable[[str], str] | None, progress: Progress
    ) -> None:
        self.size = len(documents.outputs)
        self.changes: list[Change] = []  # those that are not right, in file order
        codes: dict[diff.Path, int] = {}
        valid, entries = [], []
        for row in range(self.size):
            if not row % _BLOCK:
                progress.step("Comparing the fields", row / self.size)
            changes, is_valid, _ = documents.compared(row, rewrite)
            valid.append(is_valid)
            entries += [(row, codes.setdefault(c.path, len(codes)), c.is_right, *c.sizes) for c in changes]
            self.changes += (each for each in changes if not each.is_right)
        # Two paths may be written alike.
        names = {name: code for code, name in enumerate(dict.fromkeys(map(name_of, codes)))}
        self.names, table = list(names), np.array(entries, np.int64).reshape(-1, 5)
        table[:, 1] = np.array([names[name_of(path)] for path in codes], np.int64)[table[:, 1]]
        self._entries = table
        self.rows, self.fields, _, self.in_gold, self.in_output = table[table[:, 2] == 0].T
        self.kinds = np.array([each.kind for each in self.changes], object)
        sums = (np.bincount(table[:, 0], table[:, i], self.size) for i in (2, 3, 4))
        self.statistics = np.column_stack([valid, ~mask_at(self.rows, self.size), *sums, np.ones(self.size)])
        self.is_valid: Mask = self.statistics[:, metrics.VALID] == 1

    def counts(self, mask: Mask | None, weights: Floats | None) -> Floats:
        """(3, fields): the hits, and how often gold and the outputs have each field."""
        kept = self._entries if mask is None else self._entries[mask[self._entries[:, 0]]]
        scale = 1 if weights is None else weights[kept[:, 0]]
        return np.array([np.bincount(kept[:, 1], scale * kept[:, i], len(self.names)) for i in (2, 3, 4)])

    def failing(self, kind: str, field: int) -> Mask:
        """The examples in which a field is wrong, missing or extra. An empty kind is any of them."""
        here = np.flatnonzero(self.fields == field)
        return mask_at(self.rows[here[self.kinds[here] == kind] if kind else here], self.size)

    @cached_property
    def labelling_keys(self) -> dict[diff.Path, str]:
        """For each list of objects, the key with the fewest values, which says what sort of thing an item is."""
        values: dict[diff.Path, dict[str, Counter[str]]] = {}
        for change in self.changes:
            for item in (
                each for each in (change.gold, change.output) if each and isinstance(each.value, dict)
            ):
                for key, value in item.value.items():
                    values.setdefault(change.path, {}).setdefault(key, Counter())[diff.written(value)] += 1
        return {
            path: min(of_key, key=lambda key: (len(of_key[key]) < 2, len(of_key[key]) / of_key[key].total()))
            for path, of_key in values.items()
        }
