"""Free text, scored against references."""

from workbench.tasks.generation.task import Generation

__all__ = ["Generation"]
