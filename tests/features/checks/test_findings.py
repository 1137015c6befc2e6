from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import SAMPLES, pairs, write, write_jsonl

TICKETS = SAMPLES / "tickets"
RUN = """id,text,gold,pred,author,time
a,my card is lost,lost,lost,ann,2024-03-01
b,MY  PIN is blocked,pin,pin,bo,2024-03-01
c,where is the parcel that I orderd,post,post,cy,2024-01-01
d,refund order 1234567 of 19,pay,pin,di,2024-03-01
e,quokka on the line,pin,lost,ed,2024-03-01
f,Quokka on the line,lost,lost,flo,2024-03-01
"""
TRAIN = """text,intent,author,time
my card is lost,lost,ann,2023-01-01
my pin is blocked,pin,gus,2023-01-01
where is the parcel that I ordered,pay,gus,2024-02-01
refund order 8 of 400000,pay,gus,2023-01-01
"""


def planted(size=3000):
    random = np.random.default_rng(0)
    shop = random.choice([*"abcdefgh"], size)
    wrong = random.random(size) < np.where(shop == "c", 0.5, 0.1)
    return pd.DataFrame(
        {
            "gold": "x",
            "pred": np.where(wrong, "y", "x"),
            "shop": shop,
            "correct": ~wrong,
            "age": random.integers(90, size=size),
        }
    )


def test_slices_by_a_field_come_worst_first_and_each_query_gives_its_numbers():
    run = workbench.load(planted())
    by_shop, by_age = (run.slices(field, resamples=50)["slices"] for field in ("shop", "age"))
    assert (by_shop[0]["query"], len(by_shop), sum(each["n"] for each in by_age)) == ("shop=c", 8, 3000)
    for each in (*by_shop, *by_age):
        found = run.where(each["query"]).report(["accuracy"])
        assert (each["metrics"]["accuracy"], each["intervals"]["accuracy"]) == (
            found["metrics"]["accuracy"],
            found["intervals"]["accuracy"],
        )
    assert [each["too_small"] for each in run.where("age<2").slices("shop")["slices"]] == [True] * 8


def test_discovery_names_the_weak_slice_and_not_the_column_that_defines_the_errors():
    run = workbench.load(planted())
    assert [each["query"] for each in run.slices()["slices"]] == ["shop=c"]
    assert run.where("shop!=c").slices()["slices"] == []
    assert "shop is c: 12% of the examples" in " ".join(
        each["text"] for each in run.report(resamples=0)["checks"]
    )


def test_slices_found_on_a_test_split_are_exploratory_and_logged(command):
    planted().to_csv("test.csv", index=False)
    found = command.json("slices", "test.csv")
    assert found["exploratory"] and "on validation" in " ".join(found["warnings"])
    assert [each["kind"] for each in command.json("log", "test.csv")["entries"]] == ["opened", "slices"]
    assert not command.json("slices", "test.csv", "--by", "shop")["exploratory"]


def test_a_saved_slice_is_reused_on_another_run(command):
    for name, size in (("val.csv", 3000), ("next.csv", 400)):
        planted(size).to_csv(name, index=False)
    command("slices", "val.csv", "--where", "shop=c age>40", "--save", "older")
    command("tags", "next.csv", "--import", "val.csv")
    (saved,) = command.json("slices", "next.csv")["saved"]
    expected = len(planted(400).query("shop == 'c' and age > 40"))
    assert (saved["name"], saved["n"], len(workbench.load("next.csv").where("slice=older"))) == (
        "older",
        expected,
        expected,
    )


def test_a_slice_of_a_sensitive_value_has_a_stand_in_that_works():
    run = workbench.load(
        pd.DataFrame(
            {
                "gold": "x",
                "pred": [*"xyy"],
                "contact": ["ann@example.org", "bo@example.org", "bo@example.org"],
            }
        )
    )
    worst = run.slices("contact")["slices"][0]
    assert "example" not in worst["query"] and len(run.where(worst["query"])) == 2


def test_a_multilabel_run_is_sliced_by_each_of_its_labels():
    run = workbench.load(pd.DataFrame({"gold": [["a", "b"], ["a"]], "pred": [["a"], ["a"]]}))
    assert [(each["query"], each["n"]) for each in run.slices("gold")["slices"]] == [
        ("gold=b", 1),
        ("gold=a", 2),
    ]


def test_a_group_of_similar_errors_is_a_query(command):
    clusters = command.json("slices", TICKETS, "--clusters")["clusters"]
    assert clusters[0]["keywords"]
    assert (
        command.json("tag", TICKETS, "--where", clusters[0]["query"], "--add", "alike")["changed"]
        == clusters[0]["n"]
    )


def test_each_kind_of_leak_is_found_with_both_labels_and_the_score_without_them(command):
    named = [write("run.csv", RUN), "--train", write("train.csv", TRAIN), "--col", "group=author"]
    found = command.json("leaks", *named)
    assert [(each["id"], each["train_id"], each["kind"]) for each in found["leaks"]] == [
        ("a", "1", "exact"),
        ("b", "2", "normalized"),
        ("c", "3", "near"),
        ("d", "4", "template"),
    ]
    assert (found["leaks"][2]["gold"], found["leaks"][2]["train_gold"]) == ("post", "pay")
    assert [found["counts"][kind] for kind in ("group", "time", "conflict")] == [1, 1, 2]
    assert (found["leaked"]["metrics"]["accuracy"], found["clean"]["metrics"]["accuracy"]) == (0.75, 0.5)
    assert command.json("leaks", *named, "--similarity", 99.9)["counts"]["near"] == 0


def test_a_clean_result_says_what_was_not_checked_and_no_training_data_is_refused(command):
    write("run.csv", RUN)
    assert (
        "Paraphrases were not checked"
        in command("leaks", "run.csv", "--train", write("train.txt", "nothing, alike\nat all\n")).out
    )
    assert "--train" in command.refusal("leaks", "run.csv")


def test_the_training_data_stands_beside_an_example_and_gives_fields():
    run = workbench.load(write("run.csv", RUN), train=write("train.csv", TRAIN))
    (beside,) = (each["training"] for each in run.show("c"))
    assert (beside["neighbours"][0]["gold"], beside["unseen"]) == ("pay", ["orderd"])
    assert {"op": "sub", "ref": "ordered", "hyp": "orderd"} in beside["leak"]["alignment"]
    assert [each["id"] for each in run.where("neighbour=lost unseen=0").show()] == ["a"]
    assert run.report()["per_class"]["pay"]["train"] == 2
    assert sum(each["n"] for each in run.slices("neighbour")["slices"]) == 6


def test_a_transcript_leaks_through_its_reference():
    write_jsonl("train.jsonl", [{"text": "open the gate"}])
    run = workbench.load(
        pd.DataFrame({"ref": ["open the gate", "shut it"], "hyp": "open"}), train="train.jsonl"
    )
    assert run.leaks()["counts"]["exact"] == 1


def test_suspects_are_the_labels_that_the_probabilities_speak_against(command):
    write("run.csv", "gold,prob_a,prob_b\n" + "a,.9,.1\nb,.1,.9\n" * 20 + "a,.02,.98\n")
    (found,) = command.json("suspects", "run.csv")["suspects"]
    assert (found["id"], found["gold"], found["suggested"]) == ("41", "a", "b")
    assert len(workbench.load("run.csv").where("is:suspect")) == 1
    write("run.csv", Path("run.csv").read_text() + "b,.55,.45\n")
    assert [
        [each["id"] for each in command.json("suspects", "run.csv", *top)["suspects"]]
        for top in ([], ["--top", 5])
    ] == [["41"], ["41", "42"]]
    assert "probability" in command.refusal("suspects", SAMPLES / "three-class")


def test_the_checks_of_the_tickets_sample_find_what_was_planted_in_it():
    checks = workbench.load(TICKETS).report(resamples=0)["checks"]
    assert {"leaks", "group", "slice", "suspects"} <= {each["kind"] for each in checks}
    assert any(each["query"] == "length<=15" for each in checks)


@pytest.mark.parametrize(
    ("more", "status"),
    [
        (["--require", "accuracy>=0.8"], 0),
        (["--require", "accuracy >= 80%", "--require", "log_loss<2"], 0),
        (["--require", "accuracy>0.9"], 1),
        (["--require", "accuracy>=0.8", "--where", "language=de"], 1),
        (["--require", "accuracy>=0.8", "--by", "language"], 1),
        (["--require", "accuracy>=0", "--where", "id=none"], 1),
        (["--require", "accuracy>=80"], 2),
        (["--require", "acuracy>=0.8"], 2),
        (["--require", "accuracy"], 2),
        ([], 2),
    ],
)
def test_check_gates_on_metrics_slices_and_groups(command, more, status):
    assert command("check", TICKETS, *more).status == status


def test_check_fails_on_a_half_written_file(command):
    write("run.jsonl", '{"gold": "a", "pred": "a"}\n{"gold": "b", "pred": "b"}\n{"gold": "a", "pr')
    done = command("check", "run.jsonl", "--require", "accuracy>=0.5")
    assert done.status == 1 and "FAIL  the files are whole" in done.out


def test_a_test_example_that_validation_has_too_is_found():
    rows = "text,gold,pred,split\nthe lid sticks,x,y,val\nThe lid sticks,x,y,test\nit hums,x,x,test\n"
    assert workbench.load(write("run.csv", rows), split="test").leaks()["counts"]["split"] == 1


def test_a_gate_on_no_examples_fails(command):
    run = write("run.csv", "ref,hyp\na b,a c\n")
    assert command("check", run, "--where", "length>9", "--require", "substitutions<5").status == 1


def test_the_advice_on_formatting_names_what_would_help_and_opens_every_example_that_has_some():
    run = pairs(("One two three", "one two tree"), ("for ever on", "for ever on"), ("so far", "so fat"))
    (found,) = (each for each in run.report(resamples=0)["checks"] if each["kind"] == "formatting")
    assert found["text"] == "33% of the word edits are only case. Try --normalize lower."
    assert [each["id"] for each in run.where(found["query"]).show()] == ["1"]


def test_a_graded_output_that_loops_is_a_finding():
    run = workbench.load(write("run.csv", "ref,hyp,grade\n4,no no no no no no,0\n5,5,1\n"), outputs="text")
    assert [each["kind"] for each in run.report(resamples=0)["checks"]] == ["looping"]


def test_skewed_numbers_get_rising_bins():
    rows = "".join(f"a,b,{10 ** (i**2 / 2000):.3f}\n" for i in range(100))
    bins = workbench.load(write("run.csv", "ref,hyp,size\n" + rows)).scores("size")["bins"]
    assert sum(each["n"] for each in bins) == 100 and max(each["n"] for each in bins) < 40
