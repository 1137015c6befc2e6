"""Why an answer is an error: the first of a few rules that fits."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from workbench.core.task.diagnosis import GENERAL_CAUSES, Explanation
from workbench.tasks.generation.answers.extraction import extract, letter_of, without_thinking
from workbench.tasks.generation.answers.likeness import CLOSE, PARTLY, SAME, likeness
from workbench.tasks.generation.answers.metrics import holds, words_of
from workbench.tasks.generation.answers.sheet import Answer

_JUDGE = "Review a sample on screen (Q), and let each pass (Y) or fail (X). Tags then gives the share."
CAUSES = {
    "grader": Explanation(
        "Graded wrong, though it matches gold",
        "The answer in the output matches gold, and the log's grader failed it.",
        "Mend the grader's extraction or normalisation. Until then the grade is too harsh.",
    ),
    "looping": Explanation(
        "Repeats itself in a loop",
        "The output says the same words again and again, and never gives an answer.",
        "Add a stop sequence or a repetition penalty, or sample at a higher temperature.",
    ),
    "cut-off": Explanation(
        "Cut off before the answer",
        "The output reached a limit on its length, or a long one stops in the middle of a sentence.",
        "Raise the limit on tokens, or ask for shorter reasoning.",
    ),
    "no-answer": Explanation(
        "The output is empty",
        "The model gave nothing, or nothing after its reasoning.",
        "Look for failed requests, and for a stop sequence that comes too soon.",
    ),
    "refusal": Explanation(
        "Refuses, or does not know",
        "The output declines to answer.",
        "If a guess is better than none, say so in the prompt. Otherwise count these apart.",
    ),
    "extraction": Explanation(
        "The answer was not extracted",
        "No answer could be taken from the output, or gold is in its conclusion and something else was taken.",
        "Ask for a fixed form, such as a last line Answer: X, or mend the log's filter.",
    ),
    "other-form": Explanation(
        "Right, in another form",
        "These equal gold but for spacing, accents, word order, plurals or how a number is written.",
        "Count them as right: add these forms to gold, or normalise further.",
    ),
    "other-words": Explanation(
        "Likely right, in other words",
        "These are a longer or shorter form of gold, or another spelling. A few are too vague to be right.",
        _JUDGE,
    ),
    "partly-right": Explanation(
        "Shares some words with gold",
        "These may be right, or a near miss such as a namesake.",
        _JUDGE,
    ),
    "wrong-answer": Explanation(
        "A different answer",
        "These are not close to gold. Where gold is out of date or incomplete, some are right even so.",
        _JUDGE,
    ),
    **GENERAL_CAUSES,
}
_BY_LIKENESS = {SAME: "other-form", CLOSE: "other-words", PARTLY: "partly-right"}
_REFUSAL = re.compile(
    r"(?i)\A\W*(?:unknown|unanswerable|n/a|no answer|not (?:sure|known))\W*\Z|\bas an ai\b"
    r"|\bI(?: am|['’]m) (?:sorry|afraid|unable|not (?:able|sure))|\bI (?:apologi[sz]e|must decline)"
    r"|\bI (?:can ?not|can['’]t|won['’]t|do(?: not|n['’]t)) "
    r"(?:know|have|help|answer|assist|provide|determine|say|comply)"
    r"|\b(?:not enough|insufficient|no) information|\b(?:cannot|can['’]t) be (?:determined|answered)"
)
_NO_MATCH = re.compile(r"\[invalid\w*\]|")
_LONGEST_LOOP = 201  # characters
_LOOP = re.compile(rf"(\S.{{3,{_LONGEST_LOOP - 1}}}?)(?:\s*\1){{3}}", re.DOTALL)
_FINISHED = re.compile(r"""[.!?。)\]}"'”*$`>]\s*\Z""")
_SENTENCES = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n+")
_OPENING, _ENDING = 300, 1000  # characters
_IN_A_SENTENCE = 8  # more words than gold has


def cause_of(
    answer: Answer, question: str, is_match: bool, reached_limit: bool, longest: int
) -> tuple[str, str]:
    """The kind and its evidence, which quotes nothing. `longest` is the length of the run's longest output."""
    if is_match:
        return "grader", ""
    return next(_causes(answer, question, reached_limit, longest), ("wrong-answer", ""))


def _causes(answer: Answer, question: str, reached_limit: bool, longest: int) -> Iterator[tuple[str, str]]:
    output, in_full = without_thinking(answer.output), extract(answer.output)
    if not in_full.is_marked:
        if len(answer.output) > 100 and _loops(answer.output[-_ENDING:]):
            yield "looping", ""
        if reached_limit:
            yield "cut-off", "the log says that it reached a limit"
        if answer.output.count("<think>") > answer.output.count("</think>"):
            yield "cut-off", "its reasoning never ends"
        if not answer.is_marked and len(output) > max(200, longest / 2) and not _FINISHED.search(output):
            yield "cut-off", "it is among the longest, and stops in the middle of a sentence"
        if not output:
            yield "no-answer", ""
    said = in_full.text if in_full.is_marked else output[:_OPENING]
    if (
        _REFUSAL.search(said)
        and not any(map(_REFUSAL.search, answer.golds))
        and not _has_gold(answer, output)
    ):
        yield "refusal", ""
    if _NO_MATCH.fullmatch(answer.given) or (answer.is_choice and not letter_of(answer.given)):
        yield "extraction", "no choice was found" if answer.is_choice else "nothing was taken from the output"
    if (
        answer.is_marked
        and in_full.is_marked
        and in_full.text != answer.given
        and _equals_gold(answer, in_full.text)
    ):
        yield "extraction", "the output marks gold as its answer, and the log took something else"
    if answer.is_choice:
        return
    is_prose = len(answer.given.split()) > _IN_A_SENTENCE + max(len(each.split()) for each in answer.golds)
    if not in_full.is_marked and (is_prose or answer.is_marked):
        conclusion = _SENTENCES.split(output)[-1]
        if _has_gold(answer, conclusion) and not _has_gold(answer, question) and conclusion != answer.given:
            yield "extraction", "gold is in the last sentence"
    if not is_prose or len(_SENTENCES.split(answer.given)) <= 2:
        if found := [each for gold in answer.golds if (each := likeness(gold, answer.given, question))]:
            degree, why = min(found)
            if degree != PARTLY or not is_prose:
                yield _BY_LIKENESS[degree], why
    elif not answer.is_marked and _has_gold(answer, _SENTENCES.split(output)[0]):
        yield "extraction", "gold is in the first sentence"


def _loops(text: str) -> bool:
    """The pattern is slow to fail, so it reads only a text whose letters come four times running."""
    letters = np.frombuffer("".join(text.split()).encode("utf-32-le"), "<u4")
    periods = range(1, min(_LONGEST_LOOP, len(letters) // 4) + 1)
    repeats = any(b"\1" * 3 * each in (letters[each:] == letters[:-each]).tobytes() for each in periods)
    return repeats and bool(_LOOP.search(text))


def _has_gold(answer: Answer, text: str) -> bool:
    words: Sequence[str] = words_of(text)
    return not answer.is_choice and any(holds(words, words_of(each)) for each in answer.golds)


def _equals_gold(answer: Answer, text: str) -> bool:
    as_scored = letter_of if answer.is_choice else words_of
    return as_scored(text) in map(as_scored, answer.golds)
