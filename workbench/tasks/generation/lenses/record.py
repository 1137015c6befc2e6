"""The data of every lens, as `show --json` carries it."""

from dataclasses import asdict

from workbench.arrays import defined
from workbench.core.example import Example
from workbench.tasks.generation.lenses.bertscore import bert_trace
from workbench.tasks.generation.lenses.bleu import bleu_trace
from workbench.tasks.generation.lenses.cer import character_alignment
from workbench.tasks.generation.lenses.meteor import meteor_trace
from workbench.tasks.generation.lenses.perplexity import surprisals
from workbench.tasks.generation.lenses.rouge import subsequence
from workbench.tasks.generation.lenses.wer import alignment
from workbench.tasks.generation.metrics.ngrams import Gram
from workbench.tasks.generation.scored import Generated


def explained(scored: Generated, example: Example) -> dict[str, object]:
    task = scored.task
    record = _compared(scored, example) if task.is_parallel else {}
    if task.has_bertscore:
        record["bertscore_matches"] = asdict(bert_trace(scored, example))
    if task.logprobs is not None:
        record["surprisal"] = [
            {"token": each.token, "nats": defined(each.nats)} for each in surprisals(scored, example)
        ]
    return record


def _compared(scored: Generated, example: Example) -> dict[str, object]:
    words, trace, names = (
        alignment(scored, example),
        bleu_trace(scored, example),
        list(scored.task.references),
    )
    common = subsequence(scored, example)

    def fate(gram: Gram) -> dict[str, str | None]:
        return {
            "fate": "matched" if gram.matched else "clipped" if gram.clipped else "unmatched",
            "reference": None if gram.reference is None else names[gram.reference],
        }

    return {
        "aligned_with": words.reference,
        "alignment": [asdict(pair) for pair in words.pairs],
        "character_alignment": asdict(character_alignment(scored, example)),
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
        "meteor_links": asdict(meteor_trace(scored, example)),
    }
