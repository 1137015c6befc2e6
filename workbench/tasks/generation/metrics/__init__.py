"""The metrics of text, a module each."""

from workbench.core.metrics import marks
from workbench.tasks.generation.metrics import (
    bertscore,
    bleu,
    chrf,
    cider,
    edits,
    keywords,
    meteor,
    perplexity,
    rouge,
)

_MODULES = (marks, edits, bleu, chrf, rouge, meteor, cider, bertscore, keywords, perplexity)
TEXT_METRICS = tuple(metric for module in _MODULES for metric in module.METRICS)
