"""Picking a rule for a goal, setting a review band, and saving the rule in force."""

from functools import partial
from pathlib import Path

from workbench.core.display import palette
from workbench.core.display.lines import shortened
from workbench.core.selection import Selection
from workbench.core.task.capabilities import RULES, THRESHOLDS, Candidate
from workbench.errors import WorkbenchError
from workbench.features.rule.saving import save_rule
from workbench.progress import Progress
from workbench.tui.actions import Handlers, Worded
from workbench.tui.controls.exporting import writing
from workbench.tui.controls.thresholds import class_moved, decide_as
from workbench.tui.navigator import Navigator
from workbench.tui.widgets.footer import among
from workbench.tui.workers import Paint


def handlers(main: Navigator) -> Handlers:
    if not main.session.task.get(RULES):
        return {}
    best = partial(_ask_goal, main)
    return {"best": best if main.session.task.need(THRESHOLDS).has_scores else Worded(best)}


def adopt(main: Navigator, found: Candidate) -> None:
    undo = " 0 puts it back." if found.is_met and found.settings != main.session.wanted.settings else ""
    found.keep()
    decide_as(main, found.settings)
    main.say(
        found.message.render(main.session.redactor) + undo, palette.GOOD if found.is_met else palette.WARNING
    )


def _pick(main: Navigator, goal: str) -> None:
    session = main.session
    search, selection = session.task.need(RULES).tuner(goal, class_moved(session)), session.selection

    def arrive(found: Candidate) -> None:
        session.goals.insert(0, found.goal)
        adopt(main, found)

    main.say("Trying every threshold…", palette.WARNING)
    session.workers.request(
        "tuning", lambda progress: partial(arrive, search(selection, selection.state.filter, progress))
    )


def _ask_goal(main: Navigator) -> None:
    session, label, rules = main.session, class_moved(main.session), main.session.task.need(RULES)
    rules.check_tuning()
    whose = "every class" if label is None else shortened(session.labels[label], 22)
    hint = f"Sets the threshold of {whose}. Bounds can be joined: recall>=0.8,flagged<=10%"
    main.ask(
        "best threshold for",
        lambda typed: _pick(main, typed.strip()),
        hint,
        complete=among(rules.goals, after=","),
    )


def ask_band(main: Navigator) -> None:
    session, thresholds = main.session, main.session.task.need(THRESHOLDS)

    def apply(typed: str) -> None:
        if typed.strip().endswith("%"):
            session.threshold_class = None
            _pick(main, f"review_load<={typed.strip()}")
        elif thresholds.is_binary:
            main.use(thresholds.with_band(session.wanted.settings, typed.strip()))
        elif typed.strip():
            raise WorkbenchError("A budget is a share of the examples, such as 10%.")

    ends = ", or ends such as 0.3,0.7. Empty removes the band" if thresholds.is_binary else ""
    main.ask("send to review", apply, f"A budget such as 10%{ends}.")


def ask_to_save(main: Navigator) -> None:
    selection, redactor = Selection(main.session.workspace, main.session.wanted), main.session.redactor

    def write(path: Path, force: bool, progress: Progress) -> Paint:
        if warnings := save_rule(selection, path, force):
            return partial(main.say, f"Saved. {warnings[0].render(redactor)}", palette.WARNING)
        return partial(main.say, f"Saved. To use it again: --use-rule {redactor.line(str(path))}")

    hint = "Its thresholds, band, merges and costs, and what it was picked on."
    main.ask("save the rule to", writing(main, "rule", write, "Saving the rule…"), hint, "rule.toml")
