"""The query language: text is parsed into a tree, and the tree becomes a mask of rows."""

from workbench.query.completion import completions
from workbench.query.evaluation import Names, evaluate
from workbench.query.syntax import both, parse, term

__all__ = ["Names", "both", "completions", "evaluate", "parse", "term"]
