"""Translations, which are ranked by their overlap with the references, and explained by their edits."""

from workbench.core.display.detail import Nearby
from workbench.core.display.figure import Figure
from workbench.core.example import Example
from workbench.core.run import Run
from workbench.progress import Progress
from workbench.tasks.generation.lenses import detail
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.sources import relation_of
from workbench.tasks.generation.task import Generation

_STARTER_TAGS = {
    "acceptable": "It differs from the reference, and is still right.",
    "mistranslation": "A word or phrase changes the sense.",
    "omission": "Something in the source is left out.",
    "addition": "It says something that the source does not.",
    "untranslated": "Words are left in the source's language.",
    "name-or-term": "A name, term or figure is wrong.",
    "disfluent": "The grammar or word order is broken, or it repeats itself.",
    "style": "It is too literal, or in the wrong register.",
    "wrong-reference": "The reference is at fault.",
}


class Translations(Generation):
    outputs = "translation"
    suited = ("bleu", "chrf", "meteor", "meteor_stem", "exact_match")
    starter_tags = _STARTER_TAGS

    @classmethod
    def recognises(cls, run: Run) -> bool:
        relation = relation_of(run)
        return relation is not None and relation.is_translation

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        if self.grades is not None:
            return
        second = "cer" if "bleu" in self.unsuited else "bleu"
        leading = ["chrf", second] if self.by_character else ["bleu", "chrf"]
        self.ranked_by = "chrf"  # BLEU is 0 or near it for most short sentences
        self.lead_with(*leading, "keyword_recall", "perplexity", *self.scorers)
        self.judge_by("chrf", listed=[*leading, "perplexity"])

    def detail(self, scored: Generated, example: Example, nearby: Nearby | None, lens: str) -> Figure:
        return detail(scored, example, nearby, lens, source_first=True)
