"""The texts that a run's errors are set beside: the training set's, or else its own."""

from dataclasses import dataclass

from workbench.arrays import Ints
from workbench.core.column import Column
from workbench.core.task.capabilities import INPUT_TEXT
from workbench.core.text.neighbours import Neighbours, TrainingIndex
from workbench.core.text.words import SparseMatrix
from workbench.core.workspace import Workspace
from workbench.features.leakage.training import Leakage
from workbench.progress import Once, Progress

MOST_OWN_TEXTS = 50_000
_NEAREST = 50


@dataclass(frozen=True)
class KnownTexts:
    is_training: bool
    of_run: Column
    texts: Column
    index: Once[TrainingIndex]

    def near(self, rows: Ints, progress: Progress) -> Neighbours:
        if not self.is_training:
            return self.near_own(rows, progress)
        return self.index(progress).nearest(self.of_run.take(rows), progress, _NEAREST)

    def near_own(self, rows: Ints, progress: Progress) -> Neighbours:
        return self.index(progress).nearest(self.texts.take(rows), progress, _NEAREST + 1).without(rows)

    def vectors(self, progress: Progress) -> SparseMatrix:
        return self.index(progress).vectors


def known_texts(workspace: Workspace) -> KnownTexts | None:
    if (role := workspace.task.get(INPUT_TEXT)) is None:
        return None
    texts, training = workspace.task.texts[role], workspace.extension(Leakage).training
    if training and training.texts is not None and len(training.texts):
        return KnownTexts(True, texts, training.texts, training.index)
    if len(texts) > MOST_OWN_TEXTS:
        return None
    return KnownTexts(False, texts, texts, Once(lambda progress: TrainingIndex(texts, progress)))
