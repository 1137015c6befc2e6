"""The generation task: what it declares, on top of its scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rich.text import Text

from workbench.arrays import Floats, Mask, defined
from workbench.core.column import same_text, to_mask
from workbench.core.display.detail import Nearby
from workbench.core.display.figure import Figure
from workbench.core.display.numbers import metric_value
from workbench.core.example import Example
from workbench.core.metrics.statistics import Sums
from workbench.core.run import SCORE_ROLES, Columns
from workbench.core.task.analysis import Check, Output, Request
from workbench.core.task.capabilities import ALIGNMENT, CONFUSIONS, CORRECTIONS, INPUT_TEXT, NORMALIZING
from workbench.core.task.diagnosis import Diagnosis, Known
from workbench.core.task.evidence import Evidence, Given
from workbench.core.task.scored import Score, Settings
from workbench.core.task.subset import Subset
from workbench.core.task.task import HeaderNumber, Totals
from workbench.core.text.normalizing import STEPS, Normalizer
from workbench.errors import Message, WorkbenchError
from workbench.progress import Once, Progress
from workbench.tasks.generation import recognition
from workbench.tasks.generation.causes.diagnosis import diagnosis
from workbench.tasks.generation.causes.kinds import CAUSES
from workbench.tasks.generation.causes.units import EditUnits, find_units
from workbench.tasks.generation.lenses import LENSES, detail, explained, lenses_of
from workbench.tasks.generation.lenses.wer import alignment
from workbench.tasks.generation.metrics import bleu, wordnet
from workbench.tasks.generation.parallel import FAMILIES
from workbench.tasks.generation.scored import PASS_MARK, Generated, GenerationSettings, Generator
from workbench.tasks.generation.word_errors.differences import WORD_DIFFERENCES
from workbench.tasks.generation.word_errors.results import (
    flagged_outputs,
    formatting,
    hidden_numbers,
    hidden_numbers_message,
    much_formatting,
)
from workbench.tasks.generation.word_errors.tables import WORD_ERRORS, formatting_sentence

_STARTER_TAGS = {
    "acceptable": "It differs from the reference, and is still right.",
    "wrong-reference": "The reference is at fault.",
    "omission": "Something that matters is left out.",
    "invention": "It says something that the input does not.",
    "wrong-meaning": "A word or phrase changes the sense.",
    "name-or-number": "A name, term or figure is wrong.",
    "disfluent": "The grammar or word order is broken, or it repeats itself.",
    "formatting": "Only case, punctuation, spacing or the answer's format differs.",
}
_METRICS = {each.name: each for each in Generator.metrics}


class Generation(Generator):
    reads = "generated text"
    output_option = "hyp"
    starter_tags = _STARTER_TAGS
    baseline_meanings = {
        "copy": "gives the source as its output",
        "reference": "is the first reference, scored against the others where there are any",
    }
    ceilings = {
        "reference": "the first reference is scored against the others, and the model against all of them"
    }
    scores = {
        "edits": Score(higher_is_better=False, cutoff=lambda values: 0),
        "wer": Score.of(_METRICS["wer"], title="WER", cutoff=lambda values: 0),
        "bleu": Score.of(_METRICS["bleu"], title="BLEU"),
        "grade": Score.of(_METRICS["grade"], cutoff=lambda values: PASS_MARK),
    }
    usual_scores = ("grade", "wer", "perplexity")
    severity_score = "edits"
    margins = {"grade": 0.0, "wer": 0.05, "perplexity": 0.0}
    word_lens = "WER"

    @classmethod
    def interpreted(cls, columns: Columns, given: Given) -> Columns:
        return recognition.interpreted(columns, given)

    @classmethod
    def evidence(cls, columns: Columns, given: Given) -> Evidence:
        return recognition.evidence(columns, given)

    @classmethod
    def arranged(cls, columns: Columns) -> Columns:
        for role, counterpart in (("gold", "reference"), ("pred", "hypothesis")):
            if counterpart not in columns:
                columns = columns.renamed(role, counterpart)
        return columns.demoted("gold", "pred", "confidence", "gold_probs", *SCORE_ROLES)

    @classmethod
    def missing_roles(cls, columns: Columns) -> list[str]:
        is_scored = "grade" in columns or "logprobs" in columns
        return [role for role in ("reference", "hypothesis") if role not in columns and not is_scored]

    @classmethod
    def unscorable(cls, columns: Columns) -> tuple[str, Mask]:
        """An empty reference is silence, and is scored. A null one was never written."""
        if "grade" in columns:
            return "grade", columns["grade"].blank
        references = columns.roles.get("reference", ())
        missing = np.logical_and.reduce(
            [to_mask(pc.is_null(each.values, nan_is_null=True)) for each in references]
        )
        is_needed = references and not ("logprobs" in columns and missing.all())
        return "reference", missing if is_needed else np.zeros(len(columns), bool)

    def prepare(self, progress: Progress) -> None:
        is_graded = self.grades is not None
        self.lenses = lenses_of(self)
        self.has_errors = is_graded or self.is_parallel
        self.listed_scores = ["grade"] if is_graded else ["edits", "wer", "bleu", "perplexity"]
        self.compared_scores = ["grade"] if is_graded else ["wer"]
        self.withhold(
            CORRECTIONS,
            "A reference cannot be corrected, as the review file holds no example text. Tag it instead.",
        )
        self.withhold(CONFUSIONS, "Words can only be compared in a run that has outputs and references.")
        if "text" not in self.texts and self.references:
            self.offer(INPUT_TEXT, "reference")
        if self.is_parallel:
            self.analyses = [*WORD_ERRORS, *WORD_DIFFERENCES]
            self.checks = [
                Check(flagged_outputs, "slow"),
                Check(much_formatting, "background"),
                Check(hidden_numbers),
            ]
            self.offer(CONFUSIONS, WORD_ERRORS)
            self.offer(NORMALIZING, self)
            if not is_graded:
                self.offer(ALIGNMENT, alignment)
                self.causes = CAUSES
        self._edit_units = lru_cache(3)(lambda steps: Once(partial(self._find_units, steps)))

    @property
    def warnings(self) -> Sequence[Message]:
        steps = self.settings.normalize
        count = int(self.hidden_numbers(steps).sum()) if steps and self.is_parallel else 0
        marks = [self.leftover_marks] if self.leftover_marks and "special" not in steps else []
        return [*marks, hidden_numbers_message(count, steps)] if count else marks

    def steps(self, settings: GenerationSettings) -> Mapping[str, bool]:
        return {step: step in settings.normalize for step in STEPS}

    def with_steps(self, settings: GenerationSettings, steps: Iterable[str]) -> Settings:
        return replace(settings, normalize=Normalizer(steps).steps)

    def formatting(self, request: Request[Generated]) -> str:
        return formatting_sentence(formatting(request))

    def rewritten(self, text: str) -> str:
        return Normalizer(self.settings.normalize).one(text)

    def fixable(self, settings: GenerationSettings) -> Sequence[str]:
        return [name for name in self.headline[:2] if name != "perplexity"]

    def if_fixed(self, subset: Subset[Generated], family: str, fixed: Mask) -> Floats:
        scored, rows = subset.scored, np.flatnonzero(fixed)
        others = subset.totals(family) - scored.statistics(family).total(fixed)
        if family == "grade":
            return others + len(rows)
        texts = scored.parallel.take(rows)
        which = scored.parallel.closest[1][rows]
        closest = [texts.references[each][i].as_py() for i, each in enumerate(which)]
        perfect = replace(texts, hypothesis=pa.chunked_array([closest], pa.large_string()))
        return np.asarray(others + perfect.scored(family).sum(axis=0))

    def diagnose(self, scored: Generated, errors: Mask, known: Known | None, progress: Progress) -> Diagnosis:
        if self.grades is not None or not self.is_parallel:
            return super().diagnose(scored, errors, known, progress)
        return diagnosis(scored, self._edit_units(scored.settings.normalize)(progress), errors)

    def _find_units(self, steps: tuple[str, ...], progress: Progress) -> EditUnits:
        return find_units(self.parallel(steps), self.words(steps), steps, progress)

    def baselines(
        self, subset: Subset[Generated], families: set[str], progress: Progress
    ) -> dict[str, Totals]:
        mask = subset.mask
        stand_ins = self.stand_ins(subset.scored.settings.normalize) if self.is_parallel else {}
        return {
            kind: {
                family: Sums(texts.scored(family, progress)).total(None if mask is None else mask[rows])
                for family in families & set(FAMILIES)
            }
            for kind, (texts, rows) in stand_ins.items()
            if mask is None or mask[rows].any()
        }

    def on_request(self, wanted: Sequence[str]) -> list[str]:
        if not self.is_parallel:
            return []
        if "meteor" in wanted and not self.has_wordnet:
            raise WorkbenchError("meteor needs WordNet, which meteor_stem does not.", wordnet.HOW_TO_GET)
        if "bertscore" in wanted:
            self.encoder.check()
        return [name for name in ("meteor_stem", "bertscore") if name not in self.metric_names]

    def notes_on(self, names: Sequence[str]) -> list[str]:
        lacks_wordnet = "meteor_stem" in names and not self.has_wordnet
        return [f"METEOR links no synonyms without WordNet. {wordnet.HOW_TO_GET}"] if lacks_wordnet else []

    def signature(self, settings: GenerationSettings) -> Mapping[str, str]:
        compared = {
            "references": str(len(self.references)),
            "normalize": ",".join(settings.normalize) or "none",
            "wer-tokens": "whitespace",
            "bleu-tokens": self.tokenizer.name,
            "bleu-smoothing": "exp",
            "rouge-tokens": "unicode,lower,unstemmed",
            "meteor-tokens": f"{self.tokenizer.name},lower",
            "meteor-synonyms": "wordnet" if self.has_wordnet else "none",
            "cider-tokens": f"{self.tokenizer.name},lower,no-punct",
        }
        if self.has_bertscore or self.encoder.is_loaded:
            compared["bertscore"] = self.encoder.signature
        base = {"log-base": self.run.options.log_base or "e"} if self.logprobs else {}
        return (compared | base) if self.is_parallel else base

    def report(self, request: Request[Generated], names: Sequence[str]) -> list[Output]:
        notes = Output({"notes": self.notes_on(names)})
        return [_bleu_report(request.subset), notes] if "bleu" in names else [notes]

    def header_numbers(self, subset: Subset[Generated]) -> list[HeaderNumber]:
        names = ("substitutions", "deletions", "insertions") if "wer" in self.headline else ()
        counts = subset.metrics(names)
        return [HeaderNumber(name, Text(metric_value(name, n)), len(name) + 2) for name, n in counts.items()]

    def detail(self, scored: Generated, example: Example, nearby: Nearby | None, lens: str) -> Figure:
        return detail(scored, example, nearby, lens)

    def other_details(self, scored: Generated, example: Example) -> list[Figure]:
        """A graded answer is not aligned with its target."""
        first, *others = self.lenses
        shown = (name for name in others if first != "answer" or name in ("BERTScore", "perplexity"))
        return [LENSES[name].figure(scored, example) for name in shown]

    def explained(self, scored: Generated, example: Example) -> Mapping[str, object]:
        return explained(scored, example)

    def same_gold(self, other: Self) -> Mask:
        same = np.ones(self.size, bool)
        for name in self.references | other.references:
            same &= same_text(self.references.get(name), other.references.get(name))
        return same

    def comparison_warnings(self, other: Self, name: str) -> list[Message]:
        text = "Only one run is graded, so fixed and broken set grades against word edits. See --error-when."
        return [] if (self.grades is None) == (other.grades is None) else [Message(text)]


def _bleu_report(subset: Subset[Generated]) -> Output:
    totals = subset.totals("bleu")
    precisions = [defined(each) for each in bleu.precisions(totals)]
    penalty = defined(bleu.brevity_penalty(totals)) if subset.n else None
    produced, wanted = int(totals[bleu.PRODUCED.start]), int(totals[bleu.REFERENCE_LENGTH])
    values = {
        "precisions": precisions,
        "brevity_penalty": penalty,
        "hypothesis_length": produced,
        "reference_length": wanted,
    }
    said = f"BLEU precisions {' / '.join(metric_value('bleu', each) for each in precisions)}, "
    said += f"brevity penalty {metric_value('', penalty)} ({produced:,} tokens for {wanted:,})"
    return Output({"bleu": values}, lines=lambda width: [Text(said)])
