"""The generation task: what it declares, on top of its scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Self

import numpy as np
import pyarrow.compute as pc
from rich.text import Text

from workbench.arrays import Floats, Mask, defined
from workbench.core.column import same_text, to_mask
from workbench.core.display.detail import Nearby
from workbench.core.display.figure import Figure
from workbench.core.display.numbers import metric_value
from workbench.core.example import Example
from workbench.core.metrics.statistics import Sums
from workbench.core.metrics.weights import weighted
from workbench.core.run import SCORE_ROLES, Columns, Run
from workbench.core.task.analysis import Check, Output, Request
from workbench.core.task.capabilities import (
    ALIGNMENT,
    CONFUSIONS,
    CORRECTIONS,
    INPUT_TEXT,
    MENDING,
    NORMALIZING,
)
from workbench.core.task.diagnosis import Diagnosis, Known
from workbench.core.task.evidence import Evidence, Given
from workbench.core.task.scored import Score, Settings
from workbench.core.task.subset import Subset
from workbench.core.task.task import HeaderNumber, Totals
from workbench.core.text.normalizing import STEPS, Normalizer
from workbench.errors import Message, WorkbenchError
from workbench.progress import Once, Progress
from workbench.tasks.generation import recognition
from workbench.tasks.generation.causes import characters
from workbench.tasks.generation.causes.diagnosis import diagnosis
from workbench.tasks.generation.causes.kinds import CAUSES
from workbench.tasks.generation.causes.units import EditUnits, find_units
from workbench.tasks.generation.generator import PASS_MARK, GenerationSettings, Generator
from workbench.tasks.generation.lenses import LENSES, cer, detail, explained, lenses_of, wer
from workbench.tasks.generation.metrics import bleu, wordnet
from workbench.tasks.generation.options import GenerationOptions
from workbench.tasks.generation.parallel import FAMILIES
from workbench.tasks.generation.phrase_lists import signature_of
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.tagged_edits import EditMending
from workbench.tasks.generation.word_errors.differences import WORD_DIFFERENCES
from workbench.tasks.generation.word_errors.keywords import MISSED_KEYWORDS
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
_MARGIN = 0.05
_METRICS = {each.name: each for each in Generator.metrics}


class Generation(Generator):
    reads = "generated text"
    output_option = "hyp"
    starter_tags = _STARTER_TAGS
    field_phrases = {
        "edit": "with the edit {}",
        "extra": "with “{}” too often",
        "missed": "with “{}” missed",
        "missed_frequency": "with a missed word whose count in the references is {}",
        "edit_fifth": "with an edit in fifth {} of the sentence",
    }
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
        "character_edits": Score("edits", higher_is_better=False, cutoff=lambda values: 0),
        "cer": Score.of(_METRICS["cer"], title="CER", cutoff=lambda values: 0),
        "bleu": Score.of(_METRICS["bleu"], title="BLEU"),
        "chrf": Score.of(_METRICS["chrf"], title="chrF"),
        **{name: Score.of(_METRICS[name], title=_METRICS[name].title) for name in ("rouge1", "rougeL")},
        "keyword_recall": Score.of(_METRICS["keyword_recall"], title="keywords", cutoff=lambda values: 1),
        "grade": Score.of(_METRICS["grade"], cutoff=lambda values: PASS_MARK),
    }
    usual_scores: Sequence[str] = ("grade", "wer", "perplexity")
    severity_score = "edits"
    margins: Mapping[str, float | None] = {"grade": 0.0, "wer": _MARGIN, "perplexity": 0.0}
    word_lens = "WER"

    @classmethod
    def recognises(cls, run: Run) -> bool:
        """Whether the outputs are clearly of this kind."""
        return True

    @classmethod
    def lack_of(cls, run: Run) -> str:
        """What a run would need to be scored as this kind. Empty if it has that."""
        has_both = "reference" in run.columns and "hypothesis" in run.columns
        return "" if has_both or cls.outputs == "text" else "outputs and references"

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
        self.list_scores(
            ["grade"] if is_graded else ["edits", "wer", "bleu", "perplexity"],
            ["grade" if is_graded else "wer"],
        )
        if self.by_character and not is_graded and "wer" in self.usual_scores:
            self.judge_by("cer", listed=["character_edits", "cer", "chrf", "perplexity"])
        if self.by_character:
            self.word_lens = "CER"
        self.withhold(
            CORRECTIONS,
            "A reference cannot be corrected, as the review file holds no example text. Tag it instead.",
        )
        self.withhold(CONFUSIONS, "Words can only be compared in a run that has outputs and references.")
        if "text" not in self.texts and self.references:
            self.offer(INPUT_TEXT, "reference")
        if self.is_parallel:
            edits, *others = WORD_ERRORS
            word_errors = [edits, *([MISSED_KEYWORDS] if self.keywords else []), *others]
            self.analyses = [*word_errors, *WORD_DIFFERENCES]
            self.checks = [
                Check(flagged_outputs, "slow"),
                Check(much_formatting, "background"),
                Check(hidden_numbers),
            ]
            self.offer(CONFUSIONS, word_errors)
            self.offer(NORMALIZING, self)
            if not is_graded:
                self.offer(ALIGNMENT, cer.alignment if self.by_character else wer.alignment)
                self.offer(MENDING, EditMending())
                self.causes = characters.CAUSES if self.by_character else CAUSES
        self._edit_units = lru_cache(3)(lambda steps: Once(partial(self._find_units, steps)))

    def score(self, settings: GenerationSettings) -> Generated:
        return Generated(self, settings)

    def list_scores(self, listed: Sequence[str], compared: Sequence[str]) -> None:
        self.listed_scores, self.compared_scores = [*listed, *self.scorers], [*compared, *self.scorers]

    def judge_by(self, score: str, listed: Sequence[str]) -> None:
        """Set the score that the cut-off moves on and that runs are compared by, and the columns of a list."""
        self.usual_scores, self.margins = [score], {score: _MARGIN}
        self.list_scores([name for name in listed if name not in self.unsuited], [score])
        self.severity_score = "shortfall" if self.ranked_by else self.edit_score

    @property
    def warnings(self) -> Sequence[Message]:
        steps = self.settings.normalize
        count = int(self.hidden_numbers(steps).sum()) if steps and self.is_parallel else 0
        marks = [self.leftover_marks] if self.leftover_marks and "special" not in steps else []
        found = [*marks, hidden_numbers_message(count, steps)] if count else marks
        if self.keywords and self.is_parallel and not len(self.parallel(steps).keyword_counts.wanted.rows):
            found.append(
                Message("No reference holds any phrase of --keywords, which takes one phrase a line.")
            )
        return found

    def steps(self, settings: GenerationSettings) -> Mapping[str, bool]:
        return {step: step in settings.normalize for step in STEPS}

    def with_steps(self, settings: GenerationSettings, steps: Iterable[str]) -> Settings:
        return replace(settings, normalize=Normalizer(steps).steps)

    def formatting(self, request: Request[Generated]) -> str:
        return formatting_sentence(formatting(request))

    def rewritten(self, text: str) -> str:
        return self.normalizer(self.settings.normalize).one(text)

    def fixable(self, settings: GenerationSettings) -> Sequence[str]:
        return [name for name in self.headline[:2] if name != "perplexity" and name not in self.scorers]

    def if_fixed(self, subset: Subset[Generated], family: str, fixed: Mask) -> Floats:
        scored, rows = subset.scored, np.flatnonzero(fixed)
        if family == "grade":
            return subset.totals_with(family, rows, np.ones((len(rows), 2)))
        if family in self.added:
            return subset.totals(family)
        texts = scored.parallel.take(rows)
        perfect = replace(texts, hypothesis=texts.aligned_references)
        return subset.totals_with(family, rows, perfect.scored(family))

    def diagnose(self, scored: Generated, errors: Mask, known: Known | None, progress: Progress) -> Diagnosis:
        if self.grades is not None or not self.is_parallel:
            return super().diagnose(scored, errors, known, progress)
        if self.by_character:
            return characters.diagnosis(scored, errors, progress)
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
                family: weighted(Sums(texts.scored(family, progress)), self.weights_at(rows)).total(
                    None if mask is None else mask[rows]
                )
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
        if "keyword_recall" in wanted and not self.keywords:
            raise WorkbenchError(
                "keyword_recall needs the keywords.", "Pass --keywords FILE, with one phrase a line."
            )
        if "bertscore" in wanted:
            self.encoder.check()
        return [name for name in ("meteor_stem", "bertscore") if name not in self.metric_names]

    def notes_on(self, names: Sequence[str]) -> list[str]:
        lacks_wordnet = "meteor_stem" in names and not self.has_wordnet
        notes = [f"METEOR links no synonyms without WordNet. {wordnet.HOW_TO_GET}"] if lacks_wordnet else []
        if (
            "keyword_recall" in names
            and self.references["reference"].around
            and any(" " in each for each in self.keywords)
        ):
            notes.append("A keyword that the reference splits between two cues is not counted.")
        return notes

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
        lists = {"equivalents": self.equivalents, "keywords": self.keywords}
        compared |= {name: signature_of(entries) for name, entries in lists.items() if entries}
        compared |= {"alignment": "characters"} if self.by_character else {}
        if self.has_bertscore or self.encoder.is_loaded:
            compared["bertscore"] = self.encoder.signature
        base = {"log-base": self.run.options.log_base or "e"} if self.logprobs else {}
        scorers = {f"score.{name}": origin for name, origin in self.scorers.items()}
        return {"outputs": self.outputs} | (compared if self.is_parallel else {}) | base | scorers

    def report(self, request: Request[Generated], names: Sequence[str]) -> list[Output]:
        notes = Output({"outputs": self.outputs, "notes": self.notes_on(names)})
        return [_bleu_report(request.subset), notes] if "bleu" in names else [notes]

    def header_numbers(self, subset: Subset[Generated]) -> list[HeaderNumber]:
        if "wer" not in self.headline:
            return []
        counts = subset.metrics(("substitutions", "deletions", "insertions"))
        said = ", ".join(f"{metric_value(name, n)} {name[:3]}" for name, n in counts.items())
        return [HeaderNumber("edits", Text(said))]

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
        found = [] if (self.grades is None) == (other.grades is None) else [Message(text)]
        if other.lacks_spaces and not other.by_character:
            text = "{name} has no spaces between words, and this run has. Compare them by chrF."
            found.append(Message(text, name=name))
        ours, theirs = (each.run.options.of(GenerationOptions) for each in (self, other))
        for flag in ("equivalents", "keywords"):
            own, used = getattr(theirs, flag), getattr(ours, flag)
            if own and (not used or own.resolve() != used.resolve()):
                text = (
                    "{name} names its own --{flag}, which are not used: both runs are scored as this one is."
                )
                found.append(Message(text, name=name, flag=flag))
        return found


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
