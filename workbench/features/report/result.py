"""The results of the `report` and `confusions` commands."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import NotRequired, TypedDict

import numpy as np

from workbench.arrays import as_amount
from workbench.core.display.tables import Table
from workbench.core.envelope import signature
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output, Request, Values, joined
from workbench.core.task.capabilities import CONFUSIONS
from workbench.features.checks.findings import Checked, checks
from workbench.features.report.tables import Scores, baselines, metrics_table
from workbench.features.slices.weak import reading_words
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, trusted


class Summary(TypedDict):
    """The keys that every report has. The task adds its own."""

    run: SafeText
    task: str
    split: str | None
    filter: SafeText | None
    left_out: list[str]  # the metrics that the filter makes meaningless, which only the JSON still has
    n: int
    errors: int
    unlabelled: int
    headline: list[str]  # the metrics that stand for the run, the leading one first
    metrics: Values
    intervals: dict[str, list[float]]
    baselines: dict[str, Values]
    checks: NotRequired[list[Checked]]
    test_looks: int
    card: dict[str, SafeText | None]
    signature: SafeText
    error_ids: NotRequired[list[SafeText]]


@dataclass(frozen=True)
class Report:
    selection: Selection
    summary: Summary
    parts: Sequence[Output]  # the task's

    @property
    def table(self) -> Table:
        summary = self.summary
        scores = Scores(
            list(summary["metrics"]),
            summary["metrics"],
            summary["intervals"],
            summary["baselines"],
            summary["left_out"],
        )
        return metrics_table(self.selection, scores)


def run_card(selection: Selection, redactor: Redactor) -> dict[str, SafeText | None]:
    return {key: redactor.text(text) if text else None for key, text in selection.workspace.run.card.items()}


def card_entries(card: Mapping[str, SafeText | None]) -> list[tuple[str, SafeText]]:
    """What the run card says, and then what it does not."""
    titles = {key: "deployed at" if key == "deployment_threshold" else key.replace("_", " ") for key in card}
    entries = [(titles[key], text) for key, text in card.items() if text]
    unstated = ", ".join(key.replace("_", " ") for key, text in card.items() if text is None)
    return [*entries, ("not stated", trusted(unstated))] if unstated else entries


def report(
    selection: Selection,
    redactor: Redactor,
    names: Sequence[str],
    resamples: int,
    progress: Progress,
    were_asked_for: bool = False,
) -> Report:
    """The report of these metrics. Those that were asked for all get intervals, and no filter leaves them out."""
    workspace, run, scored = selection.workspace, selection.workspace.run, selection.scored
    for name in names:
        scored.score_ahead(name, progress)
    resampled = [name for name in names if were_asked_for or selection.definition(name).resampled_unasked]
    summary: Summary = {
        "run": redactor.text(run.name),
        "task": run.task,
        "split": run.split and redactor.text(run.split),
        "filter": selection.shown_filter(redactor),
        "left_out": [] if were_asked_for else list(selection.left_out),
        "n": selection.n,
        "errors": selection.error_count,
        "unlabelled": run.unlabelled,
        "headline": list(scored.headline),
        "metrics": {
            name: as_amount(value)
            if value is not None and selection.definition(name).shown_as == "count"
            else value
            for name, value in selection.metrics(names).items()
        },
        "intervals": selection.intervals(resampled, resamples, progress),
        "baselines": baselines(selection, names, progress),
        "test_looks": workspace.test_log.count,
        "card": run_card(selection, redactor),
        "signature": signature(selection, resamples),
    }
    return Report(selection, summary, selection.task.report(Request(selection, redactor, progress), names))


def report_data(
    selection: Selection, redactor: Redactor, wanted: Sequence[str], resamples: int, progress: Progress
) -> Output:
    """Every metric and check, and the errors' IDs. With `wanted`, only those metrics, and no checks."""
    names = selection.named_metrics(wanted) or selection.scored.metric_names
    with nullcontext() if wanted else reading_words(selection, redactor):
        found = report(selection, redactor, names, resamples, progress, bool(wanted))
        if not wanted:
            *_, found.summary["checks"] = checks(selection, redactor, progress)
    errors = np.flatnonzero(selection.among(selection.errors))
    found.summary["error_ids"] = selection.workspace.identity.shown(errors, redactor)
    return joined([Output(found.summary), *found.parts])


def confusions_output(
    selection: Selection, redactor: Redactor, top: int | None, progress: Progress
) -> Output:
    request = Request(selection, redactor, progress, top)
    return joined([each.output(request) for each in selection.task.need(CONFUSIONS)])
