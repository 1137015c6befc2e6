import getpass
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import SAMPLES, write
from tests.tui.driving import opened
from workbench.core.column_names import names_test

BINARY = "gold,score\n0,0.1\n0,0.2\n1,0.3\n1,0.4\n1,0.9\n"


@pytest.mark.parametrize(
    "name", ["test.csv", "words-test.csv", "Conf_test.json", "testSet.tsv", "newstest2020.de"]
)
def test_these_names_make_a_test_split_evident(name):
    assert names_test(name)


@pytest.mark.parametrize("name", ["latest.csv", "contest.csv", "val.csv", "train_test_split.csv"])
def test_these_do_not(name):
    assert not names_test(name)


def test_thresholds_from_validation_ignore_the_test_labels():
    table = pd.read_csv(SAMPLES / "tickets" / "predictions.csv")
    table[table.split == "validation"].to_csv("val.csv", index=False)
    test = table[table.split == "test"]
    shuffled = test.assign(gold=np.random.default_rng(0).permutation(test.gold))
    real, noise = (workbench.load(each, tune_on="val.csv").report(resamples=0) for each in (test, shuffled))
    assert real["tuning"]["thresholds"] == noise["tuning"]["thresholds"] != {}
    assert real["metrics"]["accuracy"] > 0.8 > noise["metrics"]["accuracy"]
    sides = real["tuning"]
    assert sides["validation"]["after"]["macro_f1"] > sides["validation"]["before"]["macro_f1"]
    assert (sides["here"]["after"]["macro_f1"], real["exploratory"]) == (real["metrics"]["macro_f1"], False)


def test_a_tuned_threshold_follows_its_label_when_the_runs_order_them_differently(command):
    write("val.csv", "gold,prob_b,prob_a,prob_c\nb,.3,.6,.1\na,.1,.8,.1\nc,.1,.1,.8\n")
    write("test.csv", "gold,prob_a,prob_b,prob_c\nb,.7,.25,.05\na,.9,.05,.05\n")
    found = command.json("report", "test.csv", "--tune-on", "val.csv", "--objective", "b:f1")
    assert (found["tuning"]["thresholds"], found["metrics"]["accuracy"]) == ({"b": 0.2}, 1)


def test_tuning_on_a_test_split_or_on_the_run_itself_is_refused(command):
    for name in ("test.csv", "run.csv"):
        write(name, BINARY)
    assert "not tuned on a test split" in command.refusal("report", "run.csv", "--tune-on", "test.csv")
    assert "being scored" in command.refusal("report", "run.csv", "--tune-on", "run.csv")
    assert "--tune-on" in command.refusal("report", "run.csv", "--objective", "f1")


def test_a_threshold_set_by_hand_on_test_is_exploratory_in_report_and_export(command):
    write("run.csv", BINARY)
    by_hand = ["run.csv", "--threshold", "0.35"]
    assert not command.json("report", *by_hand)["exploratory"]
    found = command.json("report", *by_hand, "--split", "test")
    assert (
        found["exploratory"]
        and "exploratory:yes" in found["signature"]
        and "--tune-on" in found["warnings"][0]
    )
    command("export", *by_hand, "--split", "test", "-o", "errors.jsonl")
    assert json.loads(Path("errors.jsonl").read_text())["exploratory"] is True


def test_a_threshold_that_was_fixed_beforehand_is_not_exploratory(command):
    write("a/test.csv", BINARY)
    write("a/run.toml", 'predictions = "test.csv"\nthreshold = 0.25\n[card]\ndeployment_threshold = 0.35\n')
    marks = [
        command.json("report", "a", *more)["exploratory"]
        for more in ([], ["--threshold", 0.35], ["--threshold", 0.3])
    ]
    assert marks == [False, False, True]


def test_each_look_at_test_is_logged_with_its_user_and_reason(command):
    write("test.csv", BINARY)
    command("report", "test.csv", "--why", "final numbers, ask ann@example.org")
    command.refusal("report", "test.csv", "--where", "nosuch=1")
    assert command.json("report", "test.csv", "--threshold", 0.3)["test_looks"] == 2
    log = command.json("log", "test.csv")
    assert [(each["kind"], each["detail"], each["why"]) for each in log["entries"]] == [
        ("opened", "report", "final numbers, ask [EMAIL_1]"),
        ("opened", "report", ""),
        ("thresholds", "0.3", ""),
    ]
    assert {each["user"] for each in log["entries"]} == {getpass.getuser()}
    assert "has had 2 looks" in command("log", "test.csv").out


def test_other_runs_leave_no_log_and_no_file(command):
    command("report", write("val.csv", BINARY))
    assert "not a test split" in command("log", "val.csv").out
    assert not Path("reviews").exists()


def test_a_log_that_cannot_be_written_is_a_warning(command):
    write("taken", "a file, not a folder")
    found = command.json("report", write("test.csv", BINARY), "--review", "taken/review.sqlite")
    assert any("is not logged" in warning for warning in found["warnings"])


def looks(command):
    return command.json("log", "test.csv")["looks"]


def test_the_same_report_or_export_again_is_no_new_look(command):
    write("test.csv", BINARY)
    command("report", "test.csv", "--threshold", 0.3)
    assert command.json("report", "./test.csv", "--threshold", 0.3, "--why", "again")["test_looks"] == 1
    for name in ("one.csv", "two.jsonl"):
        command("export", "test.csv", "-o", name)
    for _ in range(2):
        workbench.load("test.csv").report()
    kinds = [each["kind"] for each in command.json("log", "test.csv")["entries"]]
    assert kinds == ["opened", "thresholds", "repeated", "opened", "repeated", "opened", "repeated"]
    assert looks(command) == 3


def test_another_question_model_or_person_is_a_new_look(command, monkeypatch):
    write("test.csv", BINARY)
    for more in ([], ["--where", "gold=1"], ["--threshold", 0.3], ["--metrics", "mcc"], ["--cost", "1:0=3"]):
        command("report", "test.csv", *more)
    assert looks(command) == 5
    command("report", write("test.csv", BINARY))
    assert looks(command) == 5
    command("report", write("test.csv", BINARY.replace("0.9", "0.8")))
    monkeypatch.setenv("WORKBENCH_AUTHOR", "second")
    command("report", "test.csv")
    assert looks(command) == 7


def test_a_gate_that_runs_again_is_no_new_look_at_either_run(command):
    for _ in range(3):
        command("check", write("test.csv", BINARY), "--against", write("old-test.csv", BINARY))
    assert looks(command) == command.json("log", "old-test.csv")["looks"] == 1


async def test_each_opening_of_the_screen_is_a_look():
    for said in ("test split ·", "test split, seen 2 times ·"):
        async with opened(write("test.csv", BINARY)) as screen:
            assert said in screen.lines[0]


def test_a_refused_command_and_a_filter_spelt_differently_are_no_look(command):
    command("report", write("test.csv", BINARY), "--where", "gold=1")
    command("report", "test.csv", "--where", "gold = 1")
    command.refusal("report", "test.csv", "--metrics", "nope")
    command.refusal("check", "test.csv", "--require", "bad")
    assert [each["kind"] for each in command.json("log", "test.csv")["entries"]] == ["opened", "repeated"]
