"""Picking some words of an example in its detail pane, to tag them."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.core.example import Part


@dataclass
class Picking:
    """The columns from `anchor` to `at`. Until there is an anchor, the keys move just one column."""

    part: Callable[[range], Part]
    size: int
    at: int
    anchor: int | None = None

    @classmethod
    def of(cls, part: Callable[[range], Part], size: int, columns: range) -> "Picking":
        return cls(part, size, max(0, columns.stop - 1), columns.start if len(columns) > 1 else None)

    @property
    def columns(self) -> range:
        ends = self.at, self.at if self.anchor is None else self.anchor
        return range(min(ends), max(ends) + 1)

    def move_to(self, column: int) -> None:
        self.at = max(0, min(column, self.size - 1))

    def switch_anchor(self) -> None:
        self.anchor = self.at if self.anchor is None else None
