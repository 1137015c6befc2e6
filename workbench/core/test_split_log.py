"""Keeping a test split honest: each look is recorded, and a threshold picked on it is marked."""

from contextlib import suppress

from workbench.core.annotations import Annotations
from workbench.core.column import as_text
from workbench.core.task.capabilities import THRESHOLDS
from workbench.core.task.scored import Settings
from workbench.core.task.task import Task
from workbench.errors import Message, WorkbenchError
from workbench.redaction import Redactor
from workbench.review.looks import OPENED, REPEATED, Look, Looks, Written

EXPLORATORY = Message(
    "Exploratory: this threshold was set by hand on a test split, so the scores may flatter. "
    "Pick it on validation, with --tune-on."
)


class TestSplitLog:
    def __init__(self, task: Task, looks: Looks, annotations: Annotations) -> None:
        self.applies = task.run.is_test
        self.count = 0  # of looks, this one included
        self.failure: Message | None = None
        self._task = task
        self._looks = looks
        self._annotations = annotations
        self._is_repeat = False
        self._written: list[Written] = []
        self._recorded: set[tuple[str, str]] = set()
        self._thresholds = task.get(THRESHOLDS)
        self._fixed = self._thresholds.set_in_advance() if self._thresholds else {""}

    @property
    def name(self) -> str:
        """What a title calls a test split. It is empty for any other."""
        return (
            ""
            if not self.count
            else "test split" + (f", seen {self.count:,} times" if self.count > 1 else "")
        )

    def thresholds_in(self, settings: Settings) -> str:
        return self._thresholds.written(settings) if self._thresholds else ""

    def is_exploratory(self, settings: Settings) -> bool:
        return self.applies and self.thresholds_in(settings) not in self._fixed

    def entries(self) -> list[Look]:
        return [] if self._annotations.failure else self._looks.read()

    def record(self, kind: str, detail: str, fingerprint: str = "") -> None:
        """A log that cannot be written earns a warning. It does not keep anyone from their run."""
        if not self.applies:
            return
        if self._annotations.failure:
            self.failure = Message(
                "This look at a test split is not logged, as the review file cannot be read."
            )
            return
        detail, why = (
            Redactor(policy=self._task.policy).line(detail),
            as_text(self._task.run.options.why) or "",
        )
        try:
            if fingerprint and (written := self._looks.remember(fingerprint)):
                self._written.append(written)
            elif fingerprint:
                kind, self._is_repeat = REPEATED, True
            elif self._is_repeat and any(
                (each.kind, each.detail) == (kind, detail) for each in self.entries()
            ):
                return
            self._written.append(self._looks.add(kind, detail, why))
            self.count = sum(look.kind == OPENED for look in self.entries())
        except WorkbenchError as error:
            self.failure = Message("This look at a test split is not logged. {why}", why=error.message)

    def retract(self) -> None:
        """Take back what was recorded, for a command that was refused before it showed anything."""
        if self._written:
            with suppress(WorkbenchError):
                self._looks.remove(self._written)

    def record_once(self, kind: str, detail: str) -> None:
        """Record something that several views show, the first time only."""
        if (kind, detail) not in self._recorded:
            self._recorded.add((kind, detail))
            self.record(kind, detail)

    def opened(self, purpose: str, fingerprint: str) -> None:
        """A fingerprint stands for all that is shown. Showing it to the same user again is no new look."""
        self.record(OPENED, purpose, fingerprint)
        if thresholds := self.thresholds_in(self._task.settings):
            if self._task.tuned_on:
                self.record("tuned", f"{thresholds} (on {self._task.tuned_on})")
            else:
                self.record("thresholds", thresholds)
