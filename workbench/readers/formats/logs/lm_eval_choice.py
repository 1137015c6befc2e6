"""Multiple choice in lm-evaluation-harness, which logs neither the prediction nor always the gold choice."""

import os
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats
from workbench.readers import limits
from workbench.readers.formats.logs.draft import Draft, letter
from workbench.readers.formats.logs.grades import Grades
from workbench.readers.formats.logs.lm_eval_gold import Question, correct_choices
from workbench.readers.formats.logs.lm_eval_sample import Sample
from workbench.readers.formats.logs.records import as_number
from workbench.readers.sheet import Reading

_RULES = {
    "acc": "log-likelihoods",
    "acc_norm": "log-likelihoods per character",
    "acc_bytes": "log-likelihoods per byte",
    "acc_mutual_info": "log-likelihoods less the unconditional ones",
}


def add_columns(draft: Draft, samples: Sequence[Sample], grades: Grades, reading: Reading) -> None:
    rule = grades.chosen if grades.chosen in _RULES else "acc"
    # The harness puts a space before each choice, unless a chat template is in use.
    spaced = all(text.startswith(" ") for sample in samples for text in sample.continuations)
    questions = [_question(sample, rule, spaced) for sample in samples]
    golds = correct_choices(samples, questions, grades, rule, reading)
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
