"""What the review adds up to: tag counts, the random sample, rules, and how far authors agree."""

from collections.abc import Container, Sequence
from itertools import count
from typing import NotRequired, TypedDict

import numpy as np

from workbench.arrays import Mask, defined, ratio
from workbench.core import query
from workbench.core.example import Example
from workbench.core.metrics import hard_labels
from workbench.core.metrics.confusion import Cells
from workbench.core.metrics.intervals import wilson
from workbench.core.query.links import Link
from workbench.core.review_names import FAIL, PASS, opinions
from workbench.core.selection import Selection
from workbench.core.state import State
from workbench.core.task.analysis import Values
from workbench.features.examples.records import examples
from workbench.features.tags.gains import Gains
from workbench.redaction import Redactor, SafeText
from workbench.review.records import DESCRIPTION, RULE

UNREVIEWED = "is:error not is:tagged not is:reviewed"


class TagCount(TypedDict):
    count: int
    errors: int
    share_of_errors: float | None
    if_fixed: Values
    estimated_share: float | None  # of the errors, by the random sample, which `if_fixed` then goes by
    query: Link
    number: NotRequired[int]
    description: NotRequired[SafeText]


class TagCounts(TypedDict):
    n: int
    errors: int
    metrics: Values
    tags: dict[str, TagCount]
    unreviewed: TagCount


class Prevalence(TypedDict):
    count: int
    n: int
    share: float
    interval: list[float]
    query: Link
    metrics: NotRequired[Values]


class SampleCounts(TypedDict):
    query: Link
    seed: int
    population: int
    size: int
    reviewed: int
    ids: list[SafeText]
    tags: dict[str, Prevalence]
    verdicts: dict[str, Prevalence]


class RuleCounts(TypedDict, total=False):
    """What a rule matches. One whose query means nothing in this run has no counts."""

    tag: SafeText
    query: Link
    errors: int
    share_of_errors: float | None
    correct: int
    share_of_correct: float | None


class Agreement(TypedDict):
    tag: SafeText
    authors: list[SafeText]
    n: int
    kappa: float | None
    disagreements: int
    query: Link


def tag_counts(
    selection: Selection, redactor: Redactor, with_unused: bool = False, also: Sequence[str] = ()
) -> TagCounts:
    review, annotations = selection.scope.review, selection.workspace.annotations
    descriptions = annotations.saved(DESCRIPTION)
    names = list(dict.fromkeys([*selection.task.fixable(selection.state.settings), *also]))
    gains = Gains(selection, names)

    def counted(mask: Mask, link: str, tag: str | None = None) -> TagCount:
        errors = selection.among(mask & selection.errors)
        parts = {} if tag is None else gains.parts_with(tag, errors)
        is_by_eye = tag is not None and tag not in annotations.saved(RULE)
        estimate = gains.estimate(errors, parts) if is_by_eye else None
        return {
            "count": int(selection.among(mask).sum()),
            "errors": int(errors.sum()),
            "share_of_errors": defined(ratio(errors.sum(), selection.error_count)),
            "if_fixed": gains.if_fixed(errors, parts) if estimate is None else estimate.if_fixed,
            "estimated_share": None if estimate is None else estimate.share,
            "query": Link(link, redactor),
        }

    tags: dict[str, TagCount] = {}
    for number, (tag, rows) in enumerate(review.tagged().items(), 1):
        found = counted(review.mask_of(rows), query.term("tag", tag), tag)
        if found["count"] or with_unused:
            found["number"], found["description"] = number, redactor.text(descriptions.get(tag, ""))
            tags[_distinct(redactor.text(tag), tags)] = found

    def rank(tag: str) -> tuple[float, int]:
        cost_left = tags[tag]["if_fixed"][names[0]] if selection.scored.has_costs else 0
        return cost_left or 0, -tags[tag]["count"]

    return {
        "n": selection.n,
        "errors": selection.error_count,
        "metrics": selection.metrics(names),
        "tags": {tag: tags[tag] for tag in sorted(tags, key=rank)},
        "unreviewed": counted(selection.matching(UNREVIEWED), UNREVIEWED),
    }


def _distinct(name: str, taken: Container[str]) -> str:
    """Two tags may be the same once they are redacted."""
    return next(each for i in count(1) if (each := name if i == 1 else f"{name} ({i})") not in taken)


def sample_counts(selection: Selection, redactor: Redactor, also: Sequence[str] = ()) -> SampleCounts | None:
    """The queue is of its own query, so the selection's filter plays no part."""
    workspace = selection.workspace
    if (drawn := workspace.annotations.sample) is None:
        return None
    done, verdicts = set(drawn.done), workspace.annotations.verdicts
    judged = done & verdicts.keys()

    def prevalence(hits: int, n: int, term: str) -> Prevalence:
        link = Link(f"queue<={len(done)} {term}", redactor)
        return Prevalence(count=hits, n=n, share=hits / n, interval=list(wilson(hits / n, n)), query=link)

    tags: dict[str, Prevalence] = {}
    for tag, rows in selection.scope.review.tagged().items() if done else ():
        tags[_distinct(redactor.text(tag), tags)] = prevalence(
            len(done.intersection(rows)), len(done), query.term("tag", tag)
        )
    by_verdict = {}
    for verdict in (PASS, FAIL) if judged else ():
        found = prevalence(sum(verdicts[row] == verdict for row in judged), len(judged), f"verdict={verdict}")
        theirs = Selection(workspace, State(selection.state.settings, found["query"].raw))
        found["metrics"], by_verdict[verdict] = theirs.metrics([*selection.scored.key_metrics, *also]), found
    return {
        "query": Link(drawn.query, redactor),
        "seed": drawn.seed,
        "population": drawn.population,
        "size": len(drawn.rows),
        "reviewed": len(done),
        "ids": workspace.identity.shown(np.array(drawn.rows, np.int64), redactor),
        "tags": dict(sorted(tags.items(), key=lambda item: -item[1]["count"])),
        "verdicts": by_verdict,
    }


def rule_counts(selection: Selection, redactor: Redactor) -> list[RuleCounts]:
    """A rule that matches correct examples as often as errors explains nothing."""
    found, correct = [], selection.n - selection.error_count
    for tag, saved in selection.workspace.annotations.saved(RULE).items():
        counts: RuleCounts = {"tag": redactor.text(tag), "query": Link(saved, redactor)}
        if (mask := selection.scope.review.matching(saved)) is not None:
            wrong, right = (
                int(selection.among(mask & each).sum()) for each in (selection.errors, ~selection.errors)
            )
            counts |= {"errors": wrong, "share_of_errors": defined(ratio(wrong, selection.error_count))}
            counts |= {"correct": right, "share_of_correct": defined(ratio(right, correct))}
        found.append(counts)
    return found


def agreement(selection: Selection, redactor: Redactor) -> list[Agreement]:
    """Cohen's kappa for each tag and two authors, over the examples that both have looked at."""
    found: list[Agreement] = []
    for tag, first, second, both, *given in opinions(selection.workspace.annotations):
        sides = [np.array([row in each for row in both], np.int64) for each in given]
        authors = " ".join(query.term("tagged_by", each) for each in (first, second))
        kappa = defined(hard_labels.kappa(Cells(2, *sides).total(None)))
        name, *names = map(redactor.text, (tag, first, second))
        link, count = Link(f"{query.term('disputed', tag)} {authors}", redactor), len(given[0] ^ given[1])
        found.append(
            Agreement(tag=name, authors=names, n=len(both), kappa=kappa, disagreements=count, query=link)
        )
    return found


def notes(selection: Selection, redactor: Redactor, most: int = 1000) -> list[Example]:
    """The examples with notes. Those without a tag come first, as they are still to be sorted."""
    annotations, tagged = selection.workspace.annotations, selection.scope.state("tagged")
    rows = [row for row in annotations.notes if selection.mask is None or selection.mask[row]]
    chosen = np.array(sorted(rows, key=lambda row: (tagged[row], row))[:most], np.int64)
    return list(examples(selection, chosen, redactor, every_score=False))
