"""What the user has chosen since the run was opened, apart from how any view draws it."""

from dataclasses import dataclass, field, replace

import numpy as np

from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.classification import Classification
from workbench.tui.lanes import Lanes
from workbench.workspace import Selection, State, bookmark
from workbench.workspace.advice import Finding, advice
from workbench.workspace.carrying import Carry
from workbench.workspace.matrix import Matrix


@dataclass(frozen=True)
class Scene:
    """A selection with its headline numbers worked out, ready to paint."""

    selection: Selection
    metrics: dict[str, float | None]
    matrix: Matrix | None
    basis: object = field(default_factory=object)  # shared by the scenes that have the same numbers
    before: "Scene | None" = None  # the same filter under the starting rule, once a threshold has moved


class Session:
    def __init__(self, selection: Selection, lanes: Lanes, progress: Progress) -> None:
        self.workspace = selection.workspace
        self.lanes = lanes
        self.start = selection.state
        self._at_start: Scene | None = None
        self.scene = self._scene(selection, progress)
        self.wanted = selection.state  # ahead of the scene while that is being worked out
        self.threshold_class: int | None = None  # whose threshold the keys move; None for the run's one
        self.revealed: int | None = None
        self.marked: set[int] = set()
        self.lens = ""
        self.advances = False  # to the next example, after a tag
        self.score = ""  # the per-example number that the histogram and the cut-off are of
        self.pointers: dict[
            str, tuple[str | None, str | None]
        ] = {}  # by query, the words to mark in its examples
        progress.step("Indexing")
        self.bookmark = bookmark.kept(self.workspace)
        self.advice: list[Finding] = advice(selection)
        self.workspace.identity.keys(np.zeros(1, np.int64))

    @property
    def selection(self) -> Selection:
        return self.scene.selection

    def door_for(self, row: int) -> Door:
        return self.workspace.door.revealing() if row == self.revealed else self.workspace.door

    def scene_for(self, state: State) -> Scene:
        """Slow on a large run, so it is called off the UI thread."""
        shown = self.scene
        same_examples = replace(shown.selection.state, opened=state.opened, sort=state.sort) == state
        if same_examples and not shown.selection.scope.reads_review:
            return replace(shown, selection=shown.selection.but(opened=state.opened, sort=state.sort))
        scene = self._scene(self.workspace.select(state))
        # The difference that is shown is that of the decisions, judged in the same way.
        at_start = State(
            replace(self.start.rule, costs=state.rule.costs, beta=state.rule.beta, bins=state.rule.bins),
            state.filter,
            rival=state.rival,
            margin=state.margin,
            previous=state.previous if "flipped" in state.filter else None,
        )
        if state.rule == at_start.rule:
            return scene
        before = self._at_start
        if before is None or before.selection.state != at_start or before.selection.scope.reads_review:
            before = self._at_start = self._scene(self.workspace.select(at_start))
        return replace(scene, before=before)

    def adopt(self, fresh: "Session", carry: Carry) -> None:
        fresh.workspace.annotations.continue_from(self.workspace.annotations)
        fresh.workspace.test_log.count = self.workspace.test_log.count
        self.workspace, self.start, self.scene, self.advice = (
            fresh.workspace,
            fresh.start,
            fresh.scene,
            fresh.advice,
        )
        self.wanted, self._at_start = fresh.wanted, None
        self.marked = set(carry.rows(list(self.marked)))
        self.revealed = carry.row(self.revealed)
        self.threshold_class = carry.label(self.threshold_class)

    def _scene(self, selection: Selection, progress: Progress | None = None) -> Scene:
        task = self.workspace.task
        matrix = Matrix(selection) if isinstance(task, Classification) else None
        metrics = {}
        for name in selection.headline:
            (progress or Progress()).step(f"Scoring {name}")
            metrics[name] = selection.metric(name)
        _ = selection.error_count
        return Scene(selection, metrics, matrix)
