"""Tables of how two runs differ. `a` is this run, and `b` the other."""

from collections.abc import Callable, Sequence

from workbench.metrics.registry import METRICS
from workbench.present import palette
from workbench.present.lines import shortened
from workbench.present.numbers import counted, difference, metric_value, percent
from workbench.present.scores import change_cell
from workbench.present.tables import Cell, Row, Table, note, warning
from workbench.present.wording import FIFTHS
from workbench.privacy import own
from workbench.workspace.comparison import A_BETTER, B_BETTER, NO_EVIDENCE
from workbench.workspace.links import Result
from workbench.workspace.pairing import is_lower_better

_VERDICTS = {
    B_BETTER: Cell("b better", palette.GOOD),
    A_BETTER: Cell("b worse", palette.WORST),
    NO_EVIDENCE: Cell("no evidence", palette.QUIET),
    None: Cell(""),
}
_MEANINGS = {
    "fixed": "fixed: wrong in a, right in b",
    "broken": "broken: right in a, wrong in b",
    "both_wrong": "wrong in both",
    "same_wrong": "wrong in both with the same answer, so check gold",
}
_WORDS = {
    ("missed", True): "b drops",
    ("missed", False): "b gets right",
    ("extra", True): "b over-produces",
    ("extra", False): "a over-produces",
}


def _signed(count: int) -> str:
    return f"{count:+,}".replace("-", "−")


def metrics_table(found: Result, remarks: Sequence[str] = ()) -> Table:
    rows = []
    for name, each in found["metrics"].items():
        digits = 4 if max(each["a"] or 0, each["b"] or 0) < 0.1 else 3
        ends = " to ".join(difference(name, end) for end in each["interval"] or ())
        p = (
            ""
            if each["p"] is None
            else "<.001"
            if each["p"] < 0.001
            else f"{each['p']:.3f}".removeprefix("0")
        )
        cells: list[Cell | str] = [
            METRICS[name].title,
            *(metric_value(name, each[side], digits) for side in "ab"),
            change_cell(name, each["a"], each["b"]),
        ]
        link = found["queries"]["worse" if each["verdict"] == A_BETTER else "better"]
        rows.append(Row([*cells, _VERDICTS[each["verdict"]], Cell(ends, palette.QUIET), p], link, key=name))
    notes = [
        note(f"b is {found['name']}. Of {found['n']:,}, {_changed(found)}."),
        *[note(found["summary"], palette.STRONG)] * bool(found["summary"]),
        *map(warning, remarks),
    ]
    return Table(["metric", "a", "b", "b − a", "verdict", "95% interval", "p"], rows, notes, left=(0, 4))


def _by(margin: Result) -> str:
    return f"by over {margin['size']:g} " * bool(margin["size"]) + f"in {margin['score']}"


def _changed(found: Result) -> str:
    """Few outputs are wholly right, so where there is a margin that says more."""
    if (margin := found["margin"]) and margin["score"] != "grade":
        return f"{found['better']:,} got better and {found['worse']:,} worse, {_by(margin)}"
    return f"it fixes {found['fixed']:,} and breaks {found['broken']:,}"


def changes_table(found: Result) -> Table:
    meanings = dict(_MEANINGS) if any(found[name] for name in _MEANINGS) or not found["margin"] else {}
    if found["same_wrong"] == found["both_wrong"]:
        meanings.pop("same_wrong", None)  # With two classes there is only one wrong answer.
    sort = ""
    if margin := found["margin"]:
        sort = f"delta.{margin['score']}"
        meanings = {side: f"{side} in b, {_by(margin)}" for side in ("better", "worse")} | meanings
    rising = "better" if margin and is_lower_better(margin["score"]) else "worse"
    rows = [
        Row(
            [f"{found[name]:,}", meaning],
            found["queries"][name],
            sort="-" * (name != rising) + sort if name in ("better", "worse") else "",
            key=name,
        )
        for name, meaning in meanings.items()
    ]
    return Table(["examples", "that are"], rows, left=(1,))


def _cell_change(each: Result) -> Cell:
    is_good = (each["delta"] > 0) == (each["gold"] == each["pred"])
    return Cell(
        _signed(each["delta"]) if each["delta"] else "±0",
        palette.QUIET if not each["delta"] else palette.GOOD if is_good else palette.WORST,
        each["query"],
    )


def cells_table(cells: Sequence[Result]) -> Table:
    rows = [
        Row(
            [_cell_change(each), f"{each['entered']:,}", f"{each['left']:,}", each["gold"], each["pred"]],
            each["query"],
        )
        for each in cells
    ]
    return Table(
        ["b − a", "came", "went", "gold", "predicted"],
        rows,
        empty="The runs give the same answers.",
        left=(3, 4),
    )


def matrix_table(cells: Sequence[Result], labels: Sequence[str]) -> Table:
    found = {(each["gold"], each["pred"]): each for each in cells}
    columns = list(dict.fromkeys([*labels, *(each["pred"] for each in cells)]))
    rows = [
        Row(
            [
                gold,
                *(
                    _cell_change(found[gold, pred]) if (gold, pred) in found else Cell("·", palette.QUIET)
                    for pred in columns
                ),
            ],
            key=gold,
        )
        for gold in labels
    ]
    start = (list(labels).index(cells[0]["gold"]), columns.index(cells[0]["pred"]) + 1) if cells else (0, 1)
    return Table(
        ["b − a: gold ↓ pred →", *(shortened(own(label), 9) for label in columns)],
        rows,
        [note("Net changes. A cell opens the examples that came or went.", palette.QUIET)],
        by_cell=True,
        start=start,
        tight=True,
    )


def words_table(words: Sequence[Result]) -> Table:
    rows = [
        Row(
            [
                each["ngram"],
                Cell(
                    _WORDS[each["kind"], each["b"] > each["a"]],
                    palette.BAD if each["b"] > each["a"] else palette.GOOD,
                ),
                f"{each['a']:,}",
                f"{each['b']:,}",
            ],
            each["query"],
        )
        for each in words
    ]
    return Table(
        ["words", "", *(f"{words[0]['kind'] if words else ''} in {side}" for side in "ab")],
        rows,
        empty="The runs miss and add the same words.",
        left=(0, 1),
    )


def frequency_table(bands: Sequence[Result]) -> Table:
    rows = [_pair_row(each["frequency"], each, "accuracy") for each in bands]
    return Table(["times in references", "tokens", "a's recall", "b's", "b − a"], rows)


def position_table(fifths: Sequence[Result]) -> Table:
    rows = [_pair_row(name, each, "wer") for name, each in zip(FIFTHS, fifths, strict=True)]
    return Table(["in the sentence", "words", "a's edit rate", "b's", "b − a"], rows)


def _pair_row(title: str, each: Result, like: str, *more: str) -> Row:
    """`like` is a metric that is written and judged as these numbers are."""
    scores = (metric_value(like, each[side]) for side in "ab")
    return Row(
        [title, f"{each['n']:,}", *scores, change_cell(like, each["a"], each["b"]), *more],
        each["query"],
        key=title,
    )


def slices_table(slices: Sequence[Result], remarks: Sequence[str] = ()) -> Table:
    rows = [
        _pair_row(
            each["query"],
            each,
            each["metric"],
            percent(each["size_share"]),
            "" if each["share"] is None else percent(each["share"]),
        )
        for each in slices
    ]
    title, unit = (METRICS[slices[0]["metric"]].title, slices[0]["size_unit"]) if slices else ("", "")
    empty = "Nothing stands out: the difference is spread as chance would spread it."
    return Table(
        ["slice", "n", f"a's {title}", "b's", "b − a", f"of {unit}", "of gap"],
        rows,
        list(map(warning, remarks)),
        empty,
    )


def tags_table(tags: Sequence[Result]) -> Table:
    rows = [
        Row(
            [
                Cell(each["tag"], palette.TAG),
                f"{each['errors']:,}",
                *(
                    Cell(
                        f"{each[name]:,} ({percent(each[name] / each['errors'])})",
                        query=f"{each['query'].raw} is:{name}",
                    )
                    for name in ("fixed", "better")
                ),
            ],
            each["query"],
        )
        for each in tags
    ]
    return Table(
        ["tag", "errors in a", "fixed in b", "better"],
        rows,
        empty="No error is tagged yet.",
        by_cell=True,
        start=(0, 2),
    )


def ranking_table(ranking: Result) -> Table:
    rows = [
        Row(
            [
                str(place),
                each["name"] + " (a)" * (not each["number"]),
                metric_value("", each["mix"], 4),
                *(metric_value(name, value) for name, value in each["metrics"].items()),
            ],
            key=str(each["number"]),
        )
        for place, each in enumerate(ranking["runs"], 1)
    ]
    mix = ", ".join(f"{name}={weight:g}" for name, weight in ranking["weights"].items())
    said = note(f"By the weighted mean of {mix}, on the {counted(ranking['n'], 'example')} that all have.")
    return Table(
        ["", "run", "mix", *(METRICS[name].title for name in ranking["runs"][0]["metrics"])],
        rows,
        [said],
        left=(1,),
    )


def tables_of(result: Result) -> list[Table]:
    parts: dict[str, Callable[[Sequence[Result]], Table]] = {
        "cells": lambda cells: cells_table(cells[:10]),
        "missed": words_table,
        "extra": words_table,
        "by_frequency": frequency_table,
        "by_position": position_table,
        "slices": slices_table,
        "tags": tags_table,
    }
    tables = []
    for found in result["comparisons"]:
        tables += [
            metrics_table(found),
            changes_table(found),
            *(table(found[key]) for key, table in parts.items() if found.get(key)),
        ]
    return tables + [ranking_table(result["ranking"])] * (len(result["comparisons"]) > 1)
