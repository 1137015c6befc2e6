"""How far long work has come, and the way to stop it."""

import time
from dataclasses import dataclass


class Cancelled(Exception):
    """Raised inside long work once its result is no longer wanted."""


@dataclass
class Progress:
    """Written by the worker and polled by whoever shows it."""

    stage: str = "Starting"
    fraction: float | None = None
    cancelled: bool = False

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
