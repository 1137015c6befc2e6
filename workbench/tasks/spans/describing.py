"""An example's spans and errors in words, for lists, causes and exports."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.arrays import defined
from workbench.core import query
from workbench.core.example import Entry, Example
from workbench.redaction import SafeText, one_line, trusted
from workbench.redaction.pseudonyms import masked
from workbench.tasks.spans.fields import cell_query
from workbench.tasks.spans.matching import BOUNDARY, CORRECT, KINDS, MISSED, OUTCOMES, SPURIOUS
from workbench.tasks.spans.tagger import SpanDecisions

WORDS = ("right", "wrong type", "boundary", "type and boundary", "missed", "spurious")
_LONGEST, _BRIEF = 40, 3


class Placed(NamedTuple):
    """A span of one example. Its offsets count the characters of the text, if the run has one."""

    start: int
    end: int
    type: SafeText
    score: float | None
    outcome: int


def placed(scored: SpanDecisions, example: Example, side: str) -> dict[int, Placed]:
    """The spans of one side, by their places in the run."""
    corpus, outcomes, errors = scored.task.corpus, scored.outcomes, scored.outcomes.errors
    places = np.array(
        [at for at in corpus.sides[side].of_row(example.row) if side == "gold" or outcomes.is_kept[at]],
        np.int64,
    )
    spans, name = (
        corpus.sentences.in_characters(corpus.sides[side].take(places)),
        example.text.placeholders.redactor.name,
    )
    kinds = {int(getattr(errors, side)[unit]): int(errors.kinds[unit]) for unit in errors.of_row(example.row)}
    parts = zip(
        places.tolist(), spans.starts.tolist(), spans.ends.tolist(), spans.types, spans.scores, strict=True
    )
    return {
        at: Placed(start, end, name(corpus.types[label]), defined(score), kinds.get(at, CORRECT))
        for at, start, end, label, score in parts
    }


def described(scored: SpanDecisions, example: Example, errors: Sequence[int]) -> list[str]:
    found, said = scored.outcomes.errors, []
    golds, preds = (placed(scored, example, side) for side in ("gold", "pred"))

    def quoted(span: Placed) -> str:
        words = one_line(example.text.part("text", *span[:2])) if scored.task.corpus.has_words else ""
        return (
            f"“{words if len(words) <= _LONGEST else words[:_LONGEST] + '…'}”"
            if words
            else f"at {span.start}"
        )

    for error in errors:
        gold, pred, kind = golds.get(found.gold[error]), preds.get(found.pred[error]), found.kinds[error]
        if gold is None or pred is None:
            span = golds[found.gold[error]] if kind == MISSED else preds[found.pred[error]]
            said.append(f"{'missed' if kind == MISSED else 'spurious'} {span.type} {quoted(span)}")
        elif kind == BOUNDARY:
            said.append(f"{gold.type} {quoted(gold)}→{quoted(pred)}")
        else:
            said.append(
                f"{gold.type}→{pred.type} {quoted(gold)}" + (f"→{quoted(pred)}" if kind > BOUNDARY else "")
            )
    return said


def is_asked_for(scored: SpanDecisions, example: Example, unit: int) -> bool:
    """Whether the list's query names this error, by its cell, its cause or its words."""
    outcomes, kind = scored.outcomes, scored.outcomes.errors.kinds[unit]
    terms = [
        cell_query(outcomes, outcomes.gold_types[unit], outcomes.pred_types[unit], scored.task.policy),
        *(f"{field}={KINDS[kind]}" for field in ("cause", "span")),
    ]
    if "_entity" in example.listed_by and kind in (MISSED, SPURIOUS):
        side = "gold" if kind == MISSED else "pred"
        words = scored.task.corpus.words[side][getattr(outcomes.errors, side)[unit]].as_py()
        terms += [query.term(f"{KINDS[kind]}_entity", each) for each in (words, masked(words))]
    return any(f" {each} " in f" {example.listed_by} " for each in terms)


def in_brief(scored: SpanDecisions, example: Example) -> SafeText:
    """The first few errors, led by those that the list is of."""
    errors = sorted(
        scored.outcomes.errors.of_row(example.row)[:200],
        key=lambda unit: not is_asked_for(scored, example, unit),
    )
    said, count = described(scored, example, errors[:_BRIEF]), len(scored.outcomes.errors.of_row(example.row))
    return trusted("; ".join(said) + (f" +{count - len(said):,}" if count > len(said) else ""))


def entries(scored: SpanDecisions, example: Example, side: str, with_texts: bool) -> list[Entry]:
    """As spaCy writes spans, so that an export opens as a run again."""
    return [
        {
            "start": each.start,
            "end": each.end,
            "label": each.type,
            **(
                {"text": example.text.part("text", *each[:2])}
                if with_texts and scored.task.corpus.has_words
                else {}
            ),
            **({"score": each.score} if side == "pred" and scored.task.has_scores else {}),
            "outcome": trusted(OUTCOMES[each.outcome]),
        }
        for each in placed(scored, example, side).values()
    ]
