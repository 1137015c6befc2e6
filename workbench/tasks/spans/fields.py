"""What a tagger's run adds to queries. An example matches if any of its spans does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints, Mask, mask_at
from workbench.core import query
from workbench.core.column import Column
from workbench.core.query.fields import ColumnValues, Field, Labels, Numbers, Sets
from workbench.core.query.occurrences import Lazy
from workbench.core.query.syntax import Value
from workbench.core.task.scored import Fields
from workbench.redaction.policy import Policy
from workbench.tasks.labels.labelled import Labelled
from workbench.tasks.spans.corpus import SEEN
from workbench.tasks.spans.matching import (
    BOUNDARY,
    CORRECT,
    KINDS,
    MISSED,
    OUTCOMES,
    SPURIOUS,
    TYPE_AND_BOUNDARY,
    WRONG_TYPE,
)
from workbench.tasks.spans.outcomes import Outcomes

OF_ANSWERS = ("entity", "span_length", "seen")


@dataclass(frozen=True)
class OfSpans:
    size: int
    rows: Ints
    field: Field  # with a value for each of `rows`

    def compare(self, operator: str, value: Value) -> Mask:
        return mask_at(self.rows[self.field.compare(operator, value)], self.size)

    def sort_key(self) -> Floats:
        key = np.full(self.size, np.nan)
        np.fmax.at(key, self.rows, self.field.sort_key())
        return key

    def choices(self) -> Sequence[str]:
        return self.field.choices()


def cell_query(outcomes: Outcomes, gold: int, pred: int, policy: Policy, is_right: bool = False) -> str:
    """The query for a cell of the matrix. One past the last type stands for none."""
    names = [
        policy.pseudonym(outcomes.corpus.types[at]) for at in (gold, pred) if at < len(outcomes.corpus.types)
    ]
    if len(names) == 1:
        return query.term("missed" if gold < pred else "spurious", names[0])
    if gold != pred:
        return query.term("mistyped", ":".join(names))
    return query.term("found" if is_right else "boundary", names[0])


def of(outcomes: Outcomes, mistakes: Ints, task: Labelled) -> tuple[Fields, Fields]:
    """The usual fields, and those that give way to a column of the same name."""
    corpus, errors = outcomes.corpus, outcomes.errors
    gold, pred, size = corpus.gold, corpus.pred, corpus.size

    def of_errors(kind: int) -> tuple[Ints, Ints]:
        types = outcomes.pred_types if kind == SPURIOUS else outcomes.gold_types
        return errors.rows[errors.kinds == kind], types[errors.kinds == kind]

    def by_type(find: Callable[[], tuple[Ints, Ints]]) -> Callable[[], Field]:
        held = cache(find)
        return lambda: Sets(
            lambda at: mask_at(held()[0][held()[1] == at], size), task.labels, task.find, task.policy
        )

    def mistyped() -> Field:
        wrong = np.isin(errors.kinds, (WRONG_TYPE, TYPE_AND_BOUNDARY))
        pairs, codes = np.unique(
            [outcomes.gold_types[wrong], outcomes.pred_types[wrong]], axis=1, return_inverse=True
        )
        names = [
            ":".join(task.policy.pseudonym(corpus.types[at]) for at in pair) for pair in pairs.T.tolist()
        ]
        return OfSpans(
            size, errors.rows[wrong], _texts(pa.array(names, pa.large_string()).take(codes.ravel()), False)
        )

    def words(side: str, kind: int) -> Field:
        places = getattr(errors, side)[errors.kinds == kind]
        return OfSpans(size, corpus.sides[side].rows[places], _texts(corpus.words[side].take(places)))

    def both(make: Callable[[Ints], Field], values: dict[str, Ints]) -> Field:
        rows = np.concatenate([gold.rows, pred.rows[outcomes.is_kept]])
        return OfSpans(size, rows, make(np.concatenate([values["gold"], values["pred"][outcomes.is_kept]])))

    def outcome() -> Field:
        rows = [errors.rows[errors.kinds == kind] for kind in range(len(KINDS))]
        rows[CORRECT] = gold.rows[outcomes.is_found]
        known = {name: i for names in (KINDS, OUTCOMES) for i, name in enumerate(names)}
        return Sets(lambda kind: mask_at(rows[kind], size), KINDS, known.get, Policy())

    def entity() -> Field:
        said = pa.concat_arrays([corpus.words["gold"], corpus.words["pred"]])
        places = {"gold": np.arange(len(gold)), "pred": len(gold) + np.arange(len(pred))}
        return both(lambda at: _texts(said.take(at), False), places)

    def seen() -> Field:
        return both(lambda codes: Labels(codes, SEEN, lambda name: None, Policy()), corpus.seen or {})

    usual: dict[str, Callable[[], Field]] = {
        "gold": by_type(lambda: (gold.rows, gold.types)),
        "pred": by_type(lambda: (pred.rows[outcomes.is_kept], pred.types[outcomes.is_kept])),
        "span": partial(Lazy, cache(outcome)),
        "missed": by_type(partial(of_errors, MISSED)),
        "spurious": by_type(partial(of_errors, SPURIOUS)),
        "boundary": by_type(partial(of_errors, BOUNDARY)),
        "mistyped": partial(Lazy, cache(mistyped)),
        "found": by_type(lambda: (gold.rows[outcomes.is_found], gold.types[outcomes.is_found])),
        "mistakes": partial(Numbers, mistakes),
        "false_negative": by_type(lambda: (errors.rows, outcomes.gold_types)),
        "false_positive": by_type(lambda: (errors.rows, outcomes.pred_types)),
    }
    slow: dict[str, Callable[[], Field]] = {"span_length": lambda: both(Numbers, corpus.lengths)}
    if corpus.has_words:
        slow |= {
            "missed_entity": partial(words, "gold", MISSED),
            "spurious_entity": partial(words, "pred", SPURIOUS),
        }
        slow |= {"seen": seen} if corpus.training else {}
    rare = {"entity": partial(Lazy, cache(entity))} if corpus.has_words else {}
    return usual | {name: partial(Lazy, cache(make)) for name, make in slow.items()}, rare


def _texts(values: pa.Array, is_exact: bool = True) -> Field:
    return ColumnValues(Column("", pa.chunked_array([values]), ""), is_prose=True, is_exact=is_exact)


PHRASES = {
    "gold": "with a gold {} span",
    "pred": "with a predicted {} span",
    "found": "with a {} span that is right",
    "missed": "with a missed {} span",
    "spurious": "with a spurious {} span",
    "boundary": "with a {} span whose ends are wrong",
    "mistyped": "with a span of the wrong type ({})",
    "false_negative": "with a gold {} span that was not found",
    "false_positive": "with a wrong {} span",
    "missed_entity": "where “{}” is missed",
    "spurious_entity": "where “{}” is wrongly marked",
    "span_length": "with a span of length {}",
}
