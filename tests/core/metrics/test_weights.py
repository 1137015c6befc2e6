"""Sample weights give scikit-learn's numbers, and those of a file in which each row is repeated."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

import workbench
from tests.contract.planted import ANSWERS, SIZE, record
from tests.files import refusal, report, said, write, write_jsonl
from tests.tui.driving import opened

WEIGHED = {"col": {"weight": "w"}}


def classifier(seed, classes, size=60):
    rng = np.random.default_rng(seed)
    gold = np.append(np.arange(classes), rng.integers(classes, size=size - classes))
    logits = rng.normal(size=(size, classes)) + np.eye(classes)[gold]
    probs = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    weights = rng.lognormal(size=size) * 10.0 ** rng.integers(-6, 6)
    frame = pd.DataFrame({"gold": gold, "w": weights} | {f"prob_{i}": probs[:, i] for i in range(classes)})
    return frame, gold, probs, weights


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from([2, 4]))
def test_a_classifiers_metrics_and_matrix_are_scikit_learns(seed, classes):
    frame, gold, probs, weights = classifier(seed, classes)
    found, pred, w = (
        workbench.load(frame, **WEIGHED).report(),
        probs.argmax(axis=1),
        {"sample_weight": weights},
    )
    scores, wide = (probs[:, 1], gold) if classes == 2 else (probs, np.eye(classes)[gold])
    expected = {
        "accuracy": sk.accuracy_score(gold, pred, **w),
        "balanced_accuracy": sk.balanced_accuracy_score(gold, pred, **w),
        "mcc": sk.matthews_corrcoef(gold, pred, **w),
        "kappa": sk.cohen_kappa_score(gold, pred, **w),
        "log_loss": sk.log_loss(gold, probs, **w),
        "roc_auc": sk.roc_auc_score(wide, scores, **w),
        "average_precision": sk.average_precision_score(wide, scores, **w),
    }
    for average in ("macro", "weighted", "micro"):
        expected[f"{average}_f1"] = sk.f1_score(gold, pred, average=average, zero_division=0, **w)
    if classes == 2:
        expected["brier"] = sk.brier_score_loss(gold, scores, **w)
    else:
        expected["top3_accuracy"] = sk.top_k_accuracy_score(gold, probs, k=3, **w)
    assert {name: found["metrics"][name] for name in expected} == pytest.approx(expected, abs=1e-9)
    np.testing.assert_allclose(found["confusion"], sk.confusion_matrix(gold, pred, **w))
    support = sk.precision_recall_fscore_support(gold, pred, zero_division=0, **w)[3]
    np.testing.assert_allclose([each["support"] for each in found["per_class"].values()], support)
    assert found["n"] == len(gold) and "weight:w" in found["signature"]


def test_regression_and_label_sets_are_scikit_learns():
    rng = np.random.default_rng(0)
    gold, weights = rng.normal(size=50), rng.lognormal(size=50)
    pred, w = gold + rng.normal(size=50), {"sample_weight": weights}
    found = workbench.load(pd.DataFrame({"gold": gold, "pred": pred, "w": weights}), **WEIGHED).report()
    expected = [
        each(gold, pred, **w) for each in (sk.mean_absolute_error, sk.mean_squared_error, sk.r2_score)
    ]
    assert [found["metrics"][name] for name in ("mae", "mse", "r2")] == pytest.approx(expected)
    assert found["baselines"]["mean"]["r2"] == pytest.approx(0)
    gold, pred = rng.random((2, 50, 3)) < 0.5
    sets = {
        side: [[*np.array([*"abc"])[row]] for row in each] for side, each in (("gold", gold), ("pred", pred))
    }
    found = workbench.load(pd.DataFrame(sets | {"w": weights}), **WEIGHED).report()["metrics"]
    expected = [sk.accuracy_score(gold, pred, **w), sk.hamming_loss(gold, pred, **w)]
    expected += [sk.f1_score(gold, pred, average=average, **w) for average in ("micro", "macro")]
    assert [found[name] for name in ("accuracy", "hamming_loss", "micro_f1", "macro_f1")] == pytest.approx(
        expected
    )


def numbers_in(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: x for key, each in items for at, x in numbers_in(each, f"{path}.{key}").items()}
    return {path: value} if isinstance(value, int | float) else {}


@pytest.mark.parametrize("task", sorted(set(ANSWERS) - {"chat"}))
def test_a_weight_of_three_scores_as_three_rows_do(task):
    """CIDEr weighs its words by the references as they are listed, and a count of examples stays one."""
    records = [record(ANSWERS[task], i, 0) | {"w": 1 + i % 7 // 2} for i in range(SIZE)]
    copies = [each | {"id": f"{each['id']}{n}"} for each in records for n in range(each["w"])]

    def scores(run):
        found = run.report(resamples=0)
        run.where("is:error phone<7911384740").tag(add="some")
        kept = {key: found.get(key) for key in ("metrics", "baselines", "confusion", "span_errors", "bleu")}
        for key in ("per_class", "per_field"):
            kept[key] = {name: each["f1"] for name, each in found.get(key, {}).items()}
        kept["fixed"] = run.tags()["tags"]["some"]["if_fixed"]
        if task in ("generation", "spans", "json", "answer"):
            kept["causes"] = {each["kind"]: each["if_fixed"] for each in run.causes()["causes"]}
        return {at: x for at, x in numbers_in(kept).items() if "cider" not in at}

    weighed = scores(workbench.load(write_jsonl("weighed.jsonl", records), **WEIGHED))
    assert weighed == pytest.approx(scores(workbench.load(write_jsonl("copies.jsonl", copies))))
    assert weighed != pytest.approx(scores(workbench.load("weighed.jsonl")))


def test_the_scale_of_the_weights_changes_no_interval_and_equal_ones_change_nothing():
    frame, names = classifier(1, 3)[0], "accuracy,macro_f1,log_loss,ece,roc_auc"

    def intervals(weights, **options):
        run = workbench.load(frame.assign(w=weights), **options)
        return numbers_in([run.report(names)["intervals"], run.report()["per_class"]["0"]["intervals"]])

    assert intervals(frame.w * 1000, **WEIGHED) == pytest.approx(intervals(frame.w, **WEIGHED))
    assert intervals(0.25, **WEIGHED) == pytest.approx(intervals(1))


def test_a_few_heavy_examples_decide_a_comparison_and_give_no_verdict():
    def run(name, is_right):
        rows = (f"{i},a,{'a' if is_right(i) else 'b'},{500 if i < 2 else 1}\n" for i in range(200))
        return write(name, "id,gold,pred,w\n" + "".join(rows) + "x,b,b,1\n")

    run("a.csv", lambda i: i < 2 or i > 60), run("b.csv", lambda i: i >= 2)
    plain, weighed = (
        workbench.load("a.csv", against="b.csv", **each).compare("accuracy")["comparisons"][0]["metrics"][
            "accuracy"
        ]
        for each in ({}, WEIGHED)
    )
    assert plain["verdict"] == "b is better"
    assert weighed["delta"] == pytest.approx((59 - 1000) / 1199)
    assert (weighed["test"], weighed["verdict"]) == ("sign-flip", "no evidence of a difference")


@pytest.mark.parametrize("goal", ["macro_f1", "cost", "recall>=0.7"])
def test_thresholds_are_tuned_as_on_repeated_rows(goal):
    frame = classifier(2, 3, 150)[0].assign(w=np.arange(150) % 5)
    (
        frame.to_csv("val.csv", index=False),
        frame.loc[frame.index.repeat(frame.w)].to_csv("copies.csv", index=False),
    )
    weighed, copied = (
        workbench.load(frame, tune_on=name, objective=goal, **each).report(resamples=0)["tuning"]
        for name, each in (("val.csv", WEIGHED), ("copies.csv", {}))
    )
    assert weighed["thresholds"] == copied["thresholds"] != {}


@pytest.mark.parametrize(
    ("weights", "cause"), [("1,-1", "line 3"), ("1,", "no weight"), ("0,0", "Every weight")]
)
def test_unusable_weights_are_refused(weights, cause):
    first, second = weights.split(",")
    assert cause in refusal(f"gold,pred,w\na,a,{first}\nb,a,{second}\n", **WEIGHED)


def test_weights_do_not_apply_to_repeated_trials():
    write_jsonl("chats.jsonl", [record(ANSWERS["chat"], i, 0) | {"w": 1 + i} for i in range(SIZE)])
    with pytest.raises(workbench.WorkbenchError, match="repeated trials"):
        workbench.load("chats.jsonl", **WEIGHED)


def test_an_unused_column_of_weights_gets_a_note():
    table = "gold,pred,Sample Weight\na,a,1\nb,a,2.5\n"
    assert "--col weight=Sample Weight" in said(report(table))
    assert "looks like" not in said(report(table, col="weight=Sample Weight")) + said(
        report(table, col="weight=")
    )


def test_tags_stay_when_a_column_becomes_the_weights():
    write("run.csv", "gold,pred,w\na,a,1\nb,a,2\nb,a,3\n")
    workbench.load("run.csv").tag("3", add="odd")
    assert list(workbench.load("run.csv", **WEIGHED).where("tag=odd").errors()["w"]) == [3]


async def test_the_screen_shows_sums_of_weights():
    write("run.csv", "gold,score,w\n0,0.9,2.5\n0,0.1,0.25\n1,0.8,4\n")
    async with opened("run.csv", **WEIGHED) as screen:
        assert "weighted" in screen.lines[0] and "sums of weights" in screen.text
        assert screen.line(" 0.25").split()[1:4] == ["0", "0.25", "2.5"]
