"""Each token's best match, which BERTScore averages."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from workbench.arrays import Floats, Mask
from workbench.metrics import bertscore
from workbench.privacy import Cleared, own
from workbench.tasks.generation import Generated
from workbench.workspace.details.texts import cut, references_of, scored_text
from workbench.workspace.examples import Example


@dataclass(frozen=True)
class Match:
    token: Cleared  # empty for the later bytes of a character that the model cuts up
    best: int | None  # a position on the other side; None for the mark of its start or end
    cosine: float


@dataclass(frozen=True)
class BertTrace:
    reference: str
    ref: list[Match]
    hyp: list[Match]
    precision: float
    recall: float
    f1: float
    is_cut: bool  # a text is longer than the model can read


def bert_trace(outcome: Generated, example: Example) -> BertTrace:
    names = references_of(outcome, example)
    texts = {name: scored_text(outcome, example, name) for name in (*names, "hypothesis")}
    encoded = dict(zip(texts, outcome.task.encoder.encode(list(texts.values())), strict=True))
    compared = {name: bertscore.compare(encoded[name], encoded["hypothesis"]) for name in names}
    reference, best = max(compared.items(), key=lambda item: item[1].f1)

    def side(name: str, cosines: Floats, other: Mask) -> list[Match]:
        is_text = encoded[name].is_text
        tokens = cut(example.text, name, texts[name], list(compress(encoded[name].ends, is_text)))
        return [
            _match(own(token.strip()), row, other)
            for token, row in zip(tokens, cosines[is_text], strict=True)
        ]

    return BertTrace(
        reference=reference,
        ref=side(reference, best.cosines.T, encoded["hypothesis"].is_text),
        hyp=side("hypothesis", best.cosines, encoded[reference].is_text),
        precision=best.precision,
        recall=best.recall,
        f1=best.f1,
        is_cut=encoded[reference].is_cut or encoded["hypothesis"].is_cut,
    )


def _match(token: Cleared, cosines: Floats, is_text: Mask) -> Match:
    if not is_text.any():
        return Match(token, None, 0.0)
    at = int(cosines.argmax())
    return Match(token, int(np.count_nonzero(is_text[:at])) if is_text[at] else None, float(cosines[at]))
