"""Bringing a review along to a run that was renamed or moved, or else saying where it is."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.core.identity import Identity
from workbench.errors import Message, WorkbenchError
from workbench.review import moves
from workbench.review.location import shown_path
from workbench.review.store import Store

_COPIED = "This run was moved from {run}. Its review was copied from {old} to {new}."
_ELSEWHERE = "This run seems to have a review under another name. To bring it here, use tags --import {old}"


@dataclass(frozen=True)
class Whereabouts:
    predictions: Path | None  # None if the review's place does not follow from a path
    review: Path

    def remember(self) -> None:
        if self.predictions:
            moves.remember(self.predictions, self.review)

    def bring_along(self) -> Message | None:
        """The old file is copied and not moved, as it may be a teammate's, or open on some screen."""
        if self.predictions is None or os.path.lexists(self.review):
            return None
        for each in moves.earlier_places(self.predictions, self.review)[:1]:
            # If another run has taken the old name, the review may hold that run's tags by now.
            if not os.path.lexists(each.run):
                with suppress(WorkbenchError):
                    Store(each.review).copy_to(self.review)
                    moves.forget(each)
                    old, new = shown_path(each.review), shown_path(self.review)
                    return Message(_COPIED, run=each.run, old=old, new=new)
        return None

    def left_behind(self, identity: Identity, is_empty: bool) -> Message | None:
        """Another review of this run, if the run's own is empty or older."""
        if self.predictions is None:
            return None
        written = 0
        with suppress(OSError):
            written = 0 if is_empty else self.review.stat().st_mtime_ns
        earlier = moves.earlier_places(self.predictions, self.review)
        found = [each.review for each in earlier if each.written > written]
        if is_empty and not found:
            found = [each for each in moves.orphans_near(self.predictions) if _fits(each, identity)]
        return Message(_ELSEWHERE, old=shown_path(found[0])) if found else None


def _fits(review: Path, identity: Identity) -> bool:
    """Whether most of its examples are in the run, with the fingerprints that they had."""
    try:
        entries = Store(review).read(every_split=True).entries
    except WorkbenchError:
        return False
    for split in {entry.split for _, entry in entries}:
        before = {entry.example: entry.fingerprint for _, entry in entries if entry.split == split}
        rows = identity.rows_by_key(before)
        now = dict(zip(rows, identity.fingerprints(np.fromiter(rows.values(), np.int64)), strict=True))
        if sum(not identity.has_changed(rows[key], before[key], now[key]) for key in rows) > len(before) / 2:
            return True
    return False
