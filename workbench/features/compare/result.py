"""The result of the `compare` command."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.envelope import signature
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output, Request, joined
from workbench.features.compare import tables, verdicts
from workbench.features.compare.differences import slice_gaps, tag_gaps
from workbench.features.compare.pairing import compared_runs
from workbench.progress import Progress
from workbench.redaction import Redactor

_TOP = 20


def compare_output(
    selection: Selection, redactor: Redactor, wanted: Sequence[str], resamples: int, progress: Progress
) -> Output:
    """Each comparison. With `wanted`, it has only those metrics, and nothing on where the runs differ."""
    verdicts.pairing_of(selection)
    parts = [
        _against_one(side, redactor, wanted, resamples, progress) for side in verdicts.against_each(selection)
    ]
    ranked, whole = verdicts.ranking(selection, redactor), joined(parts)
    values = {
        "run": redactor.text(selection.workspace.run.name),
        "comparisons": [each.values for each in parts],
        "ranking": ranked,
        "signature": signature(selection, resamples),
    }
    remarks = [
        *([verdicts.ON_TEST] if compared_runs(selection).on_test else []),
        *dict.fromkeys(whole.warnings),
    ]
    return Output(
        values, lambda: [*whole.tables(), *([tables.ranking_table(ranked)] if parts[1:] else [])], remarks
    )


def _against_one(
    selection: Selection, redactor: Redactor, wanted: Sequence[str], resamples: int, progress: Progress
) -> Output:
    found = verdicts.comparison(selection, redactor, wanted, resamples, progress)
    parts = [
        Output(found, lambda: [tables.metrics_table(found), tables.changes_table(found, selection.task)])
    ]
    if not wanted:
        a, b = verdicts.sides_of(selection)
        request = Request(a, redactor, progress, _TOP, other=b)
        parts += [each.output(request) for each in selection.task.analyses if each.compares]
        (slices, remarks), tags = slice_gaps(selection, redactor, progress), tag_gaps(selection, redactor)
        parts.append(
            Output(
                {"slices": slices, "tags": tags},
                lambda: [tables.slices_table(slices), tables.tags_table(tags)],
                remarks,
            )
        )
    whole = joined(parts)
    return replace(whole, tables=lambda: [table for table in whole.tables() if table.rows])
