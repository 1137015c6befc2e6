"""Tables of how two runs differ. `a` is this run, and `b` the other."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from workbench.core.display import palette
from workbench.core.display.numbers import counted, difference, interval, metric_value, p_value, percent
from workbench.core.display.tables import NO_METRIC, Cell, Row, Table, change_style, note, warning
from workbench.core.metrics.metric import METRICS, Metric
from workbench.features.compare import verdicts
from workbench.features.compare.changes import Changes, Margin
from workbench.features.compare.differences import SliceGap, TagGap
from workbench.features.compare.metric_differences import MCNEMAR, Difference
from workbench.features.compare.ranking import Ranking
from workbench.features.compare.significance import LEVEL
from workbench.features.compare.verdicts import Comparison
from workbench.redaction import one_line

_VERDICTS = {
    verdicts.B_BETTER: Cell("{}better", palette.GOOD),
    verdicts.A_BETTER: Cell("{}worse", palette.WORST),
    verdicts.B_HIGHER: Cell("{}higher"),
    verdicts.B_LOWER: Cell("{}lower"),
    verdicts.NO_EVIDENCE: Cell("no evidence", palette.QUIET),
    None: Cell(""),
}
_AGAINST_BEST = {True: Cell("tied", palette.GOOD), False: Cell(""), None: Cell("")}
_ONE_SEED = "These are single seeds. To choose between systems, see their means."
STARRED = "* Its own p and interval are significant, but not after that correction."
_TOO_FEW = Cell("too few", palette.WARNING)
_MEANINGS = {
    "fixed": "fixed: wrong in a, right in b",
    "broken": "broken: right in a, wrong in b",
    "both_wrong": "wrong in both",
    "same_wrong": "wrong in both with the same answer, so check gold",
}


def verdict_cell(verdict: str | None, subject: str = "b ") -> Cell:
    cell = _VERDICTS.get(verdict, _TOO_FEW)
    return cell._replace(text=cell.text.format(subject))


def _needs_star(found: Difference) -> bool:
    return found["verdict"] == verdicts.NO_EVIDENCE and found["p"] is not None and found["p"] < LEVEL


def _starred(found: Difference, subject: str) -> Cell:
    cell = verdict_cell(found["verdict"], subject)
    return cell._replace(text=f"{cell.text}*") if _needs_star(found) else cell


def _sides(metric: Metric, a: float | None, b: float | None, digits: int = 3) -> list[Cell | str]:
    """Both values, and their difference in the colour that the run's own definition gives it."""
    change = Cell("")
    if a is not None and b is not None and abs(b - a) >= 1e-12:
        change = Cell(difference(metric.name, b - a), change_style(metric, b - a))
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
        verdict, is_starred = _starred(each, "b "), is_starred or _needs_star(each)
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
        *([note(STARRED, palette.QUIET)] if is_starred else []),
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


def _says_more(found: Changes) -> bool:
    """Whether better and worse differ from fixed and broken, as they do where few outputs are wholly right."""
    return bool(found["margin"]) and (found["better"], found["worse"]) != (found["fixed"], found["broken"])


def _changed(found: Changes) -> str:
    if (margin := found["margin"]) and margin["score"] != "grade" and _says_more(found):
        return f"{found['better']:,} got better and {found['worse']:,} worse, {_by(margin)}"
    return f"it fixes {found['fixed']:,} and breaks {found['broken']:,}"


def changes_table(found: Changes) -> Table:
    counts, margin, rows = cast(Mapping[str, int], found), found["margin"], []
    meanings = dict(_MEANINGS) if any(counts[name] for name in _MEANINGS) or not _says_more(found) else {}
    if found["same_wrong"] == found["both_wrong"]:
        meanings.pop("same_wrong", None)  # With two classes there is only one wrong answer.
    if margin and _says_more(found):
        meanings = {side: f"{side} in b, {_by(margin)}" for side in ("better", "worse")} | meanings
    for name, meaning in meanings.items():
        rows.append(Row([f"{counts[name]:,}", meaning], found["queries"][name], key=name))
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
        rows.append(Row(cells, each["query"], each["query"], key=each["title"], title=each["title"]))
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


def ranking_table(ranking: Ranking, has_seeds: bool = False) -> Table:
    rows, (first, *others), runs = [], ranking["weights"], ranking["runs"]
    for place, each in enumerate(runs, 1):
        name = each["name"] if each["number"] else f"{each['name']} (a)"
        mark = (
            _AGAINST_BEST[each["tied_with_best"]]
            if place > 1 or each["mix"] is None
            else Cell("best", palette.GOOD)
        )
        scores: list[Cell | str] = [metric_value(*pair) for pair in each["metrics"].items()]
        if others:
            scores.insert(0, metric_value("", each["mix"], 4))
        else:
            scores.insert(1, Cell(interval(first, each["intervals"].get(first)), palette.QUIET))
        ends = (f"{METRICS.title(name)} {interval(name, ends)}" for name, ends in each["intervals"].items())
        about = f"95% intervals: {', '.join(ends)}." if others and each["intervals"] else ""
        rows.append(Row([str(place), name, mark, *scores], about=about, key=str(each["number"])))
    titles = [METRICS.title(name) for name in runs[0]["metrics"]]
    by = titles[0]
    titles.insert(*((0, "mix") if others else (1, "95% interval")))
    if others:
        by = "the weighted mean of " + ", ".join(
            f"{name}={weight:g}" for name, weight in ranking["weights"].items()
        )
    said = f"By {by}, on the {counted(ranking['n'], 'example')} that all have."
    if (tied := sum(bool(each["tied_with_best"]) for each in runs[1:])) or runs[0]["tied_with_best"]:
        said += (
            f" {counted(tied, 'run')} cannot be told from the best."
            if tied
            else " The best is clearly ahead."
        )
    notes = [note(said), *([note(_ONE_SEED, palette.QUIET)] if has_seeds else [])]
    return Table(["", "run", "", *titles], rows, notes, left=(1, 2), tight=True)


def baseline_table(found: Sequence[Comparison], name: str, definition: Callable[[str], Metric]) -> Table:
    """One metric of many comparisons, in the order of the runs."""
    rows = []
    for each in (each for each in found if name in each["metrics"]):
        gap = each["metrics"][name]
        ends = " to ".join(difference(name, end) for end in gap["interval"] or ())
        change = _sides(definition(name), gap["a"], gap["b"])[-1]
        counts = f"{each['fixed']:,}", f"{each['broken']:,}"
        rows.append(Row([each["name"], change, _starred(gap, ""), Cell(ends, palette.QUIET), *counts]))
    said = f"Each run's {definition(name).title} against a's. {found[0]['correction']} Compare two runs for more."
    is_starred = any(_needs_star(each["metrics"][name]) for each in found if name in each["metrics"])
    notes = [note(said), *([note(STARRED, palette.QUIET)] if is_starred else [])]
    return Table(["run", "− a", "verdict", "95% interval", "fixes", "breaks"], rows, notes, left=(0, 2))
