"""How far long work has come, and the way to stop it."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from workbench.redaction import Redactor, SafeText
from workbench.redaction.policy import Policy

T = TypeVar("T")


class Cancelled(Exception):
    """Raised inside long work once its result is no longer wanted."""


@dataclass
class Progress:
    """Written by the worker and polled by whoever shows it."""

    stage: str = "Starting"
    fraction: float | None = None
    cancelled: bool = False
    policy: Policy = field(default_factory=Policy)  # of the run, which grows as its files are read

    @property
    def shown_stage(self) -> SafeText:
        return Redactor(policy=self.policy.for_first_frame()).line(self.stage)

    def turn_to(self, policy: Policy) -> None:
        """Go on under another run's policy. What was hidden stays so, and only this run's `allow` holds."""
        both = self.policy | policy
        self.policy = replace(both, rules=replace(both.rules, allow=policy.rules.allow))

    def step(self, stage: str, fraction: float | None = None) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.fraction = stage, fraction

    def pause(self, seconds: float) -> None:
        """Wait, in case the work is cancelled before it starts."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(0.01)
            self.step(self.stage, self.fraction)


class Once(Generic[T]):
    """Slow work whose result is kept. A second thread that wants it waits, and can still be cancelled."""

    def __init__(self, work: Callable[[Progress], T]) -> None:
        self._work = work
        self._turn = threading.Lock()
        self._results: list[T] = []

    @property
    def is_ready(self) -> bool:
        return bool(self._results)

    def __call__(self, progress: Progress | None = None) -> T:
        progress = progress or Progress()
        while not self._turn.acquire(timeout=0.05):
            progress.step(progress.stage, progress.fraction)
        try:
            if not self._results:
                self._results.append(self._work(progress))
        finally:
            self._turn.release()
        return self._results[0]


@contextmanager
def meanwhile(works: Sequence[Once[Any]]) -> Iterator[None]:
    """Begin work that will be asked for, on another core. If it fails, it is tried again when it is asked for."""
    progress = Progress()

    def run() -> None:
        with suppress(Exception):
            for work in works:
                work(progress)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        progress.cancelled = True
        thread.join()
