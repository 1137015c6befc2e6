"""Where a run's review file lives."""

import hashlib
import os
import re
from pathlib import Path

from platformdirs import user_data_path

from workbench import samples
from workbench.errors import Message

SUFFIX = ".review.sqlite"
HASH = re.compile(rf"(?<=[^/])-[0-9a-f]{{12}}{re.escape(SUFFIX)}$")  # the end of a hashed name
_VARIABLE = "WORKBENCH_REVIEW_DIR"


def reviews_folder() -> Path:
    """For the reviews that are not beside their runs."""
    chosen = os.environ.get(_VARIABLE)
    return Path(chosen).expanduser() if chosen else user_data_path("workbench") / "reviews"


def hashed_name(name: str, identity: bytes) -> str:
    return f"{name[:80]}-{hashlib.sha256(identity).hexdigest()[:12]}{SUFFIX}"


def review_path(predictions: Path | None, content_hash: str = "") -> Path:
    """The path of a run's review file. A run that is not a file is known by `content_hash`."""
    if predictions is None:
        return reviews_folder() / hashed_name("run", content_hash.encode())
    personal = reviews_folder() / hashed_name(predictions.name, os.fsencode(predictions.resolve()))
    if os.environ.get(_VARIABLE):
        return personal
    # The samples are part of the installation, which an upgrade replaces.
    if predictions.resolve().is_relative_to(samples.FOLDER):
        return personal
    resolved = predictions.resolve()
    beside = resolved.with_name(resolved.name + SUFFIX)
    if os.access(beside, os.F_OK) or (os.access(beside.parent, os.W_OK) and not os.access(personal, os.F_OK)):
        return beside
    return personal


def shown_path(path: Path) -> Message:
    """The hash that `review_path` adds is not redacted, since its digits may pass for a phone number."""
    found = HASH.search(text := str(path))
    ours = found[0] if found else ""
    return Message("{chosen}" + ours, chosen=Path(text.removesuffix(ours)))
