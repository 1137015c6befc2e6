"""The sample runs that come with the program."""

import tomllib
from pathlib import Path

from workbench.errors import unknown

DEFAULT = "tickets"

# A wheel carries the samples inside the package; a checkout keeps them beside it.
_PACKAGE = Path(__file__).resolve().parent
FOLDER = _PACKAGE / "sample_runs" if (_PACKAGE / "sample_runs").is_dir() else _PACKAGE.parent / "sample_runs"


def descriptions() -> dict[str, str]:
    """Each sample's name and one line about it, the default first."""
    manifests = sorted(FOLDER.glob("*/run.toml"), key=lambda path: (path.parent.name != DEFAULT, path))
    return {path.parent.name: tomllib.loads(path.read_text("utf-8"))["card"]["about"] for path in manifests}


def folder(name: str) -> Path:
    known = descriptions()
    if name not in known:
        raise unknown("There is no sample named {name}.", name, known)
    return FOLDER / name
