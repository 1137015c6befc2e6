"""Writing annotated examples to a file, in the format that its extension names."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from workbench.arrays import Ints
from workbench.core.display.numbers import counted
from workbench.core.query.syntax import Combination, Node, State, parse
from workbench.core.selection import Selection
from workbench.errors import Listed, WorkbenchError
from workbench.features.export import delimited, html, jsonl, markdown, parquet, unkeyed, xlsx
from workbench.features.export.document import Document
from workbench.features.export.files import written
from workbench.progress import Progress
from workbench.redaction import SafeText


@dataclass(frozen=True)
class Writer:
    write: Callable[[Path, Document], int | None]  # returns how many cells it had to keep from being formulas
    escapes_controls: bool = False


WRITERS = {
    ".csv": Writer(delimited.write),
    ".tsv": Writer(partial(delimited.write, separator="\t")),
    ".jsonl": Writer(jsonl.write, escapes_controls=True),
    ".parquet": Writer(parquet.write, escapes_controls=True),
    ".xlsx": Writer(xlsx.write),
    ".md": Writer(markdown.write),
    ".html": Writer(html.write),
}


# A query that asks for these would otherwise get few rows or none, since most of them are no errors.
_OF_CORRECT = {"correct", "broken", "corrected"}


class Written(NamedTuple):
    rows: int
    errors: int  # among those
    left_out: int  # correct examples that match the query
    prefixed: int  # cells
    is_redacted: bool
    has_unkeyed_pseudonyms: bool

    def said(self, path: SafeText) -> str:
        what: str = counted(self.rows, "error" if self.errors == self.rows else "example")
        what += "" if self.errors == self.rows else f" ({counted(self.errors, 'error')})"
        said = f"Wrote {what} to {path}, {'' if self.is_redacted else 'not '}redacted."
        if self.has_unkeyed_pseudonyms:
            said += f" {unkeyed.NOTICE.template}"
        if self.prefixed:
            cells = counted(self.prefixed, "cell")
            said += f" An apostrophe was put before {cells} that a spreadsheet would run as a formula."
        return said


def _asks_for_correct(node: Node) -> bool:
    if isinstance(node, Combination):
        return node.kind != "not" and any(map(_asks_for_correct, node.parts))
    return isinstance(node, State) and node.name.text in _OF_CORRECT


def rows_to_export(selection: Selection, everything: bool = False, as_listed: bool = False) -> Ints:
    """The listed errors, or all that is listed. They are in file order, unless `as_listed` or a sort was chosen."""
    rows = selection.listing.page() if as_listed or selection.state.sort else selection.listed
    return rows if everything else rows[selection.errors[rows]]


def export(
    selection: Selection,
    path: Path,
    *,
    everything: bool = False,
    as_listed: bool = False,
    texts: bool = True,
    force: bool = False,
    raw: bool = False,
    progress: Progress | None = None,
) -> Written:
    """Only errors are written, unless `everything` or the query asks for correct examples."""
    workspace = selection.workspace
    if (writer := WRITERS.get(path.suffix.lower())) is None:
        known = Listed(list(WRITERS))
        raise WorkbenchError(
            "The extension names no export format.", "Use one of: {known}.", file=path, known=known
        )
    rows = rows_to_export(selection, everything or _asks_for_correct(parse(selection.state.query)), as_listed)
    redactor = workspace.redactor.for_data() if writer.escapes_controls else workspace.redactor
    redactor = redactor.revealing() if raw else redactor
    document = Document(selection, rows, redactor, texts, progress or Progress())
    with written(workspace, path, force) as draft:
        prefixed = writer.write(draft, document)
        document.progress.step("Saving")  # the last chance to cancel
    errors, left_out = int(selection.errors[rows].sum()), len(selection.listed) - len(rows)
    return Written(
        len(rows), errors, left_out, prefixed or 0, not redactor.raw, document.has_unkeyed_pseudonyms
    )
