"""Saying what matters: the cost of an error, F-beta's beta, and the best threshold for a goal."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from workbench.analysis.tuning import GOALS, Goal, Tunable, tune
from workbench.errors import Message, WorkbenchError
from workbench.options import Options, number
from workbench.present import palette
from workbench.present.lines import shortened
from workbench.privacy import own
from workbench.progress import Progress
from workbench.query.completion import matching
from workbench.tasks.classification import Classification
from workbench.tui.actions import Handlers
from workbench.tui.controls.thresholds import class_moved
from workbench.tui.lanes import Paint
from workbench.tui.widgets.prompt import Question

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


def handlers(desk: "Desk") -> Handlers:
    task = desk.session.workspace.task
    if not isinstance(task, Tunable):
        return {}
    return {"beta": partial(_ask_beta, desk), "best": partial(_ask_goal, desk, task)}


def _ask_beta(desk: "Desk") -> None:
    def apply(typed: str) -> None:
        desk.use(
            replace(desk.session.wanted.rule, beta=Options.parse({"beta": typed.strip() or 1}).beta or 1)
        )

    hint = own("F-beta counts recall beta times as much as precision: 2 favours recall, 0.5 precision.")
    desk.foot.ask(Question(own("beta"), apply, hint, f"{desk.session.wanted.rule.beta:g}"))


def ask_cost(desk: "Desk", gold: int | None, pred: int | None, show_costs: Callable[[], object]) -> None:
    """For a cell, or for all the errors of a row or column."""
    workspace, rule = desk.session.workspace, desk.session.wanted.rule
    task = workspace.task
    assert isinstance(task, Classification)

    def apply(typed: str) -> None:
        try:
            cost = number(typed)
        except ValueError:
            raise WorkbenchError("A cost is a number, such as 5.") from None
        priced = task.with_cost(desk.session.wanted.rule, gold, pred, cost)
        show_costs()
        desk.use(priced)
        desk.foot.say(own("The matrix now shows costs. % goes back to counts."))

    sides = [
        "any other" if each is None else shortened(workspace.door.name(task.columns[each]), 22)
        for each in (gold, pred)
    ]
    now = 1 if gold is None or pred is None else float(rule.costs.of(gold, pred))
    hint = own("An error costs 1 unless you say otherwise.")
    desk.foot.ask(Question(own(f"cost of {sides[0]} predicted as {sides[1]}"), apply, hint, f"{now:g}"))


def _ask_goal(desk: "Desk", task: Tunable) -> None:
    session, workspace = desk.session, desk.session.workspace
    task.need_scores(by_class=True)
    if workspace.test_log.applies:
        raise WorkbenchError(
            "This is a test split, and a threshold picked on it would flatter the scores.",
            "Open it with --tune-on VALIDATION --objective GOAL.",
        )
    label = class_moved(session)

    def apply(typed: str) -> None:
        goal = Goal.parse(typed.strip() or GOALS[0])
        goal = replace(goal, label=goal.label or ("" if label is None else task.labels[label]))
        selection = session.selection

        def work(progress: Progress) -> Paint:
            tuned = tune(task, selection.state.rule, selection.mask, goal, progress)

            def paint() -> None:
                text = "The thresholds are now the best for {goal} on these examples. 0 puts them back."
                text = "No threshold does better for {goal}." if tuned.rule == selection.state.rule else text
                text += " These labels do not reach it: {unmet}." * bool(tuned.unmet)
                desk.use(session.wanted.rule.deciding_as(tuned.rule))
                said = Message(text, goal=str(goal), unmet=list(tuned.unmet)).render(workspace.door)
                desk.foot.say(said, palette.WARNING if tuned.unmet else palette.GOOD)

            return paint

        desk.foot.say(own("Trying every threshold…"), palette.WARNING)
        session.lanes.request("tuning", work)

    whose = "every class" if label is None else shortened(workspace.door.name(task.labels[label]), 22)
    hint = own(f"Sets the threshold of {whose}. With precision>=X, recall is made as high as it can be.")
    desk.foot.ask(
        Question(
            own("best threshold for"),
            apply,
            hint,
            complete=lambda typed: (0, [*map(own, matching(typed, GOALS))]),
        )
    )
