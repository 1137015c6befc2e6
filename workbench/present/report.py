"""The printed report."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from workbench.metrics.registry import METRICS
from workbench.present import palette
from workbench.present.lines import labelled, shortened, table
from workbench.present.numbers import counted, metric_value
from workbench.privacy import Cleared, one_line, own
from workbench.workspace.results import Result

MATRIX_CLASSES = 15
_TOP_PAIRS = 10


def report_lines(report: Result, width: int) -> Iterator[Text]:
    facts = [
        report["run"],
        report["split"],
        report["task"],
        counted(report["n"], "example"),
        counted(len(report["error_ids"]), "error"),
    ]
    yield Text(" · ".join(one_line(fact) for fact in facts if fact), palette.STRONG)
    for section in (_metrics, _bleu, _confusion, _per_class):
        if lines := section(report):
            yield from (Text(), *lines)
    yield Text()
    for label, text in card_entries(report["card"]):
        yield from labelled(label, Text(text), width, 14)
    for guess in report["guesses"]:
        yield from labelled("guessed", Text(guess), width, 14)
    yield Text.assemble(("signature     ", palette.QUIET), report["signature"])


def _metrics(report: Result) -> list[Text]:
    baselines = report.get("baselines", {})
    rows = [["", "value", "95% interval" if report["intervals"] else "", *baselines]]
    for name, value in report["metrics"].items():
        interval = " to ".join(metric_value(name, end, 4) for end in report["intervals"].get(name, ()))
        floors = [metric_value(name, each[name], 4) if name in each else "" for each in baselines.values()]
        rows.append([METRICS[name].title, metric_value(name, value, 4), interval, *floors])
    return table(rows) + [Text(note, palette.QUIET) for note in report.get("notes", ())]


def _bleu(report: Result) -> list[Text]:
    if not (bleu := report.get("bleu")):
        return []
    precisions = " / ".join(metric_value("bleu", each) for each in bleu["precisions"])
    penalty = metric_value("brevity_penalty", bleu["brevity_penalty"])
    lengths = f"{bleu['hypothesis_length']:,} tokens for {bleu['reference_length']:,}"
    return [Text(f"BLEU precisions {precisions}, brevity penalty {penalty} ({lengths})")]


def _confusion(report: Result) -> list[Text]:
    if "confusion" not in report:
        return []
    labels = [*report["labels"], *([report["abstain_label"]] if "abstain_label" in report else [])]
    rows = list(zip(labels, report["confusion"], strict=False))
    if len(rows) <= MATRIX_CLASSES:
        header = ["gold ↓  predicted →", *(shortened(label, 14) for label in labels)]
        return table(
            [header, *([shortened(gold, 30), *(f"{count:,}" for count in row)] for gold, row in rows)]
        )
    pairs = [
        (count, gold, labels[i])
        for gold, row in rows
        for i, count in enumerate(row)
        if count and labels[i] != gold
    ]
    top = sorted(pairs, key=lambda pair: -pair[0])[:_TOP_PAIRS]
    lines = [[shortened(gold, 36), shortened(pred, 36), f"{count:,}"] for count, gold, pred in top]
    return table([["most confused: gold", "predicted", "count"], *lines], left=2) if top else []


def _per_class(report: Result) -> list[Text]:
    if not (classes := report.get("per_class")):
        return []
    scores = [name for name in next(iter(classes.values())) if name != "support"]
    rows = [
        [shortened(label, 40), f"{each['support']:,}", *(metric_value(name, each[name]) for name in scores)]
        for label, each in classes.items()
    ]
    return table([["class", "support", *(name.replace("f1", "F1") for name in scores)], *rows])


def card_entries(card: Mapping[str, Cleared | None]) -> list[tuple[str, Cleared]]:
    """What the run card says, and then what it does not."""
    titles = {key: "deployed at" if key == "deployment_threshold" else key.replace("_", " ") for key in card}
    unstated = ", ".join(key.replace("_", " ") for key, text in card.items() if text is None)
    return [(titles[key], text) for key, text in card.items() if text] + [
        ("not stated", own(unstated))
    ] * bool(unstated)
