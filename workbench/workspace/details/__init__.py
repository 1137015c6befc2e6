"""What lies behind one example's score, with its text cleared: a module for each kind of score."""

from workbench.workspace.details.classes import top_scores
from workbench.workspace.details.ngrams import bleu_trace
from workbench.workspace.details.record import explained
from workbench.workspace.details.texts import words_of
from workbench.workspace.details.words import alignment

__all__ = ["alignment", "bleu_trace", "explained", "top_scores", "words_of"]
