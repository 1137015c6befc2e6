"""Tables of metrics: all of them, those of each class, and what tuning did."""

import re
from collections.abc import Container, Sequence
from dataclasses import asdict

from rich.text import Text

from workbench.metrics.hard_labels import CLASS_CARDS
from workbench.metrics.intervals import wilson
from workbench.metrics.probability import top_k_in
from workbench.metrics.registry import METRICS, definition
from workbench.present import palette
from workbench.present.lines import labelled
from workbench.present.numbers import counted, difference, interval, metric_value
from workbench.present.tables import Cell, Row, Table, note, warning
from workbench.workspace.baselines import MEANINGS
from workbench.workspace.classes import FEW_EXAMPLES
from workbench.workspace.links import Result

# The order that puts first the examples which weigh most on a family of metrics.
_WORST_FIRST = {"losses": "-loss", "soft": "-kl", "ranking": "gold_prob", "reliability": "-top_prob"}
_OVERFITTED = "The gain on validation is a loss here. Tune fewer classes, or on more examples."


def card(name: str, task: str = "") -> Result:
    """Of any metric, or of a class's precision, recall, F1 or F-beta."""
    typed = re.sub(r"[\s-]+", "_", name.strip()).casefold()
    name = next(
        (each for each in METRICS if each.casefold().replace("_", "") == typed.replace("_", "")), typed
    )
    if name in CLASS_CARDS:
        title, found, is_higher = name, CLASS_CARDS[name], True
    else:
        metric = definition(name, task)
        title, found, is_higher = METRICS[name].title, metric.card, metric.higher_is_better
    return {"metric": name, "title": title, "better": "higher" if is_higher else "lower", **asdict(found)}


def card_lines(card: Result, width: int) -> list[Text]:
    parts = ("bounds", "better", "rewards", "misleads")
    return [line for part in parts for line in labelled(part, Text(card[part]), min(width, 100), 10)]


def metrics_table(result: Result, fields: Container[str] = ()) -> Table:
    """A value that is still to come is `...`, and an interval may be a remark."""
    baselines = {kind: each for kind, each in result["baselines"].items() if each}
    rows = []
    for name, value in result["metrics"].items():
        metric = definition(name, result["task"], result.get("beta", 1))
        if metric.takes_beta and result["beta"] == 1 and name.replace("fbeta", "f1") in result["metrics"]:
            continue
        beaten = [
            Cell(metric_value(name, each[name], 4), palette.QUIET) if name in each else ""
            for each in baselines.values()
        ]
        written = (
            Cell("…", palette.QUIET) if value is ... else Cell(metric_value(name, value, 4), palette.STRONG)
        )
        sort = (
            ("" if metric.higher_is_better else "-") + name
            if name in fields
            else _WORST_FIRST.get(metric.statistics, "")
        )
        k, ends = top_k_in(name), result["intervals"].get(name)
        rows.append(
            Row(
                [
                    metric.title,
                    written,
                    Cell(ends, palette.QUIET) if isinstance(ends, str) else interval(name, ends, 4),
                    *beaten,
                ],
                f"gold_rank>{k}" if k else "" if sort.lstrip("-") in fields else "is:error",
                f"{metric.card.rewards} {metric.card.misleads}",
                sort if sort.lstrip("-") in fields else "",
                name,
            )
        )
    return Table(
        ["metric", "value", "95% interval" * bool(result["intervals"]), *baselines],
        rows,
        [note(each, palette.QUIET) for each in result.get("notes", ())],
    )


def baseline_notes(result: Result) -> list[Text]:
    return [
        note(f"{kind} {MEANINGS[kind]}.", palette.QUIET) for kind, each in result["baselines"].items() if each
    ]


def classes_table(classes: Result, beta: float) -> Table:
    """Each count opens its own examples."""
    scores = {
        "precision": "prec",
        "recall": "recall",
        "f1": "F1",
        **({} if beta == 1 else {"fbeta": f"Fβ={beta:g}"}),
    }
    counts = {"true_positives": "right", "false_positives": "false", "misses": "missed"}
    has_thresholds = any(each["threshold"] is not None for each in classes.values())
    has_training = any("train" in each for each in classes.values())
    rows = []
    for label, each in classes.items():
        links, support = each["queries"], each["support"]
        cells: list[Cell | str] = [
            label,
            *[Cell(f"{each.get('train', 0):,}", palette.QUIET)] * has_training,
            Cell(f"{support:,}", palette.WARNING if support < FEW_EXAMPLES else palette.PLAIN),
            *(
                Cell(
                    f"{each[name]:,}",
                    palette.BAD if each[name] and name != "true_positives" else palette.PLAIN,
                    links[name],
                )
                for name in counts
            ),
            *(
                Cell(
                    "n/a" if each[name] is None else f"{each[name]:.3f}",
                    query=links["predicted"] if name == "precision" else None,
                )
                for name in scores
            ),
            *["" if each["threshold"] is None else f"{each['threshold']:.4g}"] * has_thresholds,
        ]
        sizes = {"precision": each["true_positives"] + each["false_positives"], "recall": support}
        ranges = (f"{name} {interval(name, wilson(each[name], n), 2)}" for name, n in sizes.items() if n)
        about = f"95%: {', '.join(ranges)}." + " Too few examples to judge." * (support < FEW_EXAMPLES)
        rows.append(Row(cells, links["support"], about if any(sizes.values()) else "", key=label))
    header = [
        "class",
        *["train"] * has_training,
        "support",
        *counts.values(),
        *scores.values(),
        *["at"] * has_thresholds,
    ]
    misses = [each["misses"] for each in classes.values()]
    return Table(header, rows, by_cell=True, start=(misses.index(max(misses)), header.index("missed")))


def change_cell(name: str, before: float | None, after: float | None) -> Cell:
    if before is None or after is None or abs(after - before) < 1e-12:
        return Cell("")
    is_better = (after > before) == (name in CLASS_CARDS or METRICS[name].higher_is_better)
    return Cell(difference(name, after - before), palette.GOOD if is_better else palette.BAD)


def tuning_table(tuning: Result) -> Table:
    sides = [tuning["validation"], tuning["here"]]
    rows = []
    for name in tuning["here"]["after"]:
        cells: list[Cell | str] = [
            f"{name} of {tuning['label']}" if name in CLASS_CARDS else METRICS[name].title
        ]
        for before, after in ((side["before"][name], side["after"][name]) for side in sides):
            cells += [
                metric_value(name, before),
                Cell(metric_value(name, after), palette.STRONG),
                change_cell(name, before, after),
            ]
        rows.append(
            Row(cells, "is:flipped", "Enter lists the examples that the thresholds flipped.", key=name)
        )
    picked = [f"threshold {tuning['threshold']!r}"] * (tuning["threshold"] is not None)
    picked += [f"{label}={x!r}" for label, x in tuning["thresholds"].items()]
    more = f" and {len(picked) - 3} more" * (len(picked) > 3)
    outcome = (
        f"{', '.join(picked[:3])}{more}, applied here unchanged"
        if picked
        else "no threshold does better than none"
    )
    summary = f"For {tuning['objective']} on {tuning['run']} ({counted(tuning['n'], 'example')}): {outcome}."
    return Table(
        ["", "validation", "tuned", "", "here", "tuned", ""],
        rows,
        [note(summary), *[warning(_OVERFITTED)] * tuning["overfitted"]],
    )


def checks_table(checks: Sequence[Result]) -> Table:
    rows = [
        Row([f"{i}. {each['text']}"], each["query"], each["text"], each["sort"], each["text"])
        for i, each in enumerate(checks, 1)
    ]
    return Table(["most important first"], rows, empty="Nothing stands out.")


def log_table(log: Result) -> Table:
    rows = [
        Row(
            [
                each["time"].replace("T", " ").removesuffix("+00:00"),
                each["user"],
                each["kind"],
                each["detail"],
                each["why"],
            ],
            about=each["detail"],
        )
        for each in log["entries"]
    ]
    summary = f"This test split has been opened {counted(log['looks'], 'time')}."
    empty = (
        "No look is on record."
        if log["is_test"]
        else "This run is not a test split, so looks are not logged. If it is one, pass --split test."
    )
    return Table(
        ["time (UTC)", "user", "what", "detail", "why"],
        rows,
        [note(summary)] * bool(rows),
        empty,
        left=(1, 2, 3, 4),
    )
