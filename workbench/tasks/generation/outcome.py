"""A generator's examples, scored under one normalisation. Each family is scored when first needed."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.metrics import edits, marks, perplexity
from workbench.metrics.normalizing import Normalizer
from workbench.metrics.registry import METRICS
from workbench.metrics.statistics import Statistics, Sums
from workbench.progress import Progress
from workbench.query.fields import Field
from workbench.query.occurrences import LazyNumbers
from workbench.tasks.generation.parallel import FAMILIES, Parallel
from workbench.tasks.protocol import Rule

if TYPE_CHECKING:
    from workbench.tasks.generation.task import Generation

PASS_MARK = 0.5
_FEW_KINDS = ("words", "characters", "exact", "grade")
_ALWAYS_SHOWN = ("grade", "edits", "wer", "bleu", "substitutions", "deletions", "insertions", "perplexity")


class Generated:
    def __init__(self, task: "Generation", rule: Rule) -> None:
        self.task = task
        self.rule = rule
        self.normalizer = Normalizer(rule.normalize)
        self.score_names = ["edits"] * task.is_parallel + [
            n for n in task.metric_names if n != "perplexity_by_sequence"
        ]

    @property
    def parallel(self) -> Parallel:
        return self.task.parallel(self.rule.normalize)

    @cached_property
    def _given(self) -> dict[str, Floats]:
        """The statistics that come with the run, and need no reference."""
        grades, logprobs = self.task.grades, self.task.logprobs
        given = {} if grades is None else {"grade": marks.with_counts(grades)}
        return (
            given
            if logprobs is None
            else given | {"logprobs": perplexity.statistics(logprobs.values, logprobs.lengths)}
        )

    def counts(self, family: str, rows: Ints | None = None) -> Floats | Ints:
        """(examples, d), of these rows or of all."""
        if family not in FAMILIES:
            return self._given[family] if rows is None else self._given[family][rows]
        return self.parallel.scored(family) if rows is None else self.parallel.scored_rows(family, rows)

    def is_scored(self, family: str) -> bool:
        """Whether its metrics and fields can be had without waiting."""
        return family not in FAMILIES or self.parallel.is_scored(family)

    def score_family(self, family: str, progress: Progress) -> None:
        """Score every example, from any thread. Cancelled work raises `Cancelled`, and keeps nothing."""
        if family in FAMILIES:
            self.parallel.scored(family, progress)
        progress.step(f"Scoring {family.removesuffix('_stem')}", 1.0)

    def closest_reference(self, row: int) -> str:
        return list(self.task.references)[int(self.parallel.closest[1][row])]

    def statistics(self, family: str) -> Statistics:
        return Sums(self.counts(family), few_kinds=family in _FEW_KINDS)

    def score(self, name: str, rows: Ints | None = None) -> Floats | Ints:
        if name == "edits":
            return np.asarray(self.counts("words", rows)[:, edits.SUBSTITUTIONS :].sum(axis=1))
        metric = METRICS[name]
        return (metric.compute_one or metric.compute)(self.counts(metric.statistics, rows))  # type: ignore[arg-type]

    @cached_property
    def errors(self) -> Mask:
        if self.task.grades is not None:
            return self.task.grades < PASS_MARK
        return self.score("edits") > 0 if self.task.is_parallel else np.zeros(self.task.size, bool)

    @cached_property
    def _severity(self) -> Floats:
        if self.task.grades is not None:
            return -self.task.grades
        if self.task.is_parallel:
            return self.score("edits").astype(np.float64)
        return np.nan_to_num(self.counts("logprobs")[:, 2], posinf=1e6)

    def severity(self, rows: Ints) -> Floats:
        return self._severity[rows]

    @property
    def order(self) -> str:
        if self.task.grades is not None:
            return "lowest grade first"
        return "most edits first" if self.task.is_parallel else "most surprising first"

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[str]]:
        return {}

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats | Ints]:
        return {name: self.score(name, rows) for name in self.score_names if every or name in _ALWAYS_SHOWN}

    @cached_property
    def fields(self) -> Mapping[str, Callable[[], Field]]:
        return {name: partial(LazyNumbers, partial(self.score, name)) for name in self.score_names}
