"""Work off the UI thread. In each group a newer request replaces an older one, and a stale result never paints."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from workbench import apart
from workbench.progress import Cancelled, Progress

Paint = Callable[[], object]
Work = Callable[[Progress], Paint]

# Work that is done by then paints before the next key is read, so keys typed ahead meet the state they expect.
PATIENCE = 0.3
_NOTICEABLE = 0.2  # seconds of work
_TO_STOP = 0.05  # seconds that cancelled work gets when the program ends


@dataclass
class _Job:
    work: Work
    progress: Progress
    is_awaited: bool  # by the UI thread, which then needs no word of it
    owed: float = 0  # the patience that a held key did not have for it
    asked_at: float = field(default_factory=time.monotonic)
    done: threading.Event = field(default_factory=threading.Event)
    paint: Paint | None = None


class Workers:
    def __init__(self, post: Callable[[Paint], object]) -> None:
        """`post` may be called from any thread, and runs its argument on the UI thread."""
        self._post = post
        self._latest: dict[str, _Job] = {}
        self._turns: dict[str, threading.Lock] = {}
        self._threads: list[threading.Thread] = []
        self.hurry_until: float | None = (
            None  # while a key is held, the time after which nothing is waited for
        )

    def request(
        self, group: str, work: Work, patience: float = PATIENCE, progress: Progress | None = None
    ) -> Progress:
        """Run `work`, then on the UI thread what it returns. What it raises is raised there too."""
        self.cancel(group)
        job = self._latest[group] = _Job(work, progress or Progress(), is_awaited=patience > 0)
        turn = self._turns.setdefault(group, threading.Lock())
        thread = threading.Thread(target=self._run, args=(group, job, turn), name=group, daemon=True)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()
        if patience:
            if self.hurry_until is not None:
                job.owed, patience = patience, min(patience, self.hurry_until - time.monotonic())
            job.done.wait(max(0, patience))
            job.is_awaited = False
            self._deliver(group, job)
        return job.progress

    def catch_up(self, hurry_until: float | None = None) -> None:
        """Wait for what a held key has left unfinished. Without a time to do that by, stop hurrying."""
        self.hurry_until, deadline = hurry_until, hurry_until or time.monotonic() + PATIENCE
        for group, job in list(self._latest.items()):
            if job.owed and self._latest.get(group) is job:
                job.done.wait(max(0, min(job.owed, deadline - time.monotonic())))
                job.owed = job.owed if hurry_until else 0
                self._deliver(group, job)

    def cancel(self, group: str) -> None:
        if job := self._latest.pop(group, None):
            job.progress.cancelled = True

    def progress_of(self, group: str) -> Progress | None:
        return job.progress if (job := self._latest.get(group)) else None

    def is_busy(self, group: str | None = None) -> bool:
        return bool(self._latest) if group is None else group in self._latest

    def is_slow(self, group: str) -> bool:
        """Whether it has been busy for long enough to say so."""
        return group in self._latest and time.monotonic() - self._latest[group].asked_at > _NOTICEABLE

    def cancel_all(self) -> None:
        """All but an export and a change to the review, whose results are files and not pictures."""
        for group in set(self._latest) - {"export", "saving"}:
            self.cancel(group)

    def finish(self, group: str) -> None:
        if job := self._latest.get(group):
            job.done.wait()

    def close(self) -> list[str]:
        """Cancel everything, and hardly wait for it to stop. Returns the groups whose work was unfinished."""
        unfinished = [group for group, job in self._latest.items() if not job.done.is_set()]
        for group in list(self._latest):
            self.cancel(group)
        deadline = time.monotonic() + _TO_STOP
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))
        return unfinished

    def _run(self, group: str, job: _Job, turn: threading.Lock) -> None:
        apart.WATCHED.set(job.progress)
        try:
            with turn:
                job.progress.step("Working")
                job.paint = job.work(job.progress)
        except Cancelled:
            job.paint = lambda: None
        except Exception as error:
            job.paint = _raising(error)
        is_awaited = job.is_awaited  # Read after the result is there, so one side or the other delivers it.
        job.done.set()
        if not is_awaited and self._latest.get(group) is job:
            self._post(lambda: self._deliver(group, job))

    def _deliver(self, group: str, job: _Job) -> None:
        if self._latest.get(group) is job and job.paint is not None:
            del self._latest[group]
            job.paint()


def _raising(error: Exception) -> Paint:
    def paint() -> None:
        raise error

    return paint
