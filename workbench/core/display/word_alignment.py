"""Two texts aligned word by word, with the characters that differ marked inside a substitution."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby

from rapidfuzz.distance import Levenshtein
from rich.cells import cell_len

from workbench.core.display import palette
from workbench.core.display.strips import GAP, RIGHT_TO_LEFT, Cell, Column
from workbench.core.text.alignment import Op, Step, aligned_by, continues
from workbench.core.text.phrases import HIDDEN
from workbench.core.text.scripts import SPACED_LETTER
from workbench.redaction import SafeText
from workbench.redaction.redactor import PLACEHOLDER

EDIT_MARKS = {op: Cell("" if op == "match" else op[0].upper(), style) for op, style in palette.EDITS.items()}
_INSIDE_WORD = re.compile(f"{SPACED_LETTER}{{2}}")
_ALIKE = 0.5  # Two words that share less than this share letters by chance.


@dataclass(frozen=True)
class Pair:
    op: Op
    ref: SafeText | None
    hyp: SafeText | None


@dataclass(frozen=True)
class Alignment:
    reference: str  # which of the example's references it is with
    pairs: list[Pair]

    def find(self, reference: str | None, hypothesis: str | None) -> list[range]:
        """The columns where one phrase became the other. "" is a gap, and None is anything.

        A phrase that is hidden stands for every run of edits with a hidden value, so the places tell nothing of it.
        """
        groups = groupby(range(len(self.pairs)), lambda i: self.pairs[i].op == "match")
        runs = [
            range(run[0], run[-1] + 1) for is_match, each in groups if not is_match and (run := list(each))
        ]
        if HIDDEN in (reference, hypothesis):
            return [run for run in runs if any(map(PLACEHOLDER.search, chain(*self._sides(run))))]
        wanted = [None if phrase is None else phrase.split() for phrase in (reference, hypothesis)]
        if None in wanted:
            side = int(wanted[0] is None)
            places = _occurrences([(pair.ref, pair.hyp)[side] for pair in self.pairs], wanted[side] or [])
            # A long text has a common word right far more often than wrong.
            return [each for each in places if any(self.pairs[i].op != "match" for i in each)] or places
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
    words = ["".join((side[i] or "").lower().split()) for i in columns]
    # A token may be part of a word, so the phrase is looked for with the spaces left out.
    text, edges = "".join(words), [0, *accumulate(map(len, words))]
    spans = [match.span() for match in re.finditer(re.escape("".join(phrase).lower()), text) if phrase]
    starts = set(edges)
    whole = [
        span for span in spans if all(at in starts or not _INSIDE_WORD.match(text, at - 1) for at in span)
    ]
    return [
        range(columns[bisect_right(edges, start) - 1], columns[bisect_left(edges, end) - 1] + 1)
        for start, end in whole or spans
    ]


def pairs_of(steps: Sequence[Step], ref: Sequence[SafeText], hyp: Sequence[SafeText]) -> list[Pair]:
    return [Pair(op, None if i is None else ref[i], None if j is None else hyp[j]) for op, i, j in steps]


def column_of(pair: Pair) -> Column:
    ref, hyp, style = pair.ref, pair.hyp, palette.EDITS[pair.op]
    if ref is None or hyp is None or pair.op == "match" or not _are_alike(ref, hyp):
        return [
            GAP if ref is None else Cell(ref, style),
            GAP if hyp is None else Cell(hyp, style),
            EDIT_MARKS[pair.op],
        ]
    blocks = [block for block in aligned_by(Levenshtein.opcodes, ref, hyp) if block.tag != "equal"]
    in_ref = [_whole(ref, b.src_start, b.src_end) for b in blocks if b.tag != "insert"]
    in_hyp = [_whole(hyp, b.dest_start, b.dest_end) for b in blocks if b.tag != "delete"]
    # An underline is lost in a pipe, so there are carets too, unless the terminal may reverse the word.
    carets = (
        "" if RIGHT_TO_LEFT.search(ref + hyp) else _carets(hyp, in_hyp) if in_hyp else _carets(ref, in_ref)
    )
    mark = (carets + " ").replace(" ", "S", 1).rstrip()
    return [Cell(ref, style, in_ref), Cell(hyp, style, in_hyp), Cell(mark, style)]


def _are_alike(ref: str, hyp: str) -> bool:
    """They are compared as they are shown, so that the marks tell nothing of a masked word."""
    return not PLACEHOLDER.search(f"{ref} {hyp}") and bool(
        Levenshtein.normalized_similarity(ref, hyp, score_cutoff=_ALIKE)
    )


def _whole(word: str, start: int, end: int) -> tuple[int, int]:
    """Widened, so that no mark is parted from its letter."""
    while continues(word, start):
        start -= 1
    while continues(word, end):
        end += 1
    return start, end


def _carets(word: str, stretches: list[tuple[int, int]]) -> str:
    carets = ""
    for start, end in stretches:
        carets = carets.ljust(cell_len(word[:start])).ljust(cell_len(word[:end]), "^")
    return carets
