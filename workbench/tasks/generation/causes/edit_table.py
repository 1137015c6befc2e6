"""The edits of many sentences as arrays, so that only the few that need a closer look become objects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from workbench.arrays import Ints, Mask
from workbench.core.column import encode
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.causes.kinds import CODES, KINDS
from workbench.tasks.generation.causes.vocabulary import Vocabulary, Word

Phrase = tuple[Word, ...]


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """`factorize` by Arrow, which spares a report the import of pandas."""
    codes, distinct = encode(pa.array(keys))
    return codes, distinct.to_numpy()


class Edit(NamedTuple):
    kind: str
    ref: Phrase
    hyp: Phrase
    is_sure: bool = False  # it holds whatever stands around it

    @property
    def size(self) -> int:
        return max(len(self.ref), len(self.hyp))

    def of_kind(self, kind: str) -> "Edit":
        return Edit(kind, self.ref, self.hyp)


def as_one(kind: str, edits: Sequence[Edit], is_sure: bool = False) -> Edit:
    ref = tuple([word for edit in edits for word in edit.ref])
    return Edit(kind, ref, tuple([word for edit in edits for word in edit.hyp]), is_sure)


@dataclass(frozen=True)
class Runs:
    """The runs of adjacent edits in some sentences. Tokens are places in `vocabulary.words`."""

    vocabulary: Vocabulary
    sentences: Sequence[Tokens]  # the references, and the outputs
    rows: Ints  # the sentence of each run
    starts: Ints  # (2, runs), in words from the start of each side's sentence
    ref: Tokens  # each run's words
    hyp: Tokens

    def __len__(self) -> int:
        return len(self.rows)

    def phrases(self, tokens: Tokens) -> list[Phrase]:
        words = tuple(map(self.vocabulary.words.__getitem__, tokens.codes.tolist()))
        return [words[start:end] for start, end in pairwise(tokens.offsets.tolist())]


@dataclass(frozen=True)
class EditTable:
    """A run's edits follow one another, and between them hold all its words."""

    runs: Runs
    run: Ints  # of each edit
    kinds: Ints  # places in KINDS
    is_sure: Mask
    ref_sizes: Ints
    hyp_sizes: Ints

    @cached_property
    def ref(self) -> Tokens:
        """Each edit's words."""
        return Tokens(self.runs.ref.codes, np.append(0, np.cumsum(self.ref_sizes)))

    @cached_property
    def hyp(self) -> Tokens:
        return Tokens(self.runs.hyp.codes, np.append(0, np.cumsum(self.hyp_sizes)))

    @cached_property
    def is_paired(self) -> Mask:
        return (self.ref_sizes > 0) & (self.hyp_sizes > 0)

    @cached_property
    def first_words(self) -> Ints:
        """Each edit's first word in the reference, or else in the output."""
        places = np.where(
            self.ref_sizes > 0, self.ref.offsets[:-1], len(self.ref.codes) + self.hyp.offsets[:-1]
        )
        return np.asarray(np.concatenate([self.ref.codes, self.hyp.codes])[places])

    def is_of(self, *kinds: str) -> Mask:
        return np.array([each in kinds for each in KINDS]).take(self.kinds)

    def words_with(self, of_word: Mask) -> Ints:
        """How many such words each edit has, on both sides."""
        return self.ref.sums(of_word[self.ref.codes]) + self.hyp.sums(of_word[self.hyp.codes])

    def per_run(self, edits: Mask) -> Ints:
        """How many of these edits each run has."""
        return np.bincount(self.run[edits], minlength=len(self.runs))

    def rewritten(
        self, chosen: Mask, rewrite: Callable[[list[list[Edit]]], Sequence[Sequence[Edit]]]
    ) -> Self:
        """The table with other edits for the chosen runs. `rewrite` takes and gives a list for each of them."""
        is_chosen = chosen[self.run]
        at, runs = np.flatnonzero(is_chosen), np.flatnonzero(chosen)
        kinds, sure = map(KINDS.__getitem__, self.kinds[at].tolist()), self.is_sure[at].tolist()
        old = list(
            map(Edit, kinds, *(self.runs.phrases(each.take(at)) for each in (self.ref, self.hyp)), sure)
        )
        bounds = [*np.searchsorted(self.run[at], runs).tolist(), len(at)]
        new = rewrite([old[start:end] for start, end in pairwise(bounds)])
        flat = [n for edits in new for e in edits for n in (CODES[e.kind], e.is_sure, len(e.ref), len(e.hyp))]
        added = (
            np.repeat(runs, np.fromiter(map(len, new), np.int64)),
            *np.array(flat, np.int64).reshape(-1, 4).T,
        )
        kept = self.run, self.kinds, self.is_sure, self.ref_sizes, self.hyp_sizes
        run, *rest = (np.append(a[~is_chosen], b.astype(a.dtype)) for a, b in zip(kept, added, strict=True))
        order = np.argsort(run, kind="stable")
        return type(self)(self.runs, run[order], *(each[order] for each in rest))
