"""What the review adds up to: tag counts, the random sample, rules, and how far authors agree."""

from collections.abc import Container
from itertools import count

import numpy as np

from workbench import query
from workbench.arrays import Mask, defined, ratio
from workbench.metrics import hard_labels
from workbench.metrics.confusion import Cells
from workbench.metrics.intervals import wilson
from workbench.privacy import Door
from workbench.review.store import DESCRIPTION, RULE
from workbench.workspace.examples import examples
from workbench.workspace.fixing import fixable, if_fixed
from workbench.workspace.links import Link, Result
from workbench.workspace.review_names import FAIL, PASS, opinions
from workbench.workspace.sampling import sample_of
from workbench.workspace.selection import Selection, State

UNREVIEWED = "is:error not is:tagged not is:reviewed"


def _within(selection: Selection, mask: Mask) -> Mask:
    return mask if selection.mask is None else mask & selection.mask


def tag_counts(selection: Selection, door: Door, with_unused: bool = False) -> Result:
    review, annotations = selection.scope.review, selection.workspace.annotations
    descriptions, names = annotations.saved(DESCRIPTION), fixable(selection)

    def counted(mask: Mask, link: str) -> Result:
        errors = _within(selection, mask & selection.errors)
        return {
            "count": int(_within(selection, mask).sum()),
            "errors": int(errors.sum()),
            "share_of_errors": defined(ratio(errors.sum(), selection.error_count)),
            "if_fixed": {name: if_fixed(selection, name, errors) for name in names},
            "query": Link(link, door),
        }

    tags: Result = {}
    for number, (tag, rows) in enumerate(review.tagged().items(), 1):
        found = counted(review.mask_of(rows), query.term("tag", tag))
        if found["count"] or with_unused:
            about = {"number": number, "description": door.text(descriptions.get(tag, ""))}
            tags[_distinct(door.text(tag), tags)] = found | about
    return {
        "n": selection.n,
        "errors": selection.error_count,
        "metrics": {name: selection.metric(name) for name in names},
        "tags": dict(sorted(tags.items(), key=lambda item: -item[1]["count"])),
        "unreviewed": counted(selection.matching(UNREVIEWED), UNREVIEWED),
    }


def _distinct(name: str, taken: Container[str]) -> str:
    """Two tags may be the same once they are redacted."""
    return next(each for i in count(1) if (each := name if i == 1 else f"{name} ({i})") not in taken)


def sample(selection: Selection, door: Door) -> Result | None:
    """The queue is of its own query, so the selection's filter plays no part."""
    workspace = selection.workspace
    if (drawn := sample_of(workspace)) is None:
        return None
    done, verdicts = set(drawn.done), workspace.annotations.verdicts
    judged = done & verdicts.keys()

    def prevalence(hits: int, n: int, term: str) -> Result:
        link = Link(f"queue<={len(done)} {term}", door)
        return {
            "count": hits,
            "n": n,
            "share": hits / n,
            "interval": list(wilson(hits / n, n)),
            "query": link,
        }

    tags: Result = {}
    for tag, rows in selection.scope.review.tagged().items() if done else ():
        tags[_distinct(door.text(tag), tags)] = prevalence(
            len(done.intersection(rows)), len(done), query.term("tag", tag)
        )
    by_verdict = {}
    for verdict in (PASS, FAIL) if judged else ():
        found = prevalence(sum(verdicts[row] == verdict for row in judged), len(judged), f"verdict={verdict}")
        theirs = workspace.select(State(selection.state.rule, found["query"].raw))
        by_verdict[verdict] = found | {
            "metrics": {name: theirs.metric(name) for name in selection.headline[:2]}
        }
    return {
        "query": Link(drawn.query, door),
        "seed": drawn.seed,
        "population": drawn.population,
        "size": len(drawn.rows),
        "reviewed": len(done),
        "ids": workspace.identity.shown(np.array(drawn.rows, np.int64), door),
        "tags": dict(sorted(tags.items(), key=lambda item: -item[1]["count"])),
        "verdicts": by_verdict,
    }


def rules(selection: Selection, door: Door) -> list[Result]:
    """A rule that matches correct examples as often as errors explains nothing."""
    found, correct = [], selection.n - selection.error_count
    for tag, saved in selection.workspace.annotations.saved(RULE).items():
        rule: Result = {"tag": door.text(tag), "query": Link(saved, door)}
        if (mask := selection.scope.review.matching(saved)) is not None:
            wrong, right = (
                int(_within(selection, mask & each).sum()) for each in (selection.errors, ~selection.errors)
            )
            rule |= {"errors": wrong, "share_of_errors": defined(ratio(wrong, selection.error_count))}
            rule |= {"correct": right, "share_of_correct": defined(ratio(right, correct))}
        found.append(rule)
    return found


def agreement(selection: Selection, door: Door) -> list[Result]:
    """Cohen's kappa for each tag and two authors, over the examples that both have looked at."""
    found = []
    for tag, first, second, both, *given in opinions(selection.workspace.annotations):
        sides = [np.array([row in each for row in both], np.int64) for each in given]
        authors = " ".join(query.term("tagged_by", each) for each in (first, second))
        found.append(
            {
                "tag": door.text(tag),
                "authors": [door.text(first), door.text(second)],
                "n": len(both),
                "kappa": defined(hard_labels.kappa(Cells(2, *sides).total(None))),
                "disagreements": len(given[0] ^ given[1]),
                "query": Link(f"{query.term('disputed', tag)} {authors}", door),
            }
        )
    return found


def notes(selection: Selection, door: Door, most: int = 1000) -> list[Result]:
    """Those without a tag come first, as they are still to be sorted."""
    annotations, tagged = selection.workspace.annotations, selection.scope.state("tagged")
    rows = [row for row in annotations.notes if selection.mask is None or selection.mask[row]]
    chosen = np.array(sorted(rows, key=lambda row: (tagged[row], row))[:most], np.int64)
    return [
        {"id": each.id, "note": each.note, "tags": each.tags, "query": Link(query.term("id", each.id), door)}
        for each in examples(selection, chosen, door, every_score=False)
    ]
