"""Small files that carry the screen's state to its next start."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from workbench.drafts import drafted


def path_for(key: object, suffix: str) -> Path:
    chosen = os.environ.get("WORKBENCH_REVIEW_DIR")
    folder = Path(chosen).expanduser() if chosen else user_state_path("workbench")
    return folder / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:16]}.{suffix}"


def write(path: Path, text: str) -> None:
    """They are only a convenience, so a failure is passed over."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafted(path, mode=0o600) as draft:
            draft.write_text(text, "utf-8")
