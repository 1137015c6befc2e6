"""Summaries. Nearly every one differs from its reference, so an error is one that shares too little with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.arrays import Mask
from workbench.core.run import Run
from workbench.core.task.diagnosis import Cause, Diagnosis, Known
from workbench.core.task.scored import Units
from workbench.core.task.task import Task
from workbench.progress import Progress
from workbench.tasks.generation.causes import summaries
from workbench.tasks.generation.generator import GenerationSettings
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.sources import relation_of
from workbench.tasks.generation.summary_flags import SOURCE_FLAGS
from workbench.tasks.generation.task import Generation
from workbench.tasks.generation.word_errors.results import much_formatting

_CUTOFF = 0.2
_OF_EDITS = ("edits", "position")  # tables that say nothing of a text that is free to be worded otherwise
_STARTER_TAGS = {
    "acceptable": "It differs from the reference, and is still a fair summary.",
    "misses-the-point": "What matters most is left out.",
    "unsupported": "It says something that the source does not.",
    "contradicts": "It says the opposite of the source, or mixes up who did what.",
    "name-or-number": "A name, term or figure is wrong.",
    "redundant": "It repeats itself, or dwells on detail.",
    "disfluent": "The grammar is broken, or it is cut off.",
    "wrong-reference": "The reference is at fault, or says what the source does not.",
}


@dataclass(frozen=True, kw_only=True)
class SummarySettings(GenerationSettings):
    usual_rule: str

    @property
    def shown(self) -> Mapping[str, str]:
        return {**super().shown, "error when": self.error_when or self.usual_rule}


class Summaries(Generation):
    outputs = "summary"
    suited = ("rouge1", "rouge2", "rougeL", "rougeLsum", "meteor", "meteor_stem", "chrf")
    starter_tags = _STARTER_TAGS

    @classmethod
    def recognises(cls, run: Run) -> bool:
        relation = relation_of(run)
        return relation is not None and relation.is_summary

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        if "text" in self.texts:
            self.known_flags |= SOURCE_FLAGS
        if self.grades is not None:
            return
        leading = ["chrf"] if self.by_character else ["rougeL", "rouge1", "rouge2"]
        self.ranked_by = score = leading[0]
        self.lead_with(*leading, "keyword_recall", "perplexity", *self.scorers)
        self.judge_by(score, listed=[*leading[:2], "perplexity"])
        self.settings = SummarySettings(normalize=self.settings.normalize, usual_rule=f"{score}<{_CUTOFF}")
        self.scores = {**self.scores, score: replace(self.describe(score), cutoff=lambda values: _CUTOFF)}
        self.causes = summaries.CAUSES
        self.analyses = [each for each in self.analyses if each.name not in _OF_EDITS]
        self.checks = [each for each in self.checks if each.find is not much_formatting]
        if not self.by_character:
            self.word_lens = "ROUGE"
            self.lenses = sorted(self.lenses, key=lambda name: name != "ROUGE")

    def score(self, settings: GenerationSettings) -> Generated:
        return Summarised(self, settings) if self.grades is None else super().score(settings)

    def diagnose(self, scored: Generated, errors: Mask, known: Known | None, progress: Progress) -> Diagnosis:
        return Task.diagnose(self, scored, errors, known, progress)

    def causes_of(
        self, scored: Generated, errors: Mask, known: Known | None, progress: Progress
    ) -> tuple[Sequence[Cause], Sequence[str]]:
        if self.grades is not None:
            return super().causes_of(scored, errors, known, progress)
        return summaries.causes_of(scored, errors, progress)

    def notes_on(self, names: Sequence[str]) -> list[str]:
        rule = f"Unless --error-when says otherwise, an error is a summary with {self.ranked_by}<{_CUTOFF}."
        return [*super().notes_on(names), *([rule] if self.ranked_by else [])]


class Summarised(Generated):
    @cached_property
    def errors(self) -> Mask:  # type: ignore[override]
        return self.score(self.task.ranked_by) < _CUTOFF

    def units(self) -> Units:
        return Units("errors", self.errors)
