"""What thresholds are picked for: a metric to make its best, within any bounds."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Mask
from workbench.core.metrics import one_class
from workbench.core.metrics.hard_labels import Margins
from workbench.errors import WorkbenchError
from workbench.options import number

GOALS = ("macro_f1", "f1", "fbeta", "cost", "precision>=0.9", "recall>=0.9")
OF_NEGATIVES = ("fpr<=0.01", "flagged<=0.1")
OF_REVIEW = {"review_load": "<", "coverage": ">", "covered_accuracy": ">", "remaining_errors": "<"}
SLACK = 1e-12
_SIDES = {"precision": ">", "recall": ">", "fpr": "<", "fnr": "<", "flagged": "<", **OF_REVIEW}
_TERM = rf"(macro_f1|f1|fbeta|cost)\b|({'|'.join(_SIDES)})\s*([<>]=?)\s*((?:\d*[.,])?\d+(?:e-\d+)?\s*%?)"
_GOAL = re.compile(
    rf"(?:(?P<label>.+):)?\s*(?P<terms>(?:(?:{_TERM})(?:\s*(?:,|and\b)\s*|\s*))+)", re.IGNORECASE
)
_FORMS = (
    "Use macro_f1, f1, fbeta, cost, or a bound with X up to 1: precision>=X, recall>=X, fpr<=X, fnr<=X, "
    "flagged<=X, review_load<=X or covered_accuracy>=X. For one class, put LABEL: first."
)


class Bound(NamedTuple):
    metric: str
    side: str
    limit: float

    def __str__(self) -> str:
        return f"{self.metric}{self.side}{self.limit:g}"

    def allows(self, values: Floats | float) -> Mask:
        """An undefined value counts as 0."""
        room = (np.nan_to_num(values) - self.limit) * (1 if ">" in self.side else -1)
        return np.asarray(room >= -SLACK if "=" in self.side else room > SLACK)


@dataclass(frozen=True)
class Goal:
    metric: str = ""  # without one, the bounds say what is wanted: see `aim`
    bounds: tuple[Bound, ...] = ()
    label: str = ""  # the one class whose threshold moves

    @classmethod
    def parse(cls, text: str) -> "Goal":
        if (match := _GOAL.fullmatch(text.strip())) is None:
            raise WorkbenchError("There is no objective {text}.", _FORMS, text=text)
        terms = re.findall(_TERM, match["terms"].lower())
        metrics = [plain for plain, *_ in terms if plain]
        bounds = tuple(Bound(name, side, _share(limit)) for _, name, side, limit in terms if name)
        if metrics[1:] or any(each.limit > 1 or _SIDES[each.metric] not in each.side for each in bounds):
            raise WorkbenchError("There is no objective {text}.", _FORMS, text=text)
        goal = cls("".join(metrics), bounds, (match["label"] or "").strip())
        if goal.is_of_review and (terms[1:] or goal.label):
            raise WorkbenchError(
                "A bound on review is an objective by itself, with no label and no other bound."
            )
        return goal

    def __str__(self) -> str:
        terms = ",".join(filter(None, [self.metric, *map(str, self.bounds)]))
        return f"{self.label}:{terms}" if self.label else terms

    @property
    def is_of_review(self) -> bool:
        return any(each.metric in OF_REVIEW for each in self.bounds)

    def aim(self, has_costs: bool) -> str:
        """A budget of false alarms or flags is there to be spent on recall. Other bounds go with the headline."""
        is_budget = any(each.metric in ("fpr", "flagged") for each in self.bounds)
        return self.metric or ("recall" if is_budget and not has_costs else "headline")

    def holds(self, margins: Margins, size: float) -> Mask:
        met = (each.allows(one_class.SCORES[each.metric].of(margins, size)) for each in self.bounds)
        return np.asarray(np.logical_and.reduce([np.ones(np.shape(margins.hits), bool), *met]))


def _share(typed: str) -> float:
    return round(number(typed.rstrip(" %")) / (100 if "%" in typed else 1), 15)
