import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import workbench
from tests.benchmarks.coverage import coverage
from workbench.core.metrics import intervals
from workbench.core.metrics.intervals import bootstrap, wilson
from workbench.core.metrics.statistics import Sums


@pytest.mark.parametrize(("hits", "count"), [(0, 5), (5, 5), (81, 100), (1, 1000)])
def test_wilson_equals_scipys(hits, count):
    expected = binomtest(hits, count).proportion_ci(method="wilson")
    assert wilson(hits / count, count) == pytest.approx((expected.low, expected.high), abs=1e-12)


@pytest.mark.parametrize("few_kinds", [True, False])
def test_resampling_kinds_or_rows_gives_the_binomial_spread(few_kinds):
    values = np.column_stack([np.arange(400) < 100, np.ones(400)]).astype(int)
    totals = np.concatenate(list(bootstrap(Sums(values, few_kinds), np.arange(400), None, 2000)))
    assert (totals[:, 1] == 400).all()
    assert totals[:, 0].std() == pytest.approx((400 * 0.25 * 0.75) ** 0.5, rel=0.06)


def test_errors_that_cluster_by_group_widen_the_interval():
    author = np.repeat(np.arange(20), 50)
    frame = pd.DataFrame({"gold": "a", "pred": np.where(author < 5, "b", "a"), "author": author})

    def width(**options):
        return np.ptp(workbench.load(frame, **options).report()["intervals"]["accuracy"])

    assert width(col="group=author") > 5 * width()


@pytest.mark.slow
def test_intervals_hold_the_truth_about_95_times_in_100():
    assert all(0.93 <= share <= 0.97 for share in coverage(1000, resamples=400).values())


def test_resampling_random_blocks_of_a_large_run_gives_the_interval_of_its_examples():
    values = np.random.default_rng(0).exponential(size=200_000)
    statistics = Sums(np.column_stack([values, np.ones(len(values))]))
    totals = np.concatenate(list(intervals.bootstrap(statistics, np.arange(len(values)), None, 1000)))
    low, high = intervals.percentile_interval(totals[:, 0] / totals[:, 1])
    assert high - low == pytest.approx(2 * 1.96 * values.std() / np.sqrt(len(values)), rel=0.08)
