"""How often intervals hold the truth, equal systems are called different, and a better one is found.

A trial draws examples or whole groups from a large run, and asks the product about them. The truth is the metric of
the whole run. An average over classes is held to the classes that occur in the sample, as it is defined.
"""

import argparse
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.populations import POPULATIONS, REAL, made_up, real
from tests.files import selection_of
from workbench.arrays import mask_at
from workbench.core.metrics.intervals import RESAMPLES
from workbench.features.compare.metric_differences import Differences
from workbench.features.compare.pairing import against_each, pairing_of
from workbench.features.compare.significance import LEVEL
from workbench.features.compare.verdicts import A_BETTER, B_BETTER, comparisons
from workbench.features.gate.requirements import gate_output
from workbench.progress import Progress

EXAMPLES, GROUPS = (4, 10, 30, 100, 1000), (2, 3, 5, 6, 10, 20, 50)
_SLOW_EVERY = 3  # AUC, average precision and Spearman are asked in one trial of this many
RATES = ["false alarms", "power", "given", "coverage", "width", "b − a given", "b − a coverage"]


def opened(tables, is_grouped, folder, options=()):
    """The whole of each system, the first compared with the others."""
    paths = [Path(folder) / f"{number}.parquet" for number in range(len(tables))]
    for table, path in zip(tables, paths, strict=True):
        table.to_parquet(path)
    groups = {"col": "group=speaker"} if is_grouped else {}
    a = selection_of(paths[0], against=paths[1:], review=Path(folder) / "review", **groups, **dict(options))
    return [a, *(pairing_of(each).other for each in against_each(a))]


def draws(whole, size, trials, random):
    units = np.arange(whole.n) if whole.groups is None else whole.groups
    count = units.max() + 1
    return (mask_at(random.choice(count, size, replace=False), count)[units] for _ in range(trials))


def truth(whole, sample, name):
    metric = whole.definition(name)
    totals = whole.totals(metric.statistics)
    if name.startswith("macro"):
        _, gold, predicted = np.split(sample.totals("cells"), 3)
        totals = totals * np.tile(gold + predicted > 0, 3)
    return float(metric.compute(totals))


def holds(ends, value):
    return np.nan if ends is None else float(ends[0] <= value <= ends[1])


def trial(systems, mask, names):
    a, twin, better = (each.within(mask) for each in systems)
    intervals, same, other = a.intervals(names, RESAMPLES, Progress()), {}, {}
    for family in Differences(a, twin, RESAMPLES, Progress(), with_intervals=False).of(names):
        same |= family
    for family in Differences(a, better, RESAMPLES, Progress()).of(names):
        other |= family
    for name in names:
        ends, true_a = intervals.get(name), truth(systems[0], a, name)
        gap, found = truth(systems[2], better, name) - true_a, other[name]
        is_right_way = ((found["delta"] or 0) > 0) == a.definition(name).higher_is_better
        yield {
            "metric": name,
            "is share": a.definition(name).is_proportion,
            "false alarms": same[name]["p"] is not None and same[name]["p"] < LEVEL,
            "power": found["p"] is not None and found["p"] < LEVEL and is_right_way,
            "given": ends is not None,
            "coverage": holds(ends, true_a),
            "width": np.ptp(ends) if ends else np.nan,
            "error": abs(a.metric(name) - true_a) if ends else np.nan,
            "b − a given": found["interval"] is not None,
            "b − a coverage": holds(found["interval"], gap),
        }


def simulate(tables, names, is_grouped, sizes, trials, seed=0, options=()):
    """A row for each size and metric. Its width is the interval's, over that of the errors' true 95% range."""
    random, rows = np.random.default_rng(seed), []
    with tempfile.TemporaryDirectory() as folder:
        systems = opened(tables, is_grouped, folder, options)
        quick = [name for name in names if systems[0].definition(name).resampled_unasked]
        for size in sizes:
            design = f"{size} {'groups' if is_grouped else 'examples'}"
            for number, mask in enumerate(draws(systems[0], size, trials, random)):
                asked = quick if number % _SLOW_EVERY else names
                rows += [each | {"design": design} for each in trial(systems, mask, asked)]
    cells = pd.DataFrame(rows).groupby(["design", "metric", "is share"], sort=False)
    found = cells[RATES].mean().assign(intervals=cells["given"].sum())
    found["width"] = cells["width"].median() / (2 * cells["error"].quantile(0.95))
    return found.reset_index()


def _cells(name, is_grouped, trials, seed, folder):
    population = (REAL if folder else POPULATIONS)[name]
    tables, sizes = (
        real(name, seed, folder) if folder else made_up(name, seed),
        GROUPS if is_grouped else EXAMPLES,
    )
    found = simulate(tables, population.metrics.split(), is_grouped, sizes, trials, seed, population.options)
    return found.assign(
        population=name, method=np.where(found["is share"] & (not is_grouped), "shares", "others")
    )


def _verdicts(is_grouped, size, trials, seed):
    """How often whole verdicts name a winner among six equal classifiers."""
    tables, rows = made_up("five classes", seed, (0,) * 6), []
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        pair, many = opened(tables[:2], is_grouped, one)[0], opened(tables, is_grouped, other)[0]
        redactor = pair.workspace.redactor
        for mask in draws(pair, size, trials, np.random.default_rng(seed)):
            *_, (whole,) = comparisons(pair.within(mask), redactor, (), RESAMPLES, Progress())
            *_, five = comparisons(many.within(mask), redactor, ["accuracy"], RESAMPLES, Progress())
            accuracies = [each["metrics"]["accuracy"] for each in five]
            rows.append(
                {
                    "summary of all metrics": any(each in whole["summary"] for each in ("is better", "wins")),
                    "any of five runs": any(each["verdict"] in (A_BETTER, B_BETTER) for each in accuracies),
                    "the same, uncorrected": any(each["p"] < LEVEL for each in accuracies),
                    "gate by class": gate_output(
                        pair.within(mask), redactor, (), "gold", (), RESAMPLES
                    ).has_failed,
                }
            )
    return pd.DataFrame(rows).mean().rename(f"{size} {'groups' if is_grouped else 'examples'}")


def summarised(cells):
    """Means over the metrics and populations. The worst is of the cells that gave at least 100 intervals."""
    by = ["method", "design"]
    found, enough = cells.groupby(by, sort=False), cells[cells["intervals"] >= 100].groupby(by, sort=False)
    columns = {
        "false alarms": found["false alarms"].mean(),
        "worst": found["false alarms"].max(),
        "power": found["power"].mean(),
        "given": found["given"].mean(),
        "coverage": found["coverage"].mean(),
        "least": enough["coverage"].min(),
        "b − a coverage": found["b − a coverage"].mean(),
        "b − a least": enough["b − a coverage"].min(),
    }
    return (100 * pd.DataFrame(columns)).assign(width=found["width"].median()).round(1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("populations", nargs="*")
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--real", type=Path, help="a folder with banking77, nemo-manifests and ted-sk-en")
    parser.add_argument("--verdicts", action="store_true", help="try whole verdicts, not single metrics")
    parser.add_argument("--cells", type=Path, help="write every cell to this CSV file")
    given = parser.parse_args()
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        if given.verdicts:
            jobs = [
                pool.submit(_verdicts, *each, given.trials, given.seed) for each in ((False, 500), (True, 20))
            ]
            print((100 * pd.DataFrame([each.result() for each in jobs])).round(1).to_string())
        else:
            jobs = [
                pool.submit(_cells, name, is_grouped, given.trials, given.seed, given.real)
                for name in given.populations or (REAL if given.real else POPULATIONS)
                for is_grouped in (False, True)
            ]
            cells = pd.concat([each.result() for each in jobs])
            print(summarised(cells).to_string())
            if given.cells:
                cells.to_csv(given.cells, index=False)
