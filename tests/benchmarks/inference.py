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

from tests.benchmarks.populations import POPULATIONS, made_up
from tests.files import selection_of
from workbench.arrays import mask_at
from workbench.core.metrics.intervals import RESAMPLES
from workbench.features.compare.metric_differences import Differences
from workbench.features.compare.pairing import against_each, pairing_of
from workbench.features.compare.significance import LEVEL
from workbench.progress import Progress

EXAMPLES, GROUPS = (4, 10, 30, 100, 1000), (2, 3, 5, 6, 10, 20, 50)
_SLOW_EVERY = 3  # AUC, average precision and Spearman are asked in one trial of this many
RATES = ["false alarms", "power", "given", "coverage", "width", "b − a given", "b − a coverage"]


def opened(tables, is_grouped, folder, options=()):
    """The whole of a, its twin and the better system."""
    paths = [Path(folder) / f"{name}.parquet" for name in ("a", "twin", "better")]
    for table, path in zip(tables, paths, strict=True):
        table.to_parquet(path)
    groups = {"col": "group=speaker"} if is_grouped else {}
    a = selection_of(paths[0], against=paths[1:], **groups, **dict(options))
    return [a, *(pairing_of(each).other for each in against_each(a))]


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
            "false alarms": (same[name]["p"] or 1) < LEVEL if same[name]["p"] != 0 else True,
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
        systems = opened(tables, is_grouped, folder, (*options, ("review", Path(folder) / "review")))
        units = systems[0].groups if is_grouped else np.arange(systems[0].n)
        count, quick = (
            units.max() + 1,
            [name for name in names if systems[0].definition(name).resampled_unasked],
        )
        for size in sizes:
            design = f"{size} {'groups' if is_grouped else 'examples'}"
            for number in range(trials):
                asked = quick if number % _SLOW_EVERY else names
                mask = mask_at(random.choice(count, size, replace=False), count)[units]
                rows += [each | {"design": design} for each in trial(systems, mask, asked)]
    cells = pd.DataFrame(rows).groupby(["design", "metric"], sort=False)
    found = cells[RATES].mean()
    found["width"] = cells["width"].median() / (2 * cells["error"].quantile(0.95))
    return found.reset_index()


def _of_population(name, is_grouped, trials, seed):
    population, sizes = POPULATIONS[name], GROUPS if is_grouped else EXAMPLES
    found = simulate(
        made_up(name, seed), population.metrics.split(), is_grouped, sizes, trials, seed, population.options
    )
    return found.assign(population=name)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("populations", nargs="*", default=list(POPULATIONS))
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cells", type=Path, help="write every cell to this CSV file")
    arguments = parser.parse_args()
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        jobs = [
            pool.submit(_of_population, name, is_grouped, arguments.trials, arguments.seed)
            for name in arguments.populations
            for is_grouped in (False, True)
        ]
        cells = pd.concat([each.result() for each in jobs])
    if arguments.cells:
        cells.to_csv(arguments.cells, index=False)
