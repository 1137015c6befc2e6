"""The result of the `fixes` command."""

from pathlib import Path

from workbench.core.display.tables import Row, Table, note
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.core.task.capabilities import MATRIX
from workbench.errors import Message
from workbench.features.causes.search import account_of
from workbench.features.export import unkeyed
from workbench.features.export.delimited import write_rows
from workbench.features.export.files import check_free, writing, written
from workbench.features.fixes import sheets
from workbench.features.fixes.training import training_labels, training_rows
from workbench.features.leakage.training import Leakage
from workbench.progress import Progress
from workbench.redaction import Redactor

_NO_TRAINING = Message("With --train FILE, the training rows to relabel or remove would be listed too.")
_MERGED = Message(
    "These lists name merged classes, which your files do not have. For the files' own labels, leave out --merge."
)


def fixes_output(
    selection: Selection, redactor: Redactor, folder: Path, force: bool, progress: Progress
) -> Output:
    """An empty list is written too, so that none is left over from an earlier run."""
    workspace, account, warnings = selection.workspace, account_of(selection, progress), list[Message]()
    found = [sheets.labels(selection, account, workspace.redactor, progress)]
    found += [make(selection, account, workspace.redactor) for make in (sheets.merges, sheets.more_data)]
    if (matrices := selection.task.get(MATRIX)) and matrices.merged:
        warnings.append(_MERGED)
    if training := workspace.extension(Leakage).training:
        found.append(training_labels(selection, training, workspace.redactor, warnings, progress))
        found.append(training_rows(selection, training, workspace.redactor, progress))
    else:
        warnings.append(_NO_TRAINING)
    with writing(folder):
        for sheet in found:
            check_free(workspace, folder / sheet.file, force)
        folder.mkdir(parents=True, exist_ok=True)
    for sheet in found:
        with written(workspace, folder / sheet.file, force) as draft:
            write_rows(draft, sheet.header, sheet.rows)
    cells = (cell for sheet in found for row in sheet.rows for cell in row)
    if unkeyed.in_texts(cells, workspace.redactor):
        warnings.append(unkeyed.NOTICE)
    path = redactor.line(str(folder))
    rows = [Row([sheet.file, f"{len(sheet.rows):,}", sheet.holds]) for sheet in found]
    table = Table(["file", "rows", "holds"], rows, [note(f"Wrote these to {path}")], left=(0, 2))
    return Output(
        {"path": path, "files": {sheet.file: len(sheet.rows) for sheet in found}}, lambda: [table], warnings
    )
