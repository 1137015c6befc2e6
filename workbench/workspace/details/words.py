"""The word alignment that WER counts."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from workbench.metrics.edits import Op, Step, align
from workbench.privacy import Cleared
from workbench.tasks.generation import Generated
from workbench.workspace.details.texts import words_of
from workbench.workspace.examples import Example


@dataclass(frozen=True)
class Pair:
    op: Op
    ref: Cleared | None
    hyp: Cleared | None


@dataclass(frozen=True)
class Alignment:
    reference: str  # which of the example's references it is with
    pairs: list[Pair]

    def find(self, reference: str | None, hypothesis: str | None) -> list[range]:
        """The columns where one phrase became the other. "" is a gap, and None is anything."""
        wanted = [None if phrase is None else phrase.split() for phrase in (reference, hypothesis)]
        if None in wanted:
            side = int(wanted[0] is None)
            return _occurrences([(pair.ref, pair.hyp)[side] for pair in self.pairs], wanted[side] or [])
        groups = groupby(range(len(self.pairs)), lambda i: self.pairs[i].op == "match")
        runs = [
            range(run[0], run[-1] + 1) for is_match, each in groups if not is_match and (run := list(each))
        ]
        if whole := [run for run in runs if self._sides(run) == wanted]:
            return whole
        sizes = [len(words or ()) for words in wanted]
        parts = (
            run[i : i + size]
            for run in runs
            for i in range(len(run))
            for size in range(max(sizes), sum(sizes) + 1)
        )
        return list(dict.fromkeys(part for part in parts if part and self._sides(part) == wanted))

    def _sides(self, columns: range) -> list[list[str]]:
        pairs = self.pairs[columns.start : columns.stop]
        return [[pair.ref for pair in pairs if pair.ref], [pair.hyp for pair in pairs if pair.hyp]]


def _occurrences(side: Sequence[str | None], phrase: list[str]) -> list[range]:
    columns = [i for i, word in enumerate(side) if word]
    words = [side[i] or "" for i in columns]
    # A token may be part of a word, so the phrase is looked for with the spaces left out.
    text, edges = "".join(words), [0, *accumulate(map(len, words))]
    spans = [match.span() for match in re.finditer(re.escape("".join(phrase)), text) if phrase]
    starts = set(edges)
    whole = [
        span for span in spans if all(at in starts or not text[at - 1 : at + 1].isalnum() for at in span)
    ]
    return [
        range(columns[bisect_right(edges, start) - 1], columns[bisect_left(edges, end) - 1] + 1)
        for start, end in whole or spans
    ]


def alignment(outcome: Generated, example: Example, output: str = "hypothesis") -> Alignment:
    text, reference = example.text, outcome.closest_reference(example.row)
    words = {name: words_of(outcome, example, name) for name in (reference, output)}
    ref, hyp = (text.tokens(name, each) for name, each in words.items())
    return Alignment(reference, pairs_of(align(*words.values()), ref, hyp))


def pairs_of(steps: Sequence[Step], ref: Sequence[Cleared], hyp: Sequence[Cleared]) -> list[Pair]:
    return [Pair(op, None if i is None else ref[i], None if j is None else hyp[j]) for op, i, j in steps]
