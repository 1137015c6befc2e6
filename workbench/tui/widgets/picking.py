"""Picking some words of an example in its detail pane, to tag them."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.core.example import Part


@dataclass
class Picking:
    part: Callable[[range], Part]
    size: int
    columns: range
    anchor: int | None = None  # Once it is set, a move takes in more columns, and does not leave them behind.

    @property
    def edge(self) -> int:
        """The end of the columns that moves."""
        return self.columns[0] if self.anchor == self.columns[-1] else self.columns[-1]

    def beside(self, step: int) -> int:
        return (self.columns[0] if self.anchor is None and step < 0 else self.edge) + step

    def move_to(self, column: int) -> None:
        column = max(0, min(column, self.size - 1))
        ends = column, column if self.anchor is None else self.anchor
        self.columns = range(min(ends), max(ends) + 1)

    def switch_anchor(self) -> None:
        self.anchor = self.columns.start if self.anchor is None else None
