"""Transcripts of speech, which are judged by their edits."""

import re
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein

from workbench.core.run import Run
from workbench.progress import Progress
from workbench.tasks.generation.sources import relation_of, sampled
from workbench.tasks.generation.task import Generation

_TRANSCRIPTS = frozenset({"kaldi", "trn", "nemo", "ctm", "stm", "whisper"})
_SUBTITLES = frozenset({"srt", "vtt"})
_AUDIO = re.compile(r"(?i)\.(wav|flac|mp3|m4a|ogg|opus|sph|aac|aiff?|amr)\b")
_READ, _ALIKE = 500, 0.7
_STARTER_TAGS = {
    "misheard": "A word is taken for one that sounds like it.",
    "name-or-number": "A name, term or figure is wrong.",
    "dropped": "Words that were spoken are left out.",
    "hallucination": "It writes words that nobody spoke, or repeats itself.",
    "bad-audio": "Noise, overlapping speakers or a cut makes it hard to hear.",
    "formatting": "The words are right, but they are written another way.",
    "wrong-reference": "The reference is at fault.",
}


class Speech(Generation):
    outputs = "speech"
    suited = ("wer", "substitutions", "deletions", "insertions", "cer", "mer", "wil", "exact_match")
    starter_tags = _STARTER_TAGS

    @classmethod
    def recognises(cls, run: Run) -> bool:
        if "grade" in run.columns:
            return False
        if run.formats & _SUBTITLES:
            return "text" not in run.columns
        if not (run.formats & _TRANSCRIPTS or (_has_audio(run) and _is_near_references(run))):
            return False
        relation = relation_of(run)
        return relation is None or not (relation.is_translation or relation.is_summary)

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        # A transcript keeps the order of its words, so on screen these would only repeat the table of edits.
        self.analyses = [
            replace(each, view="") if each.name in ("extra", "missed") else each for each in self.analyses
        ]
        if self.grades is None:
            rate, second = ("cer", "exact_match") if self.by_character else ("wer", "cer")
            self.lead_with(rate, "keyword_recall" if self.keywords else second, "perplexity", *self.scorers)
            self.judge_by(rate, listed=[self.edit_score, rate, "keyword_recall", "perplexity"])


def _has_audio(run: Run) -> bool:
    columns = (*run.columns.metadata, *(run.columns[role] for role in ("id", "text") if role in run.columns))
    samples = (sampled(each, _READ) for each in columns if each.is_text)
    return any(np.mean([bool(_AUDIO.search(value)) for value in sample]) > 0.8 for sample in samples)


def _is_near_references(run: Run) -> bool:
    """Captions, answers and translations come from audio too, but are free to use other words."""
    sides = (map(str.lower, sampled(run.columns[role], _READ)) for role in ("reference", "hypothesis"))
    return bool(np.median([*map(Levenshtein.normalized_similarity, *sides)]) >= _ALIKE)
