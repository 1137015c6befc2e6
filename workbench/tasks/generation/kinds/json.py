"""Outputs that are JSON, scored field by field."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, Self

import numpy as np

from workbench.arrays import Floats, Ints, Mask
from workbench.core.example import Example
from workbench.core.query.fields import Field, Sets
from workbench.core.query.occurrences import Lazy
from workbench.core.run import Run
from workbench.core.task.analysis import Analysis, Output, Request
from workbench.core.task.capabilities import CONFUSIONS, MENDING
from workbench.core.task.diagnosis import Diagnosis, Known
from workbench.core.task.scored import Score
from workbench.core.task.subset import Subset
from workbench.progress import Once, Progress
from workbench.redaction import SafeText, trusted
from workbench.tasks.generation.fields import causes, figure, metrics, tables
from workbench.tasks.generation.fields.columns import gold_documents
from workbench.tasks.generation.fields.comparison import Compared, Comparison, Documents
from workbench.tasks.generation.fields.showing import shown_change
from workbench.tasks.generation.fields.tagged_fields import FieldMending
from workbench.tasks.generation.generator import GenerationSettings
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.whole_outputs import WholeOutputs, WholeScored, unshown


class Json(WholeOutputs):
    outputs = "json"
    vague_causes = ("wrong-value", "missing-field", "extra-field")
    metrics = metrics.METRICS
    causes = causes.CAUSES
    tables = (tables.PER_FIELD, tables.MISTAKES, tables.FIELD_GAPS)
    sliced_texts = ("text",)
    field_phrases = {"failed_field": "with an error in the field {}", "mistake": "with the mistake {}"} | {
        f"{kind}_field": f"with the field {{}} {kind}" for kind in ("wrong", "missing", "extra")
    }
    view_titles = {"words": "Fields"}
    starter_tags = {
        "acceptable": "It differs from gold, and is still right.",
        "wrong-gold": "Gold is wrong or incomplete.",
        "ambiguous": "The schema allows more than one reading.",
        "invention": "A value is not in the input.",
        "overlooked": "A value is in the input, and was passed over.",
    }
    scores = {**WholeOutputs.scores, "field_f1": Score.of(metrics[1], title="F1")}
    usual_scores = ("field_f1",)
    severity_score = ""
    margins = {"field_f1": 0.0}

    @classmethod
    def recognises(cls, run: Run) -> bool:
        return bool(gold_documents(run.columns["reference"]))

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run, beside)
        self.documents = Documents(list(self.references.values()), self.texts["hypothesis"])
        self.comparison: Callable[[tuple[str, ...]], Once[Comparison]] = lru_cache(3)(
            lambda steps: Once(partial(Comparison, self.documents, self.rewriting(steps)))
        )
        self.add_family(
            metrics.METRICS, lambda progress: self.comparison(self.settings.normalize)(progress).statistics
        )
        self.lead_with("grade", "json_match", "field_f1", "json_valid")
        self.figures = {
            "fields": lambda scored, example: figure.figure(partial(scored.compared, example.row), example),
            "as written": lambda scored, example: figure.as_written(example),
        }

    def rewriting(self, steps: tuple[str, ...]) -> Callable[[str], str] | None:
        return self.normalizer(steps).one if steps or self.equivalents else None

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        self.comparison(self.settings.normalize)(progress)
        self.list_scores(["field_f1"], ["field_f1"])
        listed: Sequence[Analysis[Any]] = [
            tables.PER_FIELD,
            tables.MISTAKES,
            *map(unshown, self.need(CONFUSIONS)),
        ]
        self.offer(CONFUSIONS, listed)
        self.offer(MENDING, FieldMending(lambda scored: self.comparison(scored.settings.normalize)()))

    def score(self, settings: GenerationSettings) -> "Parsed":
        return Parsed(self, settings)

    def fixable(self, settings: GenerationSettings) -> Sequence[str]:
        """An example may have several causes, and only the fields' gains add up."""
        return "field_f1", "json_match"

    def if_fixed(self, subset: Subset[Generated], family: str, fixed: Mask) -> Floats:
        if family != metrics.FAMILY:
            return super().if_fixed(subset, family, fixed)
        found = self.comparison(subset.scored.settings.normalize)()
        return causes.totals_if_mended(subset, family, found, np.flatnonzero(fixed[found.rows]))

    def diagnose(self, scored: Generated, errors: Mask, known: Known | None, progress: Progress) -> Diagnosis:
        found = self.comparison(scored.settings.normalize)(progress)
        return causes.diagnosis(found, self.documents.outputs, errors)

    def report(self, request: Request[Generated], names: Sequence[str]) -> list[Output]:
        has_fields = any(request.scored.definition(name).statistics == metrics.FAMILY for name in names)
        return [*([tables.PER_FIELD.output(request)] if has_fields else []), *super().report(request, names)]

    def answer_of(self, scored: "Parsed", example: Example) -> SafeText:
        return self.in_brief(scored, example)["errors"] or trusted("as gold")

    def in_brief(self, scored: "Parsed", example: Example) -> Mapping[str, SafeText]:
        return figure.in_brief(
            scored.compared(example.row), example, partial(tables.gist, found=scored.comparison)
        )

    def explained(self, scored: Generated, example: Example) -> Mapping[str, object]:
        assert isinstance(scored, Parsed)
        changes = [
            shown_change(each, example.text)._asdict() for each in scored.compared(example.row).changes
        ]
        return {**super().explained(scored, example), "field_diff": changes}


class Parsed(WholeScored):
    task: Json

    def __init__(self, task: Json, settings: GenerationSettings) -> None:
        super().__init__(task, settings)
        self.order = "most wrong fields first"
        by_kind = {f"{kind or 'failed'}_field": partial(self._failing, kind) for kind in ("", *tables.KINDS)}
        self.fields = {**self.fields, **by_kind, "mistake": lambda: Lazy(lambda: self.mistakes.field)}

    @property
    def comparison(self) -> Comparison:
        return self.task.comparison(self.settings.normalize)()

    @cached_property
    def mistakes(self) -> tables.Mistakes:
        return tables.Mistakes(self.comparison)

    def compared(self, row: int, output: str | None = None) -> Compared:
        return self.task.documents.compared(row, self.task.rewriting(self.settings.normalize), output)

    def _failing(self, kind: str) -> Field:
        found = self.comparison
        codes = {name: code for code, name in enumerate(found.names)}
        return Sets(partial(found.failing, kind), found.names or [""], codes.get, self.task.policy)

    def counts(self, family: str, rows: Ints | None = None) -> Floats | Ints:
        if family != metrics.FAMILY:
            return super().counts(family, rows)
        return self.comparison.statistics[slice(None) if rows is None else rows]

    @cached_property
    def errors(self) -> Mask:  # type: ignore[override]
        if self.task.grades is not None:
            return super().errors
        return np.asarray(self.counts(metrics.FAMILY)[:, metrics.MATCH] == 0)

    def severity(self, rows: Ints) -> Floats:
        return np.asarray(np.bincount(self.comparison.rows, minlength=self.task.size)[rows], np.float64)
