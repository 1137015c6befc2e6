"""What the review adds to the query language."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from workbench.arrays import Mask, mask_at, values_at
from workbench.core import query
from workbench.core.annotations import Annotations
from workbench.core.query import Names
from workbench.core.query.fields import Field, Numbers, Sparse
from workbench.core.task.scored import Fields, States
from workbench.errors import WorkbenchError
from workbench.review.records import RULE, SLICE

NAMES = ("tag", "tags", "note", "stale", "verdict", "corrected_gold", "tagged_parts")
PASS, FAIL = "pass", "fail"
KEEP, DROP = "keep", "drop"  # the decisions on a gold label, besides correcting it


class ReviewNames:
    def __init__(self, annotations: Annotations, size: int, plain: Callable[[], Names] | None) -> None:
        """Saved queries are evaluated in `plain`, where no rule applies, so that none can refer to itself."""
        self._annotations = annotations
        self._size = size
        self._plain = plain
        self._matches: dict[str, Mask | None] = {}

    def matching(self, saved: str) -> Mask | None:
        """The rows that a saved query matches, or None if it means nothing in this run."""
        if saved not in self._matches:
            try:
                self._matches[saved] = self._plain and query.evaluate(query.parse(saved), self._plain())
            except WorkbenchError:
                self._matches[saved] = None
        return self._matches[saved]

    def by_rule(self) -> dict[str, Mask]:
        """A rule tags the errors that match it."""
        found = {tag: self.matching(each) for tag, each in self._annotations.saved(RULE).items()}
        return {
            tag: mask & self._plain().state("error")
            for tag, mask in found.items()
            if mask is not None and self._plain
        }

    def tagged(self) -> dict[str, Collection[int]]:
        by_rule = {tag: set(np.flatnonzero(mask).tolist()) for tag, mask in self.by_rule().items()}
        return {
            tag: rows | by_rule[tag] if tag in by_rule else rows
            for tag, rows in self._annotations.tagged.items()
        }

    def mask_of(self, rows: Collection[int]) -> Mask:
        return mask_at(list(rows), self._size)

    def _numbers(self, values: dict[int, float]) -> Field:
        return Numbers(values_at(list(values), list(values.values()), self._size))

    def _by_author(self) -> dict[str, Collection[int]]:
        return dict(looked_at_by(self._annotations))

    def _slices(self) -> dict[str, Collection[int]]:
        found = {name: self.matching(each) for name, each in self._annotations.saved(SLICE).items()}
        return {name: np.flatnonzero(mask).tolist() for name, mask in found.items() if mask is not None}

    def _queue(self) -> list[int]:
        return sample.rows if (sample := self._annotations.sample) else []

    @cached_property
    def fields(self) -> Fields:
        annotations, size = self._annotations, self._size
        return {
            "tag": lambda: Sparse(size, self.tagged()),
            "note": lambda: Sparse(size, annotations.rows_by_text("notes"), is_prose=True),
            "slice": lambda: Sparse(size, self._slices()),
            "tagged_by": lambda: Sparse(size, self._by_author()),
            "disputed": lambda: Sparse(size, disputed(annotations)),
            "verdict": lambda: Sparse(size, annotations.rows_by_text("verdicts")),
            "passed": lambda: self._numbers(
                {row: each == PASS for row, each in annotations.verdicts.items()}
            ),
            "queue": lambda: self._numbers({row: i for i, row in enumerate(self._queue(), 1)}),
        }

    @cached_property
    def states(self) -> States:
        annotations = self._annotations
        return {
            "tagged": lambda: self.mask_of(set().union(*self.tagged().values())),
            "reviewed": lambda: self.mask_of(annotations.reviewed),
            "sampled": lambda: self.mask_of(self._queue()),
            "corrected": lambda: self.mask_of(annotations.corrections),
            "dropped": lambda: self.mask_of(annotations.labels_to(DROP)),
            "disputed": lambda: self.mask_of(set().union(*disputed(annotations).values())),
            "stale": lambda: self.mask_of(annotations.stale),
        }


def looked_at_by(annotations: Annotations) -> dict[str, set[int]]:
    rows: dict[str, set[int]] = defaultdict(set)
    for (_, author), each in annotations.by_author.items():
        rows[author] |= each
    return {author: each for author, each in sorted(rows.items()) if each}


def opinions(annotations: Annotations) -> Iterator[tuple[str, str, str, set[int], set[int], set[int]]]:
    """For each tag and two authors: the examples that both looked at, and those of them that each gave the tag."""
    for (first, of_first), (second, of_second) in combinations(looked_at_by(annotations).items(), 2):
        both = of_first & of_second
        for tag in annotations.tagged:
            given = [both & annotations.by_author.get((tag, author), set()) for author in (first, second)]
            if any(given):
                yield tag, first, second, both, given[0], given[1]


def disputed(annotations: Annotations) -> dict[str, Collection[int]]:
    rows: dict[str, set[int]] = defaultdict(set)
    for tag, *_, first, second in opinions(annotations):
        rows[tag] |= first ^ second
    return dict(rows)
