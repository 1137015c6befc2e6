"""The result of the `compare` command."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace

from workbench.core.display.tables import Table
from workbench.core.envelope import signature
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output, Request, joined
from workbench.features.compare import tables, verdicts
from workbench.features.compare.differences import slice_gaps, tag_gaps
from workbench.features.compare.difficulty import difficulty, difficulty_table
from workbench.features.compare.pairing import against_each, compared_runs, pairing_of, sides_of
from workbench.features.compare.penalties import penalties_table, penalty_gap
from workbench.features.compare.ranking import contest, ranking
from workbench.features.compare.seeds import systems, systems_table
from workbench.features.compare.verdicts import Comparison
from workbench.features.slices.weak import reading_words
from workbench.progress import Progress
from workbench.redaction import Redactor

_TOP = 20
_IN_FULL = 3  # comparisons that are printed. Past that, each gets a line.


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
    asked = wanted
    if not as_data and len(compared_runs(selection).runs) > _IN_FULL:
        asked = list(contest(selection, wanted).weights)[:1]
    with nullcontext() if wanted else reading_words(selection, redactor):
        *_, found = verdicts.comparisons(selection, redactor, asked, resamples, progress, every=as_data)
        by_system, is_few = systems(selection, redactor, wanted, resamples, progress), len(found) <= _IN_FULL
        is_told = as_data or (is_few and not by_system)
        sides = zip(against_each(selection), found, strict=True) if is_told else ()
        parts = [_against_one(side, each, redactor, not wanted, resamples, progress) for side, each in sides]
    also = selection.scored.also_in_json if as_data else ()
    ranked, whole = ranking(selection, redactor, wanted, resamples, progress, also), joined(parts)
    hard, first = difficulty(selection), next(iter(ranked["weights"]))
    values = {
        "run": redactor.text(compared_runs(selection).names[0]),
        "comparisons": [each.values for each in parts],
        "ranking": ranked,
        **hard,
        **({"seeds": by_system} if by_system else {}),
        "signature": signature(selection, resamples, is_compared=True),
    }

    def every_table() -> Iterator[Table]:
        if by_system:
            yield systems_table(by_system, selection.definition(first).title)
        if found[1:] or by_system:
            yield from (tables.ranking_table(ranked, bool(by_system)), difficulty_table(hard))
        if is_told:
            yield from whole.tables()
        elif not by_system:
            yield tables.baseline_table(found, first, selection.definition)

    on_test = [verdicts.ON_TEST] if compared_runs(selection).on_test else []
    return Output(values, every_table, [*on_test, *dict.fromkeys(whole.warnings)])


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
                tables.changes_table(found),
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
