"""The top of the screen: the run, the views, the headline metrics and the filter."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.metrics.intervals import Interval
from workbench.metrics.registry import METRICS
from workbench.present import palette
from workbench.present.lines import clipped, styled
from workbench.present.numbers import counted, difference, margin, metric_value
from workbench.privacy import own
from workbench.tui.controls.thresholds import threshold_status
from workbench.tui.session import Scene
from workbench.tui.widgets.canvas import Canvas

if TYPE_CHECKING:
    from workbench.tui.desk import Desk

_COUNTS = ("substitutions", "deletions", "insertions")


class Header(Canvas):
    DEFAULT_CSS = "Header { height: 5; }"

    def __init__(self, desk: "Desk") -> None:
        super().__init__()
        self.intervals: dict[str, Interval] = {}
        self._desk = desk
        self._session = desk.session

    def draw(self, width: int, height: int) -> Sequence[Text]:
        scene = self._session.scene
        status = threshold_status(self._session)
        if self._session.lanes.is_busy("scene"):
            status = Text("working…", palette.WARNING)
        lines = [
            _spread(self._title(scene), self._redaction(), width - 2),
            _spread(self._tabs(), status, width - 2, keep_left=True),
            *self._metrics(scene, width - 1),
            self._filter_or_notice(scene, width - 2),
        ]
        return [Text.assemble(" ", line) for line in lines]

    def _title(self, scene: Scene) -> Text:
        selection, run, door = scene.selection, self._session.workspace.run, self._session.workspace.door
        size = (
            counted(len(run), "example")
            if selection.mask is None
            else f"{selection.n:,} of {counted(len(run), 'example')}"
        )
        errors = counted(selection.error_count, "error")
        if scene.before and (change := selection.error_count - scene.before.selection.error_count):
            errors = own(f"{errors} ({change:+,})".replace("-", "−"))
        name = clipped(door.line(run.name), max(12, self.size.width // 3))
        return Text(" · ").join(
            [
                Text(name, palette.STRONG),
                *map(
                    Text,
                    filter(
                        None,
                        [door.line(run.split or ""), size, errors, "following" * bool(run.options.follow)],
                    ),
                ),
            ]
        )

    def _redaction(self) -> Text:
        if self._session.workspace.door.raw:
            return Text("REDACTION OFF", palette.WORST)
        return (
            Text("redaction on", palette.GOOD)
            if self._session.revealed is None
            else Text("1 REVEALED", palette.WORST)
        )

    def _tabs(self) -> Text:
        line = Text()
        for view in self._desk.tabs:
            self.link(1, line.cell_len + 1, len(view.TITLE) + 2, partial(self._desk.switch_to, view))
            line.append(
                f" {view.TITLE} ",
                palette.CURSOR + palette.ACCENT if view is self._desk.view else palette.PLAIN,
            )
        return line.append(" < >", palette.QUIET)

    def _metrics(self, scene: Scene, width: int) -> list[Text]:
        columns = [(*self._metric(scene, name), 17) for name in scene.metrics]
        if scene.matrix is not None:
            majority = scene.matrix.majority(["accuracy"])["accuracy"]
            wins = majority is not None and majority >= (scene.metrics["accuracy"] or 0)
            value = Text(
                metric_value("accuracy", majority) + " !" * wins, palette.WARNING if wins else palette.PLAIN
            )
            columns.append(("majority", value, 9))
        elif "wer" in scene.metrics:
            columns += [
                (name, Text(metric_value(name, scene.selection.metric(name))), len(name) + 2)
                for name in _COUNTS
            ]
        spare = min(6, max(0, width - sum(size for _, _, size in columns)) // len(columns))
        titles, values = Text(style=palette.QUIET), Text()
        for title, value, size in columns:
            size = max(size + spare, value.cell_len + 1, len(title) + 1)
            titles.append(title.ljust(size))
            values.append(value).append(" " * (size - value.cell_len))
        return [titles, values]

    def _metric(self, scene: Scene, name: str) -> tuple[str, Text]:
        """Its title and its value. Once a threshold has moved, the change takes the interval's place."""
        title, value = METRICS[name].title, scene.metrics[name]
        text = Text.assemble((metric_value(name, value), palette.STRONG))
        spread = " " + margin(name, self.intervals[name]) if name in self.intervals else ""
        if scene.before is None:
            return title, text.append(spread, palette.QUIET)
        start = scene.before.metrics[name]
        if value is not None and start is not None and value != start:
            improved = (value > start) == METRICS[name].higher_is_better
            text.append(" " + difference(name, value - start), palette.GOOD if improved else palette.BAD)
        return title + spread, text

    def _filter_or_notice(self, scene: Scene, width: int) -> Text:
        workspace = self._session.workspace
        if query := scene.selection.state.query:
            shown = styled(clipped(workspace.door.line(query), width - 2), palette.STRONG)
            return Text.assemble(("/ ", palette.KEY), shown)
        warnings = [*workspace.warnings, *self._session.checks]
        notices = [*warnings, *workspace.run.notices.guesses[1:], *workspace.run.notices.guesses[:1]]
        more = Text(f" +{len(notices) - 1} in Run" if len(notices) > 1 else "", palette.QUIET)
        notice = clipped(
            own("! " * bool(warnings) + notices[0].render(workspace.door)), width - more.cell_len
        )
        self.link(4, 0, width, partial(self._desk.switch_to, self._desk.tabs[-1]))
        return Text.assemble((notice, palette.WARNING if warnings else palette.QUIET), more)


def _spread(left: Text, right: Text, width: int, keep_left: bool = False) -> Text:
    """At the two ends of a line. When they do not fit, one is cut."""
    cut, kept = (right, left) if keep_left else (left, right)
    cut.truncate(max(1, width - kept.cell_len - 2), overflow="ellipsis")
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)
