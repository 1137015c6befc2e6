"""The data of every lens, as `show --json` carries it."""

from dataclasses import asdict
from typing import Any

from workbench.arrays import defined
from workbench.metrics.ngrams import Gram
from workbench.tasks.generation import Generated
from workbench.workspace.details.characters import character_alignment
from workbench.workspace.details.links import meteor_trace
from workbench.workspace.details.ngrams import bleu_trace
from workbench.workspace.details.similarity import bert_trace
from workbench.workspace.details.subsequence import subsequence
from workbench.workspace.details.surprisal import surprisals
from workbench.workspace.details.words import alignment
from workbench.workspace.examples import Example


def explained(outcome: Generated, example: Example) -> dict[str, Any]:
    task = outcome.task
    record = _compared(outcome, example) if task.is_parallel else {}
    if task.has_bertscore:
        record["bertscore_matches"] = asdict(bert_trace(outcome, example))
    if task.logprobs is not None:
        record["surprisal"] = [
            {"token": each.token, "nats": defined(each.nats)} for each in surprisals(outcome, example)
        ]
    return record


def _compared(outcome: Generated, example: Example) -> dict[str, Any]:
    words, trace, names = (
        alignment(outcome, example),
        bleu_trace(outcome, example),
        list(outcome.task.references),
    )
    common = subsequence(outcome, example)

    def fate(gram: Gram) -> dict[str, str | None]:
        return {
            "fate": "matched" if gram.matched else "clipped" if gram.clipped else "unmatched",
            "reference": None if gram.reference is None else names[gram.reference],
        }

    return {
        "aligned_with": words.reference,
        "alignment": [asdict(pair) for pair in words.pairs],
        "character_alignment": asdict(character_alignment(outcome, example)),
        "bleu_tokens": [asdict(token) for token in trace.tokens],
        "bleu_ngrams": [[fate(gram) for gram in order] for order in trace.grams],
        "bleu_never_produced": {
            name: [each.token for each in tokens if not each.produced]
            for name, tokens in trace.references.items()
        },
        "bleu_matched": trace.matched,
        "bleu_produced": trace.produced,
        "brevity_penalty": trace.brevity_penalty,
        "rougeL_subsequence": asdict(common) | {"common": [list(pair) for pair in common.common]},
        "meteor_links": asdict(meteor_trace(outcome, example)),
    }
