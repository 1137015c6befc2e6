"""The result of the `rule` command."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.numbers import interval, metric_value
from workbench.core.display.tables import Cell, Row, Table, printed
from workbench.core.envelope import signature
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.core.task.capabilities import RULES, THRESHOLDS
from workbench.errors import Message, WorkbenchError
from workbench.features.rule.candidates import NOW, Point, offers, point_of, points_table
from workbench.features.rule.gaps import gap_lines, gaps, groups_of, usual_groups
from workbench.features.rule.saving import as_toml, save_rule
from workbench.progress import Progress
from workbench.redaction import Redactor, trusted


def rule_output(
    selection: Selection,
    redactor: Redactor,
    objective: str,
    by: str,
    path: Path | None,
    force: bool,
    progress: Progress,
) -> Output:
    """The rule in force, or the best one for an objective, beside the other candidates."""
    rules, thresholds, warnings = selection.task.need(RULES), selection.task.need(THRESHOLDS), list[Message]()
    if objective:
        found = rules.tuner(objective, None)(selection, selection.state.filter, progress)
        if not found.is_met and found.settings == selection.state.settings:
            raise WorkbenchError("{why}", "Loosen the bound.", why=found.message)
        found.keep()
        warnings += [] if found.is_met else [found.message]
        selection = Selection(selection.workspace, replace(selection.state, settings=found.settings))
    settings, label = selection.state.settings, rules.label_of(objective, selection.state.settings)
    watched = rules.watched(settings, label) if thresholds.has_scores else []
    names = selection.named_metrics([*selection.scored.key_metrics, *rules.bounded(objective), *watched])
    metrics, intervals = selection.metrics(names), selection.intervals(names, RESAMPLES, progress)
    points: list[Point] = []
    try:
        points = [
            each.point
            for each in offers(selection, label, [objective] if objective else [], redactor, progress)
        ]
    except WorkbenchError as why:
        warnings.append(Message("There are no candidates. {why}", why=why.message))
    field = by or usual_groups(selection, redactor)
    groups = groups_of(selection, field, redactor) if field and (watched or by) else None
    apart = gaps(selection, groups, watched) if groups else []
    rule = rules.rule(selection, redactor)
    warnings += save_rule(selection, path, force) if path else []
    values = {
        "rule": rule,
        "metrics": metrics,
        "intervals": intervals,
        "candidates": points,
        "gaps": apart,
        "path": path and redactor.line(str(path)),
        "signature": signature(selection, RESAMPLES),
    }

    def lines(width: int) -> Iterator[Text]:
        yield from (Text(each, palette.STRONG) for each in as_toml(rule).splitlines()[1:])
        rows = [
            Row(
                [
                    selection.definition(name).title,
                    metric_value(name, value, 4),
                    Cell(interval(name, intervals.get(name), 4), palette.QUIET),
                ]
            )
            for name, value in metrics.items()
        ]
        yield from (Text(), *printed(Table(["under this rule", "value", "95% interval"], rows), width))
        if groups:
            yield from (Text(), *gap_lines(groups.field, apart, width))
        if points:
            now = point_of(selection, settings, label, trusted(NOW))
            yield from (Text(), *printed(points_table(now, points), width))
            yield from (
                () if selection.weights is None else [Text("The counts are sums of weights.", palette.QUIET)]
            )
        if path:
            yield from (
                Text(),
                Text(f"Saved to {values['path']}. To score a run by it, pass --use-rule {values['path']}"),
            )

    return Output(values, warnings=warnings, lines=lines)
