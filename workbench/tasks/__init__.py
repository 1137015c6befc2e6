"""The kinds of task, behind one protocol."""

from collections.abc import Callable

from workbench.errors import WorkbenchError
from workbench.runs.run import Run
from workbench.tasks.classification import Classification
from workbench.tasks.generation import Generation
from workbench.tasks.protocol import Task

TASKS: dict[str, Callable[[Run], Task]] = {"classification": Classification, "generation": Generation}


def task_of(run: Run) -> Task:
    if run.task not in TASKS:
        raise WorkbenchError(
            "This is a {task} run, which workbench cannot score.",
            "If that is a wrong guess, pass --task with one of: {known}.",
            file=run.path,
            task=run.task,
            known=list(TASKS),
        )
    return TASKS[run.task](run)
