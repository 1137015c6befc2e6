"""The longest common subsequence, which ROUGE-L measures."""

from dataclasses import dataclass
from itertools import zip_longest

from rapidfuzz.distance import LCSseq

from workbench.core.display import palette
from workbench.core.display.figure import Figure, side_by_side, stops_at
from workbench.core.display.lines import named, quiet
from workbench.core.display.numbers import counted
from workbench.core.display.strips import BLANK, Cell, Column, Strip
from workbench.core.display.word_alignment import Alignment, Pair
from workbench.core.example import Example
from workbench.core.text.alignment import aligned_by
from workbench.redaction import SafeText, trusted
from workbench.tasks.generation.lenses.parts import legend, reference_label, title
from workbench.tasks.generation.lenses.texts import references_of, scored_text
from workbench.tasks.generation.metrics import rouge
from workbench.tasks.generation.scored import Generated

_COMMON = Cell("=", palette.GOOD)


@dataclass(frozen=True)
class Subsequence:
    reference: str
    ref: list[SafeText]
    hyp: list[SafeText]
    common: list[tuple[int, int]]  # positions in `ref` and in `hyp`

    @property
    def score(self) -> float:
        return float(rouge.f_measure(len(self.common), len(self.hyp), len(self.ref)))


def subsequence(scored: Generated, example: Example) -> Subsequence:
    codes: dict[str, int] = {}

    def read(name: str) -> tuple[list[SafeText], list[int]]:
        words = rouge.spaced(scored_text(scored, example, name)).split()
        return example.text.tokens(name, words), [codes.setdefault(word, len(codes)) for word in words]

    hyp, hyp_codes = read("hypothesis")
    candidates = []
    for name in references_of(scored, example):
        ref, ref_codes = read(name)
        blocks = aligned_by(LCSseq.editops, ref_codes, hyp_codes).as_matching_blocks()
        common = [(block.a + i, block.b + i) for block in blocks for i in range(block.size)]
        candidates.append(Subsequence(name, ref, hyp, common))
    return max(candidates, key=lambda each: each.score)


def figure(scored: Generated, example: Example) -> Figure:
    found = subsequence(scored, example)
    ref, hyp, count = found.ref, found.hyp, len(found.common)
    columns: list[Column] = []
    done = 0, 0
    for i, j in [*found.common, (len(ref), len(hyp))]:
        between = map(Cell, ref[done[0] : i]), map(Cell, hyp[done[1] : j])
        columns += zip_longest(*between, (), fillvalue=BLANK)
        if i < len(ref):
            columns.append((Cell(ref[i], palette.GOOD), Cell(hyp[j], palette.GOOD), _COMMON))
        done = i + 1, j + 1
    heading = side_by_side(
        title("ROUGE-L", "rougeL", found.score),
        named("recall", f"{count:,}/{len(ref):,}"),
        named("precision", f"{count:,}/{len(hyp):,}"),
        quiet("lower case, no punctuation"),
    )
    key = legend((_COMMON, f"the longest sequence that both have in order: {counted(count, 'word')}"))
    strip = Strip((reference_label(found.reference, example), "hyp", "both"), columns, cursor_row=2)
    pairs = [
        Pair("match" if c == _COMMON else "sub", trusted(a.text), trusted(b.text)) for a, b, c in columns
    ]
    stops, find = stops_at([c[2] != _COMMON for c in columns]), Alignment(found.reference, pairs).find
    return Figure([heading, key, strip], stops, "mismatch", find=find)
