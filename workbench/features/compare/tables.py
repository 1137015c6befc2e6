"""Tables of how two runs differ. `a` is this run, and `b` the other."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from workbench.core.display import palette
from workbench.core.display.numbers import counted, difference, metric_value, p_value, percent
from workbench.core.display.tables import NO_METRIC, Cell, Row, Table, note, warning
from workbench.core.metrics.metric import METRICS, Metric
from workbench.core.task.task import Task
from workbench.features.compare import verdicts
from workbench.features.compare.changes import Changes, Margin
from workbench.features.compare.differences import SliceGap, TagGap
from workbench.features.compare.metric_differences import MCNEMAR
from workbench.features.compare.ranking import Ranking
from workbench.features.compare.significance import LEVEL
from workbench.features.compare.verdicts import Comparison
from workbench.redaction import one_line

_VERDICTS = {
    verdicts.B_BETTER: Cell("b better", palette.GOOD),
    verdicts.A_BETTER: Cell("b worse", palette.WORST),
    verdicts.NO_EVIDENCE: Cell("no evidence", palette.QUIET),
    None: Cell(""),
}
_STARRED = "* Its own p and interval are significant, but not after that correction."
_TOO_FEW = Cell("too few", palette.WARNING)
_MEANINGS = {
    "fixed": "fixed: wrong in a, right in b",
    "broken": "broken: right in a, wrong in b",
    "both_wrong": "wrong in both",
    "same_wrong": "wrong in both with the same answer, so check gold",
}


def _sides(metric: Metric, a: float | None, b: float | None, digits: int = 3) -> list[Cell | str]:
    """Both values, and their difference in the colour that the run's own definition gives it."""
    change = Cell("")
    if a is not None and b is not None and abs(b - a) >= 1e-12:
        style = palette.GOOD if (b > a) == metric.higher_is_better else palette.BAD
        change = Cell(difference(metric.name, b - a), style)
    return [metric_value(metric.name, a, digits), metric_value(metric.name, b, digits), change]


def metrics_table(
    found: Comparison, definition: Callable[[str], Metric], remarks: Sequence[str] = ()
) -> Table:
    rows, is_starred = [], False
    for name, each in found["metrics"].items():
        if name in found["repeats"] or name in found["left_out"]:
            continue
        digits = 4 if max(each["a"] or 0, each["b"] or 0) < 0.1 else 3
        ends = " to ".join(difference(name, end) for end in each["interval"] or ())
        verdict = _VERDICTS.get(each["verdict"], _TOO_FEW)
        if each["verdict"] == verdicts.NO_EVIDENCE and each["p"] is not None and each["p"] < LEVEL:
            verdict, is_starred = verdict._replace(text=f"{verdict.text}*"), True
        cells: list[Cell | str] = [
            definition(name).title,
            *_sides(definition(name), each["a"], each["b"], digits),
        ]
        link = found["queries"]["worse" if each["verdict"] == verdicts.A_BETTER else "better"]
        cells += [verdict, Cell(ends, palette.QUIET), p_value(each["p"])]
        rows.append(Row(cells, link, _method(found, name), key=name))
    among = f" matching {one_line(found['filter'])}" if found["filter"] else ""
    notes = [
        note(f"b is {found['name']}. Of {found['n']:,}{among}, {_changed(found)}."),
        note(found["summary"], palette.STRONG),
        *(note(each, palette.QUIET) for each in (found["thresholds"], found["correction"]) if each),
        *([note(_STARRED, palette.QUIET)] if is_starred else []),
        *map(warning, remarks),
    ]
    return Table(
        ["metric", "a", "b", "b − a", "verdict", "95% interval", "p"], rows, notes, NO_METRIC, left=(0, 4)
    )


def _method(found: Comparison, name: str) -> str:
    each = found["metrics"][name]
    if each["test"] is None:
        return ""
    units = "examples" if found["groups"] is None else counted(found["groups"], "group")
    said = (
        "p is from McNemar's exact test"
        if each["test"] == MCNEMAR
        else f"p is from a sign-flip test over {units}"
    )
    return f"{said}. Corrected, it is {p_value(each['corrected_p'])}." if found["correction"] else f"{said}."


def _by(margin: Margin) -> str:
    return f"by over {margin['size']:g} in {margin['score']}" if margin["size"] else f"in {margin['score']}"


def _changed(found: Changes) -> str:
    """Few outputs are wholly right, so where there is a margin that says more."""
    if (margin := found["margin"]) and margin["score"] != "grade":
        return f"{found['better']:,} got better and {found['worse']:,} worse, {_by(margin)}"
    return f"it fixes {found['fixed']:,} and breaks {found['broken']:,}"


def changes_table(found: Changes, task: Task) -> Table:
    counts, margin, rows = cast(Mapping[str, int], found), found["margin"], []
    meanings = dict(_MEANINGS) if any(counts[name] for name in _MEANINGS) or not margin else {}
    if found["same_wrong"] == found["both_wrong"]:
        meanings.pop("same_wrong", None)  # With two classes there is only one wrong answer.
    sorts = {}
    if margin:
        meanings = {side: f"{side} in b, {_by(margin)}" for side in ("better", "worse")} | meanings
        rising, falling = f"delta.{margin['score']}", f"-delta.{margin['score']}"
        is_higher = task.describe(margin["score"]).higher_is_better
        sorts = {"better": falling, "worse": rising} if is_higher else {"better": rising, "worse": falling}
    for name, meaning in meanings.items():
        rows.append(
            Row([f"{counts[name]:,}", meaning], found["queries"][name], sort=sorts.get(name, ""), key=name)
        )
    return Table(["examples", "that are"], rows, left=(1,))


def slices_table(
    slices: Sequence[SliceGap],
    remarks: Sequence[str] = (),
    definition: Callable[[str], Metric] = METRICS.__getitem__,
) -> Table:
    rows = []
    for each in slices:
        shares = percent(each["size_share"]), "" if each["share"] is None else percent(each["share"])
        cells = (
            each["title"],
            f"{each['n']:,}",
            *_sides(definition(each["metric"]), each["a"], each["b"]),
            *shares,
        )
        rows.append(Row(cells, each["query"], each["query"], key=each["title"]))
    title, unit = (METRICS.title(slices[0]["metric"]), slices[0]["size_unit"]) if slices else ("", "")
    header = ["slice", "n", f"a's {title}", "b's", "b − a", f"of {unit}", "of gap"]
    empty = "Nothing stands out: the difference is spread as chance would spread it."
    return Table(header, rows, list(map(warning, remarks)), empty)


def tags_table(tags: Sequence[TagGap]) -> Table:
    def share(each: TagGap, count: int, state: str) -> Cell:
        return Cell(f"{count:,} ({percent(count / each['errors'])})", query=f"{each['query'].raw} is:{state}")

    rows = []
    for each in tags:
        shares = share(each, each["fixed"], "fixed"), share(each, each["better"], "better")
        rows.append(Row([Cell(each["tag"], palette.TAG), f"{each['errors']:,}", *shares], each["query"]))
    header = ["tag", "errors in a", "fixed in b", "better"]
    return Table(header, rows, empty="No error is tagged yet.", by_cell=True, start=(0, 2))


def ranking_table(ranking: Ranking) -> Table:
    rows = []
    for place, each in enumerate(ranking["runs"], 1):
        name = each["name"] if each["number"] else f"{each['name']} (a)"
        scores = metric_value("", each["mix"], 4), *(metric_value(*pair) for pair in each["metrics"].items())
        rows.append(Row([str(place), name, *scores], key=str(each["number"])))
    mix = ", ".join(f"{name}={weight:g}" for name, weight in ranking["weights"].items())
    said = note(f"By the weighted mean of {mix}, on the {counted(ranking['n'], 'example')} that all have.")
    titles = (METRICS.title(name) for name in ranking["runs"][0]["metrics"])
    return Table(["", "run", "mix", *titles], rows, [said], left=(1,))
