"""Picking a rule for a goal, and keeping track of what each rule was picked on, so that it can be saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from workbench.core.display.numbers import counted
from workbench.core.identity import Identity
from workbench.core.run import Run
from workbench.core.task.analysis import Values
from workbench.core.task.capabilities import THRESHOLDS, Candidate
from workbench.core.task.scored import Settings
from workbench.core.task.subset import Subset
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.redaction.pseudonyms import keyed
from workbench.tasks.labels import rule_file
from workbench.tasks.labels.goals import GOALS, OF_NEGATIVES, Goal
from workbench.tasks.labels.labelled import LabelScored, LabelSettings
from workbench.tasks.labels.operating_points import counts_at
from workbench.tasks.labels.rule_file import Origin, origin_in, read_rule
from workbench.tasks.labels.tunable import Tunable
from workbench.tasks.labels.validation import carried

BY_HAND = "set by hand"
_MOST_CANDIDATES = 6
_MOVING_FILTER = "No rule is picked under a filter on the answers, which the rule would change."
_OF_FLOOR = (
    "review_load<=0.05",
    "review_load<=0.1",
    "review_load<=0.2",
    "covered_accuracy>=0.95",
    "covered_accuracy>=0.99",
)


class Picker:
    def __init__(self, task: Tunable) -> None:
        self._task = task
        self.goals: Sequence[str] = [
            *GOALS,
            *(OF_NEGATIVES if task.has_negatives else ()),
            *(("review_load<=0.1", "covered_accuracy>=0.99") if task.has_floor else ()),
        ]
        self.picked_on = task.tuned_on if task.validation else ""
        self.decisions = task.rule_of
        # By decision: the run that it was picked on, unless a file has said, and what else is known.
        self._origins: dict[LabelSettings, tuple[Run | None, Origin]] = {}
        if task.saved_rule:
            self._record(task.settings, None, task.saved_rule.origin if task.keeps_saved_rule else {})
        elif task.validation:
            run = task.validation.task.run
            self._record(task.settings, run, origin_in(run, str(task.validation.goal), len(run)))

    def _record(self, settings: LabelSettings, run: Run | None, origin: Origin) -> None:
        if origin:
            self._origins[LabelSettings().deciding_as(settings)] = run, origin

    def check_tuning(self) -> None:
        self._task.need_scores(by_class=False)
        if self._task.run.is_test and self._task.validation is None:
            raise WorkbenchError(
                "This is a test split, and a threshold picked on it would flatter the scores.",
                "Open it with --tune-on VALIDATION. If it is held out for tuning, pass --split validation.",
            )

    def tuner(self, goal: str, label: int | None) -> Callable[[Subset[Any], str, Progress], Candidate]:
        task, aim = self._task, Goal.parse(goal or GOALS[0])
        typed = str(aim)
        if not (
            aim.label or aim.is_of_review or label is None or (task.is_binary and label == task.positive)
        ):
            aim = replace(aim, label=task.labels[label])
        self.check_tuning()

        def search(subset: Subset[LabelScored], where: str, progress: Progress) -> Candidate:
            settings, on = subset.scored.settings, task if task.validation is None else task.validation.task
            start = self.unmoved(settings, label)
            if on is task:
                if subset.picked.by_outcome or "pred" in subset.picked.fields:
                    raise WorkbenchError(_MOVING_FILTER, "Filter by gold or by a column.")
                tuned = task.tuner(task, subset.mask, aim).tune(start, progress)
                picked, origin = tuned.settings, origin_in(task.run, str(aim), subset.n, where)
            else:
                theirs = cast(Tunable, on).mapped(dict(vars(start)), task)
                tuned = task.tuner(on, None, aim).tune(cast(LabelSettings, theirs), progress)
                picked, origin = (
                    carried(tuned.settings, on, settings, task),
                    origin_in(on.run, str(aim), len(on.run)),
                )
            text = "This is now the best rule for {goal} on {place}."
            if not tuned.unmet:
                text = "No threshold does better for {goal}." if picked == settings else text
            elif aim.is_of_review or task.is_binary or aim.label:
                picked, text = settings, "No threshold reaches {goal} on {place}."
            else:
                text += " These labels do not reach it: {unmet}."
            place = Message("these examples") if on is task else task.tuned_on
            message = Message(text, goal=str(aim), place=place, unmet=list(tuned.unmet))
            keep = partial(self._record, picked, on.run, {} if tuned.unmet else origin)
            return Candidate(typed, picked, not tuned.unmet, message, keep)

        return search

    def usual_goals(self, settings: Settings, label: int | None, asked: Sequence[str]) -> list[str]:
        task = self._task
        if label is None and task.has_floor:
            fallback = task.find_label(task.run.options.given.get("fallback", ""))
            priced = ["cost"] if cast(LabelScored, task.scored(settings)).has_costs else []
            usual = [*([] if fallback is None else ["macro_f1"]), *priced, *_OF_FLOOR]
        elif label is None or not task.has_negatives:
            usual = ["f1", "cost", "precision>=0.9", "recall>=0.9"]
        else:
            last = "review_load<=0.1" if task.is_binary and task.positive is not None else "precision>=0.9"
            usual = ["f1", "cost", "recall>=0.9", *OF_NEGATIVES, last]
        goals = [Goal.parse(each) for each in asked] + ([task.validation.goal] if task.validation else [])
        own = [str(replace(each, label="")) for each in goals if self._suits(each, label)]
        own = [each for each in dict.fromkeys(own) if each not in usual][: _MOST_CANDIDATES - 2]
        # The usual bounds make room, from the last.
        return [*usual[: _MOST_CANDIDATES - len(own)], *own]

    def _suits(self, goal: Goal, label: int | None) -> bool:
        task = self._task
        if goal.is_of_review:
            return task.is_binary or label is None
        return (
            task.find(goal.label) == label
            if goal.label
            else task.is_binary or not (label is None and task.has_floor)
        )

    def _goal(self, typed: str) -> Goal:
        return Goal.parse(typed) if typed else self._task.validation.goal if self._task.validation else Goal()

    def label_of(self, goal: str, settings: LabelSettings) -> int | None:
        named = self._goal(goal).label
        return self._task.need(THRESHOLDS).moved_class(
            settings, self._task.label_named(named) if named else None
        )

    def bounded(self, goal: str) -> list[str]:
        aim = self._goal(goal)
        if not (aim.label or aim.is_of_review or self._task.is_binary):
            return []
        return [f"{aim.label}:{each.metric}" if aim.label else each.metric for each in aim.bounds]

    def unmoved(self, settings: LabelSettings, label: int | None) -> LabelSettings:
        task = self._task
        if not task.are_probabilities and task.settings.has_thresholds:
            return settings.deciding_as(task.settings)  # Raw scores may decide nothing without a threshold.
        if task.is_binary or (label is None and not task.has_floor):
            return settings.deciding_as(LabelSettings())
        return settings.with_threshold(label, None)

    def counts_at(self, subset: Subset[LabelScored], label: int | None) -> Values:
        return counts_at(subset, label)

    def cut_at(self, settings: LabelSettings, label: int | None) -> str:
        if settings.band:
            return "–".join(f"{end:.6g}" for end in settings.band)
        if label is None and settings.per_class and not self._task.has_floor:
            return f"{len(settings.per_class):,} set"
        threshold = self._task.threshold_of(settings, label)
        return "none" if threshold is None else f"{threshold:.6g}"

    def watched(self, settings: LabelSettings, label: int | None) -> list[str]:
        task = self._task
        if settings.band or (label is None and task.has_floor):
            return ["review_load", "covered_accuracy"]
        if label is None:
            return ["micro_precision", "micro_recall"]
        scores = ("fpr" if task.has_negatives else "precision", "recall")
        if task.is_binary and label == task.positive:
            return list(scores)
        return [task.metric_name(f"{task.labels[label]}:{score}") for score in scores]

    def rule(self, subset: Subset[LabelScored], redactor: Redactor, is_whole: bool = True) -> dict[str, Any]:
        task, settings = self._task, subset.scored.settings
        by_hand = task.run, origin_in(task.run, BY_HAND if settings.has_thresholds else "none", len(task.run))
        run, origin = self._origins.get(LabelSettings().deciding_as(settings), by_hand)
        rule = {"rule_version": rule_file.VERSION, **task.rule_of(settings, redactor.name)}
        rule["temperature"] = task.temperature
        if is_whole and run is task.run and task.temperature is None and not run.is_test:
            rule["temperature"] = task.fitted_temperature(subset.mask)
        rule["tuned_on"] = {
            key: redactor.text(x) if isinstance(x, str) else x for key, x in origin.items() if key != "sha256"
        }
        if digest := Identity(run).digest() if run and is_whole else origin.get("sha256"):
            rule["tuned_on"]["sha256"] = digest
        return {key: value for key, value in rule.items() if value not in (None, [], {})}

    def summary_of(self, path: Path) -> str:
        document = read_rule(path, self._task.run.task).document
        parts = [f"{key} {document[key]:g}" for key in ("threshold", "floor", "beta") if key in document]
        parts += ["review band {:g} to {:g}".format(*document["band"])] if "band" in document else []
        nouns = {"thresholds": "class threshold", "merge": "merge", "costs": "cost"}
        return ", ".join(
            [*parts, *(counted(len(document[key]), noun) for key, noun in nouns.items() if key in document)]
        )

    def merges_in(self, path: Path) -> tuple[str, ...]:
        return tuple(read_rule(path, self._task.run.task).options.given.get("merge", ()))

    def loaded(self, path: Path, settings: LabelSettings) -> Settings:
        task = self._task
        rule = read_rule(path, task.run.task)
        own = task.rule_of(task.settings, task.policy.pseudonym)
        task.check_rule(rule)
        for key in ("positive", "fallback"):
            if key in own and keyed(rule.document.get(key, own[key])) != own[key]:
                raise WorkbenchError("It has another {key} label than this run.", file=path, key=key)
        options = task.run.options.but(threshold=None, band=None, cost=None, beta=None)
        loaded = replace(task.settings_from(rule.options.over(options)), error_when=settings.error_when)
        is_of_this_run = "sha256" not in rule.origin and rule.origin.get("run") == task.run.name
        self._record(loaded, task.run if is_of_this_run else None, rule.origin)
        return loaded
