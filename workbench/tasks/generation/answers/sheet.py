"""Each example's gold answers, the answer that was taken from its output, and the output in full."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats
from workbench.core.column import Column
from workbench.core.column_names import plain
from workbench.core.run import Run
from workbench.progress import Progress
from workbench.tasks.generation.answers import metrics
from workbench.tasks.generation.answers.extraction import (
    extract,
    gold_answer,
    is_letter,
    letter_of,
    without_thinking,
)

_EXTRACTED = ("extracted_answer", "extracted", "parsed_answer", "final_answer")
_CHOICES = 0.1  # of the examples. With fewer, a gold answer of "C" is a word like any other
_BLOCK = 5000


class Answer(NamedTuple):
    golds: Sequence[str]
    given: str
    is_marked: bool  # by the output or by the log, as the answer among other words
    output: str  # in full
    is_choice: bool


def _as_written(column: Column) -> list[str]:
    """pandas saves 3 as 3.0 in a column with a gap or a fraction, which SQuAD's rules would read as 30."""
    are_floats = pc.all(pc.match_substring_regex(column.strings, r"^(-?\d+\.\d+)?$")).as_py()
    return [each.removesuffix(".0") if are_floats else each for each in column.strings.to_pylist()]


class AnswerSheet:
    def __init__(self, run: Run, references: Sequence[Column], hypothesis: Column) -> None:
        by_name = {plain(each.name): each for each in run.columns.metadata}
        # lm-evaluation-harness's hypothesis is what its filter kept, and Inspect's scorers log what they took.
        self.whole = by_name.get("response") if "lm-eval" in run.formats else None
        of_inspect = ("answer",) if run.formats & {"inspect", "inspect-eval"} else ()
        self.logged = next((by_name[name] for name in (*of_inspect, *_EXTRACTED) if name in by_name), None)
        cells = zip(*map(_as_written, references), strict=True)
        self._golds = [[gold_answer(each) for each in row if each.strip()] or [""] for row in cells]
        self._outputs = _as_written(hypothesis)
        self._wholes = self.whole.strings.to_pylist() if self.whole else self._outputs
        self._logged = self.logged.strings.to_pylist() if self.logged else None
        choices = np.array([all(map(is_letter, each)) for each in self._golds])
        self.choices = choices & (choices.mean() >= _CHOICES)

    def __len__(self) -> int:
        return len(self._outputs)

    def __getitem__(self, row: int) -> Answer:
        output, whole = self._outputs[row], self._wholes[row] or self._outputs[row]
        taken = (self._logged and self._logged[row].strip()) or output
        given, is_marked = extract(taken)
        is_marked |= taken.strip() != whole.strip()
        return Answer(self._golds[row], given, is_marked, whole, bool(self.choices[row]))

    def statistics(self, rewritten: Callable[[str], str], progress: Progress) -> Floats:
        found = np.ones((len(self._outputs), metrics.COUNT + 1))
        for row in range(len(found)):
            if not row % _BLOCK:
                progress.step("Matching the answers", row / len(found))
            golds, given, _, output, is_choice = self[row]
            if is_choice:  # SQuAD's rules would take the choice A for an article.
                found[row, : metrics.COUNT] = letter_of(given) in map(letter_of, golds)
            else:
                said = rewritten(given), rewritten(without_thinking(output))
                found[row, : metrics.COUNT] = metrics.marks([*map(rewritten, golds)], *said)
        return found
