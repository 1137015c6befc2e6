"""The ways of looking at a generator's example. Each explains one score, token by token."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial

from workbench.arrays import defined
from workbench.core.display.detail import Nearby, cause_lines, metadata_lines, review_lines
from workbench.core.display.figure import Block, Figure
from workbench.core.display.lines import flowed, labelled, named, styled
from workbench.core.display.numbers import metric_value
from workbench.core.example import Example
from workbench.core.text.masking import OTHER_OUTPUT
from workbench.tasks.generation.generator import Generator
from workbench.tasks.generation.lenses import answer, bertscore, bleu, cer, meteor, perplexity, rouge, wer
from workbench.tasks.generation.metrics.ngrams import Gram
from workbench.tasks.generation.scored import Generated

_SHORT_SOURCE = 240  # characters; a longer one would push the output out of sight


@dataclass(frozen=True)
class Lens:
    figure: Callable[[Generated, Example], Figure]  # may load WordNet or a model, so not for the UI thread
    suits: Callable[[Generator], bool] = lambda task: task.is_parallel


def _suits(metric: str, task: Generator) -> bool:
    return task.is_parallel and metric not in task.unsuited


# A run opens with the first that suits it.
LENSES: dict[str, Lens] = {
    "answer": Lens(answer.figure, lambda task: task.grades is not None or not task.is_parallel),
    "both": Lens(wer.both_figure, lambda task: task.is_parallel and bool(task.run.options.against)),
    "WER": Lens(wer.figure, partial(_suits, "wer")),
    "BLEU": Lens(bleu.figure, partial(_suits, "bleu")),
    "CER": Lens(cer.figure),
    "ROUGE": Lens(rouge.figure, partial(_suits, "rougeL")),
    "METEOR": Lens(meteor.figure, partial(_suits, "meteor")),
    "BERTScore": Lens(bertscore.figure, lambda task: task.has_bertscore),
    "perplexity": Lens(perplexity.figure, lambda task: task.logprobs is not None),
}


def lenses_of(task: Generator) -> list[str]:
    names = [name for name, lens in LENSES.items() if lens.suits(task)]
    if task.by_character:
        return sorted(names, key=lambda name: name not in ("answer", "both", "CER"))
    # Perplexity is the only score of a run with neither grades nor references.
    return names[::-1] if task.grades is None and not task.is_parallel else names


def detail(
    scored: Generated, example: Example, nearby: Nearby | None, lens: str, source_first: bool = False
) -> Figure:
    # The cause that was opened leads. The others would push the alignment out of sight.
    opened = [each for each in example.evidence if each.kind == example.listed_for]
    others = [each for each in example.evidence if each not in opened]
    texts, after = example.texts, list[Block]([partial(cause_lines, others)])
    if lens == "answer" and OTHER_OUTPUT in texts:
        label = f"b ({example.other['change']})"
        after.append(partial(labelled, label, styled(texts[OTHER_OUTPUT]), indent=7))
    before: list[Block] = [
        partial(cause_lines, opened),
        partial(review_lines, example),
        scorer_lines(scored, example),
    ]
    # Without an output, the text is what perplexity shows token by token.
    if lens != "answer" and "text" in texts and "hypothesis" in texts:
        is_first = source_first and len(texts["text"]) <= _SHORT_SOURCE
        (before if is_first else after).append(partial(labelled, "src", styled(texts["text"])))
    after.append(partial(metadata_lines, example, but="explanation" if lens == "answer" else ""))
    figure = LENSES[lens].figure(scored, example)
    return figure.between(before, [*after, *(nearby.blocks if nearby else ())])


def scorer_lines(scored: Generated, example: Example) -> Block:
    """What the user's own scores give the example."""
    given = [name for name in scored.task.scorers if name in example.scores]
    return partial(flowed, [named(name, metric_value(name, example.scores[name])) for name in given])


def explained(scored: Generated, example: Example) -> dict[str, object]:
    """The data of every lens, as `show --json` carries it."""
    task = scored.task
    record = _compared(scored, example) if task.is_parallel else {}
    if task.has_bertscore:
        record["bertscore_matches"] = asdict(bertscore.bert_trace(scored, example))
    if task.logprobs is not None:
        tokens = perplexity.surprisals(scored, example)
        record["surprisal"] = [{"token": each.token, "nats": defined(each.nats)} for each in tokens]
    return record


def _compared(scored: Generated, example: Example) -> dict[str, object]:
    words, trace = wer.alignment(scored, example), bleu.bleu_trace(scored, example)
    common, names = rouge.subsequence(scored, example), list(scored.task.references)

    def fate(gram: Gram) -> dict[str, str | None]:
        return {
            "fate": "matched" if gram.matched else "clipped" if gram.clipped else "unmatched",
            "reference": None if gram.reference is None else names[gram.reference],
        }

    return {
        "aligned_with": words.reference,
        "alignment": [asdict(pair) for pair in words.pairs],
        "character_alignment": asdict(cer.character_alignment(scored, example)),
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
        "meteor_links": asdict(meteor.meteor_trace(scored, example)),
    }
