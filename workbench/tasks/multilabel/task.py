"""The multi-label task: what it declares, on top of its decisions."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Self

import numpy as np

from workbench.arrays import Floats, Mask
from workbench.core.example import NO_LABEL
from workbench.core.metrics import hard_labels
from workbench.core.metrics.statistics import Sums
from workbench.core.run import Columns
from workbench.core.task.analysis import Analysis, Check, Output, Request
from workbench.core.task.capabilities import CONFUSIONS
from workbench.core.task.diagnosis import Diagnosis, Known
from workbench.core.task.evidence import Evidence, Given
from workbench.core.task.scored import Picked, Score
from workbench.core.task.subset import Subset
from workbench.core.task.task import Totals
from workbench.progress import Progress
from workbench.redaction.pseudonyms import review_key
from workbench.tasks.labels import ranking
from workbench.tasks.labels.labelled import LabelSettings
from workbench.tasks.labels.per_class import classes_table, per_class, weak_classes
from workbench.tasks.labels.task import LABEL_TAGS, by_chance
from workbench.tasks.multilabel import recognition
from workbench.tasks.multilabel.causes import diagnose
from workbench.tasks.multilabel.decisions import LabelDecisions, LabelSetClassifier, LabelTuner
from workbench.tasks.multilabel.label_sets import ACCURACY, HAMMING_LOSS, LabelSets, set_marks
from workbench.tasks.multilabel.swaps import swaps, swaps_matrix, swaps_table

_SWAPS = Analysis("swaps", swaps, swaps_table, key="confusions", top=2000)


class Multilabel(LabelSetClassifier):
    metrics = (ACCURACY, *hard_labels.AVERAGED, HAMMING_LOSS, *ranking.METRICS)
    reads = "sets of labels"
    takes_label_sets = True
    tuner = LabelTuner
    starter_tags = LABEL_TAGS | {"near-label": "A closely related label came in place of the right one."}
    scores = {"mistakes": Score(higher_is_better=False)}
    usual_scores = ("grade", "mistakes")
    field_phrases = {"missed": "with {} missed", "extra": "with {} added"}
    margins = {"mistakes": 0.0}
    checks = (Check(weak_classes, metric="macro_f1"),)
    analyses = (
        Analysis("labels", per_class, classes_table, "matrix", hints=["threshold-class", "best"]),
        Analysis("in place of", swaps, swaps_matrix, "matrix"),
    )

    @classmethod
    def interpreted(cls, columns: Columns, given: Given) -> Columns:
        return recognition.interpreted(columns, given)

    @classmethod
    def evidence(cls, columns: Columns, given: Given) -> Evidence:
        return recognition.evidence(columns, given)

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        self.offer(CONFUSIONS, [_SWAPS])

    def stored_correction(self, typed: str) -> str:
        """The review file's form of labels that are typed with commas between them."""
        names = [] if typed == NO_LABEL else [typed] if self.find(typed) is not None else typed.split(",")
        keys = [review_key(self.labels[self.label_named(name)]) for name in names]
        return json.dumps(keys, ensure_ascii=False)

    def if_fixed(self, subset: Subset[LabelDecisions], family: str, fixed: Mask) -> Floats:
        sets = LabelSets(self.gold, np.where(fixed[:, None], self.gold, subset.scored.pred))
        statistics = sets if family == "cells" else Sums(set_marks(sets.mistakes(), len(self.labels)))
        return self.total(statistics, subset.mask)

    def diagnose(
        self, scored: LabelDecisions, errors: Mask, known: Known | None, progress: Progress
    ) -> Diagnosis:
        return diagnose(scored, errors, known, progress)

    def baselines(
        self, subset: Subset[LabelDecisions], families: set[str], progress: Progress
    ) -> dict[str, Totals]:
        gold, n = np.split(subset.totals("cells"), 3)[1], subset.weight or 1
        shares = gold / n
        # Most labels are absent from most examples, so the commonest label alone says more than none at all.
        majority = 1.0 * ((shares >= 0.5) | (np.arange(len(gold)) == gold.argmax()))
        found: dict[str, Totals] = {}
        for kind, guessed in (("majority", majority), ("random", shares)):
            all_right = np.ones(subset.n)
            for label, column in enumerate(self.gold.T):
                all_right *= np.where(column[subset.rows], guessed[label], 1 - guessed[label])
            wrong = (shares * (1 - guessed) + (1 - shares) * guessed)[:-1].mean()
            cells = np.concatenate([gold * guessed, gold, n * guessed])
            right = subset.summed(all_right, subset.rows) / n
            found[kind] = {"cells": cells, "sets": np.array([right, wrong, 1])}
        found["random"]["ranking"] = by_chance(shares[:-1])
        return found

    def meaningless(self, subset: Subset[LabelDecisions], picked: Picked) -> Collection[str]:
        """A label that every example was picked to have is never a false alarm, or never missed."""
        if picked.by_outcome:
            return self.metrics_of(["sets", "cells", "ranking"])
        margins = hard_labels.Margins.of(subset.counts("cells"))
        sides = {"gold": margins.gold, "pred": margins.predicted}
        is_pinned = any(side in picked.fields and counts.max() == subset.n for side, counts in sides.items())
        return self.metrics_of(["cells", "ranking"]) if is_pinned else ()

    def signature(self, settings: LabelSettings) -> Mapping[str, str]:
        threshold = self.threshold_of(settings, None)
        decided = {"decision": "pred-column"} if threshold is None else {"threshold": repr(threshold)}
        labels = {"labels": str(len(self.labels))}
        return labels | decided | self.shared_signature(settings) | self.tuned_signature(settings)

    def report(self, request: Request[LabelDecisions], names: Sequence[str]) -> list[Output]:
        threshold = Output({"threshold": self.threshold_of(request.scored.settings, None)})
        return [*self.tuning_report(request), self.class_report(request), threshold]

    def same_gold(self, other: Self) -> Mask:
        same = self.gold.sum(axis=1) == other.gold.sum(axis=1)
        for label, place in enumerate(self.places_of(other)):
            same &= other.is_gold(label) == (self.is_gold(place) if place >= 0 else False)
        return np.asarray(same)
