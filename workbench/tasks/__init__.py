"""The registry of tasks. Where several fit a file, the one that is listed last is taken."""

from workbench.core.task.registry import Entry, Registry

TASKS = Registry(
    classification=Entry(
        "workbench.tasks.classification.task:Classification",
        "workbench.tasks.classification.options:ClassificationOptions",
    ),
    multilabel=Entry(
        "workbench.tasks.multilabel.task:Multilabel", "workbench.tasks.labels.options:LabelOptions"
    ),
    regression=Entry("workbench.tasks.regression.task:Regression"),
    generation=Entry(
        "workbench.tasks.generation.task:Generation", "workbench.tasks.generation.options:GenerationOptions"
    ),
)
