"""Finding sensitive values, and the one door through which text leaves the process."""

from workbench.privacy.controls import Cleared, disarm, one_line, own
from workbench.privacy.door import Door, Placeholders
from workbench.privacy.spans import Span, merge

__all__ = ["Cleared", "Door", "Placeholders", "Span", "disarm", "merge", "one_line", "own"]
