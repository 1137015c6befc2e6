"""Pairing the words of each run of adjacent edits.

A run of m words against n has max(m, n) edits however its words are paired, so they are paired by likeness.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from operator import attrgetter

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.text.tokens import spread
from workbench.tasks.generation.causes import english, kinds
from workbench.tasks.generation.causes.edit_table import Edit, EditTable, Phrase, Runs, numbered
from workbench.tasks.generation.causes.vocabulary import Vocabulary, Word
from workbench.tasks.generation.causes.word_pairs import SURE, Likenesses, kind_alone
from workbench.tasks.generation.numbers import numbers_in

_MOST_CELLS = 20_000
_MOST_JOINED = 8
_JOINED = 5.5  # stronger than any likeness of two words


def cell_counts(ref_sizes: Ints, hyp_sizes: Ints) -> Ints:
    """The size of each run's table of pairings, or 0 if that is too large and its words are paired in order."""
    cells = np.minimum(ref_sizes, hyp_sizes) * (np.abs(ref_sizes - hyp_sizes) + 1)
    return np.where(cells <= _MOST_CELLS, cells, 0)


class Pairing:
    """Finds the strongest pairing in which only the longer side has words left over, for many runs at once."""

    def __init__(self, vocabulary: Vocabulary, is_cut: bool) -> None:
        self._vocabulary, self._likenesses = vocabulary, Likenesses(vocabulary, is_cut)
        self._alone = np.array(
            [kinds.CODES[kind_alone(w, vocabulary.is_english)] for w in vocabulary.words], int
        )
        self._initials = vocabulary.coded(lambda w: w.lower[:1]), vocabulary.coded(lambda w: w.key[:1])
        self._may_join = cache(lambda ref, hyp: _may_join(vocabulary.words[ref], vocabulary.words[hyp]))

    def edits(self, runs: Runs) -> EditTable:
        """Each word of a run's longer side starts an edit, unless it is inside a block."""
        m, n = runs.ref.lengths, runs.hyp.lengths
        longer, counts = np.maximum(m, n), cell_counts(m, n)
        run, firsts = np.repeat(np.arange(len(runs)), longer), np.cumsum(longer) - longer
        is_paired = np.arange(len(run)) - firsts[run] < np.where(counts, 0, np.minimum(m, n))[run]
        table = np.zeros((4, len(run)), np.int64)
        kind, sure, ref_sizes, hyp_sizes = table
        ref_sizes[:], hyp_sizes[:], kind[:] = is_paired | (m > n)[run], is_paired | (m <= n)[run], -1

        cells = _Cells(runs, counts)
        pairs, ours, theirs = self._distinct(runs.ref.codes[cells.ref_at], runs.hyp.codes[cells.hyp_at])
        pair_kinds, strengths = self._likenesses.of(ours, theirs)
        blocks = dict(self._blocks(cells, np.flatnonzero(self._joinable(ours, theirs)[pairs])))
        chosen, is_block = cells.strongest(strengths[pairs], blocks)
        places = firsts[cells.run[chosen]] + cells.done[chosen] + cells.left[chosen]
        ref_sizes[places] = hyp_sizes[places] = 1
        kind[places], sure[places] = pair_kinds[pairs[chosen]], strengths[pairs[chosen]] >= SURE
        for cell, at in zip(chosen[is_block].tolist(), places[is_block].tolist(), strict=True):
            block = blocks[cell]
            table[:, at : at + block.size] = 0
            table[:, at] = kinds.CODES[block.kind], True, len(block.ref), len(block.hyp)

        kept = ref_sizes + hyp_sizes > 0
        kind, sure, ref_sizes, hyp_sizes = table[:, kept]
        found = EditTable(runs, run[kept], kind, sure > 0, ref_sizes, hyp_sizes)
        in_order = np.flatnonzero((kind < 0) & found.is_paired)
        kind[in_order], strengths = self._likenesses.of(
            *(s.codes[s.offsets[in_order]] for s in (found.ref, found.hyp))
        )
        found.is_sure[in_order] = strengths >= SURE
        kind[~found.is_paired] = self._alone[found.first_words[~found.is_paired]]
        found.is_sure[found.is_paired & found.is_of(kinds.PUNCTUATION)] = True
        return found

    def _distinct(self, ours: Ints, theirs: Ints) -> tuple[Ints, Ints, Ints]:
        """A code for each pair of words, and the two sides of the distinct pairs."""
        size = len(self._vocabulary.words)
        pairs, distinct = numbered(ours.astype(np.int64) * size + theirs)
        return pairs, distinct // size, distinct % size

    def _joinable(self, ours: Ints, theirs: Ints) -> Mask:
        found: Mask = np.logical_or(*(each[ours] == each[theirs] for each in self._initials))
        found[found] = list(map(self._may_join, ours[found].tolist(), theirs[found].tolist()))
        return found

    def _blocks(self, cells: "_Cells", candidates: Ints) -> Iterator[tuple[int, Edit]]:
        runs, run = cells.runs, cells.run[candidates]
        ref, hyp = (
            runs.phrases(side.stretches(at, np.minimum(side.offsets[run + 1] - at, _MOST_JOINED)))
            for side, at in ((runs.ref, cells.ref_at[candidates]), (runs.hyp, cells.hyp_at[candidates]))
        )
        for cell, ours, theirs in zip(candidates.tolist(), ref, hyp, strict=True):
            if block := _block(ours, theirs, self._vocabulary.is_english):
                yield cell, block


class _Cells:
    """The runs' tables, end to end. At a cell, `done` words of the longer side are paired and `left` are left over."""

    def __init__(self, runs: Runs, counts: Ints) -> None:
        self.runs, self.run = runs, np.repeat(np.arange(len(runs)), counts)
        m, n = runs.ref.lengths[self.run], runs.hyp.lengths[self.run]
        self._is_dropped, self._paired, self._spare = m > n, np.minimum(m, n), np.abs(m - n)
        self.done, self.left = np.divmod(spread(np.zeros_like(counts), counts), self._spare + 1)
        self.ref_at = runs.ref.offsets[self.run] + self.done + self.left * self._is_dropped
        self.hyp_at = runs.hyp.offsets[self.run] + self.done + self.left * ~self._is_dropped

    def _after(self, at: Ints, taken: Ints | int, more: Ints | int) -> Ints:
        """The cell that so many more words lead to. The one after the last stands for the end of any run."""
        is_end = self.done[at] + taken == self._paired[at]
        return np.where(is_end, len(self.run), at + taken * (self._spare[at] + 1) + more)

    def _jumps(self, blocks: dict[int, Edit]) -> tuple[Floats, Ints]:
        """What each cell's block gains, and where it leads."""
        at, ref, hyp = (
            np.array([(at, len(e.ref), len(e.hyp)) for at, e in blocks.items()], int).reshape(-1, 3).T
        )
        taken = np.where(self._is_dropped[at], hyp, ref)
        more = ref + hyp - 2 * taken
        fits = (more >= 0) & (more <= self._spare[at] - self.left[at])
        at, taken, more = at[fits], taken[fits], more[fits]
        gains, ends = np.full(len(self.run), -np.inf), np.zeros(len(self.run), np.int64)
        gains[at], ends[at] = _JOINED * taken + more, self._after(at, taken, more)
        return gains, ends

    def strongest(self, strengths: Floats, blocks: dict[int, Edit]) -> tuple[Ints, Mask]:
        """The cells at which the best way through each table pairs words, and which of them take their block."""
        size, every = len(self.run), np.arange(len(self.run))
        # On a tie a pair comes first, then a word left over, then a block.
        moves = (
            (strengths, self._after(every, 1, 0)),
            (np.where(self.left < self._spare, 0, -np.inf), every + 1),
            self._jumps(blocks),
        )
        scores, taken, nexts = np.zeros(size + 1), np.zeros(size, np.int8), moves[0][1].copy()
        # Cells equally far from their run's end need only nearer ones, so they are filled together.
        remaining = (self._paired - self.done + self._spare - self.left).astype(np.int16)
        order = np.argsort(remaining, kind="stable")
        for start, end in pairwise(np.cumsum(np.bincount(remaining)).tolist()):
            at = order[start:end]
            best = np.full(len(at), -np.inf)
            for move, (gains, ends) in enumerate(moves):
                reached = gains[at] + scores[ends[at]]
                better = at[reached > best]
                best, taken[better], nexts[better] = np.maximum(best, reached), move, ends[better]
            scores[at] = best
        is_passed, at = np.zeros(size, bool), np.flatnonzero(self.done + self.left == 0)
        while len(at):
            is_passed[at] = True
            at = nexts[at][nexts[at] < size]
        chosen = np.flatnonzero(is_passed & (taken != 1))
        return chosen, taken[chosen] == 2


def _may_join(ref: Word, hyp: Word) -> bool:
    """Whether a block can start with these two words."""
    spellings = (ref.lower, hyp.lower), (ref.key, hyp.key)
    is_part = any(a != b and (a.startswith(b) or b.startswith(a)) for a, b in spellings)
    return is_part or ref.form in english.CONTRACTIONS or hyp.form in english.CONTRACTIONS


def _block(ref: Phrase, hyp: Phrase, is_english: bool) -> Edit | None:
    """The first words that are the same but for spaces, or but for a contraction."""
    if sizes := _same_letters(ref, hyp, "lower") or (
        ref[0].key and hyp[0].key and _same_letters(ref, hyp, "key")
    ):
        sides = ref[: sizes[0]], hyp[: sizes[1]]
        ours, theirs = (numbers_in(" ".join([word.lower for word in side])) for side in sides)
        return Edit(kinds.SPACING if ours == theirs else kinds.NUMBER, *sides, True)
    for short, full in ((ref[:1], hyp[:2]), (hyp[:1], ref[:2])) if is_english else ():
        if tuple([word.form for word in full]) in english.CONTRACTIONS.get(short[0].form, ()):
            sides = (short, full) if short[0] is ref[0] else (full, short)
            return Edit(kinds.FUNCTION_WORD, *sides, True)
    return None


def _same_letters(ref: Phrase, hyp: Phrase, spelling: str) -> tuple[int, int] | None:
    """How many words of each side it takes to spell the same, if the first two words do not."""
    letters = attrgetter(spelling)
    ours, theirs, i, j = letters(ref[0]), letters(hyp[0]), 1, 1
    while ours != theirs:
        if theirs.startswith(ours) and i < len(ref):
            ours, i = ours + letters(ref[i]), i + 1
        elif ours.startswith(theirs) and j < len(hyp):
            theirs, j = theirs + letters(hyp[j]), j + 1
        else:
            return None
    return (i, j) if i + j > 2 else None
