"""The Metrics view: every metric with its interval and baselines, and then the task's own tables of scores."""

from collections.abc import Iterator, Sequence
from functools import partial

from workbench.core.display import palette
from workbench.core.display.tables import Table
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.selection import Selection
from workbench.core.task.capabilities import CALIBRATION, MATRIX, THRESHOLDS
from workbench.features.report.tables import Scores, baselines, metrics_table
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tui.actions import Handlers, Worded
from workbench.tui.controls.filtering import ask_metrics
from workbench.tui.controls.reloading import ask_merge
from workbench.tui.navigator import Navigator
from workbench.tui.views.histogram import Histograms
from workbench.tui.views.tables import Section, TableView

_NO_PROBABILITIES = (
    "Calibration needs probabilities. Add prob_<label> columns, or a score or confidence column."
)


def shortcuts(main: Navigator) -> Handlers:
    """Two of its tables have keys of their own. A run with labels but no scores is told what those keys need."""
    found: Handlers = {}
    if any(each.name == "calibration" for each in MetricsView.analyses(main.session)):
        found["calibration"] = partial(main.show_table, "metrics", "calibration")
    elif main.session.task.get(CALIBRATION):
        found["calibration"] = Worded(partial(main.say, _NO_PROBABILITIES, palette.WARNING))
    if thresholds := main.session.task.get(THRESHOLDS):
        return found | {"curves": Worded(partial(thresholds.need_scores, by_class=False))}
    return found | {"curves": partial(main.show_table, "metrics", "histogram")}


class MetricsView(TableView):
    TITLE, ACTION = "Metrics", "metrics"
    _asked: frozenset[str] = frozenset()  # the slow intervals that are wanted

    def sections(self) -> Sequence[Section]:
        hints = ("choose-metrics", "explain", *(["beta"] if self.session.task.get(THRESHOLDS) else []))
        return [
            Section("metrics", self._metrics, hints, whole=True),
            *super().sections(),
            *Histograms(self.main).sections(),
        ]

    def depends_on(self) -> object:
        return {"metrics": self._asked, "calibration": self.table_width}.get(
            self.section.name, self.session.score
        )

    def _change_bins(self, step: int) -> None:
        self.main.use(self.session.task.need(CALIBRATION)(self.session.wanted.settings, step))

    def _metrics(self, selection: Selection, redactor: Redactor, progress: Progress) -> Iterator[Table]:
        """The table of metrics: values first, a family at a time, and then their intervals."""
        names = selection.usual_metrics
        scores = Scores(names, intervals=dict.fromkeys(names, ()), left_out=selection.left_out)
        table = partial(metrics_table, selection, scores, selection.scope.field_names())
        families = {name: selection.definition(name).statistics for name in names}
        for family in dict.fromkeys([*selection.task.families, *families.values()]):
            progress.step("Scoring")
            if not (members := [name for name in names if families[name] == family]):
                continue
            selection.scored.score_ahead(members[0], progress)
            scores.values |= selection.metrics(members)
            yield table()
        scores.baselines = baselines(selection, names, progress)
        yield table()
        resampled = [
            name for name in names if selection.definition(name).resampled_unasked or name in self._asked
        ]
        slow = [name for name in names if name not in resampled and scores.values[name] is not None]
        found = selection.intervals(resampled, RESAMPLES, progress)
        scores.intervals = {**dict.fromkeys(slow, "@ finds it"), **found}
        yield table()

    def _ask_for_intervals(self) -> None:
        self._asked = frozenset(self.session.selection.scored.metric_names)
        self.show_section("metrics")

    def current_metric(self) -> str:
        if (
            "choose-score" in self.section.hints
            and self.session.score in self.session.selection.scored.metric_names
        ):
            return self.session.score
        return self.key_here if self.section.name in ("metrics", "tuning") else self.section.metric

    def handlers(self) -> Handlers:
        handlers = {**super().handlers(), "all-intervals": self._ask_for_intervals}
        handlers["choose-metrics"] = partial(ask_metrics, self.main)
        if "choose-score" in self.section.hints:
            again = partial(self.show_section, self.section.name)
            handlers["choose-score"] = partial(Histograms(self.main).ask_score, again)
        if self.section.name == "calibration":
            handlers |= {
                "more-bins": partial(self._change_bins, 1),
                "fewer-bins": partial(self._change_bins, -1),
            }
        if self.session.task.get(MATRIX):
            suggested = self.key_here if "merge" in self.section.hints else ""
            handlers["merge"] = partial(ask_merge, self.main, suggested)
        return handlers
