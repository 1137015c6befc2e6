"""The wrong fields that lie in a part of an example."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from workbench.arrays import Floats
from workbench.core.example import Part
from workbench.core.tagged_parts import text_at
from workbench.core.task.subset import Subset
from workbench.tasks.generation.fields import causes, metrics
from workbench.tasks.generation.fields.comparison import Comparison
from workbench.tasks.generation.fields.diff import Change
from workbench.tasks.generation.scored import Generated


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    else:
        yield value if isinstance(value, str) else json.dumps(value, default=str)


def _touches(change: Change, part: Part, text: str) -> bool:
    """Whether the part holds the field's key or its value. An item of a list has only the value in which it differs."""
    change = change.narrowed
    if (item := change.output if part.field == "hypothesis" else change.gold) is None:
        return False
    wanted = filter(None, (*_leaves(item.value), *(() if item.is_listed else change.path[-1:])))
    places = (
        each
        for words in wanted
        for each in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE)
    )
    return any(each.start() < part.end and part.start < each.end() for each in places)


class FieldMending:
    def __init__(self, comparison: Callable[[Generated], Comparison]) -> None:
        self._comparison = comparison

    def _units(self, scored: Generated, row: int, parts: Sequence[Part]) -> list[int]:
        found = self._comparison(scored)
        texts = [
            (each, text_at(scored.task.texts[each.field], row)) for each in parts if each.field != "text"
        ]
        units = range(*np.searchsorted(found.rows, [row, row + 1]))
        return [unit for unit in units if any(_touches(found.changes[unit], *each) for each in texts)]

    def covered(self, scored: Generated, row: int, parts: Sequence[Part]) -> int:
        """The example is the unit, so it counts only if all its wrong fields are covered."""
        return int(
            len(self._units(scored, row, parts)) == np.count_nonzero(self._comparison(scored).rows == row)
        )

    def totals(self, subset: Subset[Generated], family: str, parts: Mapping[int, Sequence[Part]]) -> Floats:
        if family != metrics.FAMILY:
            return subset.totals(family)
        units = [unit for row, each in parts.items() for unit in self._units(subset.scored, row, each)]
        return causes.totals_if_mended(
            subset, family, self._comparison(subset.scored), np.array(units, np.int64)
        )
