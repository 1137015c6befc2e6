"""The kinds of task, behind one protocol."""

from collections.abc import Callable

from workbench.errors import WorkbenchError
from workbench.options import flag_name
from workbench.runs.run import Run
from workbench.tasks.classification import Classification
from workbench.tasks.generation import Generation
from workbench.tasks.multilabel import Multilabel
from workbench.tasks.protocol import Task
from workbench.tasks.regression import Regression

TASKS: dict[str, Callable[[Run], Task]] = {
    "classification": Classification,
    "multilabel": Multilabel,
    "regression": Regression,
    "generation": Generation,
}
_ONLY_FOR = {
    **dict.fromkeys(("cost", "merge", "fallback"), ("classification",)),
    **dict.fromkeys(("tune_on", "objective"), ("classification", "multilabel")),
}


def task_of(run: Run) -> Task:
    for option, tasks in _ONLY_FOR.items():
        if getattr(run.options, option) and run.task not in tasks:
            raise WorkbenchError(
                "{flag} does not apply to a {task} run.",
                "If that is a wrong guess at the task, pass --task.",
                file=run.path,
                flag=flag_name(option),
                task=run.task,
            )
    return TASKS[run.task](run)
