"""Tables of what is taken for what."""

from collections.abc import Sequence
from itertools import pairwise

from workbench.present import palette, wording
from workbench.present.lines import shortened
from workbench.present.numbers import metric_value
from workbench.present.tables import Cell, Row, Table
from workbench.privacy import Cleared, own
from workbench.workspace.links import Result

_NOTHING = own("(nothing)")


def pairs_table(pairs: Sequence[Result], titles: tuple[str, str] = ("gold", "predicted")) -> Table:
    rows = [
        Row(
            [Cell(f"{each['count']:,}", palette.WORST), each["gold"], each["pred"] or _NOTHING],
            each["query"],
            key=each["query"],
        )
        for each in pairs
    ]
    return Table(["count", *titles], rows, empty="No label is taken for another.", left=(1, 2))


def swaps_table(swaps: Sequence[Result]) -> Table:
    return pairs_table(swaps, ("missed", "predicted in its place"))


def families_table(families: Sequence[Result]) -> Table:
    rows = [
        Row(
            [
                Cell(f"{each['errors']:,}", palette.WORST),
                f"{each['n']:,}",
                metric_value("accuracy", each["accuracy_if_merged"]),
                ", ".join(each["labels"]),
            ],
            each["query"],
            ", ".join(each["labels"]),
            key=each["merge"],
        )
        for each in families
    ]
    header = ["errors", "of", "if merged", "classes that trade errors"]
    return Table(header, rows, empty="No classes trade enough errors to form a family.", left=(3,))


def _counted(count: int, largest: int, query: str, is_right: bool = False) -> Cell:
    style = palette.PLAIN if is_right else palette.WORST if 2 * count >= largest else palette.BAD
    return Cell(f"{count:,}" if count else "·", style if count else palette.QUIET, query)


def matrix_table(report: Result) -> Table:
    labels, counts = [*report["labels"], *filter(None, [report.get("abstain_label")])], report["confusion"]
    largest = max((count for i, row in enumerate(counts) for j, count in enumerate(row) if i != j), default=0)
    rows = [
        Row([labels[i], *(_counted(count, largest, "", i == j) for j, count in enumerate(row))])
        for i, row in enumerate(counts)
    ]
    return Table(["gold ↓  predicted →", *(shortened(label, 14) for label in labels)], rows)


def swaps_matrix(swaps: Sequence[Result], most: int = 60) -> Table:
    """The labels that are missed and predicted most come first."""
    cells = {(each["gold"], each["pred"] or _NOTHING): each for each in swaps}
    missed: list[Cleared] = list(dict.fromkeys(gold for gold, _ in cells))[:most]
    extra: list[Cleared] = list(dict.fromkeys(pred for _, pred in cells))[:most]
    largest = max((each["count"] for each in swaps if each["pred"]), default=0)
    rows = [
        Row(
            [
                gold,
                *(
                    _counted(each["count"], largest, each["query"])
                    if (each := cells.get((gold, pred)))
                    else Cell("·", palette.QUIET)
                    for pred in extra
                ),
            ],
            key=gold,
        )
        for gold in missed
    ]
    header = ["missed ↓ for →", *(shortened(label, 9) for label in extra)]
    return Table(header, rows, empty="No label is missed.", by_cell=True, start=(0, 1), tight=True)


def grid_table(grid: Result) -> Table:
    edges = [f"{edge:,.10g}" for edge in grid["edges"]]
    names = [f"<{edges[0]}", *(f"{edge}–" for edge in edges)]
    names = [name.rjust(max(map(len, names))) for name in names]
    spans = [f"under {edges[0]}", *(f"{low} to {high}" for low, high in pairwise(edges)), f"{edges[-1]} up"]
    counts, queries = grid["counts"], grid["queries"]
    # The cursor starts on the cell that holds most of the squared error.
    _, largest, *start = max(
        (count * (i - j) ** 2, count, i, j + 1) for i, row in enumerate(counts) for j, count in enumerate(row)
    )
    rows = [
        Row(
            [
                Cell(spans[i], palette.STRONG),
                *(
                    _counted(count, 2 * largest, f"{gold} {queries['pred'][j]}", i == j)
                    for j, count in enumerate(counts[i])
                ),
                Cell(f"│{sum(counts[i]):>{len(f'{max(map(sum, counts)):,}')},}", palette.QUIET),
                ""
                if (bias := grid["mean_residuals"][i]) is None
                else f"{bias:+.2g}"
                if abs(bias) < 100
                else f"{bias:+,.0f}",
            ],
            gold,
            key=spans[i],
        )
        for i, gold in enumerate(queries["gold"])
    ]
    return Table(
        ["gold↓ pred→", *names, "n", "bias"], rows, by_cell=True, start=(start[0], start[1]), tight=True
    )


def tables_of(result: Result) -> list[Table]:
    if "flags" in result:
        return wording.tables_of(result)
    if "grid" in result:
        return [grid_table(result["grid"])]
    if "families" in result:
        return [pairs_table(result["confusions"]), families_table(result["families"])]
    return [swaps_table(result["confusions"])]
