"""The ways of looking at a generator's example. Each explains one score, token by token."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.present.figure import Figure
from workbench.present.lenses import answer, bertscore, bleu, both, cer, meteor, perplexity, rouge, wer
from workbench.tasks.generation import Generated, Generation
from workbench.workspace import Selection
from workbench.workspace.examples import Example


@dataclass(frozen=True)
class Lens:
    figure: Callable[
        [Generated, Example], Figure
    ]  # may load WordNet or a model, so it is not for the UI thread
    suits: Callable[[Generation], bool] = lambda task: task.is_parallel


# A run opens with the first that suits it.
LENSES: dict[str, Lens] = {
    "answer": Lens(answer.figure, lambda task: task.grades is not None or not task.is_parallel),
    "both": Lens(both.figure, lambda task: task.is_parallel and task.is_compared),
    "WER": Lens(wer.figure),
    "BLEU": Lens(bleu.figure),
    "CER": Lens(cer.figure),
    "ROUGE": Lens(rouge.figure),
    "METEOR": Lens(meteor.figure),
    "BERTScore": Lens(bertscore.figure, lambda task: task.has_bertscore),
    "perplexity": Lens(perplexity.figure, lambda task: task.logprobs is not None),
}


def lenses_for(selection: Selection, first: str = "") -> list[str]:
    """The lenses that suit the run, starting from `first`."""
    if not isinstance(outcome := selection.outcome, Generated):
        return []
    task = outcome.task
    names = [name for name, lens in LENSES.items() if lens.suits(task)]
    if task.grades is None and not task.is_parallel:
        names.reverse()  # Perplexity is the only score that such a run has.
    at = names.index(first) if first in names else 0
    return names[at:] + names[:at]
