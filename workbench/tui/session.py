"""What the user has chosen since the run was opened, apart from how any view draws it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from workbench.privacy import Door
from workbench.progress import Progress
from workbench.tasks.classification import Classification
from workbench.tui.lanes import Lanes
from workbench.workspace import Selection, State
from workbench.workspace.matrix import Matrix


@dataclass(frozen=True)
class Scene:
    """A selection with its headline numbers worked out, ready to paint."""

    selection: Selection
    metrics: dict[str, float | None]
    matrix: Matrix | None
    before: "Scene | None" = None  # the same filter under the starting rule, once a threshold has moved


class Session:
    def __init__(self, selection: Selection, lanes: Lanes, progress: Progress) -> None:
        self.workspace = selection.workspace
        self.lanes = lanes
        self.start = selection.state
        self._at_start = lru_cache(2)(
            lambda filter: self._scene(self.workspace.select(State(self.start.rule, filter)))
        )
        self.scene = self._scene(selection, progress)
        self.wanted = selection.state  # ahead of the scene while that is being worked out
        self.threshold_class: int | None = None  # whose threshold the keys move; None for the run's one
        self.revealed: int | None = None
        self.marked: set[int] = set()
        self.lens = "WER"
        progress.step("Indexing")
        self.workspace.identity.keys(np.zeros(1, np.int64))

    @property
    def selection(self) -> Selection:
        return self.scene.selection

    def door_for(self, row: int) -> Door:
        return self.workspace.door.revealing() if row == self.revealed else self.workspace.door

    def scene_for(self, state: State) -> Scene:
        """Slow on a large run, so it is called off the UI thread."""
        shown = self.scene
        same_examples = (state.rule, state.filter) == (
            shown.selection.state.rule,
            shown.selection.state.filter,
        )
        if same_examples and not shown.selection.scope.reads_review:
            return replace(shown, selection=shown.selection.but(opened=state.opened, sort=state.sort))
        scene = self._scene(self.workspace.select(state))
        if scene.selection.scope.reads_review:
            self._at_start.cache_clear()
        return scene if state.rule == self.start.rule else replace(scene, before=self._at_start(state.filter))

    def _scene(self, selection: Selection, progress: Progress | None = None) -> Scene:
        task = self.workspace.task
        matrix = Matrix(selection) if isinstance(task, Classification) else None
        metrics = {}
        for name in task.headline:
            (progress or Progress()).step(f"Scoring {name}")
            metrics[name] = selection.metric(name)
        _ = selection.error_count
        return Scene(selection, metrics, matrix)
