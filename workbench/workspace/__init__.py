"""The engine behind the TUI, the commands and the API. All text that it hands out has passed the door."""

from workbench.workspace.selection import Selection, State
from workbench.workspace.workspace import Workspace

__all__ = ["Selection", "State", "Workspace"]
