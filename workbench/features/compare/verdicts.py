"""Whether another run is better on the examples that the two share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.core.display.numbers import listed
from workbench.core.selection import Selection
from workbench.errors import Message
from workbench.features.compare.changes import Changes, changes
from workbench.features.compare.metric_differences import Difference, Differences
from workbench.features.compare.pairing import against_each, pairing_of, sides_of
from workbench.features.compare.significance import LEVEL, fewest_units, holm
from workbench.progress import Progress
from workbench.redaction import Redactor

B_BETTER, A_BETTER, NO_EVIDENCE = "b is better", "a is better", "no evidence of a difference"
B_HIGHER, B_LOWER = "b is higher", "b is lower"  # where neither is better
ON_TEST = Message("This comparison is on a test split, and is logged. Choose between models on validation.")
BY_ANSWER = Message(
    "These examples were picked by what a run answered, which favours one side, so no difference can be tested."
)


class Comparison(Changes):
    metrics: dict[str, Difference]
    left_out: list[str]  # the metrics that the filter makes meaningless
    repeats: dict[str, str]  # the metrics that are only another's second name here
    usual_metrics: list[str]  # those that suit the runs and repeat no other, of which the summary speaks
    summary: str
    correction: str | None


class Test(NamedTuple):
    a: Selection
    name: str
    found: Difference


def give_verdicts(tests: Sequence[Test], families: int = 1) -> int:
    """Give these their verdicts together, by Holm's method. It returns how many were corrected for.

    They get their part of the level, where that is shared by several such `families`.
    """
    tested = [each for each in tests if each.found["p"] is not None]
    # One that could never be significant cannot raise a false alarm, so it costs the others nothing.
    counted = [each for each in tested if each.a.independent >= fewest_units()]
    for each in tested:
        each.found["corrected_p"] = each.found["p"]
    for each, p in zip(counted, holm([each.found["p"] or 0 for each in counted]), strict=True):
        each.found["corrected_p"] = min(1.0, families * p)
    for a, name, found in tested:
        if (found["corrected_p"] or 0) < LEVEL and a.definition(name).is_neutral:
            found["verdict"] = B_HIGHER if (found["delta"] or 0) > 0 else B_LOWER
        elif (found["corrected_p"] or 0) < LEVEL:
            is_better = ((found["delta"] or 0) > 0) == a.definition(name).higher_is_better
            found["verdict"] = B_BETTER if is_better else A_BETTER
        elif a.independent < fewest_units(families * len(counted) or 1):
            found["verdict"] = a.too_few
        else:
            found["verdict"] = NO_EVIDENCE
    return len(counted)


def too_few(a: Selection, tests: int) -> str:
    """Such as "too few speakers to tell: 3, and it takes at least 6"."""
    return f"{a.too_few}: {a.independent:,}, and it takes at least {fewest_units(max(1, tests))}"


def shared_metrics(selection: Selection, wanted: Sequence[str] = (), every: bool = False) -> list[str]:
    """Those that suit the run, unless the other has none of them or `every` one is asked for."""
    ours, other = selection.scored, pairing_of(selection).other
    if wanted:
        other.named_metrics(wanted)
        return selection.named_metrics(wanted)
    names = dict.fromkeys([*ours.headline, *ours.usual_metrics, *ours.metric_names])
    shared = [
        name for name in names if name in other.scored.metric_names and not ours.definition(name).same_as
    ]
    return shared if every else [name for name in shared if name in ours.usual_metrics] or shared


def comparisons(
    selection: Selection,
    redactor: Redactor,
    wanted: Sequence[str],
    resamples: int,
    progress: Progress,
    every: bool = False,
) -> Iterator[list[Comparison]]:
    """One for each other run, with more metrics each time. A metric's verdicts are corrected for the number of runs."""
    runs = [_Compared(each, redactor, wanted, resamples, progress, every) for each in against_each(selection)]
    families = defaultdict(list)
    for name in dict.fromkeys(name for each in runs for name in each.names):
        families[selection.definition(name).statistics].append(name)
    for done, members in enumerate(families.values(), 1):
        for each in runs:
            for part in each.pair.of([name for name in members if name in each.names], slow_too=bool(wanted)):
                each.found |= part
        for name in members:
            tested = (each for each in runs if name in each.found)
            give_verdicts([Test(each.pair.having(name).a, name, each.found[name]) for each in tested])
        yield [each.comparison(len(runs), is_whole=done == len(families)) for each in runs]


class _Compared:
    """One comparison, as it is filled in."""

    def __init__(
        self,
        selection: Selection,
        redactor: Redactor,
        wanted: Sequence[str],
        resamples: int,
        progress: Progress,
        every: bool,
    ) -> None:
        self.names, self.changes = shared_metrics(selection, wanted, every), changes(selection, redactor)
        self._summed_up = shared_metrics(selection, wanted)
        self.pair = Differences(*sides_of(selection), resamples, progress)
        self.found: dict[str, Difference] = {}

    def comparison(self, runs: int, is_whole: bool) -> Comparison:
        pair, metrics = self.pair, {name: self.found[name] for name in self.names if name in self.found}
        repeats = {
            name: other for name in metrics if (other := pair.repeated(name)) != name and other in metrics
        }
        distinct = {
            name: each for name, each in metrics.items() if name not in repeats and name in self._summed_up
        }
        correction = f"The verdicts are corrected for comparing {runs} runs with a, by Holm's method."
        return {
            **self.changes,
            "metrics": metrics,
            "left_out": [name for name in pair.a.left_out if name in metrics],
            "repeats": repeats,
            "usual_metrics": list(distinct),
            "summary": summary(pair.a, distinct, runs) if is_whole else "…",
            "correction": correction if runs > 1 else None,
        }


def summary(a: Selection, metrics: Mapping[str, Difference], runs: int) -> str:
    """The first metric decides. Without it, another must stand out from all that were tried.

    Counts are left out, since one kind of edit can fall only because another has risen.
    """
    if a.picked.by_answer:
        return BY_ANSWER.template
    if moved := {name: each for name, each in metrics.items() if each["verdict"] in (B_HIGHER, B_LOWER)}:
        rest = {name: each for name, each in metrics.items() if name not in moved}
        shifts = (f"{each['verdict']} on {name}." for name, each in moved.items())
        return " ".join([*([summary(a, rest, runs)] if rest else []), *shifts])
    deciding = a.scored.headline[0] if a.scored.has_costs and a.scored.headline[0] in metrics else ""
    if deciding and metrics[deciding]["verdict"] is None:
        return f"The {deciding}, which decides, was not tested."
    judged = {
        a.definition(name).title: each
        for name, each in sorted(metrics.items(), key=lambda item: item[0] != deciding)
        if each["verdict"] and a.definition(name).shown_as != "count"
    }
    if not judged:
        return "No difference was tested."
    wins = {
        side: [title for title in judged if judged[title]["verdict"] == side] for side in (A_BETTER, B_BETTER)
    }
    first, lead = next(iter(judged.items()))
    if not any(wins.values()):
        is_untold = lead["verdict"] == a.too_few
        return f"There are {too_few(a, runs)}." if is_untold else "There is no evidence of a difference."
    said = " and ".join(f"{side} on {listed(titles)}" for side, titles in wins.items() if titles)
    if lead["verdict"] not in wins:
        none = f"There is no evidence of a difference in {first}"
        if min(each["corrected_p"] or 0 for each in judged.values()) * len(judged) < LEVEL:
            return f"{none}, but {said}."
        others = listed([title for titles in wins.values() for title in titles])
        return f"{none}. The difference in {others} may be chance, as {len(judged)} metrics were tried."
    if not all(wins.values()):
        return f"{said}."
    if deciding:
        loser = A_BETTER if lead["verdict"] == B_BETTER else B_BETTER
        return f"{lead['verdict']} on {first}, which decides, though {loser} on {listed(wins[loser])}."
    return f"The metrics disagree: b wins on {listed(wins[B_BETTER])}, and a on {listed(wins[A_BETTER])}."
