"""One label an example."""

from workbench.tasks.classification.decisions import Decisions
from workbench.tasks.classification.task import Classification

__all__ = ["Classification", "Decisions"]
