"""The correct choices of a question in lm-evaluation-harness, whose target may name only one of them, or none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.arrays import Floats
from workbench.core.column import as_text
from workbench.errors import Message
from workbench.readers.formats.logs.draft import Picks, letter
from workbench.readers.formats.logs.grades import Grades
from workbench.readers.formats.logs.lm_eval_sample import Sample
from workbench.readers.sheet import Reading

_GOLD_FIELDS = ("answer", "label", "gold", "answerKey", "answer_right_ending")
_TRUTHFUL = "mc2_targets"
_CLOSE = 0.05  # a misfit that rounding, or a metric's own matching of answers, may explain
_Finder = Callable[[str, list[str]], list[int]]  # the choices that a target names


@dataclass(frozen=True)
class Question:
    prompt: str
    choices: list[str]
    scores: Floats

    @property
    def pred(self) -> int:
        return int(self.scores.argmax())

    def probability_of(self, picked: list[int]) -> float:
        with np.errstate(all="ignore"):
            weights = np.exp(self.scores - self.scores.max())
            return float(np.nan_to_num(weights[picked].sum() / weights.sum()))


def correct_choices(
    samples: Sequence[Sample], questions: Sequence[Question], grades: Grades, rule: str, reading: Reading
) -> Picks:
    """Each question's correct choices, or none where they are unknown.

    A target of `2` may be an index or a choice's text. The reading that fits the log's accuracy wins.
    """
    accuracy = grades.metrics.get(rule) or grades.metrics.get("em") or ()
    logged = accuracy or (grades.values if grades.is_reversed else ())
    # TruthfulQA's mc2 logs as its accuracy the probability of all the true choices.
    is_share = any(each not in (None, 0, 1) for each in logged)

    def misfit(golds: Picks) -> float:
        rows = zip(golds, questions, logged or [None] * len(golds), strict=True)
        return sum(_misfit(*row, is_share) for row in rows) / len(golds)

    golds = min(_readings([sample.targets for sample in samples], questions), key=misfit)
    off = misfit(golds)
    is_placeholder = all(each == [0] for each in golds)
    for name, marked in _marked(samples, questions):
        is_truthful = name == _TRUTHFUL and (is_share or not logged)
        if is_truthful or (logged and off and misfit(marked) < min(off, _CLOSE)):
            reading.notices.guess("The correct choices are those that doc.{name} marks.", name=name)
            if is_share:
                reading.notices.guess(
                    "The log's {name} is the probability of all the correct choices. "
                    "Accuracy and errors go by whether the likeliest choice is correct.",
                    name=rule,
                )
            return marked
    # In CrowS-Pairs the target is the stereotype, which it is better not to prefer.
    if grades.is_reversed and off == 1 and is_placeholder and all(len(q.choices) == 2 for q in questions):
        reading.notices.guess(
            "{name} counts against the target, so gold is the other choice.", name=grades.chosen
        )
        return [[1] for _ in golds]
    if is_share and is_placeholder and off > _CLOSE:
        reading.notices.warn(
            "Every target is the first choice, which does not explain the log's partial credit. "
            "Other choices may be correct too, so trust the grade over accuracy and the errors."
        )
    if any(golds):
        return golds
    # With contexts as the choices, the target is their shared ending and names none of them.
    for source, each in _inferred(samples, questions, logged) if logged and not is_share else ():
        if not misfit(each):
            reading.notices.guess("The target names no choice, so gold comes from {source}.", source=source)
            return each
    raise samples[0].record.fault(
        "The target is not the index, letter or text of a choice, and nothing else tells which is correct."
    )


def _misfit(gold: list[int], question: Question, logged: float | None, is_share: bool) -> float:
    """How far the logged accuracy is from what these correct choices would give."""
    if not gold:
        return 1
    if logged is None:
        return 0
    return min(1, abs(logged - (question.probability_of(gold) if is_share else question.pred in gold)))


def _marked(samples: Sequence[Sample], questions: Sequence[Question]) -> Iterator[tuple[str, Picks]]:
    """The fields of the document that single out some choices of every question."""
    for name in sorted(samples[0].doc, key=lambda name: name != _TRUTHFUL):
        if not _marks(samples[0].doc, name, questions[0].choices):
            continue
        rows = zip(samples, questions, strict=True)
        marked = [_marks(sample.doc, name, question.choices) for sample, question in rows]
        if all(marked) and any(len(a) < len(q.choices) for a, q in zip(marked, questions, strict=True)):
            yield name, marked


def _marks(doc: Mapping[str, Any], name: str, choices: list[str]) -> list[int]:
    """The choices that a field marks, with a 0 or 1 for each choice, or by listing their texts."""
    value = doc.get(name)
    if isinstance(value, dict):
        texts = value.get("choices")
        # A prompt may offer letters in their place, but other texts belong to another task's choices.
        if isinstance(texts, list) and set(_stripped(texts)) & set(choices) and _stripped(texts) != choices:
            return []
        value = value.get("labels") or [value.get(choice) for choice in choices]
    if not isinstance(value, list):
        return []
    if len(value) == len(choices) and all(each in (0, 1) for each in value):
        return [i for i, each in enumerate(value) if each]
    # ReCoRD's choices are sentences, one for each entity.
    entities = doc.get("entities")
    names = _stripped(entities) if isinstance(entities, list) and len(entities) == len(choices) else choices
    listed = set(_stripped(value))
    return [i for i, each in enumerate(names) if each in listed]


def _stripped(values: Sequence[Any]) -> list[str]:
    return [(as_text(value) or "").strip() for value in values]


def _inferred(
    samples: Sequence[Sample], questions: Sequence[Question], logged: Sequence[float | None]
) -> Iterator[tuple[Message, Picks]]:
    for name in _GOLD_FIELDS:
        values = [[sample.doc.get(name)] for sample in samples]
        for golds in _readings(values, questions, partial(_by_number, first=1)):
            yield Message("doc.{name}", name=name), golds
    if all(len(question.choices) == 2 for question in questions):
        rows = zip(questions, logged, strict=True)
        yield Message("the log's accuracy"), [[q.pred if grade else 1 - q.pred] for q, grade in rows]


def _readings(
    targets: Sequence[Sequence[Any]], questions: Sequence[Question], *more: _Finder
) -> Iterator[Picks]:
    texts = [_stripped(each) for each in targets]
    for find in (_by_number, _by_text, _by_letter, *more):
        rows = zip(texts, questions, strict=True)
        yield [list(dict.fromkeys(i for text in each for i in find(text, q.choices))) for each, q in rows]


def _by_number(target: str, choices: list[str], first: int = 0) -> list[int]:
    target = {"false": "0", "true": "1"}.get(target.lower(), target)
    return [i for i in range(len(choices)) if str(i + first) == target]


def _by_text(target: str, choices: list[str]) -> list[int]:
    return [choices.index(target)] if target in choices else []


def _by_letter(target: str, choices: list[str]) -> list[int]:
    return [i for i in range(len(choices)) if letter(i) == target.strip("().").upper()]
