"""The Python face of a run."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import pandas as pd

from workbench.arrays import Ints
from workbench.config import policy_for
from workbench.core.envelope import as_data
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.errors import WorkbenchError, redacting
from workbench.features import export
from workbench.features.causes.search import Causes, account_of
from workbench.features.causes.tables import causes_output
from workbench.features.checks.findings import checks_beside_causes
from workbench.features.compare.result import compare_output
from workbench.features.examples.detail import shown_in_full
from workbench.features.examples.record_columns import record_columns
from workbench.features.examples.records import field_names
from workbench.features.leakage.tables import leaks_output
from workbench.features.report.result import confusions_output, report, report_data
from workbench.features.rule.result import rule_output
from workbench.features.scores.tables import scores_output
from workbench.features.slices.tables import slices_output
from workbench.features.suspects.result import suspects_output
from workbench.features.tags.parts import tag_named_part
from workbench.features.tags.sampling import touches_queue
from workbench.features.tags.tables import review_output
from workbench.notebook import Result, as_html
from workbench.opening import open_run
from workbench.options import Options, metric_list
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.tasks import TASKS

__all__ = ["Evaluation", "Result", "WorkbenchError", "load"]
_FINDINGS = 3  # that a notebook shows with a run
P = ParamSpec("P")
T = TypeVar("T")


def load(run: str | os.PathLike[str] | pd.DataFrame | None = None, /, **options: Any) -> "Evaluation":
    """Open a run. The options are the command line's: `--error-when` is `error_when`, `--with` is `with_`.

    `score={"name": function}` adds a score of your own: the function gives a number for each of a list of examples.
    """
    data = run if isinstance(run, pd.DataFrame) else None
    path = None if run is None or isinstance(run, pd.DataFrame) else Path(run).expanduser()
    progress = Progress(policy=policy_for(Options()))
    with redacting(lambda: progress.policy):
        return Evaluation(
            open_run(replace(TASKS.parse(options), run=path), progress, data, "Python", asked="")
        )


def _redacted(method: "Callable[Concatenate[Evaluation, P], T]") -> "Callable[Concatenate[Evaluation, P], T]":
    """Its errors follow the policy of this run, whichever others are open."""

    @wraps(method)
    def call(self: "Evaluation", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with redacting(lambda: self._redactor.policy):
            return method(self, *args, **kwargs)

    return call


class Evaluation:
    """A run's examples, or those that match a query. `load` makes one."""

    def __init__(self, selection: Selection) -> None:
        self._workspace = selection.workspace
        self._state = selection.state
        self._redactor = self._workspace.redactor.for_data()
        _ = selection.n  # A mistake in the query shows now, and not at first use.

    def _select(self) -> Selection:
        """Made anew for each call, since tags may have changed, here or in another process."""
        self._workspace.annotations.reload()
        return Selection(self._workspace, self._state)

    def _data(self, find: Callable[..., Output], *arguments: object) -> Result:
        selection = self._select()
        return Result(as_data(selection, find(selection, self._redactor, *arguments, Progress())))

    def _rows(self, ids: Iterable[str | Iterable[str]]) -> Ints:
        groups = ([each] if isinstance(each, str) or not isinstance(each, Iterable) else each for each in ids)
        return self._workspace.identity.rows([str(name) for group in groups for name in group])

    @_redacted
    def __len__(self) -> int:
        return self._select().n

    def __repr__(self) -> str:
        selection, run = self._select(), self._workspace.run
        name = Redactor(policy=self._redactor.policy).line(run.name)
        return f"<{name}: {run.task}, {selection.n:,} examples, {selection.error_count:,} errors>"

    @_redacted
    def _repr_html_(self) -> str:
        """In a notebook: the headline metrics, and the causes and findings unless the run is large."""
        selection = self._select()
        scores = self._headline(selection)
        if not selection.workspace.extension(Causes).is_quick:
            return as_html(
                scores.tables, [repr(self)[1:-1], *scores["warnings"]], ["causes() finds the causes."]
            )
        causes = self.causes()
        *_, findings = checks_beside_causes(selection, self._redactor, Progress())
        below = [*(each["text"] for each in findings[:_FINDINGS]), *causes["notes"]]
        return as_html(scores.tables | causes.tables, [repr(self)[1:-1], *causes["warnings"]], below)

    def _headline(self, selection: Selection) -> Result:
        found = report(selection, self._redactor, selection.headline, RESAMPLES, Progress())
        return Result(as_data(selection, Output(found.summary)))

    @_redacted
    def to_frame(self) -> pd.DataFrame:
        """The headline metrics, with their intervals and baselines. `errors` gives a row for each error."""
        return self._headline(self._select()).to_frame()

    @_redacted
    def where(self, query: str) -> "Evaluation":
        """The examples among these that match the query."""
        return Evaluation(self._select().narrowed(query))

    @_redacted
    def report(self, metrics: Sequence[str] | str | None = None, resamples: int = RESAMPLES) -> Result:
        """What `workbench report --json` prints."""
        return self._data(report_data, metric_list(metrics), max(0, resamples))

    @_redacted
    def causes(self) -> Result:
        """What `workbench causes --json` prints."""
        return self._data(causes_output)

    @_redacted
    def confusions(self, top: int | None = 20) -> Result:
        """What `workbench confusions --json` prints."""
        return self._data(confusions_output, top)

    @_redacted
    def scores(self, of: str = "") -> Result:
        """What `workbench scores --json` prints."""
        return self._data(scores_output, of)

    @_redacted
    def slices(self, by: str = "", resamples: int = RESAMPLES) -> Result:
        """What `workbench slices --json` prints."""
        return self._data(slices_output, by, (), max(0, resamples))

    @_redacted
    def leaks(self) -> Result:
        """What `workbench leaks --json` prints."""
        return self._data(leaks_output)

    @_redacted
    def suspects(self, top: int | None = None) -> Result:
        """What `workbench suspects --json` prints."""
        return self._data(suspects_output, top)

    @_redacted
    def rule(
        self,
        objective: str = "",
        *,
        by: str = "",
        path: str | os.PathLike[str] | None = None,
        force: bool = False,
    ) -> Result:
        """What `workbench rule --json` prints. With a `path`, the rule is saved there."""
        return self._data(rule_output, objective, by, path and Path(path).expanduser(), force)

    @_redacted
    def compare(self, metrics: Sequence[str] | str | None = None, resamples: int = RESAMPLES) -> Result:
        """What `workbench compare --json` prints, for the runs that `load` was given as `against`."""
        return self._data(compare_output, metric_list(metrics), max(0, resamples))

    @_redacted
    def errors(self, raw: bool = False) -> pd.DataFrame:
        """One row for each error, in file order, redacted unless `raw`."""
        selection = self._select()
        redactor = self._redactor.revealing() if raw else self._redactor
        batches = record_columns(
            selection, export.rows_to_export(selection), redactor, True, account_of(selection)
        )
        rows = [row for batch in batches for row in zip(*batch.values(), strict=True)]
        return pd.DataFrame(rows, columns=field_names(selection, redactor))

    @_redacted
    def show(self, *ids: str | Iterable[str], sort: str = "", top: int | None = None) -> list[dict[str, Any]]:
        """These examples in full, with their alignments; without IDs, all of them, the worst first."""
        selection = self._select().but(sort=sort)
        rows = self._rows(ids)[:top] if ids else selection.listing.page(0, top)
        return shown_in_full(selection, rows, self._redactor)

    @_redacted
    def tag(
        self,
        *ids: str | Iterable[str],
        add: str | Sequence[str] = (),
        remove: str | Sequence[str] = (),
        note: str | None = None,
        words: str | None = None,
        span: tuple[int, int] | None = None,
        edit: int | None = None,
        field: str | None = None,
        severity: str | None = None,
    ) -> int:
        """Change the tags or note of these examples; without IDs, of all that `where` chose. Returns the count.

        `words`, `span` or `edit` puts the tags on a part of the text `field`, with a `severity`.
        """
        if not ids and not self._state.filter.strip():
            raise WorkbenchError("No example was named.", "Give IDs, or choose examples with where.")
        rows = self._rows(ids) if ids else self._select().rows
        added, removed = ([tags] if isinstance(tags, str) else tags for tags in (add, remove))
        seen = bool(ids) and touches_queue(self._workspace, rows)
        part, on_parts = (severity, field, span, words, edit), 0
        if any(each is not None for each in part):
            on_parts, added, removed = (
                tag_named_part(self._select(), rows.tolist(), added, removed, *part),
                (),
                (),
            )
        return max(on_parts, self._workspace.annotations.annotate(rows, added, removed, note, seen=seen))

    @_redacted
    def tags(self) -> Result:
        """What `workbench tags --json` prints."""
        return self._data(review_output)

    @_redacted
    def export(
        self, path: str | os.PathLike[str], *, all: bool = False, text: bool = True, force: bool = False
    ) -> int:
        """Write the errors, or `all` examples, in the format of the extension. Returns how many."""
        return export.export(
            self._select(), Path(path).expanduser(), everything=all, texts=text, force=force
        ).rows

    @_redacted
    def open(self) -> None:
        """Open these examples in the TUI, and return when it is closed."""
        from workbench.tui import run_app

        run_app(self._select())
