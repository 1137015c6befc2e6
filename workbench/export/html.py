"""One page that needs nothing else: the metrics, the matrix, the tags, and the examples with their alignments."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from workbench.export.document import Document, as_cell
from workbench.metrics.intervals import RESAMPLES
from workbench.present import confusions, palette, review, scores
from workbench.present.example import written
from workbench.present.numbers import metric_value
from workbench.present.tables import Table
from workbench.tasks.generation import Generated
from workbench.workspace import details, results

_MATRIX_CLASSES = 30
_TOP = 15
_CLASSES = {
    palette.QUIET: "quiet",
    palette.STRONG: "strong",
    palette.BAD: "bad",
    palette.WORST: "bad strong",
    palette.GOOD: "good",
    palette.WARNING: "warning",
    palette.TAG: "tag",
}


def write(path: Path, document: Document) -> None:
    from jinja2 import Environment, StrictUndefined

    selection, door = document.selection, document.door
    report = results.report(selection, None, RESAMPLES, door, with_ids=False)
    has_confusions = report["task"] != "generation" or (document.with_texts and _is_aligned(document))
    confused = results.confused(selection, door, _TOP) if has_confusions else None
    sections: dict[str, list[Table]] = {
        "Metrics": [scores.metrics_table(report)],
        "Confusions": [
            *(
                [confusions.matrix_table(report)]
                if 0 < len(report.get("confusion", ())) <= _MATRIX_CLASSES
                else []
            ),
            *(confusions.tables_of(confused)[:3] if confused else []),
        ],
        "Classes": [scores.classes_table(report["per_class"], report["beta"])]
        if "per_class" in report
        else [],
        "Tags": review.tables_of(results.review(selection, door)),
    }
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files(__package__).joinpath("report.html").read_text("utf-8"))
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            template.generate(
                about=document.about,
                report=report,
                sections={
                    title: shown
                    for title, tables in sections.items()
                    if (shown := [t for t in tables if t.rows])
                },
                classes=_CLASSES,
                count=len(document.rows),
                examples=_examples(document),
            )
        )


def _is_aligned(document: Document) -> bool:
    outcome = document.selection.outcome
    return isinstance(outcome, Generated) and outcome.task.is_parallel and outcome.task.grades is None


def _examples(document: Document) -> Iterator[dict[str, Any]]:
    outcome = document.selection.outcome
    for example in document.examples(every_score=False):
        is_aligned = document.with_texts and _is_aligned(document)
        aligned = (
            details.alignment(outcome, example) if is_aligned and isinstance(outcome, Generated) else None
        )
        shown_above = () if aligned is None else (aligned.reference, "hypothesis")
        facts = {name: metric_value(name, value) for name, value in example.scores.items()}
        yield {
            "example": example,
            "pairs": aligned.pairs if aligned else (),
            "texts": {
                name: text
                for name, text in example.texts.items()
                if document.with_texts and name not in shown_above
            },
            "facts": facts
            | {name: _of_other_run(name, value) for name, value in example.other.items()}
            | {name: written(value) for name, value in example.metadata.items()}
            | dict(example.judged),
        }


def _of_other_run(name: str, value: Any) -> str:
    if isinstance(value, int | float):
        return metric_value(name.removeprefix("b."), value)
    return str(as_cell(value) or "")
