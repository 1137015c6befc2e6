"""Keeping a test split honest: each look is recorded, and a threshold picked on it is marked."""

from contextlib import suppress

from workbench.errors import Message, WorkbenchError
from workbench.options import Options
from workbench.privacy import Door
from workbench.review.looks import OPENED, Look, Looks
from workbench.runs.column import as_text
from workbench.runs.run import Run
from workbench.tasks.labelled import Labelled
from workbench.tasks.protocol import Rule, Task

EXPLORATORY = Message(
    "Exploratory: this threshold was set by hand on a test split, so the scores may flatter. "
    "Pick it on validation, with --tune-on."
)


class TestLog:
    def __init__(self, run: Run, task: Task, looks: Looks, start: Rule) -> None:
        self.applies = run.is_test
        self.count = 0  # of openings, this one included
        self.failure: Message | None = None
        self._task = task
        self._looks = looks
        self._recorded: set[tuple[str, str]] = set()
        self._why = as_text(run.options.why) or ""
        # Thresholds that were not picked by looking: none, those of run.toml or --tune-on, and the deployed one.
        self._fixed = {Rule()} if run.given.threshold else {Rule(), start.thresholds}
        if isinstance(task, Labelled):
            with suppress(WorkbenchError):
                deployed = Options.parse({"threshold": run.card.get("deployment_threshold")}).threshold
                self._fixed.add(task.with_thresholds(Rule(), deployed))
            with suppress(WorkbenchError):
                self._fixed.add(
                    task.with_thresholds(Rule(), [("", x) for x in [task.threshold_of(Rule(), None)] if x])
                )

    def is_exploratory(self, rule: Rule) -> bool:
        return self.applies and rule.thresholds not in self._fixed

    def entries(self) -> list[Look]:
        return self._looks.read()

    def record(self, kind: str, detail: str) -> None:
        """A log that cannot be written earns a warning. It does not keep anyone from their run."""
        if not self.applies:
            return
        try:
            self._looks.add(kind, Door().line(detail), self._why)
            self.count = sum(look.kind == OPENED for look in self.entries())
        except WorkbenchError as error:
            self.failure = Message("This look at a test split is not logged. {why}", why=error.message)

    def record_once(self, kind: str, detail: str) -> None:
        """For what several views show."""
        if (kind, detail) not in self._recorded:
            self._recorded.add((kind, detail))
            self.record(kind, detail)

    def opened(self, purpose: str, rule: Rule, tuned_on: str = "") -> None:
        self.record(OPENED, purpose)
        if rule.has_thresholds:
            self.record(
                "tuned" if tuned_on else "thresholds",
                self._written([rule]) + f" (on {tuned_on})" * bool(tuned_on),
            )

    def tried(self, rules: list[Rule]) -> None:
        if rules:
            self.record("thresholds", self._written(rules))

    def _written(self, rules: list[Rule]) -> str:
        task = self._task
        assert isinstance(task, Labelled)
        return "; ".join(
            ", ".join(
                [f"{rule.threshold!r}"] * (rule.threshold is not None)
                + [f"{task.labels[i]}={x!r}" for i, x in rule.per_class]
            )
            for rule in rules
        )
