import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score, log_loss

import workbench
from tests.files import SAMPLES, refusal, report, said, write, write_jsonl
from workbench.core.metrics.metric import METRICS

THREE = "gold,prob_a,prob_b,prob_c\na,.7,.2,.1\na,.3,.6,.1\nb,.4,.35,.25\nc,.1,.5,.4\nc,.1,.1,.8\n"


def kinds(result):
    return [each["kind"] for each in result["checks"]]


def test_costs_are_by_cell_row_or_column_and_the_most_specific_wins():
    assert report(THREE)["metrics"]["cost"] == pytest.approx(3 / 5)
    assert report(THREE, cost=["a:b=10", "*:b=4"])["metrics"]["cost"] == pytest.approx((10 + 1 + 4) / 5)
    assert report(THREE, cost=["*:(abstain)=0.5"], threshold=0.55)["metrics"]["cost"] == pytest.approx(2 / 5)
    assert report("gold,pred\nx:1,y\ny,y\n", cost="x:1:y=6")["metrics"]["cost"] == 3


@pytest.mark.parametrize(
    ("cost", "cause"), [("a:d=2", "no label d"), ("a=2", "GOLD:PRED"), ("a:b=-1", "0 or more")]
)
def test_a_bad_cost_is_refused(cost, cause):
    assert cause in refusal(THREE, cost=cost)


@pytest.mark.parametrize("fallback", [None, "c"])
def test_a_floor_gives_coverage_and_the_accuracy_of_the_rest(fallback):
    found = report(THREE, threshold=0.55, fallback=fallback)["metrics"]
    assert (found["coverage"], found["covered_accuracy"]) == pytest.approx((3 / 5, 2 / 3))
    assert "coverage" not in report(THREE)["metrics"]


def test_baselines_are_what_scikit_learns_dummies_score():
    gold = np.repeat([0, 1, 2], [60_000, 30_000, 10_000])
    table = pd.DataFrame({"gold": gold, "prob_0": 0.2, "prob_1": 0.3, "prob_2": 0.5})
    found = workbench.load(table).report(["macro_f1", "log_loss"], resamples=0)["baselines"]
    for kind, strategy in (("majority", "most_frequent"), ("random", "stratified")):
        dummy = DummyClassifier(strategy=strategy, random_state=0).fit(gold, gold)
        assert found[kind]["macro_f1"] == pytest.approx(
            f1_score(gold, dummy.predict(gold), average="macro"), abs=0.005
        )
    assert found["random"]["log_loss"] == pytest.approx(
        log_loss(gold, DummyClassifier().fit(gold, gold).predict_proba(gold))
    )


@pytest.mark.slow
def test_slow_intervals_come_only_when_asked_for():
    run = workbench.load(SAMPLES / "tickets")
    usual = run.report()
    assert set(usual["metrics"]) - set(usual["intervals"]) == {"roc_auc", "average_precision"}
    low, high = run.report(["roc_auc"])["intervals"]["roc_auc"]
    assert low < usual["metrics"]["roc_auc"] < high


def test_small_classes_and_thin_bins_are_pointed_out():
    found = workbench.load(write("run.csv", THREE)).report()
    assert "under 30 examples" in str(found["checks"]) and "under 20 examples" in str(found["warnings"])


def test_near_misses_can_be_filtered_and_sorted():
    run = workbench.load(write("run.csv", THREE))
    assert list(run.where("gold_rank=2 margin<=0.1").errors()["id"]) == ["3", "4"]
    assert run.show(sort="gold_prob", top=1)[0]["id"] == "2"
    assert [
        each["id"] for each in workbench.load("run.csv", threshold="a=0.3").where("is:flipped").show()
    ] == ["2"]


def test_merged_classes_pool_their_cells_and_probabilities():
    found = report(THREE, merge="a+b", cost="a:b=9")
    assert (found["labels"], found["confusion"]) == (["a+b", "c"], [[3, 0], [1, 1]])
    assert found["metrics"]["log_loss"] == pytest.approx(-np.log([0.9, 0.9, 0.75, 0.4, 0.8]).mean())
    assert found["metrics"]["cost"] == pytest.approx(1 / 5)
    assert report("gold,pred\nc++,c\nc,c\ngo,go\n", merge="c+++c")["metrics"]["accuracy"] == 1
    assert "no label z" in refusal(THREE, merge="a+z")


def test_families_are_the_classes_that_trade_errors():
    cells = {"aa": 20, "ab": 5, "bb": 20, "bc": 4, "cc": 20, "dd": 20, "de": 3, "ee": 20, "ea": 1, "ff": 9}
    run = workbench.load(
        pd.DataFrame([list(cell) for cell, n in cells.items() for _ in range(n)], columns=["gold", "pred"])
    )
    families = run.confusions()["families"]
    assert [(each["merge"], each["errors"], len(run.where(each["query"]))) for each in families] == [
        ("a+b+c", 9, 9),
        ("d+e", 3, 3),
    ]


def test_advice_names_each_trap_and_opens_its_evidence():
    run = workbench.load(SAMPLES / "three-class")
    checks = run.report(resamples=0)["checks"]
    assert [each["kind"] for each in checks[:2]] == ["under-baseline", "macro-gap"]
    assert len(run.where(checks[1]["query"])) == 130
    assert {"never-predicted", "small-support"} <= set(kinds(report("gold,pred\na,a\na,a\nb,a\n")))
    assert "overconfident" in kinds(report("gold,score\n" + "1,.99\n0,.99\n0,.01\n" * 40))
    assert kinds(report("gold,score\n" + "1,.99\n0,.01\n" * 40)) == []


def test_scores_that_are_not_probabilities_rank_but_have_no_log_loss():
    found = report("gold,pred,score\n0,0,-3\n0,1,40\n1,1,50\n1,1,60\n")
    assert found["metrics"]["roc_auc"] == 1 and not {"log_loss", "ece"} & set(found["metrics"])
    assert "not a probability" in said(found)


def test_gold_that_is_all_minus_one_is_called_unlabelled():
    assert "may be unlabelled" in said(report("gold,pred\n-1,0\n-1,1\n"))


def test_every_metric_has_a_card_that_explain_prints(command):
    for name in [*METRICS, "top7_accuracy", "precision", "Macro-F1"]:
        assert all(
            command.json("explain", name)[part] for part in ("bounds", "better", "rewards", "misleads")
        )
    assert "misleads" in command("explain", "ece").out
    assert "Did you mean brier" in command.refusal("explain", "briar")


@pytest.mark.parametrize(
    ("gold", "pred", "options"),
    [
        (["['a', 'b']", "['c']", "[]"], ["['a']", "['b']", "[]"], {}),
        (["[1, 1, 0]", "[0, 0, 1]", "[0, 0, 0]"], ["[1 0 0]", "[0 1 0]", "[0 0 0]"], {"labels": list("abc")}),
        (["[0, 1]", "[2]", "[]"], ["[0]", "[1]", ""], {"labels": list("abc")}),
        (["['a', 'b']", "['c']", "[]"], ["a", "b", ""], {}),
    ],
)
def test_sets_of_labels_are_read_in_each_spelling(gold, pred, options):
    run = workbench.load(pd.DataFrame({"gold": gold, "pred": pred}), **options)
    found = run.report(resamples=0)
    assert (found["task"], found["error_ids"], found["metrics"]["hamming_loss"]) == (
        "multilabel",
        ["1", "2"],
        pytest.approx(1 / 3),
    )
    assert list(run.errors()["gold"]) == [["a", "b"], ["c"]]
    swaps = run.confusions()["confusions"]
    assert [(each["gold"], each["pred"], len(run.where(each["query"]))) for each in swaps] == [
        ("b", None, 1),
        ("c", "b", 1),
    ]
    for each in found["per_class"].values():
        for count in ("true_positives", "false_positives", "misses"):
            assert len(run.where(each["queries"][count])) == each[count]


def test_each_label_has_its_own_threshold_and_logits_get_a_sigmoid():
    write_jsonl("run.jsonl", [{"gold": ["a", "b"], "logits": {"a": 2, "b": -1}}])
    accuracies = [
        workbench.load("run.jsonl", threshold=each).report()["metrics"]["accuracy"]
        for each in ([], ["b=0.25"], [0.25, "a=0.9"])
    ]
    assert accuracies == [0, 1, 0]


def test_a_regression_lists_the_largest_residuals_first_and_its_grid_opens():
    random = np.random.default_rng(0)
    gold = random.normal(size=200)
    pred = gold + random.normal(size=200) / 3
    run = workbench.load(pd.DataFrame({"gold": gold, "pred": pred}))
    sizes = np.abs(pred - gold)
    assert run.show(top=1)[0]["id"] == str(sizes.argmax() + 1)
    assert len(run.errors()) == (sizes > sizes.mean()).sum()
    grid = run.confusions()["grid"]
    assert [
        [len(run.where(f"{row} {column}")) for column in grid["queries"]["pred"]]
        for row in grid["queries"]["gold"]
    ] == grid["counts"]
    assert "line 3" in refusal("gold,pred\n1.5,2\n2.5,\n", task="regression")
