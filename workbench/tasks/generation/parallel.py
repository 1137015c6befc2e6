"""Outputs beside their references, normalised, and each family of statistics that compares them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import take, to_mask
from workbench.core.metrics import marks
from workbench.core.text.scripts import pieces
from workbench.core.text.tokens import Corpus, characters, split_further, split_words
from workbench.progress import Progress
from workbench.tasks.generation.metrics import bertscore, bleu, chrf, cider, edits, meteor, rouge
from workbench.tasks.generation.metrics.encoder import Encoder
from workbench.tasks.generation.metrics.keywords import KeywordCounts, Keywords
from workbench.tasks.generation.metrics.tokenizers import Tokenizer


@dataclass(eq=False, repr=False)
class Parallel:
    references: Sequence[pa.ChunkedArray]
    hypothesis: pa.ChunkedArray
    present: Mask  # (references, examples)
    tokenizer: Tokenizer
    encoder: Encoder
    by_character: bool = False  # the texts have no spaces between words
    keywords: Keywords | None = None

    def __post_init__(self) -> None:
        self._scored: dict[str, Floats | Ints] = {}
        self._turns = {family: threading.Lock() for family in FAMILIES}

    @property
    def columns(self) -> list[pa.ChunkedArray]:
        return [*self.references, self.hypothesis]

    @property
    def trimmed(self) -> list[pa.ChunkedArray]:
        return [pc.utf8_trim_whitespace(column) for column in self.columns]

    @cached_property
    def words(self) -> Corpus:
        return split_words(self.columns)

    @cached_property
    def tokens(self) -> Corpus:
        """The texts as the tokenizer cuts them."""
        return self.tokenizer.corpus(self.columns, self.words)

    @cached_property
    def closest(self) -> tuple[Ints, Ints]:
        """The word edits against the reference that needs fewest, and which one that is."""
        *references, hypothesis = self.words.columns
        return edits.closest_reference(references, self.present, hypothesis)

    @cached_property
    def distances(self) -> Ints:
        """The number of those edits, which takes no alignment."""
        if self.is_scored("words"):
            return np.asarray(self.closest[0][:, edits.SUBSTITUTIONS :].sum(axis=1))
        *references, hypothesis = self.words.columns
        found = np.stack([edits.distances(each, hypothesis) for each in references])
        return np.asarray(np.where(self.present, found, found.max(initial=0)).min(axis=0))

    @cached_property
    def pieces(self) -> Corpus:
        """Single characters where a script has no spaces, and whole words elsewhere."""
        return split_further(self.words, lambda word: " ".join(pieces(word)))

    @cached_property
    def closest_by_character(self) -> tuple[Ints, Ints]:
        *references, hypothesis = (column.to_pylist() for column in self.trimmed)
        return edits.character_edits(references, self.present, hypothesis)

    @property
    def aligned_with(self) -> Ints:
        """Which reference each output's edits are taken against."""
        if len(self.references) == 1:
            return np.zeros(len(self.hypothesis), np.int64)
        return (self.closest_by_character if self.by_character else self.closest)[1]

    @property
    def aligned_references(self) -> pa.ChunkedArray:
        columns = (each.cast(pa.large_string()) for each in self.references)
        return pc.choose(pa.chunked_array([self.aligned_with]), *columns)

    @cached_property
    def has_edits(self) -> Mask:
        """Whether an output differs from every reference, which is known without aligning them."""
        if self.by_character:
            return np.asarray(self.scored("exact")[:, 0] == 0)
        *references, hypothesis = self.words.columns
        same = np.stack([hypothesis.equals(each) for each in references]) & self.present
        return np.asarray(~same.any(axis=0))

    @cached_property
    def keyword_counts(self) -> KeywordCounts:
        assert self.keywords is not None
        return self.keywords.counts(self.aligned_references.to_pylist(), self.hypothesis.to_pylist())

    def is_scored(self, family: str) -> bool:
        return family in self._scored

    def scored(self, family: str, progress: Progress | None = None) -> Floats | Ints:
        """A family's statistics, (examples, d). If another thread is scoring it, this one waits for its result."""
        if family in self._scored:
            return self._scored[family]
        advance = partial((progress or Progress()).step, f"Scoring {family.removesuffix('_stem')}")
        turn = self._turns[family]
        while not turn.acquire(timeout=0.05):
            advance(None)
        try:
            if family not in self._scored:
                advance(0.0)
                self._scored[family] = FAMILIES[family].score(self, advance)
        finally:
            turn.release()
        return self._scored[family]

    def scored_rows(self, family: str, rows: Ints) -> Floats | Ints:
        """The statistics of some examples. If they are few, the others are not scored first."""
        is_few = 0 < 2 * len(rows) < len(self.hypothesis)
        if self.is_scored(family) or FAMILIES[family].needs_whole_run or not is_few:
            return self.scored(family)[rows]
        return self.take(rows).scored(family)

    def take(self, rows: Ints) -> "Parallel":
        *references, hypothesis = (take(column, rows) for column in self.columns)
        return replace(self, references=references, hypothesis=hypothesis, present=self.present[:, rows])

    def part(self, start: int, size: int) -> "Parallel":
        *references, hypothesis = (column.slice(start, size) for column in self.columns)
        present = self.present[:, start : start + size]
        return replace(self, references=references, hypothesis=hypothesis, present=present)


Advance = Callable[[float], None]  # takes the share that is done, and raises if the work is cancelled


@dataclass(frozen=True)
class Family:
    score: Callable[[Parallel, Advance], Floats | Ints]
    needs_whole_run: bool = False  # an example's score depends on the others


def _at_once(score: Callable[[Parallel], Floats | Ints]) -> Family:
    return Family(lambda texts, advance: score(texts))


def _in_blocks(score: Callable[[Parallel], Floats | Ints], size: int) -> Family:
    """`size` is about as many sentences as can be scored in half a second."""

    def scored(texts: Parallel, advance: Advance) -> Floats | Ints:
        total, blocks = len(texts.hypothesis), []
        for start in range(0, total, size):
            advance(start / total)
            blocks.append(score(texts.part(start, size)))
        return np.asarray(np.concatenate(blocks))

    return Family(scored)


def _bleu(texts: Parallel) -> Ints:
    *references, hypothesis = texts.tokens.columns
    return bleu.statistics(references, texts.present, hypothesis)


def _chrf(texts: Parallel) -> Ints:
    *references, hypothesis = map(characters, texts.columns)
    return chrf.statistics(references, texts.present, hypothesis)


def _exact(texts: Parallel) -> Floats:
    *references, hypothesis = (column.cast(pa.large_string()) for column in texts.trimmed)
    equal = np.stack([to_mask(pc.equal(reference, hypothesis)) for reference in references])
    return marks.with_counts(np.logical_or.reduce(equal & texts.present))


def _rouge(texts: Parallel) -> Floats:
    *references, hypothesis = split_further(texts.words, rouge.spaced).columns
    rows = np.flatnonzero(np.any([to_mask(pc.match_substring(c, "\n")) for c in texts.columns], axis=0))
    examples = zip(*(column.take(rows).to_pylist() for column in texts.columns), strict=True)
    return rouge.statistics(references, hypothesis, dict(zip(rows.tolist(), examples, strict=True)))


def _cider(texts: Parallel, advance: Advance) -> Floats:
    *references, hypothesis = split_further(texts.tokens, cider.word_or_nothing).columns
    return cider.statistics(references, texts.present, hypothesis, advance)


def _meteor(texts: Parallel) -> Floats:
    *references, hypothesis = split_further(texts.tokens, str.lower).segments()
    # An absent reference is empty, and scores 0.
    scores = [
        [meteor.link(ref, hyp, with_synonyms=True).score for ref, hyp in zip(column, hypothesis, strict=True)]
        for column in references
    ]
    return marks.with_counts(np.max(scores, axis=0))


def _meteor_stem(texts: Parallel, advance: Advance) -> Floats:
    return marks.with_counts(meteor.scores_by_stem(split_further(texts.tokens, str.lower), advance))


def _bertscore(texts: Parallel) -> Floats:
    *references, hypothesis = (column.to_pylist() for column in texts.trimmed)
    return bertscore.statistics(references, texts.present, hypothesis, texts.encoder)


# Cheapest first.
FAMILIES: dict[str, Family] = {
    "exact": _at_once(_exact),
    "words": _at_once(lambda texts: texts.closest[0]),
    "characters": _in_blocks(lambda texts: texts.closest_by_character[0], 50_000),
    "keywords": _at_once(lambda texts: texts.keyword_counts.statistics),
    "bleu": _at_once(_bleu),
    "rouge": _in_blocks(_rouge, 25_000),
    "cider": Family(_cider, needs_whole_run=True),
    "chrf": _in_blocks(_chrf, 10_000),
    "meteor_stem": Family(_meteor_stem),
    "meteor": _in_blocks(_meteor, 5_000),
    "bertscore": _in_blocks(_bertscore, 16),
}
