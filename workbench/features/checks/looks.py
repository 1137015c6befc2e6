"""The looks at a test split, as they are listed."""

from operator import itemgetter

from workbench.core.display.numbers import counted
from workbench.core.display.tables import Row, Table, note
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.redaction import Redactor
from workbench.review.looks import OPENED


def looks_output(selection: Selection, redactor: Redactor) -> Output:
    log = selection.workspace.test_log
    entries = [{key: redactor.text(text) for key, text in look._asdict().items()} for look in log.entries()]
    looks = sum(each["kind"] == OPENED for each in entries)
    rows = [
        Row([time.replace("T", " ").removesuffix("+00:00"), user, kind, detail, why], about=detail)
        for time, user, kind, detail, why in map(itemgetter("time", "user", "kind", "detail", "why"), entries)
    ]
    said = f"This test split has had {counted(looks, 'look')}. Repeating a command is logged, and is no new look."
    notes = [note(said)] if rows else []
    empty = "This run is not a test split, so looks are not logged. If it is one, pass --split test."
    header = ["time (UTC)", "user", "what", "detail", "why"]
    table = Table(header, rows, notes, "No look is on record." if log.applies else empty, left=(1, 2, 3, 4))
    return Output({"is_test": log.applies, "looks": looks, "entries": entries}, lambda: [table])
