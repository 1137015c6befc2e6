"""Multiple choice in lm-evaluation-harness, which logs neither the prediction nor always the gold choice."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats
from workbench.core.column import as_text
from workbench.errors import Message
from workbench.readers import limits
from workbench.readers.formats.logs.draft import Draft, Picks, letter
from workbench.readers.formats.logs.grades import Grades
from workbench.readers.formats.logs.lm_eval_sample import Sample
from workbench.readers.formats.logs.records import as_number
from workbench.readers.sheet import Reading

_RULES = {
    "acc": "log-likelihoods",
    "acc_norm": "log-likelihoods per character",
    "acc_bytes": "log-likelihoods per byte",
    "acc_mutual_info": "log-likelihoods less the unconditional ones",
}
_GOLD_FIELDS = ("answer", "label", "gold", "answerKey", "answer_right_ending")
_Finder = Callable[[str, list[str]], list[int]]  # the choices that a target names


@dataclass(frozen=True)
class Question:
    prompt: str
    choices: list[str]
    scores: Floats

    @property
    def pred(self) -> int:
        return int(self.scores.argmax())


def add_columns(draft: Draft, samples: Sequence[Sample], grades: Grades, reading: Reading) -> None:
    rule = grades.chosen if grades.chosen in _RULES else "acc"
    # The harness puts a space before each choice, unless a chat template is in use.
    spaced = all(text.startswith(" ") for sample in samples for text in sample.continuations)
    questions = [_question(sample, rule, spaced) for sample in samples]
    golds = _golds(samples, questions, grades.metrics.get(rule, ()), reading)
    gold = [[q.pred] if q.pred in each else each[:1] for q, each in zip(questions, golds, strict=True)]
    shared = _shared_labels(questions)
    labels = shared or [letter(i) for i in range(max(len(q.choices) for q in questions))]

    draft.task = "classification"
    draft.add_role("text", [q.prompt for q in questions])
    draft.add_role("gold", [labels[each[0]] if each else None for each in gold])
    draft.add_role("pred", [labels[q.pred] for q in questions])
    limits.check_memory(16 * len(questions) * len(labels), draft.file)
    for label, column in zip(labels, _softmax(questions, len(labels)).T, strict=True):
        draft.add(f"prob_{label}", pa.array(column), "probs")
    reading.notices.guess(
        "The prediction is the largest of the choices' {scores}, and the probabilities are their softmax.",
        scores=_RULES[rule],
    )
    if not shared:
        draft.add_choice_texts([q.choices for q in questions], gold, [[q.pred] for q in questions])
    if any(len(each) > 1 for each in golds):
        draft.add("correct_choices", [", ".join(labels[i] for i in each) for each in golds])
        reading.notices.guess(
            "Where several choices are correct, gold is the predicted one, or else the first."
        )
    right = [q.pred in each if each else None for q, each in zip(questions, golds, strict=True)]
    grades.check_against(right, draft, reading)


def _question(sample: Sample, rule: str, spaced: bool) -> Question:
    contexts, endings, scores = sample.contexts, sample.continuations, np.array(sample.loglikelihoods)
    unconditional = np.zeros(len(scores))
    asked = [i for i, context in enumerate(contexts) if context]
    if "acc_mutual_info" in sample.metrics and 2 * len(asked) == len(contexts):
        unconditional = np.delete(scores, asked)
        contexts, endings, scores = [contexts[i] for i in asked], [endings[i] for i in asked], scores[asked]
    if len(scores) > limits.CLASSES:
        raise sample.record.fault("There are more than {limit:,} choices.", limit=limits.CLASSES)
    if len(set(contexts)) == 1:
        prompt, choices = contexts[0], [ending[1:] if spaced else ending for ending in endings]
    else:
        # As in WinoGrande, the contexts are the choices, after any examples that they share.
        common = os.path.commonprefix(contexts)  # noqa: RUF071 (text, not paths)
        start = common.rfind("\n") + 1
        choices = [context[start:] for context in contexts]
        if len(set(endings)) == 1:
            prompt = common[: max(start, common.rfind(" ") + 1)] + "_" + endings[0]
        else:
            prompt, choices = common[:start], [a + b for a, b in zip(choices, endings, strict=True)]
    with np.errstate(all="ignore"):
        if rule == "acc_norm":
            scores = scores / [len(choice) for choice in choices]
        elif rule == "acc_bytes":
            scores = scores / [len(choice.encode()) for choice in choices]
        elif rule == "acc_mutual_info":
            scores = scores - unconditional
    return Question(prompt, [choice.strip() for choice in choices], scores)


def _softmax(questions: Sequence[Question], width: int) -> Floats:
    """(questions, width). A choice that a question lacks has probability 0."""
    scores = np.full((len(questions), width), -np.inf)
    for row, question in zip(scores, questions, strict=True):
        row[: len(question.scores)] = question.scores
    with np.errstate(all="ignore"):
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _shared_labels(questions: Sequence[Question]) -> list[str] | None:
    """The choices, if each question has the same ones and they would stay apart as class names."""
    first = questions[0].choices
    keys = {text.casefold() if as_number(text) is None else as_number(text) for text in first}
    fit = len(keys) == len(first) and all(text and "\n" not in text for text in first)
    return first if fit and all(question.choices == first for question in questions) else None


def _golds(
    samples: Sequence[Sample], questions: Sequence[Question], logged: Sequence[float | None], reading: Reading
) -> Picks:
    """Each question's correct choices, or none where they are unknown.

    A target of `2` may be an index or a choice's text. The reading that fits the log's accuracy wins.
    """

    def misfits(golds: Picks) -> int:
        rows = zip(golds, questions, logged or [None] * len(golds), strict=True)
        return sum(not gold or grade not in (None, question.pred in gold) for gold, question, grade in rows)

    golds = min(_readings([sample.targets for sample in samples], questions), key=misfits)
    if any(golds):
        return golds
    # With contexts as the choices, the target is their shared ending and names none of them.
    for source, each in _inferred(samples, questions, logged) if logged else ():
        if not misfits(each):
            reading.notices.guess("The target names no choice, so gold comes from {source}.", source=source)
            return each
    raise samples[0].record.fault(
        "The target is not the index, letter or text of a choice, and nothing else tells which is correct."
    )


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
    texts = [[(as_text(target) or "").strip() for target in each] for each in targets]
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
