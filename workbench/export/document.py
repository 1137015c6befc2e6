"""What any export is written from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.arrays import Ints
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.workspace import Selection, results
from workbench.workspace.examples import Example, examples, field_names
from workbench.workspace.test_log import EXPLORATORY

_DECIDING = ("threshold", "thresholds", "floor", "decision")


@dataclass(frozen=True)
class Document:
    selection: Selection
    rows: Ints
    door: Door
    with_texts: bool
    progress: Progress

    @cached_property
    def _mark(self) -> dict[str, bool]:
        return (
            {"exploratory": True}
            if self.selection.workspace.test_log.is_exploratory(self.selection.state.rule)
            else {}
        )

    @property
    def names(self) -> list[str]:
        return [*field_names(self.selection, self.door, self.with_texts), *self._mark]

    def examples(self, every_score: bool = True) -> Iterator[Example]:
        for done, example in enumerate(examples(self.selection, self.rows, self.door, every_score)):
            self.progress.step("Exporting", done / len(self.rows))
            yield example

    def records(self) -> Iterator[dict[str, Any]]:
        return (example.record(self.with_texts) | self._mark for example in self.examples())

    @cached_property
    def about(self) -> dict[str, str]:
        """Where the rows came from, for the formats that have room to say."""
        workspace, state, door = self.selection.workspace, self.selection.state, self.door
        decided = (
            f"{key} {text}"
            for key, text in workspace.task.signature(state.rule).items()
            if text and key in _DECIDING
        )
        return {
            "run": door.line(workspace.run.name),
            "sha256": workspace.digest(),
            **({"b": door.line(rival.rival.name)} if (rival := self.selection.scope.rival) else {}),
            "query": door.line(state.query),
            "threshold": door.line(", ".join(decided)),
            "signature": results.signature(self.selection),
            "redaction": "off" if door.raw else door.policy.coverage(),
            **({"exploratory": EXPLORATORY.render(door)} if self._mark else {}),
        }


def as_cell(value: Any) -> Any:
    """For the formats that have no lists."""
    return "; ".join(value) if isinstance(value, list) else value
