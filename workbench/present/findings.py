"""Tables of slices, leaks and suspect labels."""

from collections.abc import Mapping, Sequence

from rich.style import Style

from workbench.errors import in_plural
from workbench.metrics.registry import METRICS
from workbench.present import palette
from workbench.present.numbers import counted, interval, metric_value, percent
from workbench.present.tables import Cell, Row, Table, note, warning
from workbench.workspace.correcting import NO_LABEL
from workbench.workspace.leaks import MEANINGS
from workbench.workspace.links import Result

NOTHING = "Nothing stands out: no slice has more errors than chance would explain."


def _scores(each: Result, overall: Mapping[str, float | None]) -> list[Cell | str]:
    """The first metric is marked where its interval leaves the whole selection's value out."""
    first, *others = overall
    value, ends, usual = each["metrics"][first], each["intervals"].get(first), overall[first]
    is_clear = bool(ends) and usual is not None and not ends[0] <= usual <= ends[1] and not each["too_small"]
    is_worse = is_clear and (value < usual) == METRICS[first].higher_is_better
    mark, style = (
        ("▼", palette.WORST) if is_worse else ("▲", palette.GOOD) if is_clear else (" ", palette.PLAIN)
    )
    return [
        Cell(
            "few " * each["too_small"] + f"{each['n']:,}",
            palette.WARNING if each["too_small"] else palette.PLAIN,
        ),
        Cell(metric_value(first, value) + mark, style),
        Cell(interval(first, ends, 2), palette.QUIET),
        *(metric_value(name, each["metrics"][name]) for name in others),
    ]


def _titles(overall: Mapping[str, float | None]) -> list[str]:
    first, *others = (METRICS[name].title for name in overall)
    return ["n", first + " ", "95% interval", *others]


def by_field_table(slices: Sequence[Result], overall: Mapping[str, float | None]) -> Table:
    rows = [
        Row([each["query"], *_scores(each, overall)], each["query"], key=each["query"]) for each in slices
    ]
    legend = note(
        "Worst first. ▼ clearly worse than all, ▲ better; few is too small to judge.", palette.QUIET
    )
    return Table(["slice", *_titles(overall)], rows, [legend])


def found_table(
    slices: Sequence[Result], overall: Mapping[str, float | None], remarks: Sequence[str] = ()
) -> Table:
    first = dict(list(overall.items())[:1])
    rows = [
        Row(
            [each["query"], *_scores(each, first), Cell(f"+{each['excess']:,.0f}", palette.BAD)],
            each["query"],
            f"{percent(each['size_share'])} of the {each['size_unit']}, "
            f"{percent(each['share'] or 0)} of the {each['unit']}; "
            f"corrected p {each['p']:.1g}.",
            key=each["query"],
        )
        for each in slices
    ]
    unit = slices[0]["unit"] if slices else ""
    return Table(
        ["weak slice", *_titles(first), f"excess {unit}"], rows, list(map(warning, remarks)), NOTHING
    )


def saved_table(slices: Sequence[Result], overall: Mapping[str, float | None]) -> Table:
    absent: list[Cell | str] = ["n/a", *[""] * (len(overall) + 1)]
    rows = [
        Row(
            [each["name"], *(_scores(each, overall) if "n" in each else absent)],
            each["query"] if "n" in each else None,
            each["query"],
            key=each["name"],
        )
        for each in slices
    ]
    return Table(
        ["saved slice", *_titles(overall)], rows, empty="No slice is saved. Z saves the current query as one."
    )


def clusters_table(clusters: Sequence[Result]) -> Table:
    rows = [
        Row([f"{each['n']:,}", ", ".join(each["keywords"])], each["query"], key=each["query"])
        for each in clusters
    ]
    return Table(
        ["errors", "that share these words"],
        rows,
        empty="Too few errors share words to group them.",
        left=(1,),
    )


def leaks_table(leaks: Result) -> Table:
    def row(meaning: str, each: Result, style: Style = palette.PLAIN) -> Row:
        scores = (metric_value(name, value) if each["n"] else "" for name, value in each["metrics"].items())
        return Row(
            [Cell(f"{each['n']:,}", style if each["n"] else palette.QUIET), meaning, *scores],
            each.get("query", ""),
        )

    rows = [row(in_plural(MEANINGS[kind]), each, palette.WORST) for kind, each in leaks["kinds"].items()]
    if "clean" in leaks:
        rows += [row("in all", leaks), row("without the copies", leaks["clean"])]
    if leaks["train_n"] is None:
        said = "There are no training examples to check against. Pass --train FILE."
    else:
        said = f"Against {counted(leaks['train_n'], 'training example')}. {leaks['not_checked']}"
    return Table(
        ["n", "examples that", *(METRICS[name].title for name in leaks["metrics"])],
        rows,
        [note(said)],
        "",
        left=(1,),
        start=(next((i for i, each in enumerate(leaks["counts"].values()) if each), 0), 0),
    )


def leaked_table(pairs: Sequence[Result]) -> Table:
    rows = [
        Row(
            [
                each["id"],
                each["train_id"],
                each["kind"],
                f"{each['similarity']:.2f}",
                each["gold"] or "",
                each["train_gold"] or "",
            ]
        )
        for each in sorted(pairs, key=lambda each: -each["similarity"])
    ]
    return Table(
        ["id", "train id", "kind", "similarity", "gold", "gold in train"],
        rows,
        empty="No text is leaked.",
        left=(0, 1, 2, 4, 5),
    )


def written_labels(labels: str | Sequence[str]) -> str:
    return labels if isinstance(labels, str) else ", ".join(labels) or NO_LABEL


def suspects_table(result: Result) -> Table:
    rows = [
        Row(
            [
                Cell("✓" * bool(each["corrected_gold"]), palette.GOOD),
                Cell(each["id"], palette.QUIET),
                Cell(written_labels(each["gold"]), palette.BAD),
                Cell(written_labels(each["suggested"]), palette.GOOD),
                (each["text"] or "")[:200],
            ],
            each["query"],
            f"{written_labels(each['gold'])} → {written_labels(each['suggested'])}: {each['text'] or ''}".removesuffix(
                ": "
            ),
            key=each["id"],
        )
        for each in result["suspects"]
    ]
    listed = (
        "The likeliest come first"
        if len(rows) == result["count"]
        else f"These are the likeliest {len(rows):,}"
    )
    said = note(f"About {counted(result['count'], 'gold label')} may be wrong. {listed}.")
    return Table(
        ["", "id", "gold", "suggested", "text"],
        rows,
        [said] * bool(rows),
        "No gold label looks wrong.",
        left=(1, 2, 3, 4),
    )


def gate_table(result: Result) -> Table:
    def value(each: Result) -> str:
        baseline = (
            f" (was {metric_value('', each['baseline'], 4)}, p {each['p']:.2g})" if "baseline" in each else ""
        )
        return metric_value("", each["value"], 4) + baseline

    rows = [
        Row(
            [
                Cell("pass", palette.GOOD) if each["passed"] else Cell("FAIL", palette.WORST),
                each["requirement"],
                each["query"] or "all",
                f"{each['n']:,}",
                value(each),
            ]
        )
        for each in sorted(result["results"], key=lambda each: each["passed"])
    ]
    return Table(["", "requirement", "on", "n", "value"], rows, left=(0, 1, 2, 4))


def slice_tables(result: Result) -> list[Table]:
    overall = result["metrics"]
    if result["by"]:
        return [by_field_table(result["slices"], overall)]
    return [
        found_table(result["slices"], overall),
        *[saved_table(result["saved"], overall)] * bool(result["saved"]),
        *([clusters_table(result["clusters"])] if "clusters" in result else []),
    ]
