"""What the thresholds of `--tune-on` do, on the run that chose them and on this one."""

from workbench.arrays import Mask, defined
from workbench.metrics import hard_labels
from workbench.metrics.hard_labels import Margins
from workbench.privacy import Door
from workbench.tasks.classification import Classification
from workbench.tasks.labelled import Labelled
from workbench.tasks.protocol import Outcome
from workbench.workspace.links import Result
from workbench.workspace.selection import Selection


def tuned(selection: Selection, door: Door) -> Result:
    workspace, validation = selection.workspace, selection.workspace.validation
    task = workspace.task
    assert validation is not None and isinstance(task, Labelled)
    goal, rule = validation.goal, workspace.start.rule
    own = (
        [f"macro_{goal.metric}", "macro_precision", "macro_recall"]
        if goal.metric in hard_labels.CLASS_CARDS
        else []
    )
    names = list(
        dict.fromkeys(
            [
                "accuracy",
                "macro_f1",
                *own,
                *["cost"]
                * ("cost" in task.metric_names and (goal.metric == "cost" or bool(rule.costs.entries))),
            ]
        )
    )
    positive = task.outputs.positive if isinstance(task, Classification) else None
    label = goal.label or (None if positive is None else task.labels[positive])

    def scores(of: Labelled, outcome: Outcome, mask: Mask | None) -> Result:
        metrics = map(selection.definition, names)
        found = {
            each.name: defined(each.compute(outcome.statistics(each.statistics).total(mask)))
            for each in metrics
        }
        if label is None:
            return found
        margins, at = Margins.of(outcome.statistics("cells").total(mask)), of.label_named(label)
        return found | {
            each.__name__: defined(each(margins)[at])
            for each in (hard_labels.precision, hard_labels.recall, hard_labels.f1)
        }

    there = validation.task
    untuned = rule.deciding_as(task.rule)
    result: Result = {
        "run": door.text(validation.name),
        "n": len(validation.run),
        "objective": door.text(str(goal)),
        "label": label and door.name(label),
        "threshold": rule.threshold,
        "thresholds": {door.name(task.labels[i]): x for i, x in rule.per_class},
        "validation": {
            "before": scores(there, there.apply(there.rule), None),
            "after": scores(there, there.apply(validation.tuned.rule), None),
        },
        "here": {
            "before": scores(task, workspace.outcome(untuned), selection.mask),
            "after": scores(task, workspace.outcome(rule), selection.mask),
        },
    }
    name = goal.metric if goal.metric in result["here"]["after"] else f"macro_{goal.metric}"
    before, after = (result["here"][when][name] or 0 for when in ("before", "after"))
    # Under a bound, the bounded score may rightly fall.
    return result | {"overfitted": not goal.least and (after > before if name == "cost" else after < before)}
