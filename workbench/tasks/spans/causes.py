"""Why a tagger's spans go wrong. A unit is one error: a pair of spans that differ, or one span with no partner."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Ints, Mask, mask_at
from workbench.core.column import to_mask
from workbench.core.display.numbers import percent
from workbench.core.example import Example
from workbench.core.query.syntax import term
from workbench.core.task.diagnosis import GENERAL_CAUSES, UNEXPLAINED, Diagnosis, Explanation, Item, by_size
from workbench.core.task.surroundings import fails_more
from workbench.redaction import Redactor
from workbench.tasks.spans.corpus import OTHER_TYPE, SAME_TYPE, UNSEEN
from workbench.tasks.spans.describing import WORDS, described
from workbench.tasks.spans.entities import commonest
from workbench.tasks.spans.matching import KINDS, MISSED, SPURIOUS
from workbench.tasks.spans.mending import totals_if_mended
from workbench.tasks.spans.tagger import SpanDecisions

NEVER_SEEN, SEEN_OTHERWISE = "never-seen", "seen-with-another-type"
SPAN_CAUSES = {
    SEEN_OTHERWISE: Explanation(
        "Seen in training with another type",
        "Training has these words as entities, but never with gold's type.",
        "Check that both sets follow one guideline, or add examples where the context decides the type.",
    ),
    NEVER_SEEN: Explanation(
        "Entity never seen in training",
        "No training span has these words.",
        "Add more varied entities to training, or give the model a list of names.",
    ),
    "wrong-type": Explanation(
        "Wrong type",
        "The span has the right words and another type.",
        "Write down the rule that tells these types apart, and check gold against it.",
    ),
    "boundary": Explanation(
        "Wrong boundary",
        "The span has the right type, and starts or ends elsewhere.",
        "Settle what belongs inside a span, and check that training agrees.",
    ),
    "type-and-boundary": Explanation(
        "Wrong type and boundary",
        "The span overlaps gold's, with another type and other ends.",
        "Read them for entities that lie inside others, and add examples of those.",
    ),
    "missed": Explanation(
        "Missed",
        "These gold spans have no predicted span of their own.",
        "Add training examples with entities like them.",
    ),
    "spurious": Explanation(
        "Spurious",
        "These predicted spans have no gold span of their own.",
        "Check whether gold overlooks them. If not, add training examples where such words are no entity.",
    ),
    UNEXPLAINED: GENERAL_CAUSES[UNEXPLAINED],
}
TOKEN_CAUSES = {
    SEEN_OTHERWISE: Explanation(
        "Seen in training with another tag",
        "Training has these words, but never with gold's tag.",
        "Check that both sets follow one guideline, or add examples where the context decides the tag.",
    ),
    NEVER_SEEN: Explanation(
        "Word never seen in training",
        "No tagged token in training is this word.",
        "Add more varied text to training, or features of the word's spelling.",
    ),
    "wrong-type": Explanation(
        "Wrong tag", "The token has another tag.", "Write down the rule that tells these tags apart."
    ),
    **{kind: SPAN_CAUSES[kind] for kind in ("missed", "spurious", UNEXPLAINED)},
}
_NAMED = 3
_NO_WORSE = "They do not clearly fail more than seen ones, so more names alone may not help. Read them."


def diagnose(scored: SpanDecisions, errors: Mask) -> Diagnosis:
    task, found = scored.task, scored.outcomes.errors
    chosen = np.flatnonzero(errors[found.rows])
    fits = {kind: found.kinds[chosen] == code for code, kind in enumerate(KINDS)}
    notes = []
    if (seen := task.corpus.seen) is not None:
        of_gold = np.append(seen["gold"], SAME_TYPE)[found.gold[chosen]]
        fits |= {SEEN_OTHERWISE: of_gold == OTHER_TYPE, NEVER_SEEN: of_gold == UNSEEN}
    elif task.corpus.has_words:
        lack = "Pass --train FILE" if task.run.train is None else "Give --train a file with its gold tags"
        notes = [f"{lack} to find the {'words' if task.is_by_token else 'entities'} that training never had."]
    return Diagnosis(
        scored.units().name,
        found.rows[chosen],
        [SpanCause(kind, fits[kind], scored, chosen) for kind in task.causes if kind in fits],
        lambda subset, family, units: totals_if_mended(subset, family, mask_at(chosen[units], len(found))),
        notes,
    )


def _counted(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts)


@dataclass(eq=False, repr=False)
class SpanCause:
    kind: str
    fits: Mask
    scored: SpanDecisions
    chosen: Ints  # the place among the run's errors of each unit of the diagnosis

    def explain(self, units: Ints, redactor: Redactor) -> Explanation:
        general, errors = self.scored.task.causes[self.kind], self.chosen[units]
        types = self._types(errors, redactor)
        title = f"{general.title}: {', '.join(name for name, _ in types[:2])}{', …' if types[2:] else ''}"
        said = [general.reason, f"By type: {_counted(types[:_NAMED])}."]
        remedy = general.remedy
        if self.kind in (NEVER_SEEN, SEEN_OTHERWISE):
            title, (rates, is_worse) = general.title, self._rates()
            said = [general.reason, rates, f"By kind of error: {_counted(self._outcomes(errors))}."]
            remedy = remedy if is_worse else _NO_WORSE
        elif self.kind == "boundary":
            said = [self._boundaries(errors), said[1]]
        elif self.kind in ("missed", "spurious"):
            said += self._unpaired(errors)
        return Explanation(title, " ".join([*said, *self._quotes(errors, redactor)]), remedy)

    def _types(self, errors: Ints, redactor: Redactor) -> list[tuple[str, int]]:
        outcomes, labels = self.scored.outcomes, self.scored.task.labels
        pairs, counts = np.unique(
            [outcomes.gold_types[errors], outcomes.pred_types[errors]], axis=1, return_counts=True
        )
        is_by_gold = self.kind in (NEVER_SEEN, SEEN_OTHERWISE)
        named: Counter[str] = Counter()
        for pair, count in zip(pairs.T.tolist(), counts.tolist(), strict=True):
            sides = dict.fromkeys(at for at in pair[: 1 if is_by_gold else 2] if at < len(labels))
            named["→".join(redactor.name(labels[at]) for at in sides)] += count
        return named.most_common()

    def _outcomes(self, errors: Ints) -> list[tuple[str, int]]:
        return Counter(
            WORDS[kind] for kind in self.scored.outcomes.errors.kinds[errors].tolist()
        ).most_common()

    def _rates(self) -> tuple[str, bool]:
        """How such spans fare beside those that were seen, and whether that is clearly worse."""
        seen, is_found = (self.scored.task.corpus.seen or {})["gold"], self.scored.outcomes.is_found
        these, usual = (
            is_found[seen == each] for each in (UNSEEN if self.kind == NEVER_SEEN else OTHER_TYPE, SAME_TYPE)
        )
        said = f"It gets {percent(these.mean())} of such spans right"
        if not len(usual):
            return f"{said}.", True
        is_worse = fails_more(int((~these).sum()), len(these), max(1, int((~usual).sum())) / (len(usual) + 1))
        return f"{said}, and {percent(usual.mean())} of those seen.", is_worse

    def _boundaries(self, errors: Ints) -> str:
        corpus, found = self.scored.task.corpus, self.scored.outcomes.errors
        gold, pred = corpus.gold.take(found.gold[errors]), corpus.pred.take(found.pred[errors])
        short = int(((pred.starts >= gold.starts) & (pred.ends <= gold.ends)).sum())
        long = int(((pred.starts <= gold.starts) & (pred.ends >= gold.ends)).sum())
        shapes = Counter({"too short": short, "too long": long, "shifted": len(errors) - short - long})
        said = f"The type is right, and the span is {_counted((+shapes).most_common())}."
        if corpus.has_words:
            sides = (corpus.words[side].take(getattr(found, side)[errors]) for side in ("gold", "pred"))
            bare = (pc.replace_substring_regex(each, r"[^\pL\pN]", "") for each in sides)
            if count := int(to_mask(pc.equal(*bare)).sum()):
                said += f" In {count:,}, only punctuation or a space differs."
        return said

    def _unpaired(self, errors: Ints) -> list[str]:
        """One span may have been split, or two joined, and then one part is left without a partner."""
        task, outcomes, overlaps = self.scored.task, self.scored.outcomes, self.scored.task.corpus.overlaps
        is_kept, said = outcomes.is_kept[overlaps.pred], []
        if self.kind == "missed":
            places = outcomes.errors.gold[errors]
            if count := int(np.isin(places, overlaps.gold[is_kept]).sum()):
                said.append(f"In {count:,}, a predicted span runs over it and another.")
            if count := int((overlaps.answers[places] >= 0).sum()):
                said.append(f"In {count:,}, the right span is under the threshold.")
            return said
        places = outcomes.errors.pred[errors]
        if count := int(np.isin(places, overlaps.pred).sum()):
            said.append(f"In {count:,}, it is a further piece of a gold span.")
        if count := int(task.is_stray[places].sum()):
            said.append(f"In {count:,}, it opens with a stray I- tag.")
        return said

    def _quotes(self, errors: Ints, redactor: Redactor) -> list[str]:
        side = "pred" if self.kind == KINDS[SPURIOUS] else "gold"
        found = commonest(
            self.scored.task, side, getattr(self.scored.outcomes.errors, side)[errors], redactor, _NAMED
        )
        repeated = [
            (f"“{each.shown}”", len(each.places)) for each in found if each.shown and len(each.places) > 1
        ]
        return [f"Most often {_counted(repeated)}."] if repeated else []

    def evidence(self, units: Ints, example: Example) -> str:
        errors, corpus = self.chosen[units].tolist(), self.scored.task.corpus
        said = described(self.scored, example, errors)
        if self.kind == SEEN_OTHERWISE and corpus.training:
            name = example.text.placeholders.redactor.name
            for i, error in enumerate(errors):
                types = corpus.training.types_of(
                    corpus.words["gold"].take([self.scored.outcomes.errors.gold[error]])
                )
                said[i] += f", in training {_counted((name(each), count) for each, count in types[:2])}"
        return "; ".join(said)

    def items(self, units: Ints, redactor: Redactor) -> list[Item]:
        """The types that need more data."""
        task, found = self.scored.task, []
        if self.kind in (NEVER_SEEN, KINDS[MISSED]):
            for label, some in by_size(self.scored.outcomes.gold_types[self.chosen], units):
                name, counts = task.labels[label], task.training_counts
                asked = f"cause={self.kind} {term('false_negative', redactor.policy.pseudonym(name))}"
                found.append(
                    Item(redactor.name(name), asked, some, (), None if counts is None else int(counts[label]))
                )
        return found
