"""A generator's run. Each family of statistics is computed when a metric first needs it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.errors import WorkbenchError
from workbench.metrics import bleu, edits
from workbench.metrics.statistics import Statistics, Sums
from workbench.metrics.tokenizers import Tokenizer
from workbench.metrics.tokens import Corpus, split_words
from workbench.query.fields import Field, Numbers
from workbench.runs.column import Column
from workbench.runs.run import Run
from workbench.tasks.protocol import Rule


class Generation:
    """No rule applies to a generator, so the task is its own outcome."""

    rule = Rule()
    headline = ("wer", "bleu")
    metric_names = tuple(metric.name for family in (edits, bleu) for metric in family.METRICS)

    def __init__(self, run: Run) -> None:
        if run.options.threshold:
            raise WorkbenchError(
                "--threshold is for classifiers.", "To say what counts as an error, use --error-when."
            )
        self.tokenizer = Tokenizer(run.options.tokenize or "13a")
        references = [each for column in run.columns.roles["reference"] for each in _alternatives(column)]
        self.references = {f"reference_{i}" if i > 1 else "reference": c for i, c in enumerate(references, 1)}
        self.hypothesis = _single(run.columns["hypothesis"])
        source = {"text": run.columns["text"]} if "text" in run.columns else {}
        self.texts: Mapping[str, Column] = {**source, **self.references, "hypothesis": self.hypothesis}

    def apply(self, rule: Rule) -> "Generation":
        return self

    def signature(self, rule: Rule) -> Mapping[str, str]:
        return {
            "references": str(len(self.references)),
            "case": "mixed",
            "wer-tokens": "whitespace",
            "bleu-tokens": self.tokenizer.name,
            "bleu-smoothing": "exp",
        }

    @cached_property
    def _columns(self) -> list[pa.ChunkedArray]:
        return [column.strings for column in (*self.references.values(), self.hypothesis)]

    @cached_property
    def present(self) -> Mask:
        """(references, examples). A blank first reference is silence; a blank extra one is absent."""
        _, *extra = self.references.values()
        return np.stack([np.ones(len(self.hypothesis), bool), *(~column.blank for column in extra)])

    @cached_property
    def _words(self) -> Corpus:
        return split_words(self._columns)

    @cached_property
    def _closest(self) -> tuple[Ints, Ints]:
        *references, hypothesis = self._words.columns
        return edits.closest_reference(references, self.present, hypothesis)

    @property
    def edit_counts(self) -> Ints:
        return self._closest[0]

    def closest_reference(self, row: int) -> str:
        return list(self.references)[int(self._closest[1][row])]

    @cached_property
    def bleu_counts(self) -> Ints:
        *references, hypothesis = self.tokenizer.corpus(self._columns, self._words).columns
        return bleu.statistics(references, self.present, hypothesis)

    @cached_property
    def _edits(self) -> Ints:
        return np.asarray(self.edit_counts[:, edits.SUBSTITUTIONS :].sum(axis=1))

    @cached_property
    def errors(self) -> Mask:
        return self._edits > 0

    def statistics(self, family: str) -> Statistics:
        return Sums(self.edit_counts, few_kinds=True) if family == "words" else Sums(self.bleu_counts)

    def severity(self, rows: Ints) -> Floats:
        return self._edits[rows].astype(np.float64)

    def labels_of(self, rows: Ints) -> Mapping[str, Sequence[str]]:
        return {}

    @cached_property
    def _scores(self) -> dict[str, Callable[[Ints | slice], Floats | Ints]]:
        return {
            "edits": lambda rows: self._edits[rows],
            "wer": lambda rows: edits.error_rate(self.edit_counts[rows]),
            "bleu": lambda rows: bleu.bleu(self.bleu_counts[rows], effective_order=True),
            "substitutions": lambda rows: self.edit_counts[rows, edits.SUBSTITUTIONS],
            "deletions": lambda rows: self.edit_counts[rows, edits.DELETIONS],
            "insertions": lambda rows: self.edit_counts[rows, edits.INSERTIONS],
        }

    def scores_of(self, rows: Ints) -> Mapping[str, Floats | Ints]:
        return {name: score(rows) for name, score in self._scores.items()}

    @cached_property
    def fields(self) -> Mapping[str, Callable[[], Field]]:
        return {name: partial(self._field, name) for name in self._scores}

    def _field(self, name: str) -> Field:
        return Numbers(self._scores[name](slice(None)))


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
        raise column.fault(
            int(others[0].blank.argmin()),
            "Column {column} holds several outputs for one example.",
            "Keep one.",
        )
    return first
