"""A classifier's options."""

import re
from dataclasses import dataclass

from workbench.options import WRONG_TASK, as_numbers_by_name, as_text, as_texts, as_whole, number, option
from workbench.tasks.labels.options import LabelOptions

MOST_BINS = 1000


def _bins(value: object) -> int:
    if not 1 <= (parsed := as_whole(value)) <= MOST_BINS:
        raise ValueError
    return parsed


def _band(value: object) -> tuple[float, float]:
    """With decimal commas, the two ends need something else between them."""
    ends = (
        value
        if isinstance(value, list | tuple)
        else re.split(r"\s*(?:\.\.|[:;–]|(?<=\d)-|,?\s+)\s*", as_text(value).strip())
    )
    low, high = map(number, ends if len(ends) > 1 else as_text(ends[0]).split(","))
    if low > high:
        raise ValueError
    return low, high


@dataclass(frozen=True)
class ClassificationOptions(LabelOptions):
    HEADING = "Classifiers"

    positive: str | None = option(as_text, "LABEL", "The label whose probability a binary score is.")
    fallback: str | None = option(
        as_text, "LABEL", "What is predicted under the confidence floor.", refusal=WRONG_TASK
    )
    band: tuple[float, float] | None = option(
        _band, "LOW,HIGH", "Send the scores between these to a person.", refusal=WRONG_TASK
    )
    cost: tuple[tuple[str, float], ...] = option(
        as_numbers_by_name,
        "GOLD:PRED=X",
        "What this error costs; 1 by default. * is any class.",
        repeats=True,
        refusal=WRONG_TASK,
    )
    bins: int | None = option(
        _bins, "N", "Calibration bins; 10 by default.", takes=f"1 to {MOST_BINS:,} bins"
    )
    merge: tuple[str, ...] = option(
        as_texts, "A+B", "Score these classes as one.", repeats=True, refusal=WRONG_TASK
    )
