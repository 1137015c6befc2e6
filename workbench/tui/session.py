"""What the user has chosen since the run was opened, apart from how any view draws it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.row_mapping import RowMapping
from workbench.core.selection import Selection
from workbench.core.sorted_selection import SortedSelection
from workbench.core.state import State
from workbench.core.task.analysis import Finding, Values, by_weight
from workbench.core.task.capabilities import LABELS, MATRIX
from workbench.core.task.matrix import Matrix
from workbench.core.task.task import Task
from workbench.errors import Message
from workbench.features.checks.findings import URGENT, urgent_findings
from workbench.progress import Progress
from workbench.redaction import Redactor, SafeText, one_line
from workbench.tui import bookmark
from workbench.tui.workers import Workers


@dataclass(frozen=True)
class Scene:
    """A selection with its headline numbers worked out, ready to paint."""

    selection: Selection
    metrics: Values
    matrix: Matrix | None
    intervals: dict[str, list[float]] | None  # if they followed from counts
    warnings: Sequence[
        Finding
    ] = ()  # about the whole run under these settings, as last seen without a filter
    basis: object = field(default_factory=object)  # shared by the scenes that have the same numbers
    before: "Scene | None" = None  # the same filter under the starting settings, once a threshold has moved


class Session:
    def __init__(self, selection: Selection, workers: Workers, progress: Progress) -> None:
        self.workspace = selection.workspace
        self.workers = workers
        self.start = selection.state
        self._at_start: Scene | None = None
        self.sorted: SortedSelection | None = None  # for the threshold that the keys move, once it is ready
        self.scene = replace(self._scene(selection, progress), warnings=urgent_findings(selection, progress))
        self.wanted = selection.state  # ahead of the scene while that is being worked out
        self.threshold_class: int | None = None  # whose threshold the keys move; None for the run's one
        self.goals: list[str] = []  # that were asked for, the latest first
        self.revealed: int | None = None
        self.marked: set[int] = set()
        self.largest_change = 0  # to the review, in examples
        self.lens = ""
        self.suggesting = ""  # the tag that more errors are suggested for
        self.advances: bool | None = None  # to the next example after a tag; by default as the view has it
        self.used: set[str] = set()  # actions
        self.heeded: set[str] = set()  # the warnings that have been read in full
        self.lines_around = 5  # of the header and the footer
        self.titles: dict[str, str] = {}  # by query, what a table calls its examples
        self.score = ""  # the per-example number that the histogram and the cut-off are of
        self.cutoff_move: tuple[float | None, int] = (
            None,
            0,
        )  # the last one: from where, and by how many steps
        # By query, the words to mark in its examples.
        self.pointers: dict[str, tuple[str | None, str | None]] = {}
        progress.step("Indexing")
        self.bookmark = bookmark.kept(self.workspace)
        self.later_advice: list[Finding] = []  # found once, in the background
        self.workspace.identity.keys(np.zeros(1, np.int64))

    @property
    def selection(self) -> Selection:
        return self.scene.selection

    @property
    def task(self) -> Task:
        return self.workspace.task

    @property
    def redactor(self) -> Redactor:
        return self.workspace.redactor

    @property
    def labels(self) -> list[SafeText]:
        """The labels as they are shown and typed. Empty for a task without labels."""
        labelling = self.task.get(LABELS)
        return [one_line(self.redactor.name(each)) for each in labelling.labels] if labelling else []

    @property
    def urgent(self) -> list[Message]:
        found = by_weight([*self.scene.warnings, *self.later_advice])
        return [each.message for each in found if each.weight >= URGENT]

    def unheeded(self, warnings: Iterable[Message]) -> list[Message]:
        return [each for each in warnings if each.render(self.redactor) not in self.heeded]

    def heed(self, warnings: Iterable[Message]) -> None:
        self.heeded.update(each.render(self.redactor) for each in warnings)

    def redactor_for(self, row: int) -> Redactor:
        return self.redactor.revealing() if row == self.revealed else self.redactor

    def scene_for(self, state: State) -> Scene:
        """The scene of a state. Slow on a large run, so it is called off the UI thread."""
        shown = self.scene
        same_examples = replace(shown.selection.state, opened=state.opened, sort=state.sort) == state
        if same_examples and not shown.selection.scope.reads_review:
            return replace(shown, selection=shown.selection.but(opened=state.opened, sort=state.sort))
        source, was = self.sorted, shown.selection.state
        selection = (source and source.at(state)) or Selection(self.workspace, state)
        is_as_warned = replace(was.settings, error_when=state.settings.error_when) == state.settings
        is_kept = selection.mask is not None or (is_as_warned and shown.selection.mask is None)
        warnings = shown.warnings if is_kept else urgent_findings(selection, Progress())
        scene = replace(self._scene(selection), warnings=warnings)
        # The difference that is shown is that of the decisions, judged in the same way.
        at_start = State(
            self.start.settings.judged_as(state.settings),
            state.filter,
            compared=state.compared,
            margin=state.margin,
            metrics=tuple(scene.metrics),
            previous=state.previous if "flipped" in state.filter else None,
        )
        if state.settings == at_start.settings:
            return scene
        before = self._at_start
        is_known = before and (before.selection.workspace, before.selection.state) == (
            self.workspace,
            at_start,
        )
        if before is None or not is_known or before.selection.scope.reads_review:
            before = self._at_start = self._scene(Selection(self.workspace, at_start))
        return replace(scene, before=before)

    def adopt(self, fresh: "Session", mapping: RowMapping) -> None:
        fresh.workspace.annotations.continue_from(self.workspace.annotations)
        fresh.workspace.test_log.count = self.workspace.test_log.count
        self.workspace, self.start = fresh.workspace, fresh.start
        self.scene, self.sorted = fresh.scene, None
        self.later_advice = []
        self.wanted, self._at_start = fresh.wanted, None
        self.marked = set(mapping.rows(list(self.marked)))
        self.revealed = mapping.row(self.revealed)
        self.threshold_class = mapping.label(self.threshold_class)

    def _scene(self, selection: Selection, progress: Progress | None = None) -> Scene:
        matrices = self.workspace.task.get(MATRIX)
        matrix = matrices.matrix(selection) if matrices else None
        metrics = {}
        for name in selection.headline:
            (progress or Progress()).step(f"Scoring {name}")
            if selection.definition(name).origin:
                selection.scored.score_ahead(name, progress or Progress())
            metrics[name] = selection.metric(name)
        _ = selection.error_count, selection.in_review, selection.left_out
        names = list(metrics)
        is_quick = selection.has_quick_intervals(names)
        intervals = selection.intervals(names, RESAMPLES, Progress()) if is_quick else None
        return Scene(selection, metrics, matrix, intervals)
