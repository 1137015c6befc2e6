"""A whole task in one file: a retriever, whose prediction lists documents in order, as in `d2>d1>d3`.

The program has never heard of it. It offers no capability, so every feature must serve it or decline by name.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from rich.text import Text

from workbench.core.column import same_text
from workbench.core.display.detail import plain_detail
from workbench.core.display.tables import Row, Table
from workbench.core.metrics import marks
from workbench.core.metrics.metric import Card, Metric
from workbench.core.metrics.statistics import Sums
from workbench.core.query.fields import Numbers
from workbench.core.task.analysis import Analysis
from workbench.core.task.evidence import Evidence, Fit
from workbench.core.task.registry import Entry
from workbench.core.task.scored import Score, Scored, Settings, Units
from workbench.core.task.task import Task
from workbench.options import as_whole, option

MRR = Metric("mrr", "MRR", "ranks", marks.mean, Card("Listing gold early.", "It sees one right document."))


@dataclass(frozen=True)
class RetrievalOptions:
    depth: int | None = option(as_whole, "N", "How far down the list gold still counts as found.")


@dataclass(frozen=True, kw_only=True)
class RetrievalSettings(Settings):
    depth: int


class Ranked(Scored):
    metric_names = headline = ("mrr",)

    def __init__(self, task, settings):
        self.task, self.settings = task, settings
        self.errors = task.ranks > settings.depth
        self.fields = {"rank": partial(Numbers, task.ranks)}

    def statistics(self, family):
        return Sums(marks.with_counts(1 / self.task.ranks))

    def scores_of(self, rows, every=False):
        return {"rank": self.task.ranks[rows]}

    def units(self):
        return Units("places lost", self.task.ranks - 1)

    def same_answer(self, other):
        return same_text(self.task.run.columns["pred"], other.task.run.columns["pred"])


def by_rank(request):
    counts = np.bincount(request.scored.task.ranks[request.subset.rows])
    return [Row([f"gold at {rank}", f"{n:,}"], f"rank={rank}") for rank, n in enumerate(counts) if n]


class Retrieval(Task):
    metrics = (MRR,)
    scores = {"rank": Score(higher_is_better=False)}
    usual_scores = listed_scores = ("rank",)
    analyses = (Analysis("ranks", by_rank, partial(Table, ["place", "examples"]), view="metrics"),)

    @classmethod
    def evidence(cls, columns, given):
        are_rankings = all(">" in each for each in columns["pred"].strings.to_pylist())
        return Evidence(Fit.CERTAIN if are_rankings else Fit.NONE)

    def __init__(self, run, beside=None):
        super().__init__(run)
        self.settings = RetrievalSettings(depth=run.options.of(RetrievalOptions).depth or 1)
        sides = (run.columns[role].strings.to_pylist() for role in ("gold", "pred"))
        self.ranks = np.array([pred.split(">").index(gold) + 1 for gold, pred in zip(*sides, strict=True)])

    def score(self, settings):
        return Ranked(self, settings)

    def if_fixed(self, subset, family, fixed):
        return Sums(marks.with_counts(np.where(fixed, 1, 1 / self.ranks))).total(subset.mask)

    def same_gold(self, other):
        return same_text(self.run.columns["gold"], other.run.columns["gold"])

    def signature(self, settings):
        return {"depth": str(settings.depth)}

    def detail(self, scored, example, nearby, lens):
        return plain_detail(example, nearby, lambda width: [Text(f"gold is number {example.scores['rank']}")])


ENTRY = Entry(f"{__name__}:Retrieval", f"{__name__}:RetrievalOptions")


def answers(i, is_wrong):
    """The gold and the prediction of example i, for the contract test."""
    gold, other = f"d{i % 3}", f"d{(i + 1) % 3}"
    return {"gold": gold, "pred": f"{other}>{gold}" if is_wrong else f"{gold}>{other}"}
