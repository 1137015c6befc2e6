"""Saying what matters: the cost of an error, F-beta's beta, and the best threshold for a goal."""

from collections.abc import Callable
from functools import partial

from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.task.capabilities import MATRIX, THRESHOLDS, Thresholds
from workbench.core.task.matrix import Matrix
from workbench.core.task.scored import Settings
from workbench.errors import Message, WorkbenchError
from workbench.options import number
from workbench.tui.actions import Handlers
from workbench.tui.controls.thresholds import class_moved
from workbench.tui.navigator import Navigator
from workbench.tui.widgets.footer import among


def handlers(main: Navigator) -> Handlers:
    if (thresholds := main.session.task.get(THRESHOLDS)) is None:
        return {}
    return {"beta": partial(_ask_beta, main, thresholds), "best": partial(_ask_goal, main, thresholds)}


def _ask_beta(main: Navigator, thresholds: Thresholds) -> None:
    def apply(typed: str) -> None:
        main.use(thresholds.with_beta(main.session.wanted.settings, typed.strip()))

    hint = "F-beta counts recall beta times as much as precision: 2 favours recall, 0.5 precision."
    main.ask("beta", apply, hint, f"{thresholds.beta_of(main.session.wanted.settings):g}")


def ask_cost(
    main: Navigator, matrix: Matrix, gold: int | None, pred: int | None, show_costs: Callable[[], object]
) -> None:
    """For a cell, or for all the errors of a row or column."""
    workspace = main.session.workspace

    def apply(typed: str) -> None:
        try:
            cost = number(typed)
        except ValueError:
            raise WorkbenchError("A cost is a number, such as 5.") from None
        with_costs = workspace.task.need(MATRIX).with_cost(main.session.wanted.settings, gold, pred, cost)
        show_costs()
        main.use(with_costs)
        main.say("The matrix now shows costs. % goes back to counts.")

    sides = [
        "any other" if each is None else shortened(workspace.redactor.name(matrix.columns[each]), 22)
        for each in (gold, pred)
    ]
    now = 1 if gold is None or pred is None else float(matrix.costs.of(gold, pred))
    hint = "An error costs 1 unless you say otherwise."
    main.ask(f"cost of {sides[0]} predicted as {sides[1]}", apply, hint, f"{now:g}")


def _ask_goal(main: Navigator, thresholds: Thresholds) -> None:
    session, label = main.session, class_moved(main.session)
    thresholds.need_scores(by_class=True)
    if session.workspace.test_log.applies:
        raise WorkbenchError(
            "This is a test split, and a threshold picked on it would flatter the scores.",
            "Open it with --tune-on VALIDATION --objective GOAL.",
        )

    def apply(typed: str) -> None:
        search, selection = thresholds.tuner(typed.strip(), label), session.selection
        main.say("Trying every threshold…", palette.WARNING)
        session.workers.request("tuning", lambda progress: partial(arrive, *search(selection, progress)))

    def arrive(tuned: Settings, message: Message, is_met: bool) -> None:
        main.use(thresholds.deciding_as(session.wanted.settings, tuned))
        main.say(message.render(session.workspace.redactor), palette.GOOD if is_met else palette.WARNING)

    whose = "every class" if label is None else shortened(session.labels[label], 22)
    hint = f"Sets the threshold of {whose}. With precision>=X, recall is made as high as it can be."
    main.ask("best threshold for", apply, hint, complete=among(thresholds.goals))
