"""What became of each n-gram in BLEU's counts."""

from dataclasses import dataclass

import numpy as np

from workbench.metrics import bleu
from workbench.metrics.ngrams import Gram, trace_matches
from workbench.privacy import Cleared
from workbench.tasks.generation import Generated
from workbench.workspace.details.texts import references_of
from workbench.workspace.examples import Example


@dataclass(frozen=True)
class BleuToken:
    token: Cleared
    longest: int  # the longest matched n-gram that holds it; 0 if it is unmatched or clipped
    clipped: bool


@dataclass(frozen=True)
class ReferenceToken:
    token: Cleared
    produced: bool  # anywhere in the output


@dataclass(frozen=True)
class BleuTrace:
    tokenizer: str
    tokens: list[BleuToken]
    grams: list[
        list[Gram]
    ]  # by order, then by first token; a gram's reference is a position among all the run's
    references: dict[str, list[ReferenceToken]]
    matched: list[int]
    produced: list[int]
    reference_length: int
    brevity_penalty: float


def bleu_trace(outcome: Generated, example: Example) -> BleuTrace:
    task, counts = outcome.task, outcome.counts("bleu", np.array([example.row]))[0]
    cut = {
        name: task.tokenizer.one(outcome.normalizer.one(example.text.raw[name]))
        for name in (*task.references, "hypothesis")
    }
    tokens, vocabulary = cut["hypothesis"], set(cut["hypothesis"])
    grams = trace_matches(tokens, [cut[name] for name in task.references], bleu.ORDERS)
    longest = [0] * len(tokens)
    for order, of_order in enumerate(grams, 1):
        for start in (i for i, gram in enumerate(of_order) if gram.matched):
            longest[start : start + order] = [order] * order
    shown = {name: example.text.tokens(name, each) for name, each in cut.items()}
    return BleuTrace(
        tokenizer=task.tokenizer.name,
        tokens=[
            BleuToken(shown["hypothesis"][i], longest[i] * gram.matched, gram.clipped)
            for i, gram in enumerate(grams[0])
        ],
        grams=grams,
        references={
            name: [ReferenceToken(shown[name][i], token in vocabulary) for i, token in enumerate(cut[name])]
            for name in references_of(outcome, example)
        },
        matched=counts[bleu.MATCHED].tolist(),
        produced=counts[bleu.PRODUCED].tolist(),
        reference_length=int(counts[bleu.REFERENCE_LENGTH]),
        brevity_penalty=float(bleu.brevity_penalty(counts)),
    )
