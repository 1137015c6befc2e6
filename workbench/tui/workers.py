"""Work off the UI thread. In each group a newer request replaces an older one, and a stale result never paints."""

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


class Workers:
    def __init__(self, post: Callable[[Paint], object]) -> None:
        """`post` may be called from any thread, and runs its argument on the UI thread."""
        self._post = post
        self._latest: dict[str, _Job] = {}
        self._turns: dict[str, threading.Lock] = {}
        self._threads: list[threading.Thread] = []

    def request(
        self, group: str, work: Work, patience: float = PATIENCE, progress: Progress | None = None
    ) -> Progress:
        """Run `work`, then on the UI thread what it returns. What it raises is raised there too."""
        self.cancel(group)
        job = self._latest[group] = _Job(work, progress or Progress())
        turn = self._turns.setdefault(group, threading.Lock())
        thread = threading.Thread(target=self._run, args=(group, job, turn), name=group, daemon=True)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()
        if patience and job.done.wait(patience):
            self._deliver(group, job)
        return job.progress

    def cancel(self, group: str) -> None:
        if job := self._latest.pop(group, None):
            job.progress.cancelled = True

    def is_busy(self, group: str | None = None) -> bool:
        return bool(self._latest) if group is None else group in self._latest

    def cancel_all(self) -> None:
        """All but an export, whose result is a file and not a picture."""
        for group in set(self._latest) - {"export"}:
            self.cancel(group)

    def close(self) -> None:
        self.cancel_all()
        for thread in self._threads:
            thread.join(None if thread.name == "export" else 0.2)

    def _run(self, group: str, job: _Job, turn: threading.Lock) -> None:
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
            self._post(lambda: self._deliver(group, job))

    def _deliver(self, group: str, job: _Job) -> None:
        if self._latest.get(group) is job and job.paint is not None:
            del self._latest[group]
            job.paint()


def _raising(error: Exception) -> Paint:
    def paint() -> None:
        raise error

    return paint
