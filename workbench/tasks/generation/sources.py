"""How a run's source texts stand to its references, judged from a few examples."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.column import Column
from workbench.core.run import Run
from workbench.core.text.scripts import sample_of, spread_rows
from workbench.core.text.words import is_piece, words_of

_FEWEST = 8  # examples, under which nothing is clear
_READ = 4000  # characters of each text
_COMMONEST = 20
_CODE = re.compile(r"[{}=_]|\w\(|^\[")
_QUESTION = re.compile(r"(?i)[?？]\s*(\w+:)?$|\A[^.\n]*[?？]|\b(question|q):")


@dataclass(frozen=True)
class Relation:
    ratio: float  # the usual length of a source over its reference's
    correlation: float  # of those lengths
    borrowed: float  # the share of the references' longer words that their sources have
    shared: float  # the share of the commonest words that both sides have, which is low between languages
    quoted: float  # the share of the references that stand in their sources as they are
    questions: float  # the share of the sources that ask something

    @property
    def is_translation(self) -> bool:
        return 0.2 < self.ratio < 5 and self.correlation > 0.7 and self.borrowed < 0.35 and self.shared < 0.3

    @property
    def is_summary(self) -> bool:
        """An answer is short and borrows from its passage too, but it follows a question, or is cut out whole."""
        return self.ratio >= 2.5 and self.borrowed >= 0.35 and self.quoted < 0.5 and self.questions < 0.5


def sampled(column: Column, length: int) -> list[str]:
    """As `sample_of`, but of a column in any form. A list gives its first item."""
    some = column.take(spread_rows(len(column)))
    if some.is_list:
        return [str(next(iter(each or ()), ""))[:length] for each in some.values.to_pylist()]
    return sample_of(some.strings, length)


def relation_of(run: Run) -> Relation | None:
    """None unless the run has enough sources, with references that are phrases of prose and no grades."""
    if "text" not in run.columns or "grade" in run.columns:
        return None
    sides = (sampled(run.columns[role], _READ) for role in ("text", "reference"))
    pairs = [pair for pair in zip(*sides, strict=True) if all(pair)]
    if len(pairs) < _FEWEST:
        return None
    sources, references = ([words_of(pair[side]) for pair in pairs] for side in (0, 1))
    if (
        np.median([*map(len, references)]) < 4
        or np.mean([bool(_CODE.search(each)) for _, each in pairs]) > 0.5
    ):
        return None
    lengths = np.log([[len(each) for each in pair] for pair in pairs]).T
    telling = [{each for each in words if len(each) > (1 if is_piece(each) else 3)} for words in references]
    borrowed = sum(len(words.intersection(source)) for words, source in zip(telling, sources, strict=True))
    return Relation(
        ratio=float(np.exp(np.median(lengths[0] - lengths[1]))),
        correlation=float(np.corrcoef(lengths)[0, 1]) if np.ptp(lengths, axis=1).all() else 0.0,
        borrowed=borrowed / max(1, sum(map(len, telling))),
        shared=len(_commonest(sources) & _commonest(references)) / _COMMONEST,
        quoted=float(np.mean([reference.lower() in source.lower() for source, reference in pairs])),
        questions=float(np.mean([bool(_QUESTION.search(source)) for source, _ in pairs])),
    )


def _commonest(texts: Sequence[Sequence[str]]) -> set[str]:
    counts = Counter(word for words in texts for word in words if word.isalpha())
    return {word for word, _ in counts.most_common(_COMMONEST)}
