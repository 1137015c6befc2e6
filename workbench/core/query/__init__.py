"""The query language: text is parsed into a tree, and the tree becomes a mask of rows."""

from workbench.core.query.completion import completions
from workbench.core.query.evaluation import Names, evaluate
from workbench.core.query.syntax import both, names_in, parse, term

__all__ = ["Names", "both", "completions", "evaluate", "names_in", "parse", "term"]
