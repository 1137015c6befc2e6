"""The common subsequence that ROUGE-L measures."""

from dataclasses import dataclass

from rapidfuzz.distance import LCSseq

from workbench.metrics import rouge
from workbench.privacy import Cleared
from workbench.tasks.generation import Generated
from workbench.workspace.details.texts import references_of, scored_text
from workbench.workspace.examples import Example


@dataclass(frozen=True)
class Subsequence:
    reference: str
    ref: list[Cleared]
    hyp: list[Cleared]
    common: list[tuple[int, int]]  # positions in `ref` and in `hyp`

    @property
    def score(self) -> float:
        return float(rouge.f_measure(len(self.common), len(self.hyp), len(self.ref)))


def subsequence(outcome: Generated, example: Example) -> Subsequence:
    codes: dict[str, int] = {}

    def read(name: str) -> tuple[list[Cleared], list[int]]:
        words = rouge.spaced(scored_text(outcome, example, name)).split()
        return example.text.tokens(name, words), [codes.setdefault(word, len(codes)) for word in words]

    hyp, hyp_codes = read("hypothesis")
    candidates = []
    for name in references_of(outcome, example):
        ref, ref_codes = read(name)
        blocks = LCSseq.editops(ref_codes, hyp_codes).as_matching_blocks()
        common = [(block.a + i, block.b + i) for block in blocks for i in range(block.size)]
        candidates.append(Subsequence(name, ref, hyp, common))
    return max(candidates, key=lambda each: each.score)
