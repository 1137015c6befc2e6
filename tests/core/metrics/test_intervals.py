import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench
from tests.files import pairs
from workbench.core.metrics.intervals import wilson
from workbench.core.metrics.jackknife import LeftOut
from workbench.core.metrics.statistics import Additive


def intervals(frame, *names, **options):
    return workbench.load(frame, **options).report(names)["intervals"]


def classified(size, classes, seed=0):
    random = np.random.default_rng(seed)
    gold = np.arange(size) % classes
    pred = np.where(random.random(size) < 0.75, gold, random.integers(classes, size=size))
    return pd.DataFrame({"gold": gold, "pred": pred}).map("c{}".format)


@pytest.mark.parametrize(("hits", "count"), [(0, 100), (3, 7), (81, 100), (3, 1000)])
def test_wilson_equals_scipys(hits, count):
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    assert wilson(hits / count, count) == pytest.approx((expected.low, expected.high), abs=1e-12)


@pytest.mark.parametrize("count", [2, 4, 5, 7, 10, 13, 30, 100, 400])
def test_the_interval_of_a_share_covers_90_percent_at_every_true_share(count):
    hits, truths = np.arange(count + 1), np.linspace(0.0005, 0.9995, 2000)[:, None]
    low, high = np.array([wilson(each / count, count) for each in hits]).T
    assert (stats.binom.pmf(hits, count, truths) * ((low <= truths) & (truths <= high))).sum(
        axis=1
    ).min() > 0.9


def test_the_jackknife_of_a_symmetric_mean_is_students_interval():
    values = np.array([1.0, 2, 4, 6, 7])
    found = LeftOut((values.sum() - values) / 4, np.ones(5)).interval(values.mean(), np.zeros(0))
    assert found == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))


def test_an_interval_holds_its_estimate_with_a_thousand_small_classes():
    found = workbench.load(classified(4000, 1000)).report(["macro_f1", "macro_precision", "weighted_f1"])
    for name, value in found["metrics"].items():
        low, high = found["intervals"][name]
        assert value - 0.06 < low < value < high < value + 0.06


def test_a_rare_class_that_happens_to_be_all_right_still_widens_the_macro_average():
    frame = pd.DataFrame({"gold": ["a"] * 997 + ["b"] * 3, "pred": ["a"] * 997 + ["b"] * 3})
    found = intervals(frame, "accuracy", "macro_recall")
    assert found["accuracy"][0] > 0.99 and found["macro_recall"][0] < 0.7


def test_a_dear_error_that_did_not_happen_is_allowed_for():
    frame = pd.DataFrame({"gold": ["a", "b"] * 50, "pred": ["a", "b"] * 50})
    assert intervals(frame, "cost", cost="b:a=50")["cost"] == pytest.approx([0, 1.48], abs=0.02)


def test_flawless_transcripts_get_an_interval_that_narrows_with_their_number():
    few, many = (
        pairs(*[("a b c", "a b c")] * count).report(["wer"])["intervals"]["wer"] for count in (4, 400)
    )
    assert few[0] == many[0] == 0 and few[1] > 0.5 and 0 < many[1] < 0.01


def test_errors_that_cluster_by_group_widen_every_interval():
    author = np.repeat(np.arange(20), 50)
    frame = pd.DataFrame({"gold": "a", "pred": np.where(author < 5, "b", "a"), "author": author})
    frame = frame.assign(confidence=0.75)
    apart, grouped = (workbench.load(frame, **options).report() for options in ({}, {"col": "group=author"}))

    def widths(found):
        bins = found["calibration"]["bins"]
        ends = (
            found["intervals"]["accuracy"],
            found["per_class"]["a"]["intervals"]["recall"],
            bins[7]["interval"],
        )
        return np.ptp([*ends, found["intervals"]["macro_f1"]], axis=1)

    assert (widths(grouped) > 5 * widths(apart)).all()


def test_groups_that_agree_by_luck_give_no_narrower_interval_than_their_examples():
    frame = pd.DataFrame(
        {"gold": ["a", "b"] * 60, "pred": ["a", "b", "b", "b"] * 30, "who": np.arange(120) // 40}
    )
    apart, grouped = (intervals(frame, "accuracy", "mcc", **each) for each in ({}, {"col": "group=who"}))
    assert all(grouped[name][0] <= low and high <= grouped[name][1] for name, (low, high) in apart.items())


def test_one_group_gets_no_interval_and_the_report_says_why(command):
    classified(40, 2).assign(speaker_id="s1").to_csv("run.csv", index=False)
    assert command.json("report", "run.csv", "--col", "group=speaker_id")["intervals"] == {}
    assert "too few speakers to tell: 1" in command("report", "run.csv", "--col", "group=speaker_id").out


@pytest.mark.parametrize("options", [{}, {"col": "group=who"}])
def test_one_quantity_has_one_interval_under_every_name_and_in_every_table(options):
    run = workbench.load(classified(300, 3).assign(who=np.arange(300) // 20), **options)
    report = run.report()
    found = report["intervals"]
    assert found["accuracy"] == found["micro_f1"] == found["micro_precision"] == found["weighted_recall"]
    assert found["cost"] == pytest.approx([1 - end for end in reversed(found["accuracy"])])
    assert found["balanced_accuracy"] == found["macro_recall"]
    assert run.report(["macro_f1"])["intervals"]["macro_f1"] == found["macro_f1"]
    (part,) = (each for each in run.slices(by="gold")["slices"] if each["query"] == "gold=c1")
    assert part["intervals"]["accuracy"] == pytest.approx(report["per_class"]["c1"]["intervals"]["recall"])
    assert part["intervals"] == run.where("gold=c1").report(list(part["metrics"]))["intervals"]


def test_a_slice_that_was_found_has_the_interval_of_its_own_report():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"gold": random.normal(size=600), "shop": random.choice([*"abcd"], 600)})
    run = workbench.load(
        frame.assign(pred=frame.gold + random.normal(size=600) * np.where(frame.shop == "a", 3, 1))
    )
    found = run.slices()["slices"][0]
    assert found["intervals"] == run.where(found["query"]).report(list(found["metrics"]))["intervals"] != {}


def test_blocks_of_a_large_run_give_the_interval_of_its_examples(monkeypatch):
    frame = pd.DataFrame({"gold": 0.0, "pred": np.random.default_rng(0).exponential(size=20_000)})
    exact = intervals(frame, "mae", task="regression")["mae"]
    monkeypatch.setattr(Additive, "most_units", lambda self: 1000)
    in_blocks = intervals(frame, "mae", task="regression")["mae"]
    assert np.ptp(exact) == pytest.approx(2 * 1.96 * frame.pred.sem(), rel=0.03)
    assert in_blocks != exact and np.ptp(in_blocks) == pytest.approx(np.ptp(exact), rel=0.08)


def test_classes_that_a_few_groups_lack_do_not_pin_the_macro_average_down():
    # Each speaker has one class, and a tenth of the answers name classes that no speaker here has.
    who = np.arange(400) // 40
    pred = np.where(np.arange(400) % 10, who, 10 + np.arange(400) // 20)
    frame = pd.DataFrame({"gold": who, "pred": pred, "who": who}).map("c{}".format)
    low, high = intervals(frame, "macro_f1", col="group=who")["macro_f1"]
    assert low < 0.32 and high > 0.9


def test_one_stray_prediction_does_not_blow_up_the_interval_of_balanced_accuracy():
    frame = classified(400, 2)
    frame.loc[0, "pred"] = "stray"
    assert np.ptp(intervals(frame, "balanced_accuracy")["balanced_accuracy"]) < 0.1
