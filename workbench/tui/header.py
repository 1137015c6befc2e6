"""The top of the screen: the run, the views, the headline metrics and the filter."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len
from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import clipped, flowed, styled
from workbench.core.display.numbers import counted, difference, margin, metric_value
from workbench.core.display.tables import change_style
from workbench.features.compare.pairing import compared_runs
from workbench.redaction import trusted
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.controls import cutoffs
from workbench.tui.controls.thresholds import threshold_status
from workbench.tui.leading_cause import LeadingCause
from workbench.tui.session import Scene, Session
from workbench.tui.views.view import View
from workbench.tui.widgets.canvas import Canvas

_GAP = Text("   ")
_LEAST_NAME = 12


class Header(Canvas):
    DEFAULT_CSS = "Header { height: 4; }"

    def __init__(
        self,
        session: Session,
        tabs: Sequence[View],
        leading: LeadingCause,
        shown: Callable[[], View],
        handlers: Callable[[], Handlers],
    ) -> None:
        """The last of the tabs stands for every view that has none."""
        super().__init__()
        self._leading = leading
        self.intervals: dict[str, list[float]] = {}
        self.line_count = 4
        self._session, self._views, self._shown, self._handlers = session, tabs, shown, handlers

    def draw(self, width: int, height: int) -> Sequence[Text]:
        scene, width = self._session.scene, width - 2
        tabs, status = self._tabs(width), self._status()
        if self._session.workers.is_slow("scene"):
            aside = Text("working…", palette.WARNING)
        elif status and tabs.cell_len + status.cell_len + 2 <= width:
            aside = status
        elif "next-view" not in self._session.used and tabs.cell_len + 12 <= width:
            aside = Text.assemble((ACTIONS["next-view"].brief_keys, palette.KEY), (" switch", palette.QUIET))
        else:
            aside = Text()
        status = Text() if tabs.cell_len + status.cell_len + 2 <= width else status
        lines = [
            _spread(self._title(scene, width - 15), self._redaction(), width),
            _spread(tabs, aside, width, keep_left=True),
        ]
        if self._shown().has_numbers():
            lines += self._numbers(scene, status, width, len(lines))
        self.line_count = len(lines)
        return [Text.assemble(" ", line) for line in lines]

    def paint_now(self) -> None:
        super().paint_now()
        self.styles.height = self.line_count

    def _numbers(self, scene: Scene, status: Text, width: int, first: int) -> list[Text]:
        """The metrics, a warning, and the filter or the leading cause. The threshold goes where there is room."""
        lines = self._metrics(scene, width)
        if status and lines[-1].cell_len + status.cell_len + 2 <= width:
            lines[-1], status = _spread(lines[-1], status, width), Text()
        if not scene.selection.state.filter and (warning := self._warning(width, first + len(lines))):
            lines.append(warning)
        last = self._filter_or_cause(
            scene, max(12, width - (status.cell_len + 2 if status else 0)), first + len(lines)
        )
        return [*lines, _spread(last, status, width)] if last or status else lines

    def _perform(self, action: str) -> None:
        if handler := self._handlers().get(action):  # While words are being picked, few apply.
            handler()

    def _status(self) -> Text:
        session = self._session
        is_exploratory = session.workspace.test_log.is_exploratory(session.selection.state.settings)
        return Text.assemble(
            ("EXPLORATORY " if is_exploratory else "", palette.WORST),
            threshold_status(session, unless_off=self._shown().ACTION != "curves"),
            cutoffs.status(session),
        )

    def _title(self, scene: Scene, width: int) -> Text:
        selection, run, redactor = scene.selection, self._session.workspace.run, self._session.redactor
        size = ("" if selection.mask is None else f"{selection.n:,} of ") + counted(len(run), "example")
        errors = counted(selection.error_count - selection.in_review, "error")
        if selection.in_review:
            errors = trusted(f"{errors} · {selection.in_review:,} to review")
        elif scene.before and (change := selection.error_count - scene.before.selection.error_count):
            errors = trusted(f"{errors} ({change:+,})".replace("-", "−"))
        if not selection.task.has_errors and not selection.state.settings.error_when:
            errors = trusted("")
        split = selection.workspace.test_log.name or redactor.line(run.split or "")
        name = redactor.line(compared_runs(selection).names[0])
        others = ["following" if run.options.follow else "", *selection.workspace.facts]
        shorter = [split.replace("test split", "test"), size.removesuffix(" examples") + " rows"]
        for facts in ([split, size], shorter, shorter[: 1 if selection.mask is None else 2]):
            said = " · ".join(filter(None, [*facts, errors, *others]))
            if (room := width - cell_len(said) - 3) >= min(_LEAST_NAME, cell_len(name)):
                break
        return Text.assemble((clipped(name, max(_LEAST_NAME, room)), palette.STRONG), f" · {said}")

    def _redaction(self) -> Text:
        if self._session.redactor.raw:
            return Text("REDACTION OFF", palette.WORST)
        if self._session.revealed is not None:
            return Text("1 REVEALED", palette.WORST)
        return Text("redaction on", palette.GOOD)

    def _tabs(self, width: int) -> Text:
        """The views' titles, each with its key underlined."""
        tabs, shown, line = self._views, self._shown(), Text()
        titles = [view.TITLE for view in tabs]
        if shown not in tabs and shown.ACTION:
            titles[-1], shown = f"{titles[-1]}: {shown.TITLE}", tabs[-1]
        pad = " " if sum(len(title) + 2 for title in titles) <= width else ""
        for view, name in zip(tabs, titles, strict=True):
            title = Text.assemble(
                (f"{pad}{name}{pad}", palette.CURSOR + palette.ACCENT if view is shown else "")
            )
            if (at := title.plain.upper().find(ACTIONS[view.ACTION].first_key)) >= 0:
                title.stylize(palette.SHORTCUT, at, at + 1)
            self.link(1, line.cell_len + 1, title.cell_len, partial(self._perform, view.ACTION))
            line.append(title).append("" if pad else " ")
        line.rstrip()
        return line

    def _metrics(self, scene: Scene, width: int) -> list[Text]:
        """A number that is cut short would be a wrong one, so the later intervals go, and then the last metrics."""
        metrics = [
            self._metric(scene, name) for name in scene.metrics if name not in scene.selection.left_out
        ]
        state, wanted = scene.selection.state, len(metrics)
        if not state.metrics:  # A baseline goes with the usual metrics.
            numbers = scene.selection.task.header_numbers(scene.selection)
            metrics += [
                (Text.assemble((f"{title} ", palette.QUIET), value), Text()) for title, value in numbers
            ]
        # Metrics that were chosen, or that a threshold trades against each other, earn a second line.
        is_chosen = state.metrics or scene.selection.workspace.test_log.thresholds_in(state.settings)
        for count in range(len(metrics), 0, -1):
            if count < wanted and is_chosen:
                return flowed((text + ends for text, ends in metrics[:wanted]), width)[:2]
            for with_interval in (count, 1):
                parts = [text + ends if i < with_interval else text for i, (text, ends) in enumerate(metrics)]
                if (line := _GAP.join(parts[:count])).cell_len <= width:
                    return [line]
        return [Text("" if metrics else "The filter decides the scores, so none is shown.", palette.QUIET)]

    def _metric(self, scene: Scene, name: str) -> tuple[Text, Text]:
        """A metric's title and value, with its change once a threshold has moved, and then its interval."""
        metric, value = scene.selection.definition(name), scene.metrics[name]
        text = Text.assemble((f"{metric.title} ", palette.QUIET))
        text.append(metric_value(name, value), palette.STRONG)
        start = scene.before.metrics.get(name) if scene.before else None
        if value is not None and start is not None and abs(value - start) > 1e-12:
            text.append(" " + difference(name, value - start), change_style(metric, value - start))
        ends = self.intervals.get(name)
        # Blanks hold the place of an interval that is still to come, so that the line keeps still.
        return text, Text(
            f" {margin(name, value, ends) if ends and value is not None else '':4}", palette.QUIET
        )

    def _filter_or_cause(self, scene: Scene, width: int, line: int) -> Text:
        if query := scene.selection.state.filter:
            shown = styled(clipped(self._session.redactor.line(query), width - 2), palette.STRONG)
            return Text.assemble(("/ ", palette.KEY), shown)
        if self._shown().ACTION == "causes":
            return Text()
        self.link(line, 0, width, partial(self._perform, "causes"))
        return self._leading.line(width)

    def _warning(self, width: int, line: int) -> Text:
        """The first warning that has not yet been read in the view that spells it out."""
        session = self._session
        for where, warnings in (("run", session.workspace.warnings), ("causes", session.urgent)):
            if unread := session.unheeded(warnings):
                others = f"+{len(unread) - 1} more" if unread[1:] else "details"
                more = Text.assemble((ACTIONS[where].first_key, palette.KEY), (f" {others}", palette.QUIET))
                said = trusted("! " + unread[0].briefly().render(session.redactor))
                self.link(line, 0, width, partial(self._perform, where))
                return _spread(Text(clipped(said, width), palette.WARNING), more, width)
        return Text()


def _spread(left: Text, right: Text, width: int, keep_left: bool = False) -> Text:
    """Two texts at the ends of a line. When they do not fit, one is cut."""
    cut, kept = (right, left) if keep_left else (left, right)
    if not right:
        return left
    cut.truncate(max(1, width - kept.cell_len - 2), overflow="ellipsis")
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)
