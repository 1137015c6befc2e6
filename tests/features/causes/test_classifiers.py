import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

import workbench
from tests.features.causes.runs import LABELS, Run, damaged
from tests.files import SAMPLES, write


def by_kind(run):
    return {each["kind"]: each for each in run.causes()["causes"]}


def rows_of(run):
    return {kind: sorted(int(name[1:]) for name in ids) for kind, ids in run.errors().groupby("cause").id}


def test_each_planted_cause_is_found_and_random_errors_get_none():
    made, planted = damaged()
    assert rows_of(workbench.load(made.saved(), train="train.csv")) == planted


def test_the_counts_add_up_and_each_gain_is_that_of_mending_those_errors_alone():
    made, planted = damaged()
    found = workbench.load(made.saved(), train="train.csv").causes()
    assert (found["unit"], found["total"]) == ("errors", sum(map(len, planted.values())))
    pred = np.array(LABELS)[made.probs.argmax(axis=1)]
    for each in found["causes"]:
        mended = np.where(made.run.index.isin(planted[each["kind"]]), made.run.gold, pred)
        assert each["if_fixed"] == {"accuracy": pytest.approx(accuracy_score(made.run.gold, mended))}
        assert (each["count"], each["share"]) == (len(planted[each["kind"]]), each["count"] / found["total"])
    *explained, last = found["causes"]
    assert last["kind"] == "unexplained" and explained == sorted(explained, key=lambda each: -each["count"])


def test_costs_decide_the_gain_and_the_order():
    made, _ = damaged()
    found = workbench.load(made.saved(), train="train.csv", cost="boat:apple=50").causes()
    assert {each["kind"] for each in found["causes"][:2]} == {"label-error", "weak-slice"}
    wrong = next(each for each in found["causes"] if each["kind"] == "label-error")
    assert wrong["if_fixed"] == {"cost": pytest.approx(found["metrics"]["cost"] - 101 / 300)}
    assert wrong["gain"] == pytest.approx(101 / 300)


def test_a_filter_counts_fewer_errors_and_changes_no_cause():
    made, _ = damaged()
    found = by_kind(workbench.load(made.saved(), train="train.csv").where("gold=drum"))
    assert {kind: each["count"] for kind, each in found.items()} == {"class-overlap": 6, "unexplained": 1}
    assert found["class-overlap"]["if_fixed"]["accuracy"] == pytest.approx(49 / 50)


def test_the_advised_threshold_scores_what_is_promised():
    made = Run().answer(range(200, 220), "apple", 0.4).answer([60], "boat", 0.5)
    found = by_kind(workbench.load(made.saved()))["threshold"]
    assert found["count"] == 20 and "from 0.933 to 1.000" in found["reason"]
    setting = found["remedy"].split()[2].rstrip(",")
    assert workbench.load("run.csv", threshold=setting).causes()["total"] == 0


def test_a_binary_threshold_is_blamed_only_where_it_is_misplaced():
    rng = np.random.default_rng(0)
    scores = rng.random(2000)
    frame = pd.DataFrame({"gold": (rng.random(2000) < scores).astype(int), "score": scores})
    assert list(by_kind(workbench.load(frame))) == ["unexplained"]
    assert by_kind(workbench.load(frame, threshold=0.9))["threshold"]["title"] == "Threshold too high: 1"
    assert by_kind(workbench.load(frame, cost="0:1=10"))["threshold"]["title"] == "Threshold too low: 1"


def test_right_answers_under_a_floor_are_the_floors():
    made = Run().answer([3, 60], "eagle", 0.6)
    assert by_kind(workbench.load(made.saved(), threshold=0.7))["threshold"]["count"] == 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("train", [None, "train.csv"])
def test_errors_made_at_random_are_unexplained(seed, train):
    made = Run(seed)
    made.at_random(made.rng.permutation(300)[:40])
    assert by_kind(workbench.load(made.saved(), train=train))["unexplained"]["count"] >= 38


@pytest.mark.parametrize("power", [0.4, 1, 3])
def test_wrong_labels_are_found_under_a_timid_model_as_under_a_sharp_one(power):
    made = Run().at_random([20, 70, 120])
    made.run.loc[[0, 1, 55, 101, 160, 210], "gold"] = "fern"
    made.probs = made.probs**power / (made.probs**power).sum(axis=1, keepdims=True)
    found = rows_of(workbench.load(made.saved(), train="train.csv"))
    assert found == {"label-error": [0, 1, 55, 101, 160, 210], "unexplained": [20, 70, 120]}


def test_suspects_are_the_wrong_labels_once_training_data_has_a_say():
    made, _ = damaged()
    alone, checked = (workbench.load(made.saved(), train=each) for each in (None, "train.csv"))
    assert alone.suspects()["count"] > 20 and not alone.suspects()["by_training"]
    assert {each["id"] for each in checked.suspects()["suspects"]} == {"e0", "e1", "e2"}
    assert len(checked.where("is:suspect")) == 3 and len(checked.suspects(top=9)["suspects"]) == 9


def test_without_training_data_it_gives_what_it_can_and_says_what_is_missing():
    made, _ = damaged()
    found = workbench.load(made.saved()).causes()
    kinds = {each["kind"] for each in found["causes"]}
    assert {"label-error", "threshold"} <= kinds and not {"thin-class", "unlike-training"} & kinds
    assert "--train" in found["notes"][0]


def test_without_texts_a_pair_needs_more_confusions_than_chance_gives_and_no_label_is_accused():
    made = Run().answer(range(100, 112), "drum").answer(range(150, 160), "cloud").at_random([3, 60, 210, 260])
    made.run = made.run.drop(columns="text")
    found = by_kind(workbench.load(made.saved()))
    assert {kind: each["count"] for kind, each in found.items()} == {"class-overlap": 22, "unexplained": 4}
    assert "mix" not in found["class-overlap"]["reason"]


def test_a_pair_whose_training_texts_lie_apart_does_not_overlap():
    made = Run().answer(range(100, 112), "drum").answer(range(150, 160), "cloud")
    assert "class-overlap" not in by_kind(workbench.load(made.saved(), train="train.csv"))


def test_a_small_class_that_does_well_is_not_thin_and_one_that_training_lacks_is():
    made = Run().at_random([3, 60, 110, 210, 260])
    made.train = made.train[(made.train.gold != "eagle") & (made.train.index < 205)]
    assert rows_of(workbench.load(made.saved(), train="train.csv"))["thin-class"] == [210]


def test_the_demo_names_its_german_tickets_and_ranks_a_harmless_leak_low():
    run = workbench.load(SAMPLES / "tickets")
    found = by_kind(run)
    assert "language is de" in found["weak-slice"]["title"] and "feature" in found["thin-class"]["title"]
    assert [each["kind"] for each in run.report(resamples=0)["checks"]].index("leaks") > 2


@pytest.mark.parametrize(
    "rows", ["a,a,x\n", "a,b,x\n", "a,b,\nb,a,\n", "a,b,x\nb,a,x\nc,a,y\n" * 20, "a,a,x\nb,b,y\n" * 20]
)
def test_tiny_and_odd_runs_still_add_up(rows):
    run = workbench.load(
        write("run.csv", "gold,pred,text\n" + rows), train=write("t.csv", "gold,text\na,x\n")
    )
    found = run.causes()
    assert found["total"] == sum(each["count"] for each in found["causes"]) == len(run.errors())
