"""Every word edit of a run, with its kind and its place, as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.core.text.tokens import Tokens, spread
from workbench.progress import Progress
from workbench.tasks.generation.causes.edit_table import EditTable, Runs, numbered
from workbench.tasks.generation.causes.kinds import KINDS
from workbench.tasks.generation.causes.pairing import Pairing, cell_counts
from workbench.tasks.generation.causes.runs import RunRules
from workbench.tasks.generation.causes.screening import Screen
from workbench.tasks.generation.causes.sliding import slid_together
from workbench.tasks.generation.causes.vocabulary import Vocabulary
from workbench.tasks.generation.parallel import Parallel
from workbench.tasks.generation.word_counts import Words

_STAGE = "Finding the kinds of edit"
_AT_ONCE = 200_000  # words, and cells of the tables that pair them


@dataclass(frozen=True)
class EditUnits:
    """An edit, such as `for ever→forever`, has a unit for each word of its longer side."""

    vocabulary: Vocabulary
    firsts: Ints  # for each distinct edit, where it first comes
    # For each edit, in file order:
    codes: Ints  # its place in `firsts`
    sides: Sequence[Tokens]  # its words in the reference and the output, as places in `vocabulary.words`
    edit_rows: Ints
    ref_starts: Ints  # in words, from the start of its text
    hyp_starts: Ints
    # For each unit:
    edits: Ints
    kinds: Ints  # its place in KINDS
    places: Ints  # within its edit
    has_ref: Mask
    has_hyp: Mask
    hyp_places: Ints  # of its word in the output, or of the word that a dropped one belongs before

    @property
    def rows(self) -> Ints:
        return self.edit_rows[self.edits]

    def phrases(self, code: int) -> tuple[str, str]:
        """The two sides of a distinct edit. They are not redacted."""
        at, words, texts = self.firsts[code], self.vocabulary.words, self.vocabulary.texts
        sides = (side.codes[side.offsets[at] : side.offsets[at + 1]].tolist() for side in self.sides)
        ref, hyp = (" ".join([texts[words[each].code] for each in side]) for side in sides)
        return ref, hyp


def find_units(texts: Parallel, words: Words, steps: Sequence[str], progress: Progress) -> EditUnits:
    progress.step(_STAGE, 0.0)
    vocabulary = Vocabulary(texts.words.vocabulary.to_pylist(), *words.sides)
    progress.step(_STAGE, 0.0)
    pairing, rules, screen = Pairing(vocabulary, "english" in steps), RunRules(vocabulary), Screen(vocabulary)
    named = [Tokens(codes, side.offsets) for codes, side in zip(vocabulary.sides, words.sides, strict=True)]
    blocks = []
    for start, end in _blocks(words):
        progress.step(_STAGE, start / words.size)
        gaps = words.gaps[:, slice(*np.searchsorted(words.gaps[0], [start, end]))].copy()
        gaps[0] -= start
        gaps = slid_together(gaps, *(side.part(start, end) for side in words.sides))
        runs = _runs(vocabulary, [side.part(start, end) for side in named], gaps)
        blocks.append(_columns(screen.judged(rules.judged(pairing.edits(runs))), start))
    return _units(vocabulary, *map(np.concatenate, zip(*blocks, strict=True)))


def _blocks(words: Words) -> Iterator[tuple[int, int]]:
    """Stretches of sentences whose arrays stay small."""
    rows, a, b, c, d = words.gaps
    work = np.bincount(rows, cell_counts(b - a, d - c), words.size) + sum(
        side.lengths for side in words.sides
    )
    return pairwise([*np.flatnonzero(np.diff(np.cumsum(work) // _AT_ONCE, prepend=-1)).tolist(), words.size])


def _runs(vocabulary: Vocabulary, sentences: Sequence[Tokens], gaps: Ints) -> Runs:
    rows, starts, ends = gaps[0], gaps[1::2], gaps[2::2]
    ref, hyp = (
        side.stretches(side.offsets[rows] + start, end - start)
        for side, start, end in zip(sentences, starts, ends, strict=True)
    )
    return Runs(vocabulary, sentences, rows, starts, ref, hyp)


def _columns(table: EditTable, first_row: int) -> list[Ints]:
    """The arguments of `_units`, for one block."""
    runs, run = table.runs, table.run
    columns = [runs.rows[run] + first_row, table.kinds, table.is_sure.astype(np.int8)]
    for edits, whole, starts in zip((table.ref, table.hyp), (runs.ref, runs.hyp), runs.starts, strict=True):
        columns += starts[run] + edits.offsets[:-1] - whole.offsets[run], edits.lengths, edits.codes
    return columns


def _units(vocabulary: Vocabulary, rows: Ints, kinds: Ints, is_sure: Ints, *columns: Ints) -> EditUnits:
    ref_starts, hyp_starts = columns[::3]
    ref, hyp = (
        Tokens(codes, np.append(0, np.cumsum(sizes))) for _, sizes, codes in (columns[:3], columns[3:])
    )
    ours, theirs = (_phrase_codes(side, len(vocabulary.words)) for side in (ref, hyp))
    codes, _ = numbered(((ours * (theirs.max(initial=0) + 1) + theirs) * len(KINDS) + kinds) * 2 + is_sure)
    sizes = np.maximum(ref.lengths, hyp.lengths)
    edits, places = np.repeat(np.arange(len(sizes)), sizes), spread(np.zeros_like(sizes), sizes)
    return EditUnits(
        vocabulary,
        np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1)),
        codes,
        (ref, hyp),
        rows,
        ref_starts,
        hyp_starts,
        edits,
        kinds[edits],
        places,
        places < ref.lengths[edits],
        places < hyp.lengths[edits],
        hyp_starts[edits] + np.minimum(places, hyp.lengths[edits]),
    )


def _phrase_codes(phrases: Tokens, words: int) -> Ints:
    """The same number for the same phrase. Nearly all are of one word or none."""
    codes = np.where(phrases.lengths == 1, np.append(phrases.codes, 0)[phrases.offsets[:-1]], words).astype(
        np.int64
    )
    longer = np.flatnonzero(phrases.lengths > 1)
    known: dict[bytes, int] = {}
    for at, (start, end) in zip(
        longer.tolist(), phrases.offsets[[longer, longer + 1]].T.tolist(), strict=True
    ):
        codes[at] += known.setdefault(phrases.codes[start:end].tobytes(), len(known) + 1)
    return codes
