"""The Python face of a workspace."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from workbench import export
from workbench.arrays import Ints
from workbench.errors import WorkbenchError
from workbench.metrics.intervals import RESAMPLES
from workbench.options import Options
from workbench.privacy import Door
from workbench.progress import Progress
from workbench.workspace import Selection, Workspace, findings, results
from workbench.workspace.examples import examples, field_names
from workbench.workspace.sampling import touches_queue

__all__ = ["Evaluation", "WorkbenchError", "load"]


def load(run: str | os.PathLike[str] | pd.DataFrame | None = None, /, **options: Any) -> "Evaluation":
    """Open a run. The options are the command line's: `--error-when` is `error_when`, `--with` is `with_`."""
    data = run if isinstance(run, pd.DataFrame) else None
    path = None if run is None or isinstance(run, pd.DataFrame) else Path(run).expanduser()
    workspace = Workspace.open(replace(Options.parse(options), run=path), data=data, purpose="Python")
    return Evaluation(workspace.select())


def _names(metrics: Sequence[str] | str | None) -> Sequence[str]:
    return metrics.replace(",", " ").split() if isinstance(metrics, str) else metrics or ()


class Evaluation:
    """A run's examples, or those that match a query. `load` makes one."""

    def __init__(self, selection: Selection) -> None:
        self._workspace = selection.workspace
        self._state = selection.state
        self._door = self._workspace.door.for_data()
        _ = selection.n  # A mistake in the query shows now, and not at first use.

    def _select(self) -> Selection:
        """Made anew for each call, since tags may have changed, here or in another process."""
        self._workspace.annotations.reload()
        return self._workspace.select(self._state)

    def _rows(self, ids: Iterable[str | Iterable[str]]) -> Ints:
        groups = ([each] if isinstance(each, str) or not isinstance(each, Iterable) else each for each in ids)
        return self._workspace.identity.rows([str(name) for group in groups for name in group])

    def __len__(self) -> int:
        return self._select().n

    def __repr__(self) -> str:
        selection, run = self._select(), self._workspace.run
        return f"<{Door().line(run.name)}: {run.task}, {selection.n:,} examples, {selection.error_count:,} errors>"

    def where(self, query: str) -> "Evaluation":
        """The examples among these that match the query."""
        return Evaluation(self._select().narrowed(query))

    def report(
        self, metrics: Sequence[str] | str | None = None, resamples: int = RESAMPLES
    ) -> dict[str, Any]:
        """What `workbench report --json` prints."""
        return results.report(self._select(), _names(metrics), max(0, resamples), self._door)

    def confusions(self, top: int | None = 20) -> dict[str, Any]:
        """What `workbench confusions --json` prints."""
        return results.confused(self._select(), self._door, top)

    def scores(self, of: str = "") -> dict[str, Any]:
        """What `workbench scores --json` prints."""
        return results.scores(self._select(), self._door, of)

    def slices(self, by: str = "", resamples: int = RESAMPLES) -> dict[str, Any]:
        """What `workbench slices --json` prints."""
        return findings.sliced(self._select(), self._door, by, (), max(0, resamples), Progress())

    def leaks(self) -> dict[str, Any]:
        """What `workbench leaks --json` prints."""
        return findings.leaked(self._select(), self._door, Progress())

    def suspects(self, top: int | None = None) -> dict[str, Any]:
        """What `workbench suspects --json` prints."""
        return findings.suspected(self._select(), self._door, top, Progress())

    def compare(
        self, metrics: Sequence[str] | str | None = None, resamples: int = RESAMPLES
    ) -> dict[str, Any]:
        """What `workbench compare --json` prints, for the runs that `load` was given as `against`."""
        return findings.compared(self._select(), self._door, _names(metrics), max(0, resamples), Progress())

    def errors(self, raw: bool = False) -> pd.DataFrame:
        """One row for each error, in file order, redacted unless `raw`."""
        selection = self._select()
        door = self._door.revealing() if raw else self._door
        found = examples(selection, export.rows_to_export(selection), door)
        return pd.DataFrame([example.record() for example in found], columns=field_names(selection, door))

    def show(self, *ids: str | Iterable[str], sort: str = "", top: int | None = None) -> list[dict[str, Any]]:
        """These examples in full, with their alignments; without IDs, all of them, the worst first."""
        selection = self._select().but(sort=sort)
        rows = self._rows(ids)[:top] if ids else selection.listing.page(0, top)
        shown: list[dict[str, Any]] = results.shown(selection, rows, self._door)["examples"]
        return shown

    def tag(
        self,
        *ids: str | Iterable[str],
        add: str | Sequence[str] = (),
        remove: str | Sequence[str] = (),
        note: str | None = None,
    ) -> int:
        """Change the tags or note of these examples; without IDs, of all that `where` chose. Returns the count."""
        if not ids and not self._state.filter.strip():
            raise WorkbenchError("No example was named.", "Give IDs, or choose examples with where.")
        rows = self._rows(ids) if ids else self._select().rows
        added, removed = ([tags] if isinstance(tags, str) else tags for tags in (add, remove))
        seen = bool(ids) and touches_queue(self._workspace, rows)
        return self._workspace.annotations.annotate(rows, added, removed, note, seen=seen)

    def tags(self) -> dict[str, Any]:
        """What `workbench tags --json` prints."""
        return results.review(self._select(), self._door)

    def export(
        self, path: str | os.PathLike[str], *, all: bool = False, text: bool = True, force: bool = False
    ) -> int:
        """Write the errors, or `all` examples, in the format of the extension. Returns how many."""
        return export.export(self._select(), Path(path).expanduser(), everything=all, texts=text, force=force)

    def open(self) -> None:
        """Open these examples in the TUI, and return when it is closed."""
        from workbench.tui import run_app

        run_app(self._select())
