"""The registry of tasks. None is the default: each says how well a file fits it."""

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
        "workbench.tasks.generation.kinds:AnyOutputs", "workbench.tasks.generation.options:GenerationOptions"
    ),
    spans=Entry("workbench.tasks.spans.task:SpanTagging", "workbench.tasks.spans.options:SpanOptions"),
)
