import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import write, write_jsonl

OLD = "id,gold,pred\n1,x,x\n2,x,y\n3,y,x\n4,y,z\n5,z,z\n6,z,x\n"
NEW = "id,gold,pred\n6,z,y\n5,z,x\n4,y,y\n3,y,x\n2,x,x\n1,x,x\n"


def against(new=NEW, old=OLD, **options):
    return workbench.load(write("old.csv", old), against=write("new.csv", new), **options)


def ids(run, query):
    return sorted(each["id"] for each in run.where(query).show())


def texts(*outputs, references=("the phantom limb hurts", "a cat sat down", "it is raining now")):
    write("ref.txt", "\n".join(references))
    first, *others = (write(f"sys{i}.txt", "\n".join(each) + "\n") for i, each in enumerate(outputs))
    return {"ref": "ref.txt", "hyp": first, "against": others}


def test_runs_join_by_id_and_the_other_is_in_the_query_language():
    run = against()
    states = (
        "is:fixed",
        "is:broken",
        "is:both-wrong",
        "is:both-wrong is:same-answer",
        "b.pred=y",
        "b.pred=z",
        "is:worse",
    )
    assert [ids(run, each) for each in states] == [
        ["2", "4"],
        ["5"],
        ["3", "6"],
        ["3"],
        ["4", "6"],
        [],
        ["5"],
    ]
    (found,) = run.compare()["comparisons"]
    accuracy = found["metrics"]["accuracy"]
    assert (found["fixed"], found["broken"], accuracy["delta"], accuracy["p"]) == (
        2,
        1,
        pytest.approx(1 / 6),
        1,
    )
    assert (accuracy["verdict"], found["summary"]) == (
        "no evidence of a difference",
        "There is no evidence of a difference.",
    )


def test_each_cell_of_the_difference_opens_the_examples_that_came_and_went():
    run = against()
    cells = run.compare()["comparisons"][0]["cells"]
    assert {(each["gold"], each["pred"]): each["delta"] for each in cells if each["gold"] == "z"} == {
        ("z", "x"): 0,
        ("z", "y"): 1,
        ("z", "z"): -1,
    }
    assert [len(run.where(each["query"])) for each in cells] == [
        each["entered"] + each["left"] for each in cells
    ]


def test_other_examples_or_other_gold_are_reported_and_left_out(command):
    run = against("id,gold,pred\n1,x,x\n2,y,y\n3,y,y\n4,y,y\n9,x,x\n")
    result = run.compare()
    (found,) = result["comparisons"]
    assert [found[key] for key in ("n", "only_a", "only_b", "gold_differs", "fixed")] == [3, 2, 1, 1, 2]
    assert found["metrics"]["accuracy"]["a"] == pytest.approx(1 / 3) and ids(run, "b.pred=x") == ["1"]
    assert all(
        words in " ".join(result["warnings"]) for words in ("cover different examples", "disagrees on gold")
    )
    assert run.show("5")[0]["b.pred"] is None and run.report()["n"] == 6
    assert command("check", "old.csv", "--against", "new.csv").status == 1


def test_without_ids_runs_join_by_text_and_by_position_only_at_equal_length():
    old = "text,gold,pred\nsame,x,y\nsame,x,x\nother,y,y\n"
    assert ids(against("text,gold,pred\nother,y,x\nsame,x,x\nsame,x,x\n", old), "is:fixed or is:broken") == [
        "1",
        "3",
    ]
    assert ids(against("pred\nx\nx\ny\n", old), "is:fixed") == ["1"]
    with pytest.raises(workbench.WorkbenchError, match="no IDs or texts"):
        against("gold,pred\nx,x\n", "gold,pred\nx,x\ny,y\n")
    with pytest.raises(workbench.WorkbenchError, match="no example in common"):
        against("id,gold,pred\n9,x,x\n")


def test_labels_in_another_order_and_a_threshold_apply_by_name():
    run = against(
        "gold,prob_c,prob_b,prob_a\na,.1,.6,.3\nb,.1,.8,.1\n",
        "gold,prob_a,prob_b,prob_c\na,.1,.8,.1\nb,.1,.8,.1\n",
        threshold="a=0.25",
    )
    assert (ids(run, "is:fixed"), ids(run, "delta.gold_prob=0.2"), ids(run, "is:same-answer")) == (
        ["1"],
        ["1"],
        ["2"],
    )


def test_generators_are_better_or_worse_by_a_margin_and_their_words_are_contrasted():
    options = texts(
        ["the phantom limb hurts", "dog stood up", "it is rain now"],
        ["the limb hurts", "a cat sat up", "it is rain now"],
    )
    run = workbench.load(**options)
    assert (ids(run, "is:worse"), ids(run, "is:better"), run.show(sort="delta.wer", top=1)[0]["id"]) == (
        ["1"],
        ["2"],
        "2",
    )
    assert ids(workbench.load(**options, margin="wer=0.3"), "is:worse or is:better") == ["2"]
    (found,) = run.compare()["comparisons"]
    (phantom,) = (each for each in found["missed"] if each["ngram"] == "phantom")
    assert (phantom["a"], phantom["b"], ids(run, phantom["query"])) == (0, 1, ["1"])
    assert found["by_frequency"][0]["b"] == pytest.approx(9 / 12)


def test_metrics_that_disagree_are_said_to():
    references = [f"w{i} alpha beta gamma delta" for i in range(40)]
    near, exact = (
        [f"w{i} {words}" for i in range(40)] for words in ("alphas betas gammas deltas", "alpha zz zz zz")
    )
    found = workbench.load(**texts(near, exact, references=references)).compare("wer,chrf")["comparisons"][0]
    assert found["summary"] == "The metrics disagree: b wins on WER, and a on chrF."


def test_the_slice_that_holds_the_gap_is_found_and_a_significant_drop_fails_the_check(command):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"gold": random.choice([*"xy"], 2000), "shop": random.choice([*"abcdefgh"], 2000)})
    for name, rate in (("old", 0.1), ("twin", 0.1), ("new", np.where(table.shop == "c", 0.6, 0.1))):
        table.assign(pred=table.gold.where(random.random(2000) > rate, "z")).to_csv(
            f"{name}.csv", index=False
        )
    first, second = command.json("compare", "old.csv", "--against", "new.csv", "--against", "twin.csv")[
        "comparisons"
    ]
    assert [each["query"] for each in first["slices"]] == ["shop=c"] and first["slices"][0]["share"] > 0.8
    assert second["slices"] == []
    pairs = (("new", "old"), ("old", "new"), ("twin", "old"))
    assert [
        command("check", f"{run}.csv", "--against", f"{baseline}.csv").status for run, baseline in pairs
    ] == [1, 0, 0]


def test_several_runs_are_ranked_by_a_weighted_mix():
    options = texts(
        ["x", "x", "x"],
        ["the phantom limb hurts", "", ""],
        ["the phantom limb", "a cat sat", "it is raining"],
    )

    def order(weights):
        return [
            each["name"]
            for each in workbench.load(**options, weights=weights).compare("wer", 0)["ranking"]["runs"]
        ]

    assert order(None) == ["sys2.txt", "sys1.txt", "sys0.txt"]
    assert order("exact_match=3,wer=1")[0] == "sys1.txt"


def test_a_tag_says_how_many_of_its_errors_are_fixed_and_exports_hold_both_runs():
    run = against()
    run.tag("2", "3", add="noise")
    assert [(each["errors"], each["fixed"]) for each in run.compare()["comparisons"][0]["tags"]] == [(2, 1)]
    run.export("out.jsonl")
    first = json.loads(Path("out.jsonl").read_text().splitlines()[0])
    assert (first["pred"], first["b.pred"], first["change"]) == ("y", "x", "fixed")


def test_comparing_on_a_test_split_is_logged_with_a_reminder(command):
    found = command.json("compare", write("test.csv", OLD), "--against", write("new.csv", NEW))
    assert "on validation" in " ".join(found["warnings"])
    assert ("compared", "new.csv") in [
        (each["kind"], each["detail"]) for each in command.json("log", "test.csv")["entries"]
    ]


@pytest.mark.parametrize(
    ("gold", "old", "new", "task", "metric"),
    [
        ([["a"], ["a", "b"]], [["b"], ["a", "b"]], [["a"], ["a", "b"]], "multilabel", "accuracy"),
        ([1.5, 2], [9, 2], [1.5, 2], "regression", "mae"),
    ],
)
def test_every_task_compares(gold, old, new, task, metric):
    for name, pred in (("old.jsonl", old), ("new.jsonl", new)):
        write_jsonl(name, [{"gold": g, "pred": p} for g, p in zip(gold, pred, strict=True)])
    run = workbench.load("old.jsonl", against="new.jsonl", task=task)
    assert run.compare()["comparisons"][0]["metrics"][metric]["b"] == (task == "multilabel")
    assert (ids(run, "is:fixed is:better"), ids(run, "is:same-answer")) == (["1"], ["2"])


@pytest.mark.parametrize(
    "new",
    ["id,pred\n2,y\n1,x\n", "id,gold,pred\n2,y,y\n1,x,x\n", "id,prob_x,prob_y\n2,0.1,0.9\n1,0.8,0.2\n"],
)
def test_the_other_file_need_not_have_the_columns_that_col_names(new):
    run = against(new, "id,who,human,mine\n1,a,x,x\n2,b,y,x\n", col=["group=who", "gold=human", "pred=mine"])
    assert (ids(run, "is:fixed"), ids(run, "is:broken")) == (["2"], [])


def comparison(run, *metrics):
    return run.compare(metrics, resamples=50)["comparisons"][0]


def test_a_regression_error_means_the_same_in_both_runs():
    old, new = (
        pd.DataFrame({"id": range(4), "gold": 0.0, "pred": pred}).to_csv(index=False)
        for pred in ([1, 1, 1, 9], [0.1, 0.1, 0.9, 0.1])
    )
    run = against(new, old, task="regression")
    assert (ids(run, "is:fixed"), ids(run, "is:broken")) == (["3"], [])


def test_a_part_of_the_same_run_scores_the_same():
    rows = [
        "id,ref,hyp",
        "1,a red cat,a red cat",
        "2,a blue dog,a dog",
        "3,the red fox,the fox",
        "4,one owl,an owl",
    ]
    found = comparison(against("\n".join(rows[:4]), "\n".join(rows)), "cider")
    assert found["metrics"]["cider"]["delta"] == 0 and found["only_a"] == 1


def test_merged_classes_match_whatever_the_order_of_the_labels():
    old = "id,gold,prob_x,prob_y,prob_z\n1,x,0.6,0.3,0.1\n2,y,0.1,0.8,0.1\n3,z,0.1,0.7,0.2\n"
    new = pd.read_csv(write("old.csv", old))[["id", "gold", "prob_z", "prob_y", "prob_x"]].to_csv(index=False)
    assert comparison(against(new, old, merge="x+z"), "accuracy")["n"] == 3


def test_a_threshold_means_the_same_class_whichever_the_other_file_scores():
    old = "id,gold,pred,score\n1,spam,spam,0.9\n2,spam,spam,0.7\n3,ham,ham,0.3\n4,ham,ham,0.1\n"
    flipped = "id,gold,pred,score\n1,spam,spam,0.1\n2,spam,spam,0.3\n3,ham,ham,0.7\n4,ham,ham,0.9\n"
    found = comparison(against(flipped, old, threshold=0.8), "accuracy")
    assert (found["fixed"], found["broken"], found["metrics"]["accuracy"]["b"]) == (0, 0, 0.75)
    tuned = workbench.load("old.csv", tune_on="new.csv", objective="recall>=1").report(["accuracy"], 0)
    assert 0.3 < tuned["threshold"] <= 0.7 + 1e-9


def test_inventing_labels_does_not_lower_hamming_loss():
    write_jsonl("old.jsonl", [{"id": i, "gold": ["x"], "pred": ["x", "y"]} for i in range(3)])
    write_jsonl("new.jsonl", [{"id": i, "gold": ["x"], "pred": ["x", f"junk{i}"]} for i in range(3)])
    run = workbench.load("old.jsonl", against="new.jsonl")
    assert comparison(run, "hamming_loss")["metrics"]["hamming_loss"]["delta"] == 0


def test_other_texts_under_the_same_ids_are_reported():
    run = against("id,text,gold,pred\n1,hum,x,x\n2,new,y,y\n", "id,text,gold,pred\n1,hum,x,x\n2,old,y,x\n")
    assert any("1 example has another text in new.csv" in each for each in run.compare()["warnings"])


def test_joined_grades_are_not_lent_to_the_other_run():
    options = texts(["a", "b", "c"], ["d", "e", "f"])
    found = workbench.load(with_=write("marks.csv", "grade\n1\n0\n1\n"), **options).compare(resamples=0)
    assert "grade" not in found["comparisons"][0]["metrics"] and "Only one run is graded" in str(
        found["warnings"]
    )


def test_the_other_runs_redaction_rules_apply_too():
    Path("new").mkdir()
    write("new/run.toml", 'predictions = "p.csv"\n[redact]\nterms = ["Larkspur"]\n')
    write("new/p.csv", "id,ref,hyp\n1,the plan,the Larkspur plan\n")
    run = workbench.load(write("old.csv", "id,ref,hyp\n1,the plan,a plan\n"), against="new")
    assert run.show()[0]["b.hypothesis"] == "the [TERM_1] plan"


def test_a_look_at_the_other_run_is_logged_if_that_is_a_test_split(command):
    done = command("compare", write("old.csv", OLD), "--against", write("new-test.csv", NEW))
    assert "Choose between models on validation" in done.err
    assert command.json("log", "new-test.csv")["looks"] == 1


def test_the_html_report_holds_both_runs():
    against().export("out.html")
    assert all(each in Path("out.html").read_text("utf-8") for each in ("new.csv", "b.pred", "both-wrong"))
