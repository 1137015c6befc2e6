"""The top of the screen: the run, the views, the headline metrics and the filter."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import clipped, styled
from workbench.core.display.numbers import counted, difference, margin, metric_value
from workbench.core.display.tables import change_style
from workbench.features.compare.pairing import compared_runs
from workbench.redaction import trusted
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.controls import cutoffs, verdicts
from workbench.tui.controls.thresholds import threshold_status
from workbench.tui.leading_cause import LeadingCause
from workbench.tui.session import Scene, Session
from workbench.tui.views.view import View
from workbench.tui.widgets.canvas import Canvas


class Header(Canvas):
    DEFAULT_CSS = "Header { height: 5; }"

    def __init__(
        self,
        session: Session,
        tabs: Sequence[View],
        leading: LeadingCause,
        shown: Callable[[], View],
        handlers: Callable[[], Handlers],
    ) -> None:
        super().__init__()
        self._leading = leading
        self.intervals: dict[str, list[float]] = {}
        self._session, self._views, self._shown, self._handlers = session, tabs, shown, handlers

    def draw(self, width: int, height: int) -> Sequence[Text]:
        scene = self._session.scene
        tabs = self._tabs(width - 2)
        status = self._status(unless_off=False)
        beside_tabs = tabs.cell_len + status.cell_len + 4 <= width
        status = status if beside_tabs else self._status(unless_off=self._shown().ACTION != "curves")
        below = Text() if beside_tabs else status
        lines = [
            _spread(self._title(scene), self._redaction(), width - 2),
            _spread(tabs, status if beside_tabs else Text(), width - 2, keep_left=True),
            *self._metrics(scene, width - 1),
            *([self._notice(width - 2, 4)] if self._session.has_warning_line else []),
        ]
        last = self._filter_or_cause(scene, max(12, width - 4 - below.cell_len), len(lines))
        return [Text.assemble(" ", line) for line in (*lines, _spread(last, below, width - 2))]

    def paint(self) -> None:
        self.styles.height = 5 + self._session.has_warning_line
        super().paint()

    def _perform(self, action: str) -> None:
        if handler := self._handlers().get(action):  # While words are being picked, few apply.
            handler()

    def _status(self, unless_off: bool) -> Text:
        session = self._session
        if session.workers.is_busy("scene"):
            return Text("working…", palette.WARNING)
        is_exploratory = session.workspace.test_log.is_exploratory(session.selection.state.settings)
        return Text.assemble(
            ("EXPLORATORY " if is_exploratory else "", palette.WORST),
            verdicts.status(session),
            threshold_status(session, unless_off),
            cutoffs.status(session),
        )

    def _title(self, scene: Scene) -> Text:
        selection, run, redactor = scene.selection, self._session.workspace.run, self._session.redactor
        size = ("" if selection.mask is None else f"{selection.n:,} of ") + counted(len(run), "example")
        errors = counted(selection.error_count - selection.in_review, "error")
        if selection.in_review:
            errors = trusted(f"{errors} · {selection.in_review:,} to review")
        elif scene.before and (change := selection.error_count - scene.before.selection.error_count):
            errors = trusted(f"{errors} ({change:+,})".replace("-", "−"))
        if not selection.task.has_errors and not selection.state.settings.error_when:
            errors = trusted("")
        looks = self._session.workspace.test_log.count
        split = f"test, look {looks:,}" if looks else redactor.line(run.split or "")
        if len(split + size + errors) > self.size.width - 40:
            size = (
                ""
                if selection.in_review and selection.mask is None
                else size.removesuffix(" examples") + " rows"
            )
        room = min(self.size.width // 3, self.size.width - 28 - len(split + size + errors))
        name = clipped(redactor.line(compared_runs(selection).names[0]), max(12, room))
        facts = [split, size, errors, "following" if run.options.follow else "", *selection.workspace.facts]
        return Text(" · ").join([Text(name, palette.STRONG), *map(Text, filter(None, facts))])

    def _redaction(self) -> Text:
        if self._session.redactor.raw:
            return Text("REDACTION OFF", palette.WORST)
        if self._session.revealed is not None:
            return Text("1 REVEALED", palette.WORST)
        return Text("redaction on", palette.GOOD)

    def _tabs(self, width: int) -> Text:
        """The views' titles, each with its key underlined."""
        tabs, line = self._views, Text()
        pad = " " if sum(len(view.TITLE) + 2 for view in tabs) <= width else ""
        for view in tabs:
            style = palette.CURSOR + palette.ACCENT if view is self._shown() else palette.PLAIN
            title = Text.assemble((f"{pad}{view.TITLE}{pad}", style))
            if (at := title.plain.upper().find(ACTIONS[view.ACTION].first_key)) >= 0:
                title.stylize(palette.SHORTCUT, at, at + 1)
            self.link(1, line.cell_len + 1, title.cell_len, partial(self._perform, view.ACTION))
            line.append(title).append("" if pad else " ")
        line.rstrip()
        return line.append(" < >" if line.cell_len + 4 <= width else "", palette.QUIET)

    def _metrics(self, scene: Scene, width: int) -> list[Text]:
        columns = [(*self._metric(scene, name), 17) for name in scene.metrics]
        if not scene.selection.state.metrics:  # A baseline goes with the usual metrics.
            columns += scene.selection.task.header_numbers(scene.selection)
        columns = [
            (title, value, max(size, len(title) + 1, value.cell_len + 1)) for title, value, size in columns
        ]
        # A number that is cut short would be a wrong one.
        while len(columns) > 1 and sum(size for _, _, size in columns) > width + 1:
            columns.pop()
        spare = min(6, max(0, width - sum(size for _, _, size in columns)) // len(columns))
        titles, values = Text(style=palette.QUIET), Text()
        for title, value, size in columns:
            titles.append(title.ljust(size + spare))
            values.append(value).append(" " * (size + spare - value.cell_len))
        return [titles, values]

    def _metric(self, scene: Scene, name: str) -> tuple[str, Text]:
        """A metric's title and value. Once a threshold has moved, the change takes the interval's place."""
        title, value = scene.selection.definition(name).title, scene.metrics[name]
        if name in scene.selection.left_out:
            return title, Text("n/a in filter", palette.QUIET)
        text = Text.assemble((metric_value(name, value), palette.STRONG))
        ends = self.intervals.get(name)
        spread = " " + margin(name, value, ends) if ends and value is not None else ""
        if scene.before is None:
            return title, text.append(spread, palette.QUIET)
        start = scene.before.metrics.get(name)
        if value is not None and start is not None and abs(value - start) > 1e-12:
            style = change_style(scene.selection.definition(name), value - start)
            text.append(" " + difference(name, value - start), style)
        return title + spread, text

    def _filter_or_cause(self, scene: Scene, width: int, line: int) -> Text:
        workspace = self._session.workspace
        if query := scene.selection.state.query:
            shown = styled(clipped(workspace.redactor.line(query), width - 2), palette.STRONG)
            return Text.assemble(("/ ", palette.KEY), shown)
        if said := self._leading.line(width):
            self.link(line, 0, width, partial(self._perform, "causes"))
            return said
        return Text() if self._session.has_warning_line else self._notice(width, line)

    def _notice(self, width: int, line: int) -> Text:
        workspace, advice = self._session.workspace, self._session.urgent
        guesses = workspace.run.notices.guesses
        notices = [*workspace.warnings, *advice, *guesses[1:], *guesses[:1]]
        where = "causes" if advice and not workspace.warnings else "run"
        others = len(advice) - 1 if where == "causes" else len(notices) - len(advice) - 1
        more = Text(f" +{others} in {where.title()}" if others else "", palette.QUIET)
        said = ("! " if self._session.warnings else "") + notices[0].briefly().render(workspace.redactor)
        notice = clipped(trusted(said), width - more.cell_len)
        self.link(line, 0, width, partial(self._perform, where))
        return Text.assemble((notice, palette.WARNING if self._session.warnings else palette.QUIET), more)


def _spread(left: Text, right: Text, width: int, keep_left: bool = False) -> Text:
    """Two texts at the ends of a line. When they do not fit, one is cut."""
    cut, kept = (right, left) if keep_left else (left, right)
    cut.truncate(max(1, width - kept.cell_len - 2), overflow="ellipsis")
    return Text.assemble(left, " " * (width - left.cell_len - right.cell_len), right)
