"""What lies behind one example's score: its top probabilities, or its alignments."""

from dataclasses import dataclass

import numpy as np

from workbench.arrays import defined
from workbench.metrics import bleu
from workbench.metrics.edits import Op, align
from workbench.metrics.ngrams import Gram, trace_matches
from workbench.privacy import Cleared
from workbench.tasks.generation import Generated
from workbench.tasks.labelled import Labelled
from workbench.workspace.examples import Example
from workbench.workspace.selection import Selection

_TOP = 5


@dataclass(frozen=True)
class Pair:
    op: Op
    ref: Cleared | None
    hyp: Cleared | None


@dataclass(frozen=True)
class Alignment:
    reference: str  # which of the example's references it is with
    pairs: list[Pair]


@dataclass(frozen=True)
class BleuToken:
    token: Cleared
    longest: int  # the longest matched n-gram that holds it; 0 if it is unmatched or clipped
    clipped: bool


@dataclass(frozen=True)
class BleuTrace:
    tokenizer: str
    tokens: list[BleuToken]
    grams: list[list[Gram]]  # by order, then by first token
    matched: list[int]
    produced: list[int]
    reference_length: int
    brevity_penalty: float


def top_scores(selection: Selection, example: Example) -> list[tuple[Cleared, float | None]]:
    """The likeliest classes, and the gold one wherever it ranks."""
    task = selection.workspace.task
    if not isinstance(task, Labelled) or task.probs is None:
        return []
    scores = task.probs[example.row]
    ranked = dict.fromkeys([*np.argsort(-scores, kind="stable")[:_TOP].tolist(), *task.gold_of(example.row)])
    return [(example.text.placeholders.door.name(task.labels[i]), defined(scores[i])) for i in ranked]


def words_of(outcome: Generated, example: Example, name: str) -> list[str]:
    return outcome.normalizer.one(example.text.raw[name]).split()


def alignment(outcome: Generated, example: Example) -> Alignment:
    text, reference = example.text, outcome.closest_reference(example.row)
    words = {name: words_of(outcome, example, name) for name in (reference, "hypothesis")}
    ref, hyp = (text.tokens(name, each) for name, each in words.items())
    return Alignment(
        reference,
        [
            Pair(
                step.op,
                None if step.ref is None else ref[step.ref],
                None if step.hyp is None else hyp[step.hyp],
            )
            for step in align(*words.values())
        ],
    )


def bleu_trace(outcome: Generated, example: Example) -> BleuTrace:
    task, counts = outcome.task, outcome.counts("bleu", np.array([example.row]))[0]
    raw = {name: outcome.normalizer.one(example.text.raw[name]) for name in (*task.references, "hypothesis")}
    tokens = task.tokenizer.one(raw["hypothesis"])
    grams = trace_matches(tokens, [task.tokenizer.one(raw[name]) for name in task.references], bleu.ORDERS)
    longest = [0] * len(tokens)
    for order, of_order in enumerate(grams, 1):
        for start in (i for i, gram in enumerate(of_order) if gram.matched):
            longest[start : start + order] = [order] * order
    shown = example.text.tokens("hypothesis", tokens)
    return BleuTrace(
        tokenizer=task.tokenizer.name,
        tokens=[
            BleuToken(shown[i], longest[i] * gram.matched, gram.clipped) for i, gram in enumerate(grams[0])
        ],
        grams=grams,
        matched=counts[bleu.MATCHED].tolist(),
        produced=counts[bleu.PRODUCED].tolist(),
        reference_length=int(counts[bleu.REFERENCE_LENGTH]),
        brevity_penalty=float(bleu.brevity_penalty(counts)),
    )
