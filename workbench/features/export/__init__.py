"""Writing annotated examples to a file, in the format that its extension names."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from workbench.arrays import Ints
from workbench.core.selection import Selection
from workbench.errors import Listed, WorkbenchError
from workbench.features.export import delimited, html, jsonl, markdown, parquet, xlsx
from workbench.features.export.document import Document
from workbench.features.export.files import written
from workbench.progress import Progress


@dataclass(frozen=True)
class Writer:
    write: Callable[[Path, Document], None]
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


def rows_to_export(selection: Selection, everything: bool = False) -> Ints:
    """The listed errors, in file order unless a sort was chosen."""
    rows = selection.listing.page() if selection.state.sort else selection.listed
    return rows if everything else rows[selection.errors[rows]]


def export(
    selection: Selection,
    path: Path,
    *,
    everything: bool = False,
    texts: bool = True,
    force: bool = False,
    raw: bool = False,
    progress: Progress | None = None,
) -> int:
    """Returns the number of examples written."""
    workspace = selection.workspace
    if (writer := WRITERS.get(path.suffix.lower())) is None:
        known = Listed(list(WRITERS))
        raise WorkbenchError(
            "The extension names no export format.", "Use one of: {known}.", file=path, known=known
        )
    rows = rows_to_export(selection, everything)
    redactor = workspace.redactor.for_data() if writer.escapes_controls else workspace.redactor
    redactor = redactor.revealing() if raw else redactor
    with written(workspace, path, force) as draft:
        writer.write(draft, Document(selection, rows, redactor, texts, progress or Progress()))
    return len(rows)
