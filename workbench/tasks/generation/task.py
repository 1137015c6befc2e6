"""A generator's run: outputs with references, grades or log-probabilities, in any mix."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.errors import WorkbenchError
from workbench.metrics.normalizing import Normalizer
from workbench.metrics.registry import METRICS
from workbench.metrics.tokenizers import Tokenizer
from workbench.runs.column import Column
from workbench.runs.logprobs import read_logprobs
from workbench.runs.run import Run
from workbench.tasks.generation.outcome import Generated
from workbench.tasks.generation.parallel import FAMILIES, Parallel
from workbench.tasks.protocol import Rule


class Generation:
    def __init__(self, run: Run) -> None:
        columns, options = run.columns, run.options
        if options.threshold:
            raise WorkbenchError(
                "--threshold is for classifiers.", "To say what counts as an error, use --error-when."
            )
        self.size = len(run)
        self.rule = Rule(normalize=Normalizer(options.normalize).steps)
        self.tokenizer = Tokenizer(options.tokenize or "13a")
        references = [each for column in columns.roles.get("reference", ()) for each in _alternatives(column)]
        self.references = {f"reference_{i}" if i > 1 else "reference": c for i, c in enumerate(references, 1)}
        source = {"text": columns["text"]} if "text" in columns else {}
        output = {"hypothesis": _single(columns["hypothesis"])} if "hypothesis" in columns else {}
        self.texts: Mapping[str, Column] = {**source, **self.references, **output}
        self.is_parallel = bool(references and output)
        self.grades = columns["grade"].numbers() if "grade" in columns else None
        self.logprobs = read_logprobs(run) if "logprobs" in columns else None
        self.tokens = columns.get("tokens")
        self._log_base = options.log_base or "e"
        self.parallel = lru_cache(3)(self._parallel)

        families = [
            *["grade"] * ("grade" in columns),
            *(FAMILIES if self.is_parallel else ()),
            *["logprobs"] * ("logprobs" in columns),
        ]
        self.metric_names = [
            name for family in families for name, metric in METRICS.items() if metric.statistics == family
        ]
        wanted = (
            ("grade", "exact_match", "perplexity") if "grade" in columns else ("wer", "bleu", "perplexity")
        )
        self.headline = [name for name in wanted if name in self.metric_names]

    def _parallel(self, steps: tuple[str, ...]) -> Parallel:
        normalizer, (_, *extra) = Normalizer(steps), self.references.values()
        # A blank first reference is silence, and a blank extra one is absent.
        present = np.stack([np.ones(self.size, bool), *(~column.blank for column in extra)])
        references = [normalizer.column(column.strings) for column in self.references.values()]
        return Parallel(
            references, normalizer.column(self.texts["hypothesis"].strings), present, self.tokenizer
        )

    def apply(self, rule: Rule) -> Generated:
        return Generated(self, rule)

    def signature(self, rule: Rule) -> Mapping[str, str]:
        compared = {
            "references": str(len(self.references)),
            "normalize": ",".join(rule.normalize) or "none",
            "wer-tokens": "whitespace",
            "bleu-tokens": self.tokenizer.name,
            "bleu-smoothing": "exp",
        }
        return (compared if self.is_parallel else {}) | (
            {"log-base": self._log_base} if self.logprobs else {}
        )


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
