"""Any number of labels an example."""

from workbench.tasks.multilabel.task import LabelDecisions, Multilabel

__all__ = ["LabelDecisions", "Multilabel"]
