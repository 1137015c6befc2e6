"""Which words a generator gets wrong: its edits as phrases, and the n-grams that it adds and leaves out."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask, factorize
from workbench.core.column import encode
from workbench.core.query.occurrences import Occurrences
from workbench.core.text.tokens import Corpus, Tokens, spread
from workbench.tasks.generation.metrics.edits import matched
from workbench.tasks.generation.metrics.ngrams import end_to_end
from workbench.tasks.generation.parallel import Parallel

ARROW, SPACE = "→", "␣"
ORDERS = 3
FIFTHS = 5
_FREQUENCY_STARTS = (1, 2, 3, 4, 5, 10, 100, 1000)
FREQUENCIES = ("1", "2", "3", "4", "5-9", "10-99", "100-999", "1000+")


class Words:
    """Each example is set against its closest reference. Edits are of WER's words, and n-grams of BLEU's tokens."""

    unit = "word"

    def __init__(self, texts: Parallel) -> None:
        self._texts = texts
        self.size = len(texts.hypothesis)

    def _against_closest(self, corpus: Corpus) -> tuple[Tokens, Tokens]:
        *references, hypothesis = corpus.columns
        return _chosen(references, self._texts.aligned_with), hypothesis

    @cached_property
    def sides(self) -> tuple[Tokens, Tokens]:
        """The words of the closest references, and of the outputs."""
        return self._against_closest(self._texts.words)

    @cached_property
    def gaps(self) -> Ints:
        """(5, phrases): the example, then where each run of adjacent edits starts and ends on each side."""
        edges = []
        for side, is_matched in zip(self.sides, matched(*self.sides), strict=True):
            # With the end of each text as one more match, both sides have as many, and a run lies before each.
            ends = np.flatnonzero(np.insert(is_matched, side.offsets[1:], True))
            edges.append((ends, np.diff(ends, prepend=-1) - 1))
        at = np.flatnonzero(edges[0][1] + edges[1][1])
        firsts = [side.offsets + np.arange(self.size + 1) for side in self.sides]
        rows = np.repeat(np.arange(self.size), np.diff(firsts[0]))[edges[0][0][at]]
        found = [rows]
        for (ends, sizes), first in zip(edges, firsts, strict=True):
            found += ends[at] - first[rows] - sizes[at], ends[at] - first[rows]
        return np.stack(found)

    @cached_property
    def edit_counts(self) -> Ints:
        """The edits in each phrase."""
        _, ref_start, ref_end, hyp_start, hyp_end = self.gaps
        return np.asarray(np.maximum(ref_end - ref_start, hyp_end - hyp_start))

    @cached_property
    def _phrase_words(self) -> list[Tokens]:
        rows, *ends = self.gaps
        sides = zip(self.sides, ends[::2], ends[1::2], strict=True)
        return [side.stretches(side.offsets[rows] + start, end - start) for side, start, end in sides]

    @cached_property
    def _phrases(self) -> tuple[pa.Array, pa.Array]:
        vocabulary = self._texts.words.vocabulary
        ref, hyp = (
            joined(side.codes, side.offsets[:-1], side.lengths, vocabulary) for side in self._phrase_words
        )
        return ref, hyp

    @cached_property
    def edits(self) -> Occurrences:
        """The edits, named as in `for ever→forever`, with one side empty for a deletion or an insertion."""
        ref, hyp = self._phrases
        codes, names = encode(pc.binary_join_element_wise(ref, hyp, pa.scalar(ARROW, ref.type)))
        return Occurrences(self.size, self.gaps[0], codes, np.ones(len(codes), np.int64), names)

    def sides_of(self, codes: Ints) -> list[tuple[str, str]]:
        """The two phrases of these edits. A word may hold an arrow itself, so the names cannot be split."""
        first = np.unique(self.edits.codes, return_index=True)[1][codes]
        return list(zip(*(side.take(first).to_pylist() for side in self._phrases), strict=True))

    @cached_property
    def edit_kinds(self) -> Ints:
        """For each name: 0 for a substitution, 1 for a deletion, 2 for an insertion."""
        _, ref_start, ref_end, hyp_start, hyp_end = self.gaps
        kinds = np.zeros(len(self.edits.names), np.int64)
        kinds[self.edits.codes] = (hyp_start == hyp_end) + 2 * (ref_start == ref_end)
        return kinds

    @property
    def edit_totals(self) -> Ints:
        return self._texts.distances

    @cached_property
    def spacing_edits(self) -> Floats:
        """For each example, the edits in phrases that differ only in where the spaces are."""
        at, sides = self._equally_long()
        ref, hyp = map(_unspaced, sides)
        same = at[pc.equal(ref, hyp).to_numpy(zero_copy_only=False)]
        return np.bincount(self.gaps[0][same], self.edit_counts[same], self.size).astype(np.float64)

    def _equally_long(self) -> tuple[Ints, Sequence[pa.Array]]:
        """The phrases that have as many letters on both sides, and their texts."""
        vocabulary = self._texts.words.vocabulary
        letters = pc.utf8_length(_unspaced(vocabulary)).to_numpy()
        at = np.flatnonzero(np.equal(*(side.sums(letters[side.codes]) for side in self._phrase_words)))
        return at, [
            joined(side.codes, side.offsets[at], side.lengths[at], vocabulary) for side in self._phrase_words
        ]

    @cached_property
    def positions(self) -> Occurrences:
        """Each edit, under the fifth of the reference that it falls in."""
        rows, ref_start, ref_end, *_ = self.gaps
        counts = self.edit_counts
        places = np.minimum(spread(ref_start, counts), np.repeat(np.maximum(ref_end - 1, ref_start), counts))
        return self._by_fifth(np.repeat(rows, counts), places)

    @cached_property
    def reference_positions(self) -> Occurrences:
        lengths = self.sides[0].lengths
        places = spread(np.zeros_like(lengths), lengths)
        return self._by_fifth(np.repeat(np.arange(self.size), lengths), places)

    def _by_fifth(self, rows: Ints, places: Ints) -> Occurrences:
        fifths = (2 * places + 1) * FIFTHS // (2 * np.maximum(self.sides[0].lengths[rows], 1))
        names = pa.array([str(i + 1) for i in range(FIFTHS)])
        codes = np.minimum(fifths, FIFTHS - 1)
        return Occurrences(self.size, rows, codes, np.ones(len(rows), np.int64), names)

    def _corpus(self) -> Corpus:
        return self._texts.tokens

    def _ngram_names(self, spaced: pa.Array) -> pa.Array:
        return spaced

    @cached_property
    def _tokens(self) -> tuple[Tokens, Tokens, pa.Array]:
        corpus = self._corpus()
        return *self._against_closest(corpus), corpus.vocabulary

    @cached_property
    def _differences(self) -> tuple[Ints, Ints, Ints, pa.Array, Ints]:
        """The example, n-gram and surplus wherever the two sides' counts differ; then the names and their orders."""
        reference, hypothesis, vocabulary = self._tokens
        codes, owner, ends = end_to_end([reference, hypothesis])
        starts, grams = np.arange(len(codes)), np.zeros(len(codes), np.int64)
        parts = []
        names: list[pa.Array] = []
        for order in range(1, ORDERS + 1):
            fits = starts + order <= ends[starts]
            starts = starts[fits]
            grams = factorize(grams[fits] * len(vocabulary) + codes[starts + order - 1])[0]
            pairs, distinct = factorize(grams * self.size + owner[starts])
            surplus = np.bincount(pairs, np.where(starts < len(reference.codes), -1, 1)).astype(np.int64)
            differs = np.flatnonzero(surplus)
            used, gram = np.unique(distinct[differs] // self.size, return_inverse=True)
            somewhere = np.zeros(grams.max(initial=0) + 1, np.int64)
            somewhere[grams] = starts
            parts.append((distinct[differs] % self.size, gram + sum(map(len, names)), surplus[differs]))
            names.append(joined(codes, somewhere[used], np.full(len(used), order), vocabulary))
        rows, gram, surplus = map(np.concatenate, zip(*parts, strict=True))
        orders = np.repeat(np.arange(ORDERS) + 1, list(map(len, names)))
        return rows, gram, surplus, self._ngram_names(pa.concat_arrays(names)), orders

    def _surplus(self, sign: int) -> Occurrences:
        rows, grams, surplus, names, _ = self._differences
        kept = sign * surplus > 0
        return Occurrences(self.size, rows[kept], grams[kept], sign * surplus[kept], names)

    @cached_property
    def extra(self) -> Occurrences:
        """The n-grams that an output has more often than its reference. `missed` has the same names."""
        return self._surplus(1)

    @cached_property
    def missed(self) -> Occurrences:
        return self._surplus(-1)

    @property
    def orders(self) -> Ints:
        return self._differences[4]

    @cached_property
    def _bands(self) -> Ints:
        """For each token of the vocabulary, the band of how often the run's references have it."""
        reference, _, vocabulary = self._tokens
        counts = np.bincount(reference.codes, minlength=len(vocabulary))
        return np.searchsorted(_FREQUENCY_STARTS, counts, "right") - 1

    @cached_property
    def missed_frequencies(self) -> Occurrences:
        missed = self.missed
        single = self.orders[missed.codes] == 1
        tokens = pc.index_in(missed.names.take(missed.codes[single]), self._tokens[2]).to_numpy()
        bands, names = self._bands[tokens], pa.array(FREQUENCIES)
        return Occurrences(self.size, missed.rows[single], bands, missed.counts[single], names)

    def tokens_by_frequency(self, mask: Mask | None) -> Ints:
        reference = self._tokens[0]
        codes = reference.codes if mask is None else reference.codes[np.repeat(mask, reference.lengths)]
        return np.bincount(self._bands[codes], minlength=len(FREQUENCIES))


def _unspaced(texts: pa.Array) -> pa.Array:
    return pc.replace_substring(pc.replace_substring(texts, " ", ""), SPACE, "")


def _chosen(references: Sequence[Tokens], which: Ints) -> Tokens:
    if len(references) == 1:
        return references[0]
    rows, shifts = np.arange(len(which)), np.cumsum([0, *(len(each.codes) for each in references)])
    lengths = np.stack([each.lengths for each in references])[which, rows]
    starts = np.stack([each.offsets[:-1] for each in references])[which, rows] + shifts[which]
    codes = np.concatenate([each.codes for each in references])
    return Tokens(codes[spread(starts, lengths)], np.append(0, np.cumsum(lengths)))


def joined(codes: Ints, starts: Ints, sizes: Ints, vocabulary: pa.Array) -> pa.Array:
    words = vocabulary.take(codes[spread(starts, sizes)])
    lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(sizes)), words)
    return pc.binary_join(lists, pa.scalar(" ", words.type))
