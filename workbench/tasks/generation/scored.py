"""A generator's run, and its scores under one normalisation. Each family is scored when first needed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column, to_mask
from workbench.core.metrics import marks
from workbench.core.metrics.metric import METRICS
from workbench.core.metrics.statistics import Statistics, Sums
from workbench.core.query.occurrences import Lazy, LazyNumbers
from workbench.core.run import Run
from workbench.core.task.scored import Scored, Settings, States, Units
from workbench.core.task.task import Task
from workbench.core.text.normalizing import Normalizer
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress
from workbench.readers.cells import decoded
from workbench.tasks.generation.flags import FLAGS, Flags
from workbench.tasks.generation.logprobs import Logprobs, read_logprobs
from workbench.tasks.generation.markers import leftover_marks
from workbench.tasks.generation.metrics import TEXT_METRICS, edits, perplexity, wordnet
from workbench.tasks.generation.metrics.encoder import Encoder
from workbench.tasks.generation.metrics.tokenizers import Tokenizer, tokenizer_warning
from workbench.tasks.generation.numbers import hidden_changes, with_numbers_kept
from workbench.tasks.generation.options import GenerationOptions
from workbench.tasks.generation.parallel import FAMILIES, Parallel
from workbench.tasks.generation.word_counts import Words

PASS_MARK = 0.5
_FEW_KINDS = ("words", "characters", "exact", "grade")
_ALWAYS_SHOWN = ("grade", "edits", "wer", "bleu", "substitutions", "deletions", "insertions", "perplexity")


@dataclass(frozen=True, kw_only=True)
class GenerationSettings(Settings):
    normalize: tuple[str, ...] = ()

    @property
    def shown(self) -> Mapping[str, str]:
        return {"normalised": ",".join(self.normalize), **super().shown}


class Generator(Task):
    """Outputs with references, grades or log-probabilities, in any mix."""

    metrics = TEXT_METRICS

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run)
        columns, options = run.columns, run.options.of(GenerationOptions)
        self.size = len(run)
        self.settings = GenerationSettings(normalize=Normalizer(options.normalize).steps)
        self.tokenizer = Tokenizer(options.tokenize or "13a")
        references = [each for column in columns.roles.get("reference", ()) for each in _alternatives(column)]
        self.references = {f"reference_{i}" if i > 1 else "reference": c for i, c in enumerate(references, 1)}
        output = {"hypothesis": _single(columns["hypothesis"])} if "hypothesis" in columns else {}
        self.texts = {**self.texts, **self.references, **output}
        self.is_parallel = bool(references and output)
        self.grades = columns["grade"].numbers() if "grade" in columns else None
        self.logprobs = _logprobs(run, is_needed=not self.is_parallel and self.grades is None)
        self._token_column = columns.get("tokens") or columns.get("logprobs")
        self.parallel = lru_cache(3)(self._parallel)
        self.stand_ins = lru_cache(2)(self._stand_ins)
        self.words = lru_cache(4)(lambda steps: Words(self.parallel(steps)))
        self.flags = lru_cache(2)(
            lambda steps: Flags(self.parallel(steps), self.parallel(()), self.source(steps))
        )
        self.hidden_numbers = lru_cache(4)(lambda steps: hidden_changes(self.parallel(()), Normalizer(steps)))
        self.encoder = Encoder(options.bertscore, options.bertscore_layer)
        self.has_bertscore = options.bertscore is not None or options.bertscore_layer is not None
        if self.has_bertscore:
            if not self.is_parallel:
                raise WorkbenchError(
                    "BERTScore needs outputs and references.", "Give both, or drop --bertscore."
                )
            self.encoder.check()
        self.has_wordnet = self.is_parallel and wordnet.is_installed()
        if self.is_parallel and (warning := tokenizer_warning(references[0].strings, self.tokenizer.name)):
            run.notices.warnings.append(warning)
        unasked = {"meteor_stem" if self.has_wordnet else "meteor", "" if self.has_bertscore else "bertscore"}
        self.families = [
            *(["grade"] if "grade" in columns else []),
            *(["logprobs"] if self.logprobs else []),
            *(family for family in FAMILIES if self.is_parallel and family not in unasked),
        ]
        self.metric_names = self.metrics_of(self.families)
        leading = ("grade", "exact_match") if "grade" in columns else ("wer", "bleu")
        self.headline = [name for name in (*leading, "perplexity") if name in self.metric_names]

    def _parallel(self, steps: tuple[str, ...]) -> Parallel:
        normalizer, (_, *extra) = Normalizer(steps), self.references.values()
        # A blank first reference is silence, and a blank extra one is absent.
        present = np.stack([np.ones(self.size, bool), *(~column.blank for column in extra)])
        references = [normalizer.column(column.strings) for column in self.references.values()]
        hypothesis = normalizer.column(self.texts["hypothesis"].strings)
        return Parallel(references, hypothesis, present, self.tokenizer, self.encoder)

    @cached_property
    def leftover_marks(self) -> Message | None:
        written = [each.strings for each in self.references.values()]
        return leftover_marks(written, self.texts["hypothesis"].strings) if self.is_parallel else None

    @cached_property
    def unformatted(self) -> Words:
        """The words without case, and without punctuation that is no part of a number."""
        written, normalizer = self.parallel(()), Normalizer(["lower", "punct"])
        *references, hypothesis = (normalizer.column(with_numbers_kept(each)) for each in written.columns)
        return Words(replace(written, references=references, hypothesis=hypothesis))

    def source(self, steps: tuple[str, ...]) -> pa.ChunkedArray | None:
        return Normalizer(steps).column(self.texts["text"].strings) if "text" in self.texts else None

    def _stand_ins(self, steps: tuple[str, ...]) -> dict[str, tuple[Parallel, Ints]]:
        """Texts scored in the outputs' place, each with the examples that it covers."""
        texts, found = self.parallel(steps), {}
        if self.grades is None and (source := self.source(steps)) is not None:
            found["copy"] = replace(texts, hypothesis=source), np.arange(self.size)
        if len(rows := np.flatnonzero(texts.present[1:].any(axis=0))):
            first, *others = texts.references
            against_others = replace(texts, references=others, hypothesis=first, present=texts.present[1:])
            found["reference"] = against_others.take(rows), rows
        return found

    def tokens_of(self, row: int) -> list[str] | None:
        """The tokens that an example's log-probabilities belong to, if the run names them."""
        if self._token_column is None:
            return None
        (items,) = decoded(self._token_column.take(np.array([row]))).values.to_pylist()
        if not isinstance(items, list):
            return None
        tokens = [item.get("token") if isinstance(item, dict) else item for item in items]
        return [each for each in tokens if isinstance(each, str)] or None

    def score(self, settings: GenerationSettings) -> "Generated":
        return Generated(self, settings)


def _logprobs(run: Run, is_needed: bool) -> Logprobs | None:
    try:
        return read_logprobs(run) if "logprobs" in run.columns else None
    except WorkbenchError as fault:
        if is_needed or "logprobs" in run.stated:
            raise
        run.notices.warn_unused("The log-probabilities are not used. {why}", why=fault.message)
        return None


def _alternatives(column: Column) -> list[Column]:
    """A column of lists of references becomes one column for each place in the list."""
    if not column.is_list:
        return [column]
    lists = column.values.combine_chunks()
    sizes = pc.list_value_length(lists).fill_null(0).to_numpy()
    flat = replace(column, values=pa.chunked_array([lists.flatten()]), lines=None)
    starts = np.cumsum(sizes) - sizes
    places = range(max(1, int(sizes.max())))
    return [replace(flat.take(np.where(i < sizes, starts + i, -1)), lines=column.lines) for i in places]


def _single(column: Column) -> Column:
    first, *others = _alternatives(column)
    if others:
        row = int(others[0].blank.argmin())
        raise column.fault(row, "Column {column} holds several outputs for one example.", "Keep one.")
    return first


class Generated(Scored):
    settings: GenerationSettings

    def __init__(self, task: Generator, settings: GenerationSettings) -> None:
        self.task, self.settings = task, settings
        self.normalizer = Normalizer(settings.normalize)
        self.metric_names, self.headline = task.metric_names, task.headline
        self.score_names = ["edits"] if task.is_parallel else []
        self.score_names += [name for name in task.metric_names if name != "perplexity_by_sequence"]
        self.fields = {name: partial(LazyNumbers, partial(self.score, name)) for name in self.score_names}
        self.order = "most edits first" if task.is_parallel else "most surprising first"
        if task.grades is not None:
            self.order = "lowest grade first"
        if task.is_parallel:
            self.spare_fields = {
                "edit": lambda: Lazy(lambda: self.words.edits),
                "extra": lambda: Lazy(lambda: self.words.extra),
                "missed": lambda: Lazy(lambda: self.words.missed),
                "missed_frequency": lambda: Lazy(lambda: self.words.missed_frequencies),
                "edit_fifth": lambda: Lazy(lambda: self.words.positions),
            }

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
            return self._given[family] if rows is None else self._given[family][rows]
        return self.parallel.scored(family) if rows is None else self.parallel.scored_rows(family, rows)

    def score_ahead(self, name: str, progress: Progress) -> None:
        """Score a metric's family, from any thread. Cancelled work raises `Cancelled`, and keeps nothing."""
        if name in self.metric_names:
            if (family := METRICS[name].statistics) in FAMILIES:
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
    def errors(self) -> Mask:  # type: ignore[override]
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

    def scores_of(self, rows: Ints, every: bool = False) -> Mapping[str, Floats | Ints]:
        return {name: self.score(name, rows) for name in self.score_names if every or name in _ALWAYS_SHOWN}

    def units(self) -> Units:
        """Nearly every output has some edit, so the edits are counted, and not the outputs."""
        if self.task.grades is not None:
            return super().units()
        if not self.task.is_parallel:
            counts = self.counts("logprobs")
            return Units("nats", counts[:, 0], counts[:, 1], "tokens")
        lengths = self.counts("words")[:, : edits.INSERTIONS].sum(axis=1)
        return Units("edits", self.score("edits"), lengths, "words")

    def states(self, previous: GenerationSettings | None) -> States:
        if not self.task.is_parallel:
            return {}
        names = (name for name, flag in FLAGS.items() if "text" in self.task.texts or not flag.needs_source)
        flagged = {name: partial(self._flagged, name) for name in names}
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
