"""A generator's scores under one normalisation. Each family is scored when first needed."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import to_mask
from workbench.core.metrics import marks
from workbench.core.metrics.metric import METRICS, Metric
from workbench.core.metrics.statistics import Statistics, Sums
from workbench.core.query.fields import Field
from workbench.core.query.occurrences import Lazy, LazyNumbers
from workbench.core.task.scored import Scored, States, Units
from workbench.progress import Progress
from workbench.tasks.generation.generator import PASS_MARK, GenerationSettings, Generator
from workbench.tasks.generation.metrics import edits, perplexity
from workbench.tasks.generation.parallel import FAMILIES, Parallel
from workbench.tasks.generation.word_counts import Words

_FEW_KINDS = ("words", "characters", "exact", "grade")
_ALWAYS_SHOWN = ("grade", "edits", "wer", "bleu", "substitutions", "deletions", "insertions", "perplexity")


class Generated(Scored):
    settings: GenerationSettings

    def __init__(self, task: Generator, settings: GenerationSettings) -> None:
        self.task, self.settings = task, settings
        self.normalizer = task.normalizer(settings.normalize)
        self.rewritten = lru_cache(16)(
            self.normalizer.one
        )  # each lens and cause asks for the example in view
        self.metric_names, self.headline = task.metric_names, task.headline
        released = ("grade", "exact_match") if task.grades is not None else ("wer", "bleu")
        self.also_in_json = [name for name in released if name in task.metric_names]
        self.score_names = list(dict.fromkeys(["edits", task.edit_score])) if task.is_parallel else []
        self.score_names += [name for name in task.metric_names if name != "perplexity_by_sequence"]
        self.fields = {name: partial(LazyNumbers, partial(self.score, name)) for name in self.score_names}
        self.order = "most edits first" if task.is_parallel else "most surprising first"
        if task.grades is not None:
            self.order = "lowest grade first"
        elif task.ranked_by:
            self.order = f"lowest {self.definition(task.ranked_by).title} first"
        elif task.scorers and not task.is_parallel and task.logprobs is None:
            self.order = f"worst {self.headline[0]} first"
        if task.is_parallel:
            fields: dict[str, Callable[[], Field]] = {
                "edit": lambda: Lazy(lambda: self.words.edits),
                "extra": lambda: Lazy(lambda: self.words.extra),
                "missed": lambda: Lazy(lambda: self.words.missed),
                "missed_frequency": lambda: Lazy(lambda: self.words.missed_frequencies),
                "edit_fifth": lambda: Lazy(lambda: self.words.positions),
            }
            if task.keywords:
                fields["missed_keyword"] = lambda: Lazy(lambda: self.parallel.keyword_counts.missed)
            if task.ranked_by:
                fields["shortfall"] = partial(LazyNumbers, lambda: self._severity)
            self.spare_fields = fields

    @property
    def usual_metrics(self) -> Sequence[str]:
        task = self.task
        asked = (
            "grade",
            *task.added_metrics,
            "keyword_recall",
            "bertscore",
            "perplexity",
            "perplexity_by_sequence",
        )
        names = (
            self.metric_names
            if task.suited is None
            else dict.fromkeys([*self.headline, *task.suited, *asked])
        )
        return [name for name in names if name in self.metric_names and name not in task.unsuited]

    def definition(self, name: str) -> Metric:
        return self.task.added_metrics.get(name) or METRICS[name]

    @property
    def words(self) -> Words:
        return self.task.words(self.settings.normalize)

    @property
    def parallel(self) -> Parallel:
        return self.task.parallel(self.settings.normalize)

    @cached_property
    def _given(self) -> dict[str, Floats]:
        """The statistics that come with the run, and need no reference."""
        grades, logprobs = self.task.grades, self.task.logprobs
        given = {} if grades is None else {"grade": marks.with_counts(grades)}
        if logprobs is not None:
            given["logprobs"] = perplexity.statistics(logprobs.values, logprobs.lengths)
        return given

    def counts(self, family: str, rows: Ints | None = None) -> Floats | Ints:
        """A family's statistics, (examples, d), of these rows or of all."""
        if family not in FAMILIES:
            whole = self.task.added[family]() if family in self.task.added else self._given[family]
            return whole if rows is None else whole[rows]
        return self.parallel.scored(family) if rows is None else self.parallel.scored_rows(family, rows)

    def score_ahead(self, name: str, progress: Progress) -> None:
        """Score a metric's family, from any thread. Cancelled work raises `Cancelled`, and keeps nothing."""
        if name in self.metric_names:
            if (family := self.definition(name).statistics) in FAMILIES:
                self.parallel.scored(family, progress)
            elif family in self.task.added:
                self.task.added[family](progress)
            progress.step(f"Scoring {family.removesuffix('_stem')}", 1.0)

    def closest_reference(self, row: int) -> str:
        return list(self.task.references)[int(self.parallel.aligned_with[row])]

    def statistics(self, family: str) -> Statistics:
        return Sums(self.counts(family), few_kinds=family in _FEW_KINDS)

    def score(self, name: str, rows: Ints | None = None) -> Floats | Ints:
        if name == "edits":
            return np.asarray(self.counts("words", rows)[:, edits.SUBSTITUTIONS :].sum(axis=1))
        if name == "character_edits":
            return self.counts("characters", rows)[:, 0]
        metric = self.definition(name)
        return (metric.compute_one or metric.compute)(self.counts(metric.statistics, rows))  # type: ignore[arg-type]

    @cached_property
    def errors(self) -> Mask:  # type: ignore[override]
        if self.task.grades is not None:
            return self.task.grades < PASS_MARK
        return self.parallel.has_edits if self.task.is_parallel else np.zeros(self.task.size, bool)

    @cached_property
    def _severity(self) -> Floats:
        if self.task.grades is not None:
            return -self.task.grades
        if self.task.ranked_by:
            return np.asarray(1.0 - self.score(self.task.ranked_by))
        if self.task.is_parallel:
            return self.score(self.task.edit_score).astype(np.float64)
        if self.task.logprobs is None:
            sign = -1.0 if self.definition(self.headline[0]).higher_is_better else 1.0
            values = sign * self.score(self.headline[0])
            return np.nan_to_num(values, nan=np.nanmin(values, initial=0) - 1)
        return np.nan_to_num(self.counts("logprobs")[:, 2], posinf=1e6)

    def severity(self, rows: Ints) -> Floats:
        return self._severity[rows]

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats | Ints]:
        shown = {*_ALWAYS_SHOWN, *self.task.listed_scores} - self.task.unsuited
        return {name: self.score(name, rows) for name in self.score_names if every or name in shown}

    def units(self) -> Units:
        """Nearly every output has some edit, so the edits are counted, and not the outputs."""
        if self.task.grades is not None or not (self.task.is_parallel or self.task.logprobs):
            return super().units()
        if not self.task.is_parallel:
            counts = self.counts("logprobs")
            return Units("nats", counts[:, 0], counts[:, 1], "tokens")
        if self.task.by_character:
            counts = self.counts("characters")
            return Units("edits", counts[:, 0], counts[:, 1], "characters")
        lengths = self.counts("words")[:, : edits.INSERTIONS].sum(axis=1)
        return Units("edits", self.score("edits"), lengths, "words")

    def states(self, previous: GenerationSettings | None) -> States:
        if not self.task.is_parallel:
            return {}
        flagged = {name: partial(self._flagged, name) for name in self.task.known_flags}
        hidden = partial(self.task.hidden_numbers, self.settings.normalize)
        return {**flagged, "partly-formatting": self._partly_formatting, "number-hidden": hidden}

    def _flagged(self, name: str) -> Mask:
        return self.task.flags(self.settings.normalize).mask(name)

    def _partly_formatting(self) -> Mask:
        written, bare = self.task.words(()), self.task.unformatted
        return np.asarray(bare.edit_totals - bare.spacing_edits < written.edit_totals)

    def same_answer(self, other: Self) -> Mask:
        ours, theirs = (each.task.texts.get("hypothesis") for each in (self, other))
        if ours is None or theirs is None:
            return np.zeros(self.task.size, bool)
        return to_mask(pc.equal(ours.strings.cast(pa.large_string()), theirs.strings.cast(pa.large_string())))

    def errs_alike(self, other: Self) -> Mask:
        output = self.task.texts.get("hypothesis")
        return self.same_answer(other) & (False if output is None else ~output.blank)
