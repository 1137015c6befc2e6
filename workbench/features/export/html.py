"""One page that needs nothing else: the metrics, the matrix, the tags, and the examples with their alignments."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from workbench.core.display import palette
from workbench.core.display.detail import written
from workbench.core.display.numbers import written_number
from workbench.core.display.tables import Table
from workbench.core.display.word_alignment import Pair
from workbench.core.envelope import envelope
from workbench.core.example import Entry, Example
from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.task.analysis import Output, Request
from workbench.core.task.capabilities import ALIGNMENT, CONFUSIONS, ENTITIES, TRANSCRIPT
from workbench.features.checks.findings import checks
from workbench.features.examples.records import record_of
from workbench.features.export.document import Document, as_cell
from workbench.features.export.summary import summary
from workbench.features.report.result import report
from workbench.features.tags.tables import review_output
from workbench.progress import Progress
from workbench.redaction import SafeText, trusted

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
    selection, redactor = document.selection, document.redactor
    found = report(selection, redactor, selection.usual_metrics, RESAMPLES, Progress())
    *_, findings = checks(selection, redactor, Progress())
    parts = [Output({}, lambda: [found.table], heading="Metrics"), *found.parts]
    sections: dict[str, list[Table]] = {heading: [] for heading in ("Metrics", "Confusions", "Classes")}
    for part in (each for each in parts if each.heading):
        sections.setdefault(part.heading, []).extend(part.tables())
    # Words are quoted only beside the alignments or spans that they come from.
    may_quote = document.with_texts and bool(selection.task.get(ALIGNMENT) or selection.task.get(ENTITIES))
    request = Request(selection, redactor, Progress(), _TOP)
    for analysis in (selection.task.get(CONFUSIONS) or [])[:3]:
        if may_quote or not analysis.quotes_texts:
            sections["Confusions"] += analysis.output(request).tables()
    sections["Tags"] = list(review_output(selection, redactor, Progress()).tables())
    filled = {title: [each for each in tables if each.rows] for title, tables in sections.items()}
    write_page(
        path,
        "report.html",
        document,
        summary=summary(document, findings),
        card=found.summary["card"],
        warnings=envelope(selection, Output({}))["warnings"],
        metric_warnings=[each.render(redactor) for part in found.parts for each in part.warnings],
        sections={title: tables for title, tables in filled.items() if tables},
        count=len(document.rows),
        examples=_examples(document),
    )


def write_page(
    path: Path, template: str, document: Document, card: Mapping[str, object] | None = None, **values: object
) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template(template, globals={"classes": _CLASSES})
    document.around.append(page.render(values, about={**document.about, **(card or {})}, examples=()))
    with path.open("w", encoding="utf-8") as file:
        file.writelines(page.generate(values, about={**document.about, **(card or {})}))


class _Shown(NamedTuple):
    example: Example
    pairs: Sequence[Pair]
    texts: dict[str, SafeText]
    facts: dict[str, str]


def _written_entry(entry: Entry) -> str:
    """A span or a tagged part, with its offsets last."""
    said = (
        f"“{value}”" if key == "text" else written(value)
        for key, value in entry.items()
        if key not in ("start", "end") and value is not None
    )
    return " ".join([*said, f"{entry['start']}:{entry['end']}" if entry["start"] is not None else ""]).strip()


def _examples(document: Document) -> Iterator[_Shown]:
    task, scored = document.selection.task, document.selection.scored
    align = task.get(ALIGNMENT) if document.with_texts else None
    transcripts = task.get(TRANSCRIPT) if document.with_texts else None

    def written_score(name: str, value: Any) -> str:
        if isinstance(value, int | float):
            return written_number(task.describe(name.removeprefix("b.")).shown_as, value)
        return str(as_cell(value) or "")

    for example in document.examples(every_score=False):
        aligned = align(scored, example) if align else None
        shown_above = () if aligned is None else (aligned.reference, "hypothesis")
        facts: dict[str, str] = {
            name: written_number(task.describe(name).shown_as, value)
            for name, value in example.scores.items()
        }
        facts |= {name: written_score(name, value) for name, value in example.other.items()}
        facts |= (
            {name: written(value) for name, value in example.metadata.items()}
            | dict(example.judged)
            | dict(example.cause)
        )
        texts = {name: text for name, text in example.texts.items() if name not in shown_above}
        for name, value in record_of(document.selection, example, document.with_texts).items():
            if isinstance(value, list) and value and isinstance(value[0], dict):
                facts[name] = "; ".join(_written_entry(each) for each in value if isinstance(each, dict))
        for turn in transcripts.turns(example) if transcripts else ():
            name = f"{turn.number} {turn.kind} {turn.tool}".strip()
            texts[name] = trusted(f"{texts[name]}\n{turn.text}") if name in texts else turn.text
        yield _Shown(example, aligned.pairs if aligned else (), texts if document.with_texts else {}, facts)
