"""The result of the `compare` command."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.envelope import signature
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output, Request, joined
from workbench.features.compare import tables, verdicts
from workbench.features.compare.differences import slice_gaps, tag_gaps
from workbench.features.compare.pairing import against_each, compared_runs, pairing_of, sides_of
from workbench.features.compare.penalties import penalties_table, penalty_gap
from workbench.features.compare.ranking import ranking
from workbench.features.compare.verdicts import Comparison
from workbench.progress import Progress
from workbench.redaction import Redactor

_TOP = 20


def compare_output(
    selection: Selection,
    redactor: Redactor,
    wanted: Sequence[str],
    resamples: int,
    progress: Progress,
    as_data: bool = True,
) -> Output:
    """Each comparison. With `wanted`, it has only those metrics, and nothing on where the runs differ."""
    pairing_of(selection)
    *_, found = verdicts.comparisons(selection, redactor, wanted, resamples, progress, every=as_data)
    sides = zip(against_each(selection), found, strict=True)
    parts = [_against_one(side, each, redactor, not wanted, resamples, progress) for side, each in sides]
    ranked, whole = (
        ranking(selection, redactor, selection.scored.also_in_json if as_data else ()),
        joined(parts),
    )
    values = {
        "run": redactor.text(selection.workspace.run.name),
        "comparisons": [each.values for each in parts],
        "ranking": ranked,
        "signature": signature(selection, resamples, is_compared=True),
    }
    remarks = [
        *([verdicts.ON_TEST] if compared_runs(selection).on_test else []),
        *dict.fromkeys(whole.warnings),
    ]
    return Output(
        values, lambda: [*whole.tables(), *([tables.ranking_table(ranked)] if parts[1:] else [])], remarks
    )


def _against_one(
    selection: Selection,
    found: Comparison,
    redactor: Redactor,
    says_where: bool,
    resamples: int,
    progress: Progress,
) -> Output:
    parts = [
        Output(
            found,
            lambda: [
                tables.metrics_table(found, selection.definition),
                tables.changes_table(found, selection.task),
            ],
        )
    ]
    if penalties := penalty_gap(selection, redactor, resamples, progress):
        parts.append(Output({"penalty": penalties}, lambda: [penalties_table(penalties)]))
    if says_where:
        a, b = sides_of(selection)
        request = Request(a, redactor, progress, _TOP, other=b)
        parts += [each.output(request) for each in selection.task.analyses if each.compares]
        (slices, remarks), tags = slice_gaps(selection, redactor, progress), tag_gaps(selection, redactor)
        parts.append(
            Output(
                {"slices": slices, "tags": tags},
                lambda: [tables.slices_table(slices, (), selection.definition), tables.tags_table(tags)],
                remarks,
            )
        )
    whole = joined(parts)
    return replace(
        whole, tables=lambda: [table for i, table in enumerate(whole.tables()) if table.rows or not i]
    )
