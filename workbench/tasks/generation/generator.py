"""A generator's run: its texts, and the families of statistics that they can have."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import ClassVar, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints
from workbench.core.column import Column
from workbench.core.metrics.metric import Metric
from workbench.core.run import Run
from workbench.core.task.scored import Settings
from workbench.core.task.task import Task
from workbench.core.text.normalizing import Normalizer
from workbench.core.text.scripts import sample_of, unspaced_share
from workbench.errors import Message, WorkbenchError
from workbench.progress import Once, Progress
from workbench.readers.cells import decoded
from workbench.tasks.generation.character_counts import Characters
from workbench.tasks.generation.equivalents import Sets, normalizer_with, read_equivalents
from workbench.tasks.generation.flags import FLAGS, Flags
from workbench.tasks.generation.logprobs import Logprobs, read_logprobs
from workbench.tasks.generation.markers import leftover_marks
from workbench.tasks.generation.metrics import TEXT_METRICS, wordnet
from workbench.tasks.generation.metrics.encoder import Encoder
from workbench.tasks.generation.metrics.keywords import Keywords
from workbench.tasks.generation.metrics.tokenizers import Tokenizer, suited_tokenizer, tokenizer_warning
from workbench.tasks.generation.numbers import hidden_changes, with_numbers_kept
from workbench.tasks.generation.options import GenerationOptions
from workbench.tasks.generation.parallel import FAMILIES, Parallel
from workbench.tasks.generation.phrase_lists import read_lines
from workbench.tasks.generation.word_counts import Words

PASS_MARK = 0.5
_MOST = 0.5
_OF_WORDS = ("words", "rouge", "meteor", "meteor_stem", "cider")  # the families that need spaces


@dataclass(frozen=True, kw_only=True)
class GenerationSettings(Settings):
    normalize: tuple[str, ...] = ()

    @property
    def shown(self) -> Mapping[str, str]:
        return {"normalised": ",".join(self.normalize), **super().shown}


class Generator(Task):
    """Outputs with references, grades or log-probabilities, in any mix."""

    metrics = TEXT_METRICS
    outputs: ClassVar[str] = "text"  # the kind, as --outputs names it
    suited: Sequence[str] | None = None  # those of TEXT_METRICS that suit the kind, if not all do
    ranked_by = ""  # the score from 0 to 1 whose lowest are listed first, if not the edits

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
        self._judge_script(beside)
        self._read_lists(beside)
        self.normalizer = lru_cache(4)(partial(normalizer_with, self.equivalents))
        self.parallel = lru_cache(3)(self._parallel)
        self.stand_ins = lru_cache(2)(self._stand_ins)
        self.words = lru_cache(4)(lambda steps: self._counted(self.parallel(steps)))
        has_source = "text" in self.texts
        self.known_flags = {name: each for name, each in FLAGS.items() if has_source or not each.needs_source}
        self.flags = lru_cache(2)(
            lambda steps: Flags(self.parallel(steps), self.parallel(()), self.source(steps), self.known_flags)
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
        unasked = {"meteor_stem" if self.has_wordnet else "meteor", "" if self.has_bertscore else "bertscore"}
        unasked |= set() if self.keywords else {"keywords"}
        self.families = [
            *(["grade"] if "grade" in columns else []),
            *(["logprobs"] if self.logprobs else []),
            *(family for family in FAMILIES if self.is_parallel and family not in unasked),
        ]
        self.metric_names = [each.name for each in TEXT_METRICS if each.statistics in self.families]
        rate, overlap = ("cer", "chrf") if self.by_character else ("wer", "bleu")
        if "grade" in columns:
            self.lead_with("grade", "exact_match", "keyword_recall", "perplexity")
        else:
            self.lead_with(rate, "keyword_recall" if self.keywords else overlap, "perplexity")
        self.added: dict[str, Once[Floats]] = {}  # the statistics of further families, (examples, d)
        self.added_metrics: dict[str, Metric] = {}

    def _judge_script(self, beside: Self | None) -> None:
        """Words are no unit if either side lacks the spaces between them. A compared run is scored as the first."""
        self.lacks_spaces = self.by_character = False
        self.unsuited: set[str] = set()  # the metrics and scores that would take a whole phrase for a word
        if not self.is_parallel:
            return
        references, outputs = (sample_of(self.texts[name].strings) for name in ("reference", "hypothesis"))
        is_cut = unspaced_share(["".join(each.split()) for each in references]) > _MOST
        self.lacks_spaces = unspaced_share(references) > _MOST or (is_cut and unspaced_share(outputs) > _MOST)
        self.by_character = beside.by_character if beside and beside.is_parallel else self.lacks_spaces
        if warning := tokenizer_warning(references, self.tokenizer.name, self.by_character):
            self.run.notices.warnings.append(warning)
        if self.by_character:
            has_tokens = self.tokenizer.name in ("char", suited_tokenizer(references)[1])
            self.unsuited = {"edits", *self.metrics_of(_OF_WORDS), *(() if has_tokens else ["bleu"])}

    def _read_lists(self, beside: Self | None) -> None:
        """Runs can only be compared under the same lists, so those of the first hold."""
        options, notices = self.run.options.of(GenerationOptions), self.run.notices
        if beside is not None:
            self.equivalents: Sets = beside.equivalents
            self.keywords: list[str] = beside.keywords
            return
        if not self.is_parallel and (options.equivalents or options.keywords):
            flag = "--equivalents" if options.equivalents else "--keywords"
            raise WorkbenchError("{flag} needs outputs and references.", "Give both, or drop it.", flag=flag)
        self.equivalents = read_equivalents(options.equivalents, notices) if options.equivalents else []
        lines = read_lines(options.keywords, "--keywords", notices) if options.keywords else {}
        self.keywords = [each.strip() for each in lines.values()]

    @property
    def edit_score(self) -> str:
        """The field that counts the edits of the alignment."""
        return "character_edits" if self.by_character else "edits"

    def _counted(self, texts: Parallel) -> Words:
        return Characters(texts) if self.by_character else Words(texts)

    def add_family(self, metrics: Sequence[Metric], statistics: Callable[[Progress], Floats]) -> None:
        """Offer metrics of one more family, which is scored when it is first needed."""
        self.added[metrics[0].statistics] = Once(statistics)
        self.added_metrics |= {each.name: each for each in metrics}
        self.families = [*self.families, metrics[0].statistics]
        self.metric_names += [each.name for each in metrics]

    @property
    def scorers(self) -> dict[str, str]:
        """The metrics that --score and --clipscore add, each with the function or model that gives it."""
        return {name: each.origin for name, each in self.added_metrics.items() if each.origin}

    def lead_with(self, *names: str) -> None:
        self.headline = [name for name in names if name in self.metric_names]

    def _parallel(self, steps: tuple[str, ...]) -> Parallel:
        normalizer, (_, *extra) = self.normalizer(steps), self.references.values()
        # A blank first reference is silence, and a blank extra one is absent.
        present = np.stack([np.ones(self.size, bool), *(~column.blank for column in extra)])
        references = [normalizer.column(column.strings) for column in self.references.values()]
        hypothesis = normalizer.column(self.texts["hypothesis"].strings)
        keywords = self._keywords(steps) if self.keywords else None
        return Parallel(
            references, hypothesis, present, self.tokenizer, self.encoder, self.by_character, keywords
        )

    def _keywords(self, steps: tuple[str, ...]) -> Keywords:
        respell = self.normalizer((*steps, "lower")).last or str
        return Keywords([*map(self.normalizer(steps).one, self.keywords)], lambda text: respell(text.lower()))

    @cached_property
    def leftover_marks(self) -> Message | None:
        written = [each.strings for each in self.references.values()]
        return leftover_marks(written, self.texts["hypothesis"].strings) if self.is_parallel else None

    @cached_property
    def unformatted(self) -> Words:
        """The words without case, and without punctuation that is no part of a number."""
        written, normalizer = self.parallel(()), self.normalizer(("lower", "punct"))
        # An output that is its first reference has no edits in any form, so both are left out.
        first, output = (written.columns[i].cast(pa.large_string()) for i in (0, -1))
        differing = (pc.if_else(pc.equal(first, output), "", each) for each in written.columns)
        kept = (with_numbers_kept(each, marks_start=not self.by_character) for each in differing)
        *references, hypothesis = map(normalizer.column, kept)
        return self._counted(replace(written, references=references, hypothesis=hypothesis))

    def source(self, steps: tuple[str, ...]) -> pa.ChunkedArray | None:
        return self.normalizer(steps).column(self.texts["text"].strings) if "text" in self.texts else None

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
