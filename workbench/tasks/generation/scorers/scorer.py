"""A function that gives each example a number, as a metric of one run."""

import hashlib
import json
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from workbench.arrays import Floats
from workbench.core.column import as_text
from workbench.core.metrics.metric import Metric
from workbench.core.task.scored import Score
from workbench.progress import Once, Progress
from workbench.tasks.generation.scorers.examples import examples_of
from workbench.tasks.generation.task import Generation

Examples = list[dict[str, Any]]
_MOST_KEPT = 16
# The latest results, so that a reload scores only the runs that have changed.
_kept: dict[tuple[object, bytes], Floats] = {}


@dataclass(frozen=True)
class Scorer:
    metric: Metric
    function: Callable[[Examples, Progress], Generator[float | None, None, None]]
    version: object  # hashable, and the same for as long as the same examples would get the same numbers

    def add_to(self, task: Generation) -> None:
        metric, name = self.metric, self.metric.name
        statistics = Once(partial(self._statistics, task))

        @cache
        def extremes() -> Floats:
            """It has no known bounds, so an interval allows for one more example at each end of those seen."""
            values = statistics()[statistics()[:, 1] > 0]
            return np.stack([values.min(axis=0), values.max(axis=0)]) if len(values) else values

        task.add_family([replace(metric, unseen=lambda totals: totals + extremes())], statistics)
        task.headline = [*task.headline, name]
        task.scores = {**task.scores, name: Score.of(metric)}
        task.usual_scores = [*task.usual_scores, name]
        task.margins = {**task.margins, name: 0.0}

    def _statistics(self, task: Generation, progress: Progress) -> Floats:
        """(examples, 2): the value and 1, or two zeros where there is none."""
        progress.step(stage := f"Scoring {self.metric.name}")
        written = json.dumps(examples_of(task), default=as_text)
        key = self.version, hashlib.sha256(written.encode()).digest()
        if (values := _kept.get(key)) is None:
            found = []
            with closing(self.function(json.loads(written), progress)) as given:
                for value in given:
                    found.append(value)
                    progress.step(stage, len(found) / task.size)
            values = _kept[key] = np.array(found, np.float64)
            for old in list(_kept)[:-_MOST_KEPT]:
                _kept.pop(old, None)
        if (missing := np.isnan(values)).any():
            task.run.notices.warn(
                "{count:,} example(s) (has|have) no {name}, and (is|are) left out of its mean.",
                count=int(missing.sum()),
                name=self.metric.name,
            )
        return np.column_stack([np.nan_to_num(values), ~missing])
