"""The printed report."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from workbench.present import palette
from workbench.present.calibration import calibration_table
from workbench.present.confusions import matrix_table
from workbench.present.lines import clipped, labelled, shortened, styled, table
from workbench.present.numbers import counted, metric_value
from workbench.present.scores import baseline_notes, classes_table, metrics_table, tuning_table
from workbench.present.tables import printed
from workbench.privacy import Cleared, one_line, own
from workbench.workspace.links import Result

MATRIX_CLASSES = 15
_TOP_PAIRS = 10


def report_lines(report: Result, width: int) -> Iterator[Text]:
    facts = [
        report["run"],
        report["split"],
        report["task"],
        counted(report["n"], "example"),
        counted(report["errors"], "error"),
        report["test_looks"] and f"look {report['test_looks']} at a test split",
        "EXPLORATORY" * report["exploratory"],
    ]
    yield Text(" · ".join(one_line(own(fact)) for fact in facts if fact), palette.STRONG)
    sections = [
        _checks(report, width),
        printed(metrics_table(report), width) + baseline_notes(report),
        _bleu(report),
        printed(tuning_table(report["tuning"]), width) if "tuning" in report else [],
        _confusion(report),
        printed(classes_table(report["per_class"], report["beta"]), width) if "per_class" in report else [],
        printed(calibration_table(report["calibration"], report["metrics"]), width)
        if "calibration" in report
        else [],
    ]
    for lines in filter(None, sections):
        yield from (Text(), *lines)
    yield Text()
    for label, text in card_entries(report["card"]):
        yield from labelled(label, Text(text), width, 14)
    for guess in report["guesses"]:
        yield from labelled("guessed", Text(guess), width, 14)
    yield Text.assemble(("signature     ", palette.QUIET), report["signature"])


def _checks(report: Result, width: int) -> list[Text]:
    lines = []
    for each in report.get("checks", ()):
        evidence = Text(f" See: {clipped(each['query'], 70)}" * bool(each["query"]), palette.QUIET)
        lines += labelled("!", Text.assemble(styled(each["text"]), evidence), width, 2)
    return lines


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
        return printed(matrix_table(report), 10**6)
    pairs = [
        (count, gold, labels[i])
        for gold, row in rows
        for i, count in enumerate(row)
        if count and labels[i] != gold
    ]
    top = sorted(pairs, key=lambda pair: -pair[0])[:_TOP_PAIRS]
    lines = [[shortened(gold, 36), shortened(pred, 36), f"{count:,}"] for count, gold, pred in top]
    return table([["most confused: gold", "predicted", "count"], *lines], left=2) if top else []


def card_entries(card: Mapping[str, Cleared | None]) -> list[tuple[str, Cleared]]:
    """What the run card says, and then what it does not."""
    titles = {key: "deployed at" if key == "deployment_threshold" else key.replace("_", " ") for key in card}
    unstated = ", ".join(key.replace("_", " ") for key, text in card.items() if text is None)
    return [(titles[key], text) for key, text in card.items() if text] + [
        ("not stated", own(unstated))
    ] * bool(unstated)
