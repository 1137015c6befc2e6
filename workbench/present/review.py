"""Tables of what the review adds up to."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench.metrics.registry import METRICS
from workbench.present import palette
from workbench.present.numbers import counted, metric_value, percent
from workbench.present.scores import change_cell
from workbench.present.tables import Cell, Row, Table, note
from workbench.workspace.links import Result

_BIASED = "Scores are if fixed. Tagging by eye biases shares; a random sample does not."


def _share(fraction: float | None) -> str:
    return "" if fraction is None else percent(fraction)


def tags_table(result: Result) -> Table:
    def row(number: str, name: Cell, each: Result) -> Row:
        fixed = (
            cell
            for metric, value in each["if_fixed"].items()
            for cell in (metric_value(metric, value), change_cell(metric, result["metrics"][metric], value))
        )
        cells = [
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
        row(str(each["number"]) * (each["number"] < 10), Cell(name, palette.TAG), each)
        for name, each in result["tags"].items()
    ]
    rows.append(row("", Cell("(unreviewed)", palette.QUIET), result["unreviewed"]))
    titles = (title for name in result["metrics"] for title in (METRICS[name].title, "gain"))
    return Table(
        ["", "tag", "n", "errors", "share", *titles],
        rows,
        [note(_BIASED, palette.QUIET)] * bool(result["tags"]),
        left=(1,),
    )


def sample_table(sample: Result | None) -> Table:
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
        for part, style in (("verdicts", palette.STRONG), ("tags", palette.TAG))
        for name, each in sample[part].items()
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


def rules_table(rules: Sequence[Result]) -> Table:
    def side(each: Result, name: str, state: str) -> Cell:
        if name not in each:
            return Cell("n/a", palette.QUIET)
        return Cell(
            f"{each[name]:,} ({_share(each[f'share_of_{name}'])})", query=f"({each['query'].raw}) is:{state}"
        )

    rows = [
        Row(
            [
                Cell(each["tag"], palette.TAG),
                side(each, "errors", "error"),
                side(each, "correct", "correct"),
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


def agreement_table(pairs: Sequence[Result]) -> Table:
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


def corrections_table(corrections: Result | None) -> Table:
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


def notes_table(notes: Sequence[Result]) -> Table:
    rows = [
        Row(
            [Cell(each["id"], palette.QUIET), Cell("; ".join(each["tags"]), palette.TAG), each["note"]],
            each["query"],
            each["note"],
            key=each["id"],
        )
        for each in notes
    ]
    return Table(
        ["id", "tags", "note"],
        rows,
        empty="There are no notes. n writes one; sort them into tags here.",
        left=(0, 1, 2),
    )


def tables_of(result: Result) -> list[Table]:
    optional: dict[str, Callable[[Any], Table]] = {
        "sample": sample_table,
        "rules": rules_table,
        "agreement": agreement_table,
        "corrections": corrections_table,
    }
    return [tags_table(result), *(table(result[key]) for key, table in optional.items() if result[key])]
