"""Writing a file whole or not at all, and never over something that matters."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError


class AlreadyExists(WorkbenchError):
    """A file would be replaced, and that was not asked for."""


def check_free(workspace: Workspace, path: Path, force: bool) -> None:
    workspace.refuse_input(path)
    if path.resolve() == workspace.annotations.path.resolve():
        raise WorkbenchError("This is the review file.", "Choose another path.", file=path)
    if path.exists() and not force:
        raise AlreadyExists("This file exists already.", "Pass --force to replace it.", file=path)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WorkbenchError(
            "It cannot be written: {why}.", file=path, why=error.strerror or str(error)
        ) from None


@contextmanager
def written(workspace: Workspace, path: Path, force: bool) -> Iterator[Path]:
    """A draft, which takes the path once it is complete."""
    with writing(path):
        check_free(workspace, path, force)
        draft = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.part")
        try:
            draft.touch(exist_ok=False)
            yield draft
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
