"""The results of the `report` and `confusions` commands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NotRequired, TypedDict

import numpy as np
from rich.text import Text

from workbench.arrays import as_amount
from workbench.core.display import palette
from workbench.core.display.lines import clipped, labelled, styled
from workbench.core.display.numbers import counted
from workbench.core.display.tables import Table, note, printed
from workbench.core.envelope import envelope, signature
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output, Request, Values, joined
from workbench.core.task.capabilities import CONFUSIONS
from workbench.features.checks.findings import Checked, checks
from workbench.features.report.tables import Scores, baselines, metrics_table, shown_baselines
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, one_line, trusted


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

    @property
    def output(self) -> Output:
        return replace(joined([Output(self.summary), *self.parts]), lines=self._lines)

    def _lines(self, width: int) -> Iterator[Text]:
        summary, said = self.summary, envelope(self.selection, Output({}))
        facts = [
            summary["run"],
            summary["split"],
            summary["task"],
            *self.selection.workspace.facts,
            counted(summary["n"], "example"),
            counted(summary["errors"] - self.selection.in_review, "error"),
            f"{self.selection.in_review:,} to review" if self.selection.in_review else "",
            f"look {summary['test_looks']} at a test split" if summary["test_looks"] else "",
            "EXPLORATORY" if said["exploratory"] else "",
        ]
        yield Text(" · ".join(one_line(trusted(fact)) for fact in facts if fact), palette.STRONG)
        if summary["filter"]:
            whole = counted(len(self.selection.workspace.run), "example")
            yield Text(f"Filtered from {whole} by: {one_line(summary['filter'])}", palette.STRONG)
        meanings = self.selection.task.baseline_meanings
        notes = [
            note(f"{kind} {meanings[kind]}.", palette.QUIET)
            for kind in shown_baselines(self.selection, summary["baselines"])
        ]
        findings = [line for each in summary.get("checks", ()) for line in _finding_lines(each, width)]
        sections = (
            findings,
            printed(self.table, width) + notes,
            *(list(each.printed(width)) for each in self.parts),
        )
        for lines in filter(None, sections):
            yield from (Text(), *lines)
        yield Text()
        for label, text in (*card_entries(summary["card"]), *(("guessed", each) for each in said["guesses"])):
            yield from labelled(label, Text(text), width, 14)
        yield Text.assemble(("signature     ", palette.QUIET), summary["signature"])


def _finding_lines(finding: Checked, width: int) -> list[Text]:
    evidence = f" See: {clipped(trusted(finding['query']), 70)}" if finding["query"] else ""
    return labelled("!", Text.assemble(styled(finding["text"]), Text(evidence, palette.QUIET)), width, 2)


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
    wanted: Sequence[str],
    resamples: int,
    progress: Progress,
    as_data: bool = True,
) -> Report:
    """The report. With `wanted`, only those metrics are computed, and there are no checks.

    As data, it also has the errors' IDs and the metrics that do not suit the run.
    """
    workspace, run, scored = selection.workspace, selection.workspace.run, selection.scored
    names = selection.named_metrics(wanted) or (scored.metric_names if as_data else scored.usual_metrics)
    for name in names:
        scored.score_ahead(name, progress)
    resampled = [name for name in names if wanted or selection.definition(name).resampled_unasked]
    summary: Summary = {
        "run": redactor.text(run.name),
        "task": run.task,
        "split": run.split and redactor.text(run.split),
        "filter": selection.shown_filter(redactor),
        "left_out": [] if wanted else list(selection.left_out),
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
    parts = selection.task.report(Request(selection, redactor, progress), names)
    if not wanted:
        *_, summary["checks"] = checks(selection, redactor, progress)
    if as_data:
        summary["error_ids"] = workspace.identity.shown(
            np.flatnonzero(selection.among(selection.errors)), redactor
        )
    return Report(selection, summary, parts)


def confusions_output(
    selection: Selection, redactor: Redactor, top: int | None, progress: Progress
) -> Output:
    request = Request(selection, redactor, progress, top)
    return joined([each.output(request) for each in selection.task.need(CONFUSIONS)])
