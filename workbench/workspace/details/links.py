"""The links between words that METEOR counts."""

from dataclasses import dataclass

from workbench.metrics import meteor
from workbench.privacy import Cleared
from workbench.tasks.generation import Generated
from workbench.workspace.details.texts import references_of
from workbench.workspace.examples import Example


@dataclass(frozen=True)
class Link:
    ref: int
    hyp: int
    kind: meteor.Kind
    starts_chunk: bool


@dataclass(frozen=True)
class MeteorTrace:
    reference: str
    ref: list[Cleared]
    hyp: list[Cleared]
    links: list[Link]
    penalty: float
    score: float


def meteor_trace(outcome: Generated, example: Example) -> MeteorTrace:
    task, names = outcome.task, references_of(outcome, example)
    cut = {
        name: task.tokenizer.one(outcome.normalizer.one(example.text.raw[name]))
        for name in (*names, "hypothesis")
    }
    lower = {name: [token.lower() for token in tokens] for name, tokens in cut.items()}
    linked = {name: meteor.link(lower[name], lower["hypothesis"], task.has_wordnet) for name in names}
    name, best = max(linked.items(), key=lambda item: item[1].score)
    starts = set(best.chunk_starts)
    return MeteorTrace(
        reference=name,
        ref=example.text.tokens(name, cut[name]),
        hyp=example.text.tokens("hypothesis", cut["hypothesis"]),
        links=[Link(j, i, best.kinds.get(i, "exact"), i in starts) for i, j in sorted(best.partners.items())],
        penalty=best.penalty,
        score=best.score,
    )
