"""One label an example."""

from workbench.tasks.classification.task import Classification, Decisions

__all__ = ["Classification", "Decisions"]
