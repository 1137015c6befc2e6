"""Tables of what the review adds up to, and the result of the `tags` command."""

from collections.abc import Sequence

from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.numbers import counted, metric_value, percent
from workbench.core.display.tables import Cell, Row, Table, change_cell, note
from workbench.core.example import Example
from workbench.core.metrics.metric import METRICS
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.features.tags.correcting import Corrections, corrections
from workbench.features.tags.tag_counts import (
    Agreement,
    RuleCounts,
    SampleCounts,
    TagCount,
    TagCounts,
    agreement,
    rule_counts,
    sample_counts,
    tag_counts,
)
from workbench.progress import Progress
from workbench.redaction import Redactor

_BIASED = "Scores are if fixed. Tagging by eye biases shares; a random sample does not."


def _share(fraction: float | None) -> str:
    return "" if fraction is None else percent(fraction)


def tags_table(result: TagCounts) -> Table:
    def row(number: str, name: Cell, each: TagCount) -> Row:
        fixed = (
            cell
            for metric, value in each["if_fixed"].items()
            for cell in (metric_value(metric, value), change_cell(metric, result["metrics"][metric], value))
        )
        cells: list[Cell | str] = [
            Cell(number, palette.KEY),
            name,
            f"{each['count']:,}",
            f"{each['errors']:,}",
            _share(each["share_of_errors"]),
            *fixed,
        ]
        return Row(
            cells,
            each["query"],
            each.get("description", ""),
            key=name.text if number or "number" in each else "",
        )

    rows = [
        row(str(each["number"]) if each["number"] < 10 else "", Cell(name, palette.TAG), each)
        for name, each in result["tags"].items()
    ]
    rows.append(row("", Cell("(unreviewed)", palette.QUIET), result["unreviewed"]))
    titles = (title for name in result["metrics"] for title in (METRICS[name].title, "gain"))
    return Table(
        ["", "tag", "n", "errors", "share", *titles],
        rows,
        [note(_BIASED, palette.QUIET)] if result["tags"] else [],
        left=(1,),
    )


def sample_table(sample: SampleCounts | None) -> Table:
    if sample is None:
        return Table([], [], empty="No random sample has been drawn. Q draws one, as does workbench sample.")
    rows = [
        Row(
            [
                Cell(name, style),
                f"{each['count']:,} of {each['n']:,}",
                percent(each["share"]),
                " to ".join(map(percent, each["interval"])),
                ", ".join(
                    f"{METRICS[key].title} {metric_value(key, value)}"
                    for key, value in each.get("metrics", {}).items()
                ),
            ],
            each["query"],
        )
        for part, style in ((sample["verdicts"], palette.STRONG), (sample["tags"], palette.TAG))
        for name, each in part.items()
    ]
    drawn = f"drawn from {sample['population']:,} ({sample['query'] or 'all'}) with seed {sample['seed']}"
    summary = note(f"{sample['reviewed']:,} of {sample['size']:,} reviewed, {drawn}.")
    return Table(
        ["", "found", "share", "95% interval", " "],
        rows,
        [summary],
        "Nothing in it is tagged yet.",
        left=(0, 4),
    )


def rules_table(rules: Sequence[RuleCounts]) -> Table:
    def side(each: RuleCounts, count: int | None, share: float | None, state: str) -> Cell:
        if count is None:
            return Cell("n/a", palette.QUIET)
        return Cell(f"{count:,} ({_share(share)})", query=f"({each['query'].raw}) is:{state}")

    rows = [
        Row(
            [
                Cell(each["tag"], palette.TAG),
                side(each, each.get("errors"), each.get("share_of_errors"), "error"),
                side(each, each.get("correct"), each.get("share_of_correct"), "correct"),
                each["query"],
            ],
            each["query"] if "errors" in each else None,
            key=each["tag"],
        )
        for each in rules
    ]
    empty = "There are no rules. Z saves the current query as one."
    return Table(
        ["rule", "errors it tags", "correct it matches", "query"],
        rows,
        empty=empty,
        left=(0, 3),
        by_cell=True,
        start=(0, 1),
    )


def agreement_table(pairs: Sequence[Agreement]) -> Table:
    rows = [
        Row(
            [
                Cell(each["tag"], palette.TAG),
                " and ".join(each["authors"]),
                f"{each['n']:,}",
                metric_value("kappa", each["kappa"], 2),
                f"{each['disagreements']:,}",
            ],
            each["query"],
        )
        for each in pairs
    ]
    empty = "No two authors have looked at the same examples. To merge a colleague's review, use tags --import FILE."
    return Table(["tag", "authors", "both saw", "kappa", "disagree"], rows, empty=empty, left=(0, 1))


def corrections_table(corrections: Corrections | None) -> Table:
    if corrections is None:
        return Table([], [], empty="No gold label is corrected. ! corrects the example under the cursor.")
    rows = [
        Row(
            [
                METRICS[name].title,
                metric_value(name, before),
                metric_value(name, after := corrections["after"][name]),
                change_cell(name, before, after),
            ],
            corrections["query"],
        )
        for name, before in corrections["before"].items()
    ]
    caveat = "Correcting only errors can only raise a score."
    summary = note(f"{counted(corrections['count'], 'gold label')} corrected. {caveat}")
    return Table(["", "before", "after", ""], rows, [summary])


def notes_table(noted: Sequence[Example]) -> Table:
    rows = [
        Row(
            [Cell(each.id, palette.QUIET), Cell("; ".join(each.tags), palette.TAG), each.note],
            query.term("id", each.id),
            each.note,
            key=each.id,
        )
        for each in noted
    ]
    empty = "There are no notes. n writes one; sort them into tags here."
    return Table(["id", "tags", "note"], rows, empty=empty, left=(0, 1, 2))


def review_output(selection: Selection, redactor: Redactor, progress: Progress) -> Output:
    counts, sample, rules = (
        tag_counts(selection, redactor),
        sample_counts(selection, redactor),
        rule_counts(selection, redactor),
    )
    pairs, corrected = agreement(selection, redactor), corrections(selection, redactor, progress)
    tables = [
        tags_table(counts),
        sample and sample_table(sample),
        rules and rules_table(rules),
        pairs and agreement_table(pairs),
        corrected and corrections_table(corrected),
    ]
    values = {**counts, "sample": sample, "rules": rules, "agreement": pairs, "corrections": corrected}
    return Output(values, lambda: [each for each in tables if isinstance(each, Table)])
