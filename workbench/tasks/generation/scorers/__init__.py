"""Per-example scores that a function gives: the user's own, and those that come with the program."""

from workbench.errors import unknown
from workbench.tasks.generation.options import GenerationOptions
from workbench.tasks.generation.scorers.clipscore import clip_scorer
from workbench.tasks.generation.scorers.names import check_names
from workbench.tasks.generation.scorers.own import own_scorer
from workbench.tasks.generation.task import Generation


def add_scorers(task: Generation) -> None:
    """Give the task a metric for each scorer that its options name."""
    options = task.run.options.of(GenerationOptions)
    check_names(names := [each.name for each in options.score], task)
    for name in options.lower_is_better:
        if name not in names:
            raise unknown("--lower-is-better names {name}, which no --score gives.", name, names)
    scorers = [own_scorer(each, each.name not in options.lower_is_better, task.run) for each in options.score]
    if options.clipscore:
        scorers.append(clip_scorer(options.clipscore, task.run))
    for each in scorers:
        each.add_to(task)
