"""Tables of what the review adds up to, and the result of the `tags` command."""

from collections.abc import Container, Sequence

from workbench.core import query
from workbench.core.display import palette
from workbench.core.display.numbers import counted, metric_value, percent
from workbench.core.display.tables import Cell, Row, Table, change_cell, note
from workbench.core.example import Example
from workbench.core.metrics.metric import METRICS
from workbench.core.selection import Selection
from workbench.core.task.analysis import Output
from workbench.features.tags import tag_counts as counts
from workbench.features.tags.correcting import Corrections, corrections
from workbench.features.tags.gains import FEWEST_REVIEWED
from workbench.features.tags.severities import severities_table, severity_counts
from workbench.progress import Progress
from workbench.redaction import Redactor

_MOST_METRICS = 2
_BIASED = "Tagging by eye can bias these shares, and a random sample does not."
_ESTIMATED = "A share with ≈, and its gain, are estimated from the random sample."
_SO_FAR = (
    f"These count the tags so far. Once {FEWEST_REVIEWED} errors are reviewed, the sample gives estimates."
)
_NO_TAGS = "No example has a tag yet."


def _share(fraction: float | None) -> str:
    return "" if fraction is None else percent(fraction)


def tags_table(result: counts.TagCounts, has_sample: bool = False) -> Table:
    """An example that is right can have a tag too, so the errors have a column where they are fewer."""
    tags, metrics = result["tags"], list(result["metrics"])[: _MOST_METRICS if result["tags"] else 0]
    is_estimated = any(each["estimated_share"] is not None for each in tags.values())
    has_correct = any(each["count"] != each["errors"] for each in tags.values())

    def row(name: Cell, each: counts.TagCount) -> Row:
        number, estimate = each.get("number", 0), each["estimated_share"]
        cells: list[Cell | str] = [Cell(str(number) if 0 < number < 10 else "", palette.KEY), name]
        cells += [*([f"{each['count']:,}"] if has_correct else []), f"{each['errors']:,}"]
        # An estimate covers errors that are not reviewed, so beside one their share would be counted twice.
        share = "" if is_estimated and not number else _share(each["share_of_errors"])
        cells.append(share if estimate is None else f"≈{percent(estimate)}")
        cells += [
            change_cell(metric, result["metrics"][metric], each["if_fixed"][metric])
            for metric in metrics
            if number
        ]
        return Row(cells, each["query"], each.get("description", ""), key=name.text if number else "")

    rows = [row(Cell(name, palette.TAG), each) for name, each in tags.items()]
    if result["unreviewed"]["count"]:
        rows.append(row(Cell("(not reviewed)", palette.QUIET), result["unreviewed"]))
    said = _NO_TAGS if not tags else _ESTIMATED if is_estimated else _SO_FAR if has_sample else _BIASED
    header = ["", "tag", *(["examples"] if has_correct else []), "errors", "share"]
    header += [f"{METRICS.title(name)} if fixed" for name in metrics]
    return Table(header, rows, [note(said, palette.QUIET)], "", left=(1,))


def sample_table(sample: counts.SampleCounts | None) -> Table:
    if sample is None:
        return Table([], [], empty="No random sample has been drawn. Q draws one, as does workbench sample.")
    rows = []
    for part, style in ((sample["verdicts"], palette.STRONG), (sample["tags"], palette.TAG)):
        for name, each in part.items():
            found, ends = f"{each['count']:,} of {each['n']:,}", " to ".join(map(percent, each["interval"]))
            scores = (
                f"{METRICS.title(key)} {metric_value(key, x)}"
                for key, x in list(each.get("metrics", {}).items())[:1]
            )
            rows.append(
                Row(
                    [Cell(name, style), found, percent(each["share"]), ends, ", ".join(scores)], each["query"]
                )
            )
    drawn = f"drawn from {sample['population']:,} ({sample['query'] or 'all'}) with seed {sample['seed']}"
    summary = note(f"{sample['reviewed']:,} of {sample['size']:,} reviewed, {drawn}.")
    header = ["", "found", "share", "95% interval", "their score" if sample["verdicts"] else " "]
    judged = [note("Pass and fail are shares of the examples that got either.", palette.QUIET)]
    return Table(
        header,
        rows,
        [summary, *(judged if sample["verdicts"] else [])],
        "Nothing in it is tagged yet.",
        left=(0, 4),
    )


def rules_table(rules: Sequence[counts.RuleCounts]) -> Table:
    rows = []
    for each in rules:
        link, sides = each["query"], [Cell("n/a", palette.QUIET)] * 2
        if "errors" in each:
            wrong = f"{each['errors']:,} ({_share(each['share_of_errors'])})"
            right = f"{each['correct']:,} ({_share(each['share_of_correct'])})"
            sides = [
                Cell(wrong, query=f"({link.raw}) is:error"),
                Cell(right, query=f"({link.raw}) is:correct"),
            ]
        cells: list[Cell | str] = [Cell(each["tag"], palette.TAG), *sides, link]
        rows.append(Row(cells, link if "errors" in each else None, key=each["tag"]))
    header = ["rule", "errors it tags", "correct it matches", "query"]
    empty = "There are no rules. Z saves the current query as one."
    return Table(header, rows, empty=empty, left=(0, 3), by_cell=True, start=(0, 1))


def agreement_table(pairs: Sequence[counts.Agreement]) -> Table:
    rows = []
    for each in pairs:
        numbers = f"{each['n']:,}", metric_value("", each["kappa"], 2), f"{each['disagreements']:,}"
        rows.append(
            Row([Cell(each["tag"], palette.TAG), " and ".join(each["authors"]), *numbers], each["query"])
        )
    empty = "No two authors have looked at the same examples. To merge a colleague's review, use tags --import FILE."
    return Table(["tag", "authors", "both saw", "kappa", "disagree"], rows, empty=empty, left=(0, 1))


def corrections_table(found: Corrections | None, but: Container[str] = ()) -> Table:
    if found is None:
        return Table([], [], empty="No gold label is corrected. ! corrects the example under the cursor.")
    rows = []
    for name in (name for name in found["before"] if name not in but):
        before, after = found["before"][name], found["after"][name]
        scores = metric_value(name, before), metric_value(name, after), change_cell(name, before, after)
        rows.append(Row([METRICS.title(name), *scores], found["query"]))
    caveat = "Correcting only errors can only raise a score."
    summary = note(f"{counted(found['count'], 'gold label')} corrected. {caveat}")
    return Table(["", "before", "after", ""], rows, [summary])


def notes_table(noted: Sequence[Example]) -> Table:
    rows = []
    for each in noted:
        cells = Cell(each.id, palette.QUIET), Cell("; ".join(each.tags), palette.TAG), each.note
        rows.append(Row(cells, query.term("id", each.id), each.note, key=each.id))
    empty = "There are no notes. n writes one; sort them into tags here."
    return Table(["id", "tags", "note"], rows, empty=empty, left=(0, 1, 2))


def review_output(selection: Selection, redactor: Redactor, progress: Progress) -> Output:
    rules, pairs = counts.rule_counts(selection, redactor), counts.agreement(selection, redactor)
    also = selection.scored.also_in_json
    corrected = corrections(selection, redactor, progress, also)
    tags, sample = (
        counts.tag_counts(selection, redactor, also=also),
        counts.sample_counts(selection, redactor, also),
    )

    severities = severity_counts(selection, redactor)

    def tables() -> list[Table]:
        drawn = sample_table(counts.sample_counts(selection, redactor))
        others = (
            severities_table(severities),
            drawn,
            rules_table(rules),
            agreement_table(pairs),
            corrections_table(corrected, but=set(also) - set(selection.headline)),
        )
        return [tags_table(tags, sample is not None), *(each for each in others if each.rows or each.notes)]

    return Output(
        {
            **tags,
            "sample": sample,
            "rules": rules,
            "agreement": pairs,
            "corrections": corrected,
            "parts": severities,
        },
        tables,
    )
