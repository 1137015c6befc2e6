"""Where a run's review file lives."""

import hashlib
import os
import re
from pathlib import Path

from platformdirs import user_data_path

from workbench import samples

SUFFIX = ".review.sqlite"


def review_path(predictions: Path | None, content_hash: str = "") -> Path:
    """The path of a run's review file. A run that is not a file is known by `content_hash`."""
    identity = os.fsencode(predictions.resolve()) if predictions else content_hash.encode()
    stem = predictions.name[:80] if predictions else "run"
    hashed = f"{stem}-{hashlib.sha256(identity).hexdigest()[:12]}{SUFFIX}"
    if chosen := os.environ.get("WORKBENCH_REVIEW_DIR"):
        return Path(chosen).expanduser() / hashed
    personal = user_data_path("workbench") / "reviews" / hashed
    # The samples are part of the installation, which an upgrade replaces.
    if predictions is None or predictions.resolve().is_relative_to(samples.FOLDER):
        return personal
    resolved = predictions.resolve()
    beside = resolved.with_name(resolved.name + SUFFIX)
    if beside.exists() or (os.access(beside.parent, os.W_OK) and not personal.exists()):
        return beside
    return personal


def split_at_hash(path: Path) -> tuple[str, str]:
    """The part of a path that the user chose, and the hash and suffix that `review_path` added, if it did."""
    found = re.search(rf"-[0-9a-f]{{12}}{re.escape(SUFFIX)}$", text := str(path))
    return (text[: found.start()], found[0]) if found else (text, "")
