"""Finding sensitive values, and the one way out of the process for text."""

from workbench.redaction.controls import SafeText, disarm, one_line, trusted
from workbench.redaction.redactor import Placeholders, Redactor
from workbench.redaction.spans import Span, merge

__all__ = ["Placeholders", "Redactor", "SafeText", "Span", "disarm", "merge", "one_line", "trusted"]
