"""The Metrics view: every metric with its interval and baselines, each class's scores, and families of classes."""

from collections.abc import Iterator, Sequence
from functools import partial

from workbench.metrics.registry import METRICS
from workbench.present import confusions as confusion_tables
from workbench.present.scores import classes_table, metrics_table, tuning_table
from workbench.present.tables import Table
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.classification import Classification
from workbench.tasks.generation import Generation
from workbench.tasks.labelled import Labelled
from workbench.tui.actions import Handlers
from workbench.tui.controls import merging
from workbench.tui.views.tables import Section, TableView
from workbench.workspace import Selection, classes, confusions
from workbench.workspace.baselines import baselines
from workbench.workspace.tuned import tuned


def class_table(selection: Selection, door: Door, progress: Progress) -> Table:
    return classes_table(classes.per_class(selection, door), selection.state.rule.beta)


def _families(selection: Selection, door: Door, progress: Progress) -> Table:
    return confusion_tables.families_table(confusions.families(selection, door))


def _tuning(selection: Selection, door: Door, progress: Progress) -> Table:
    return tuning_table(tuned(selection, door))


class MetricsView(TableView):
    TITLE, ACTION = "Metrics", "metrics"
    _asked: frozenset[str] = frozenset()  # the slow intervals that are wanted

    def sections(self) -> Sequence[Section]:
        workspace = self.session.workspace
        is_classifier = isinstance(workspace.task, Classification)
        hints = ("explain", *["beta"] * isinstance(workspace.task, Labelled))
        return [
            Section("metrics", self._metrics, hints, whole=True),
            *[Section("classes", class_table, ("beta",))] * is_classifier,
            *[Section("families", _families, ("merge",))] * is_classifier,
            *[Section("tuning", _tuning)] * bool(workspace.validation),
        ]

    def depends_on(self) -> object:
        return self._asked

    def _metrics(self, selection: Selection, door: Door, progress: Progress) -> Iterator[Table]:
        """Values first, a family at a time, and then their intervals."""
        names = selection.metric_names
        values: dict[str, object] = dict.fromkeys(names, ...)
        result = {"task": selection.workspace.run.task, "beta": selection.state.rule.beta, "metrics": values}
        result |= {"intervals": dict.fromkeys(names, ()), "baselines": {}}
        fields, task = selection.scope.field_names(), selection.workspace.task
        result["notes"] = task.notes_on(names) if isinstance(task, Generation) else []
        families = [selection.definition(name).statistics for name in names]
        for family in task.families if isinstance(task, Generation) else dict.fromkeys(families):
            progress.step("Scoring")
            selection.score_ahead(names[families.index(family)], progress)
            values |= {
                name: selection.metric(name)
                for name, each in zip(names, families, strict=True)
                if each == family
            }
            yield metrics_table(result, fields)
        result["baselines"] = baselines(selection, names, progress)
        yield metrics_table(result, fields)
        resampled = [name for name in names if METRICS[name].resampled_unasked or name in self._asked]
        slow = {name: "@ finds it" for name in names if name not in resampled and values[name] is not None}
        yield metrics_table(
            result | {"intervals": slow | selection.intervals(resampled, progress=progress)}, fields
        )

    def _ask_for_intervals(self) -> None:
        self._asked = frozenset(self.session.selection.metric_names)
        self.show_section("metrics")

    def current_metric(self) -> str:
        return self.key_here if self.section.name in ("metrics", "tuning") else ""

    def current_class(self) -> int | None:
        return self.pane.row if self.section.name == "classes" else None

    def handlers(self) -> Handlers:
        handlers = {**super().handlers(), "all-intervals": self._ask_for_intervals}
        if isinstance(self.session.workspace.task, Classification):
            handlers["merge"] = partial(
                merging.ask, self.desk, self.key_here * (self.section.name == "families")
            )
        return handlers
