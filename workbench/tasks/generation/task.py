"""A generator's run: outputs with references, grades or log-probabilities, in any mix."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.errors import WorkbenchError
from workbench.metrics import wordnet
from workbench.metrics.encoder import Encoder
from workbench.metrics.normalizing import Normalizer
from workbench.metrics.registry import METRICS
from workbench.metrics.tokenizers import Tokenizer
from workbench.runs.column import Column
from workbench.runs.logprobs import read_logprobs
from workbench.runs.probabilities import parsed_literals
from workbench.runs.run import Run
from workbench.tasks.generation.outcome import Generated
from workbench.tasks.generation.parallel import FAMILIES, Parallel
from workbench.tasks.generation.unspaced import tokenizer_warning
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
        self.is_compared = bool(options.against)
        self.grades = columns["grade"].numbers() if "grade" in columns else None
        self.logprobs = read_logprobs(run) if "logprobs" in columns else None
        self._token_column = columns.get("tokens") or columns.get("logprobs")
        self._log_base = options.log_base or "e"
        self.parallel = lru_cache(3)(self._parallel)
        self.stand_ins = lru_cache(2)(self._stand_ins)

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

        unasked = {"meteor_stem" if self.has_wordnet else "meteor", *["bertscore"] * (not self.has_bertscore)}
        self.families = [  # cheapest first
            *["grade"] * ("grade" in columns),
            *["logprobs"] * ("logprobs" in columns),
            *(family for family in FAMILIES if self.is_parallel and family not in unasked),
        ]
        self.metric_names = [name for name, metric in METRICS.items() if metric.statistics in self.families]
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
            references,
            normalizer.column(self.texts["hypothesis"].strings),
            present,
            self.tokenizer,
            self.encoder,
        )

    def source(self, steps: tuple[str, ...]) -> pa.ChunkedArray | None:
        return Normalizer(steps).column(self.texts["text"].strings) if "text" in self.texts else None

    def _stand_ins(self, steps: tuple[str, ...]) -> dict[str, tuple[Parallel, Ints]]:
        """Texts scored in the outputs' place, each with the examples that it covers."""
        texts, found = self.parallel(steps), {}
        if self.grades is None and (source := self.source(steps)) is not None:
            copied = Parallel(texts.references, source, texts.present, self.tokenizer, self.encoder)
            found["copy"] = copied, np.arange(self.size)
        if len(rows := np.flatnonzero(texts.present[1:].any(axis=0))):
            first, *others = texts.references
            found["reference"] = (
                Parallel(others, first, texts.present[1:], self.tokenizer, self.encoder).take(rows),
                rows,
            )
        return found

    def on_request(self, wanted: Sequence[str]) -> list[str]:
        """The metrics that are scored only when named. One that is wanted and cannot be had is refused."""
        if not self.is_parallel:
            return []
        if "meteor" in wanted and not self.has_wordnet:
            raise WorkbenchError("meteor needs WordNet, which meteor_stem does not.", wordnet.HOW_TO_GET)
        if "bertscore" in wanted:
            self.encoder.check()
        return [name for name in ("meteor_stem", "bertscore") if name not in self.metric_names]

    def notes_on(self, names: Sequence[str]) -> list[str]:
        """What a report of these metrics should add. These are not warnings, since the run is not at fault."""
        lacks_wordnet = "meteor_stem" in names and not self.has_wordnet
        return [f"METEOR links no synonyms without WordNet. {wordnet.HOW_TO_GET}"] * lacks_wordnet

    def tokens_of(self, row: int) -> list[str] | None:
        """The tokens that an example's log-probabilities belong to, if the run names them."""
        if self._token_column is None:
            return None
        (items,) = parsed_literals(self._token_column.take(np.array([row]))).values.to_pylist()
        if not isinstance(items, list):
            return None
        tokens = [item.get("token") if isinstance(item, dict) else item for item in items]
        return [each for each in tokens if isinstance(each, str)] or None

    def apply(self, rule: Rule) -> Generated:
        return Generated(self, rule)

    def signature(self, rule: Rule) -> Mapping[str, str]:
        compared = {
            "references": str(len(self.references)),
            "normalize": ",".join(rule.normalize) or "none",
            "wer-tokens": "whitespace",
            "bleu-tokens": self.tokenizer.name,
            "bleu-smoothing": "exp",
            "rouge-tokens": "unicode,lower,unstemmed",
            "meteor-tokens": f"{self.tokenizer.name},lower",
            "meteor-synonyms": "wordnet" if self.has_wordnet else "none",
            "cider-tokens": f"{self.tokenizer.name},lower,no-punct",
        }
        if self.has_bertscore or self.encoder.is_loaded:
            compared["bertscore"] = self.encoder.signature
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
