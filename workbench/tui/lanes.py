"""Work off the UI thread. In each lane a newer request replaces an older one, and a stale result never paints."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from workbench.progress import Cancelled, Progress

Paint = Callable[[], object]
Work = Callable[[Progress], Paint]

# Work that is done by then paints before the next key is read, so keys typed ahead meet the state they expect.
PATIENCE = 0.3


@dataclass
class _Job:
    work: Work
    progress: Progress = field(default_factory=Progress)
    done: threading.Event = field(default_factory=threading.Event)
    paint: Paint | None = None


class Lanes:
    def __init__(self, post: Callable[[Paint], object]) -> None:
        """`post` may be called from any thread, and runs its argument on the UI thread."""
        self._post = post
        self._latest: dict[str, _Job] = {}
        self._turns: dict[str, threading.Lock] = {}
        self._threads: list[threading.Thread] = []

    def request(
        self, lane: str, work: Work, patience: float = PATIENCE, progress: Progress | None = None
    ) -> Progress:
        """Run `work`, then on the UI thread what it returns. What it raises is raised there too."""
        self.cancel(lane)
        job = self._latest[lane] = _Job(work, progress or Progress())
        turn = self._turns.setdefault(lane, threading.Lock())
        thread = threading.Thread(target=self._run, args=(lane, job, turn), name=lane, daemon=True)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()
        if patience and job.done.wait(patience):
            self._deliver(lane, job)
        return job.progress

    def cancel(self, lane: str) -> None:
        if job := self._latest.pop(lane, None):
            job.progress.cancelled = True

    def is_busy(self, lane: str | None = None) -> bool:
        return bool(self._latest) if lane is None else lane in self._latest

    def cancel_all(self) -> None:
        """All but an export, whose result is a file and not a picture."""
        for lane in set(self._latest) - {"export"}:
            self.cancel(lane)

    def close(self) -> None:
        self.cancel_all()
        for thread in self._threads:
            thread.join(None if thread.name == "export" else 0.2)

    def _run(self, lane: str, job: _Job, turn: threading.Lock) -> None:
        try:
            with turn:
                job.progress.step("Working")
                job.paint = job.work(job.progress)
        except Cancelled:
            return
        except Exception as error:
            job.paint = _raising(error)
        job.done.set()
        if not job.progress.cancelled:
            self._post(lambda: self._deliver(lane, job))

    def _deliver(self, lane: str, job: _Job) -> None:
        if self._latest.get(lane) is job and job.paint is not None:
            del self._latest[lane]
            job.paint()


def _raising(error: Exception) -> Paint:
    def paint() -> None:
        raise error

    return paint
