"""Every classifier metric, through the whole product, against scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import softmax
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

import workbench
from workbench.core.metrics import hard_labels
from workbench.tasks.classification import calibration
from workbench.tasks.labels import ranking
from workbench.tasks.labels.sweep import Sweep
from workbench.tasks.multilabel.label_sets import LabelSets
from workbench.tasks.regression import metrics

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn", "ignore:An input array is constant")
seeds = st.integers(0, 2**32 - 1)
through_the_product = settings(max_examples=25)


def same(found, expected):
    return found is None if np.isnan(expected) else found == pytest.approx(expected, abs=1e-9)


def classifier(seed, classes):
    """Coarse probabilities, so that there are ties and zeros. `keep` selects none, some or all."""
    random = np.random.default_rng(seed)
    size = random.integers(1, 40)
    probs = random.multinomial(8, np.ones(classes) / classes, size) / 8
    gold = random.integers(random.integers(1, classes + 1), size=size)
    keep = random.random(size) < random.choice([0.5, 1])
    keep[0] = True
    table = pd.DataFrame(
        {"gold": gold, "keep": keep * 1} | {f"prob_{i}": probs[:, i] for i in range(classes)}
    )
    return table, gold[keep], probs[keep]


@through_the_product
@given(seeds, st.integers(3, 5), st.sampled_from([0.5, 1, 2]))
def test_metrics_of_labels_equal_scikit_learn(seed, classes, beta):
    table, gold, probs = classifier(seed, classes)
    found = workbench.load(table, beta=beta, where="keep=1").report(resamples=0)["metrics"]
    pred = probs.argmax(axis=1)
    for average in ("macro", "weighted", "micro"):
        expected = sk.precision_recall_fscore_support(gold, pred, beta=beta, average=average, zero_division=0)
        assert [found[f"{average}_{name}"] for name in ("precision", "recall", "fbeta")] == pytest.approx(
            expected[:3]
        )
    assert same(found["balanced_accuracy"], sk.balanced_accuracy_score(gold, pred))
    assert same(found["kappa"], sk.cohen_kappa_score(gold, pred))
    varies = len(set(gold)) > 1 and len(set(pred)) > 1
    assert same(found["mcc"], sk.matthews_corrcoef(gold, pred) if varies else np.nan)


@through_the_product
@given(seeds, st.integers(2, 5))
def test_metrics_of_probabilities_equal_scikit_learn(seed, classes):
    table, gold, probs = classifier(seed, classes)
    names = ["log_loss", "brier", "roc_auc", "average_precision", "top2_accuracy"]
    found = workbench.load(table, where="keep=1").report(names, resamples=0)["metrics"]
    labels = list(range(classes))
    assert same(found["log_loss"], sk.log_loss(gold, probs, labels=labels))
    assert same(
        found["brier"],
        np.mean(((probs - np.eye(classes)[gold]) ** 2).sum(axis=1)) / (2 if classes == 2 else 1),
    )
    if classes > 2:
        assert same(found["top2_accuracy"], sk.top_k_accuracy_score(gold, probs, k=2, labels=labels))
    mixed = [i for i in (labels if classes > 2 else [1]) if 0 < (gold == i).sum() < len(gold)]
    for name, score in (("roc_auc", sk.roc_auc_score), ("average_precision", sk.average_precision_score)):
        if mixed or classes > 2 or name == "roc_auc":
            assert same(found[name], np.mean([score(gold == i, probs[:, i]) for i in mixed] or np.nan))


@given(seeds)
def test_curves_equal_scikit_learn(seed):
    random = np.random.default_rng(seed)
    scores, positive = random.integers(8, size=30) / 7, np.append([True, False], random.random(28) < 0.3)
    sweep = Sweep(scores, positive)
    false_rate, true_rate, thresholds = sk.roc_curve(positive, scores, drop_intermediate=False)
    assert np.allclose(
        [sweep.false_positive_rate, hard_labels.recall(sweep.margins)], [false_rate, true_rate]
    )
    assert (sweep.thresholds == thresholds).all()
    precision = sk.precision_recall_curve(positive, scores)[0]
    assert np.allclose(hard_labels.precision(sweep.margins)[1:], precision[-2::-1])
    for step in range(1, len(thresholds)):
        assert sweep.step_at(sweep.threshold_for(step)) == step


@given(seeds)
def test_weighing_the_rows_gives_the_metric_of_the_repeated_rows(seed):
    random = np.random.default_rng(seed)
    x, y = random.integers(6, size=(2, 25)) / 5
    weights, rows = np.append([1, 1], random.integers(3, size=23)), np.arange(25)
    x[:2], y[:2] = (0, 1), (0, 1)
    drawn = np.repeat(rows, weights)
    areas = ranking.Ranking(x[:, None], y[:, None] > 0.5, [0]).reweigh(rows)(weights[None] * 1.0)[0, :2]
    gold = y[drawn] > 0.5
    assert areas == pytest.approx(
        [sk.roc_auc_score(gold, x[drawn]), sk.average_precision_score(gold, x[drawn])]
    )
    totals = metrics.Ranks(x, y).reweigh(rows)(weights[None] * 1.0)[0]
    assert metrics.pearson(totals) == pytest.approx(stats.spearmanr(x[drawn], y[drawn])[0])
    sets = LabelSets(np.column_stack([x > 0.7, y > 0.7]), np.column_stack([y > 0.9, x > 0.9]))
    repeated = LabelSets(sets.gold[drawn], sets.pred[drawn])
    assert (sets.reweigh(rows)(weights[None] * 1.0)[0] == repeated.total(None)).all()


@given(seeds, st.integers(1, 20))
def test_reliability_bins_equal_scikit_learn_away_from_the_edges(seed, bins):
    random = np.random.default_rng(seed)
    stated, came_true = random.random(60), random.random(60) < 0.5
    counts, summed, hits = np.split(calibration.Reliability(stated, came_true, bins).total(None), 3)
    held = counts > 0
    assert np.allclose(
        [hits[held] / counts[held], summed[held] / counts[held]],
        calibration_curve(came_true, stated, n_bins=bins),
    )


def test_a_probability_on_an_edge_is_in_the_bin_that_starts_there_and_its_query_finds_it():
    run = workbench.load(pd.DataFrame({"gold": [0, 1, 1, 0], "score": [0, 0.57, 1, 0.29]}), bins=100)
    bins = run.report(resamples=0)["calibration"]["bins"]
    assert [i for i, each in enumerate(bins) if each["n"]] == [0, 29, 57, 99]
    assert [len(run.where(each["query"])) for each in bins] == [each["n"] for each in bins]


def test_temperature_scaling_finds_how_much_too_sure_a_model_is():
    random = np.random.default_rng(0)
    logits = random.normal(size=(20_000, 4))
    gold = (logits + random.gumbel(size=logits.shape)).argmax(axis=1)
    assert calibration.fit_temperature(softmax(3 * logits, axis=1), gold) == pytest.approx(3, rel=0.05)


def test_a_row_that_is_no_distribution_makes_log_loss_undefined_only_where_it_is_selected():
    run = workbench.load(
        pd.DataFrame(
            {"gold": list("abc"), "probs": [{"a": 0.5, "b": 0.3, "c": 0.2005}] * 2 + [{"a": 0.9, "c": 0.9}]}
        )
    )
    assert run.report(["log_loss", "brier"])["metrics"] == {"log_loss": None, "brier": None}
    assert run.where("gold=a").report(["log_loss"])["metrics"]["log_loss"] == pytest.approx(
        -np.log(0.5 / 1.0005)
    )


@through_the_product
@given(seeds)
def test_soft_label_metrics_equal_scipy(seed):
    random = np.random.default_rng(seed)
    wanted, probs = random.multinomial(4, [1 / 3] * 3, 9) / 4, random.dirichlet([1] * 3, 9)
    run = workbench.load(pd.DataFrame({"gold_probs": wanted.tolist(), "probs": probs.tolist()}))
    found, kl = run.report(resamples=0)["metrics"], stats.entropy(wanted, probs, axis=1)
    assert same(found["kl"], kl.mean())
    assert same(found["soft_cross_entropy"], (kl + stats.entropy(wanted, axis=1)).mean())
    assert run.show(sort="-kl", top=1)[0]["id"] == str(kl.argmax() + 1)


@through_the_product
@given(seeds, st.sampled_from([0.25, 0.5]))
def test_multilabel_metrics_equal_scikit_learn(seed, threshold):
    random = np.random.default_rng(seed)
    gold, probs = random.random((20, 3)) < 0.3, random.integers(5, size=(20, 3)) / 4
    gold[0], gold[1] = True, False
    table = pd.DataFrame(
        {"gold": [np.array(list("abc"))[row].tolist() for row in gold], "probs": probs.tolist()}
    )
    found = workbench.load(table, labels=list("abc"), threshold=threshold).report(resamples=0)["metrics"]
    pred = probs >= threshold
    for average in ("micro", "macro", "weighted"):
        assert same(found[f"{average}_f1"], sk.f1_score(gold, pred, average=average, zero_division=0))
    assert same(found["accuracy"], sk.accuracy_score(gold, pred))
    assert same(found["hamming_loss"], sk.hamming_loss(gold, pred))
    assert same(found["roc_auc"], sk.roc_auc_score(gold, probs))


@through_the_product
@given(seeds, st.sampled_from([0, 1e6]))
def test_regression_metrics_equal_scikit_learn_and_scipy(seed, offset):
    random = np.random.default_rng(seed)
    gold, pred = offset + random.integers(random.integers(1, 6), size=(2, 12)) / 10
    run = workbench.load(pd.DataFrame({"gold": gold, "pred": pred}), task="regression")
    found = run.report(resamples=0)["metrics"]
    varies = np.ptp(gold) > 0
    assert same(found["mse"], sk.mean_squared_error(gold, pred))
    assert same(found["rmse"], sk.root_mean_squared_error(gold, pred))
    assert same(found["mae"], sk.mean_absolute_error(gold, pred))
    assert same(found["r2"], sk.r2_score(gold, pred) if varies else np.nan)
    assert same(found["pearson"], stats.pearsonr(gold - offset, pred - offset)[0])
    assert same(found["spearman"], stats.spearmanr(gold, pred)[0])


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ({"gold": [0, 1], "score": [0.2, 0.7]}, {}),
        ({"gold": [0, 3], "probs": [[0.25] * 4] * 2, "gold_probs": [[0.25] * 4] * 2}, {"threshold": 0.3}),
        ({"gold": [["a"], []], "probs": [{"a": 0.2, "b": 0.9}] * 2}, {}),
        ({"gold": [0.5, 1], "pred": [0.2, 0.7]}, {"task": "regression"}),
    ],
)
def test_an_empty_selection_has_no_metric(table, options):
    found = workbench.load(pd.DataFrame(table), where="id=none", **options).report()
    assert set(found["metrics"].values()) == {None}
    assert (found["intervals"], found["checks"]) == ({}, [])
