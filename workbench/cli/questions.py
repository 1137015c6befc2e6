"""A command's refusal of a file that only the user can explain: a preview, and the command for each reading."""

import shlex
import sys
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from workbench.cli.printing import complain, width
from workbench.errors import NeedsInput
from workbench.redaction import Redactor

_MOST_COLUMNS = 12
_ROWS = 3


def refuse_with_readings(question: NeedsInput, args: Sequence[str]) -> None:
    redactor = Redactor(raw="--raw" in args, policy=question.policy)
    complain(question.message.render(redactor))
    end = args.index("--") if "--" in args else len(args)
    before, after = (
        [shlex.quote(redactor.harmless(each)) for each in part] for part in (args[:end], args[end:])
    )
    lines = [*_preview(question, redactor)] if question.roles or question.answers else []
    for answer in question.answers:
        command = " ".join(["workbench", *before, answer.flags(redactor), *after])
        lines += ["", f"For {answer.meaning.render(redactor)}:", f"  {command}"]
    if any(each.flags(redactor) != each.flags(redactor.revealing()) for each in question.answers):
        lines += ["", "Redaction hides part of these commands. Add --raw to see them whole."]
    sys.stderr.writelines(f"{line}\n" for line in lines)


def _preview(question: NeedsInput, redactor: Redactor) -> Iterator[str]:
    from workbench.features.column_mapping import first_rows

    if not (columns := first_rows(question, redactor)):
        return
    rows = [["column", *(f"row {i + 1}" for i in range(len(columns[0].values[:_ROWS])))]]
    rows += [[each.shown, *each.values[:_ROWS]] for each in columns[:_MOST_COLUMNS]]
    room = max(8, (width() - 2) // (_ROWS + 1) - 2)
    widths = [min(room, max(map(cell_len, cells))) for cells in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        cut = (
            cell if cell_len(cell) <= size else set_cell_size(cell, size - 1) + "…"
            for cell, size in zip(row, widths, strict=True)
        )
        yield (
            "  " + "  ".join(set_cell_size(cell, size) for cell, size in zip(cut, widths, strict=True))
        ).rstrip()
    if len(columns) > _MOST_COLUMNS:
        yield f"  and {len(columns) - _MOST_COLUMNS:,} more"
