"""Choosing which of a log's own metrics is the grade."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from workbench.core import column_names
from workbench.errors import Listed, WorkbenchError
from workbench.readers.formats.logs.draft import Draft
from workbench.readers.formats.logs.records import as_number
from workbench.readers.sheet import Reading

# A small one of these lies between 0 and 1, but there 0 is the best.
_LOWER_IS_BETTER = {"perplexity", "brier_score", "wer", "cer", "ter"}


@dataclass(frozen=True)
class Grades:
    metrics: Mapping[str, Sequence[float | None]]  # those that give each sample a number or nothing
    chosen: str | None

    @property
    def values(self) -> Sequence[float | None]:
        return () if self.chosen is None else self.metrics[self.chosen]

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
        if rows := [i for i, (grade, each) in pairs if None not in (grade, each) and grade != each]:
            reading.notices.warn(
                "For {count:,} example(s) the log's {name} disagrees with comparing prediction and gold, "
                "so accuracy may differ from the grade: {ids}.",
                count=len(rows),
                name=self.chosen,
                ids=draft.columns["id"].take(rows[:5]).to_pylist(),
            )


def choose_grade(samples: Sequence[Mapping[str, Any]], file: str, reading: Reading) -> Grades:
    """The grade among each sample's metrics: the one asked for, or else the first that can be one."""
    found = list(dict.fromkeys(name for sample in samples for name in sample))
    columns = {name: _numbers([sample.get(name) for sample in samples]) for name in found}
    metrics = {name: values for name, values in columns.items() if values is not None}
    usable = [name for name, values in metrics.items() if _is_grade(name, values)]
    wanted, notices = reading.options.grade, reading.notices
    if wanted is not None and wanted not in usable:
        raise WorkbenchError(
            "{name} is no grade: it does not score each sample from 0 (wrong) to 1 (right)."
            if wanted in found
            else "The log has no metric or scorer {name}.",
            "--grade takes: {known}." if usable else "Nothing in it can be a grade, so leave --grade out.",
            file=file,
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
    chosen = wanted or usable[0]
    others = [name for name in usable if name != chosen]
    notices.choices["grade"] = [chosen, *others]
    notices.guess(
        "The grade is the log's {name}" + ("; --grade picks {others}." if others else "."),
        name=chosen,
        others=others,
    )
    if wanted is None and (passed := found[: found.index(chosen)]):
        notices.guess("Passed over as no grade from 0 to 1: {names}.", names=passed)
    return Grades(metrics, chosen)


def _numbers(values: Sequence[Any]) -> list[float | None] | None:
    numbers = [as_number(value) for value in values]
    gaps = sum(value is None or (isinstance(value, float) and math.isnan(value)) for value in values)
    return numbers if numbers.count(None) == gaps < len(values) else None


def _is_grade(name: str, values: Sequence[float | None]) -> bool:
    return name not in _LOWER_IS_BETTER and all(value is None or 0 <= value <= 1 for value in values)
