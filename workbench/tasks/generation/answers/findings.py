"""Where a log's grade and the match disagree, and where the match itself is in doubt."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from workbench.core.task.analysis import Finding, Request
from workbench.errors import Message
from workbench.readers.values import sample_rows
from workbench.tasks.generation.answers.extraction import letter_of
from workbench.tasks.generation.answers.sheet import Answer, AnswerSheet
from workbench.tasks.generation.generator import PASS_MARK

NUMBER_HIDDEN = "number-hidden"
_JOINED = re.compile(r"\w ?[|;] ?\w")
_STEP, _PROSE = 5, 5  # the latter in more words than gold has


def disagreements(request: Request[Any]) -> Iterator[Finding]:
    subset, scored = request.subset, request.scored
    passes, matches = scored.task.grades >= PASS_MARK, scored.score("answer_match") == 1
    sides = {
        "{count:,} answer(s) (matches|match) gold and (is|are) graded wrong. The grader may be too strict.": (
            matches & ~passes,
            f"grade<{PASS_MARK} answer_match=1",
        ),
        "{count:,} answer(s) (is|are) graded right and (does|do) not match gold. "
        "The grader accepts other words, or is too lenient.": (
            passes & ~matches,
            f"grade>={PASS_MARK} answer_match=0",
        ),
    }
    for text, (mask, query) in sides.items():
        if count := int(np.count_nonzero(subset.among(mask))):
            yield Finding(
                "grade-disagrees", min(0.69, 0.5 + count / subset.n), Message(text, count=count), query
            )


def hidden_numbers(request: Request[Any]) -> Iterator[Finding]:
    if count := int(np.count_nonzero(request.subset.among(request.scored.loose_matches))):
        text = "{count:,} answer(s) (matches|match) only because punctuation is deleted, as 1.5 matches 15."
        yield Finding(NUMBER_HIDDEN, 0.75, Message(text, count=count), f"is:{NUMBER_HIDDEN}")


def misreadings(sheet: AnswerSheet) -> Iterator[Message]:
    """Signs, in a sample, that the match sets the wrong things against each other."""
    sample = [sheet[row] for row in sample_rows(len(sheet))[:: _STEP if len(sheet) > 200 else 1].tolist()]

    def share(fits: Callable[[Answer], object]) -> float:
        return sum(bool(fits(each)) for each in sample) / len(sample)

    if share(lambda each: re.fullmatch("[0-9]", each.golds[0]) and letter_of(each.given)) > 0.5:
        yield Message(
            "Gold holds numbers and the answers are letters, so none matches. Write gold as letters."
        )
    are_single = all(len(each.golds) == 1 for each in sample)
    if (
        are_single
        and share(lambda each: _JOINED.search(each.golds[0]) and not _JOINED.search(each.given)) > 0.2
    ):
        yield Message(
            "Gold may hold several answers with | or ; between them, and is read as one. Save them as lists."
        )
    if (
        unmarked := share(
            lambda each: not each.is_marked and len(each.given.split()) > _PROSE + len(each.golds[0].split())
        )
    ) > 0.3:
        text = "About {share:.0%} of the outputs are prose that marks no answer, so all of it is matched with gold. "
        yield Message(text + "Go by answer_contains, or ask for a last line Answer: X.", share=unmarked)
