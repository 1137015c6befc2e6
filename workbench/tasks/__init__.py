"""The registry of tasks. Where several fit a file, the one that is listed last is taken."""

from workbench.core.task.registry import Entry, Registry
from workbench.tasks.classification.options import ClassificationOptions
from workbench.tasks.generation.options import GenerationOptions
from workbench.tasks.labels.options import LabelOptions

TASKS = Registry(
    classification=Entry("workbench.tasks.classification.task:Classification", ClassificationOptions),
    multilabel=Entry("workbench.tasks.multilabel.task:Multilabel", LabelOptions),
    regression=Entry("workbench.tasks.regression.task:Regression"),
    generation=Entry("workbench.tasks.generation.task:Generation", GenerationOptions),
)
