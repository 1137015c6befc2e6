"""The rule in force over the candidates for it, and under them the gaps between groups."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import wrapped
from workbench.core.display.tables import printed
from workbench.features.rule.candidates import Point, goal_in_words, points_table
from workbench.features.rule.gaps import Gap, gap_lines
from workbench.redaction import SafeText, trusted
from workbench.tui.action_table import ADOPTING
from workbench.tui.actions import ACTIONS
from workbench.tui.widgets.canvas import Pane


class PointsPane(Pane):
    hints: Sequence[str] = ("adopt-1", "band", "groups", "save-rule")

    def __init__(self, adopt: Callable[[int], object]) -> None:
        super().__init__()
        self._adopt = adopt
        self.now: Point | None = None
        self.points: Sequence[Point] = ()
        self.remark = ""  # in place of the candidates
        self.gaps: tuple[SafeText, Sequence[Gap]] | None = None
        self.picked_on = trusted("")

    def title(self) -> SafeText:
        return trusted("rules")

    def footnote(self) -> SafeText:
        return self.picked_on if self.points else trusted("")

    def lines(self, width: int) -> list[Text]:
        remark = wrapped(Text(self.remark, palette.QUIET), width) if self.remark else []
        if self.now is None:
            return remark
        points = [each | {"goal": goal_in_words(each["goal"])} for each in self.points]
        table = points_table(self.now, points, [ACTIONS[name].first_key for name in ADOPTING])
        rows = printed(table, width)
        if max(line.cell_len for line in rows) > width:
            rows = printed(replace(table, tight=True), width)
        return [*rows, *remark, *(gap_lines(*self.gaps, width) if self.gaps else ())]

    def content(self, width: int, height: int) -> Sequence[Text]:
        for number in range(len(self.points)):
            self.link(number + 3, 0, width, partial(self._adopt, number))
        return self.lines(width)
