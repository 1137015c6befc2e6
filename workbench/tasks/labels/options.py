"""The options of the tasks with labels."""

from dataclasses import dataclass
from pathlib import Path

from workbench.options import WRONG_TASK, as_numbers_by_name, as_paths, as_text, number, option, typed_path

_NO_THRESHOLD = "--threshold is for classifiers. To say what counts as an error, use --error-when{example}."


def _positive(value: object) -> float:
    if not 0 < (parsed := number(value)) < 1e100:
        raise ValueError
    return parsed


@dataclass(frozen=True)
class LabelOptions:
    HEADING = "Thresholds, for runs with class scores"

    threshold: tuple[tuple[str, float], ...] = option(
        as_numbers_by_name,
        "[LABEL=]X",
        "A binary threshold, a confidence floor, or one class's own.",
        repeats=True,
        refusal=_NO_THRESHOLD,
    )
    tune_on: tuple[Path, ...] = option(
        as_paths,
        "RUN",
        "Pick the thresholds on this other run. Give one for all compared runs, or one for each.",
        repeats=True,
        is_shared=False,
        refusal=WRONG_TASK,
    )
    objective: str | None = option(
        as_text,
        "[LABEL:]GOAL",
        "What to tune for: macro_f1 (the default), f1, cost, or bounds such as fpr<=X and review_load<=X.",
        is_shared=False,
        refusal=WRONG_TASK,
    )
    use_rule: Path | None = option(typed_path, "FILE", "Decide by a rule that was saved.", refusal=WRONG_TASK)
    beta: float | None = option(_positive, "X", "How many times as much as precision F-beta counts recall.")
