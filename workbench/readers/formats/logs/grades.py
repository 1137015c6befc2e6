"""Choosing which of a log's own metrics is the grade."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import pyarrow as pa

from workbench.core import column_names
from workbench.errors import Listed, WorkbenchError
from workbench.readers.formats.logs.draft import Draft
from workbench.readers.formats.logs.records import as_number
from workbench.readers.sheet import Reading

# A small one of these lies between 0 and 1 only by chance, so none is the grade unless it is asked for.
_LOSSES = {"perplexity", "brier_score", "wer", "cer", "ter", "likelihood_diff"}


class NotInLog(WorkbenchError):
    """`--grade` or `--log-filter` names something that the log cannot give."""

    @property
    def option(self) -> str:
        return str(self.message.values["option"])


@dataclass(frozen=True)
class Grades:
    metrics: Mapping[str, Sequence[float | None]]  # those that give each sample a number or nothing
    chosen: str | None
    is_reversed: bool = False  # lower is better for the chosen metric

    @property
    def values(self) -> Sequence[float | None]:
        """The grades, of which 1 is always the best."""
        logged = () if self.chosen is None else self.metrics[self.chosen]
        return [None if each is None else 1 - each for each in logged] if self.is_reversed else logged

    def add_to(self, draft: Draft) -> None:
        if self.chosen is not None:
            draft.add_role("grade", pa.array(self.values, pa.float64()))
        for name, values in self.metrics.items():
            if name != self.chosen:
                column = f"metric.{name}" if column_names.is_known(name) else name
                draft.add(column, pa.array(values, pa.float64()))

    def check_against(self, right: Sequence[bool | None], draft: Draft, reading: Reading) -> None:
        """Warn if the predictions that were worked out are not the ones that the log graded."""
        pairs = enumerate(zip(self.values, right, strict=False))
        # Partial credit says neither right nor wrong.
        if rows := [i for i, (grade, each) in pairs if grade in (0, 1) and each not in (None, grade)]:
            reading.notices.warn(
                "For {count:,} example(s) the log's {name} disagrees with comparing prediction and gold, "
                "so accuracy may differ from the grade: {ids}.",
                count=len(rows),
                name=self.chosen,
                ids=draft.columns["id"].take(rows[:5]).to_pylist(),
            )


def choose_grade(
    samples: Sequence[Mapping[str, Any]], file: str, reading: Reading, lower_is_better: Collection[str] = ()
) -> Grades:
    """The grade among each sample's metrics: the one asked for, or else the first that can be one.

    A metric that can be shown as it was logged comes before one that must be reversed.
    """
    found = list(dict.fromkeys(name for sample in samples for name in sample))
    columns = {name: _numbers([sample.get(name) for sample in samples]) for name in found}
    metrics = {name: values for name, values in columns.items() if values is not None}
    wanted, notices = reading.options.grade, reading.notices
    usable = [
        name for name in metrics if _is_share(metrics[name]) and (name == wanted or name not in _LOSSES)
    ]
    if wanted is not None and wanted not in usable:
        raise NotInLog(
            "{name} is no grade: it does not score each sample from 0 (wrong) to 1 (right)."
            if wanted in found
            else "The log has no metric or scorer {name}.",
            "--grade takes: {known}." if usable else "Nothing in it can be a grade, so leave --grade out.",
            file=file,
            option="grade",
            name=wanted,
            known=Listed(usable),
        )
    if not usable:
        notices.warn(
            "{file} has no grade: none of its metrics ({found}) scores each sample from 0 to 1."
            if found
            else "{file} was not scored, so it has no grade.",
            file=file,
            found=found,
        )
        return Grades(metrics, None)
    chosen = wanted or min(usable, key=lambda name: name in lower_is_better)
    is_reversed = chosen in lower_is_better or chosen in _LOSSES
    others = [name for name in usable if name != chosen]
    notices.choices["grade"] = [chosen, *others]
    notices.guess(
        ("The grade is 1 minus the log's {name}" if is_reversed else "The grade is the log's {name}")
        + ("; --grade picks {others}." if others else "."),
        name=chosen,
        others=others,
    )
    if wanted is None and (passed := [name for name in found[: found.index(chosen)] if name not in usable]):
        notices.guess("Passed over as no grade from 0 to 1: {names}.", names=passed)
    if is_reversed:
        notices.warn(
            "Lower is better for {name}, so the grade is 1 minus {name}. "
            "The grade is not the log's own figure: the mean of {name} is {mean:.4g}.",
            name=chosen,
            mean=fmean(each for each in metrics[chosen] if each is not None),
        )
    return Grades(metrics, chosen, is_reversed)


def _numbers(values: Sequence[Any]) -> list[float | None] | None:
    numbers = [as_number(value) for value in values]
    gaps = sum(value is None or (isinstance(value, float) and math.isnan(value)) for value in values)
    return numbers if numbers.count(None) == gaps < len(values) else None


def _is_share(values: Sequence[float | None]) -> bool:
    return all(value is None or 0 <= value <= 1 for value in values)
