"""Free text, scored against references or by a grader."""

from workbench.tasks.generation.outcome import Generated
from workbench.tasks.generation.task import Generation

__all__ = ["Generated", "Generation"]
