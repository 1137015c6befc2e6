"""Every word edit of a run, with its kind and its place, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.arrays import Ints, Mask
from workbench.progress import Progress
from workbench.tasks.generation.causes.kinds import KINDS
from workbench.tasks.generation.causes.runs import Edit, Runs
from workbench.tasks.generation.causes.sentences import runs_of
from workbench.tasks.generation.causes.vocabulary import Vocabulary
from workbench.tasks.generation.parallel import Parallel
from workbench.tasks.generation.word_counts import Words, spread

_STAGE = "Finding the kinds of edit"
_BLOCK = 500


@dataclass(frozen=True)
class EditUnits:
    """An edit, such as `for ever→forever`, has a unit for each word of its longer side."""

    vocabulary: Vocabulary
    distinct: Sequence[Edit]
    # For each edit, in file order:
    codes: Ints  # its place in `distinct`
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
        edit, texts = self.distinct[code], self.vocabulary.texts
        return " ".join(texts[w.code] for w in edit.ref), " ".join(texts[w.code] for w in edit.hyp)


def find_units(texts: Parallel, words: Words, steps: Sequence[str], progress: Progress) -> EditUnits:
    progress.step(_STAGE, 0.0)
    vocabulary = Vocabulary(texts.words.vocabulary.to_pylist(), *words.sides)
    progress.step(_STAGE, 0.0)
    judge = Runs(vocabulary.is_english, "english" in steps)
    objects = np.array(vocabulary.words, object)
    refs, hyps = (tuple(objects[side].tolist()) for side in vocabulary.sides)
    ref_at, hyp_at = (side.offsets.tolist() for side in words.sides)
    rows, firsts = np.unique(words.gaps[0], return_index=True)
    gaps = list(zip(*words.gaps[1:].tolist(), strict=True))
    distinct: dict[Edit, int] = {}
    found: list[int] = []
    bounds = pairwise([*firsts.tolist(), len(gaps)])
    for done, (row, (first, last)) in enumerate(zip(rows.tolist(), bounds, strict=True)):
        if done % _BLOCK == 0:
            progress.step(_STAGE, done / len(rows))
        ref, hyp = refs[ref_at[row] : ref_at[row + 1]], hyps[hyp_at[row] : hyp_at[row + 1]]
        for run in runs_of(ref, hyp, gaps[first:last], judge):
            i, j = run.ref_at, run.hyp_at
            for edit in run.edits:
                found += distinct.setdefault(edit, len(distinct)), row, i, j
                i, j = i + len(edit.ref), j + len(edit.hyp)
    return _as_arrays(vocabulary, list(distinct), np.array(found, np.int64).reshape(-1, 4).T)


def _as_arrays(vocabulary: Vocabulary, distinct: list[Edit], found: Ints) -> EditUnits:
    codes, rows, ref_starts, hyp_starts = found
    described = [(KINDS.index(edit.kind), len(edit.ref), len(edit.hyp)) for edit in distinct]
    kinds, ref_sizes, hyp_sizes = np.array(described, np.int64).reshape(-1, 3)[codes].T
    sizes = np.maximum(ref_sizes, hyp_sizes)
    edits, places = np.repeat(np.arange(len(sizes)), sizes), spread(np.zeros_like(sizes), sizes)
    return EditUnits(
        vocabulary,
        distinct,
        codes,
        rows,
        ref_starts,
        hyp_starts,
        edits,
        kinds[edits],
        places,
        places < ref_sizes[edits],
        places < hyp_sizes[edits],
        hyp_starts[edits] + np.minimum(places, hyp_sizes[edits]),
    )
