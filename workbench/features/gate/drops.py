"""Whether a run is significantly worse than its baselines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, NotRequired, TypedDict

from workbench.core.metrics.intervals import RESAMPLES
from workbench.core.query.links import Link
from workbench.core.selection import Selection
from workbench.features.compare.metric_differences import Differences
from workbench.features.compare.pairing import against_each, pairing_of, sides_of
from workbench.features.compare.significance import fewest_units
from workbench.features.compare.verdicts import (
    B_BETTER,
    B_LOWER,
    Test,
    give_verdicts,
    shared_metrics,
    too_few,
)
from workbench.progress import Progress
from workbench.redaction import Redactor

Part = tuple[str, Selection]  # a query, which is empty for the whole, and its examples


class Judged(TypedDict):
    requirement: str
    query: str
    n: int
    value: float | None
    baseline: NotRequired[float | None]
    p: NotRequired[float]
    corrected_p: NotRequired[float]
    too_few: NotRequired[str]
    passed: bool


class _Drop(NamedTuple):
    query: str
    baseline: str
    test: Test


def drops(parts: Sequence[Part], redactor: Redactor, wanted: Sequence[str], resamples: int) -> list[Judged]:
    """The whole, which comes first, keeps half of the level, so that many slices cannot hide a drop in it."""
    families = [list(_tested(each, wanted, resamples)) for each in (parts[:1], parts[1:]) if each]
    results = []
    for family in families:
        count, own = (
            give_verdicts([each.test for each in family], len(families)),
            Counter(each.query for each in family),
        )
        for text, baseline, (a, name, found) in family:
            metric = a.definition(name)
            change = "drop" if metric.higher_is_better and not metric.is_neutral else "rise"
            result: Judged = {
                "requirement": f"no significant {change} in {name} from {redactor.text(baseline)}",
                "query": Link(text, redactor),
                "n": a.n,
                "value": found["a"],
                "baseline": found["b"],
                "p": 1.0 if found["p"] is None else found["p"],
                "corrected_p": 1.0 if found["corrected_p"] is None else found["corrected_p"],
                "passed": found["delta"] is not None and found["verdict"] not in (B_BETTER, B_LOWER),
            }
            if found["verdict"] == a.too_few:
                # With enough to go on, its own tests would join the correction.
                tests = count + (own[text] if a.independent < fewest_units() else 0)
                result["too_few"] = too_few(a, len(families) * tests)
            results.append(result)
    return results


def _tested(parts: Sequence[Part], wanted: Sequence[str], resamples: int) -> Iterator[_Drop]:
    for text, part in parts:
        for side in against_each(part):
            pair = Differences(*sides_of(side), resamples or RESAMPLES, Progress(), with_intervals=False)
            names = shared_metrics(side, wanted)
            if not wanted:
                names = [name for name in side.scored.headline[:2] if name in names] or names[:1]
            found = {name: each for family in pair.of(names) for name, each in family.items()}
            baseline = pairing_of(side).compared.name
            yield from (_Drop(text, baseline, Test(pair.having(name).a, name, found[name])) for name in names)
