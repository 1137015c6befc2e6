import pandas as pd
import pytest

import workbench
from tests.files import refusal, report, said, write


@pytest.mark.parametrize(
    "header", ["ID,Label,Prediction", "example_id,y_true,y_pred", "uid, True Label ,predLabel"]
)
def test_roles_are_found_by_their_usual_names(header):
    assert report(f"{header}\nk1,a,a\nk2,a,b\n")["error_ids"] == ["k2"]


def test_what_was_guessed_is_shown():
    assert "gold = y_true, pred = y_pred" in said(report("y_true,y_pred\na,a\n"))


def test_of_two_names_the_first_listed_wins_with_a_warning():
    result = report("label,gold,pred\nb,a,a\n")
    assert result["metrics"]["accuracy"] == 1
    assert "--col gold=label" in said(result)


@pytest.mark.parametrize(
    "col", [["gold=human", "pred=machine"], {"gold": 2, "pred": 3}, ["gold=HUMAN", "prediction=3"]]
)
def test_col_sets_a_role_by_name_or_position(col):
    assert report("id,human,machine,pred\nk1,a,a,z\nk2,a,b,z\n", col=col)["error_ids"] == ["k2"]


def test_missing_roles_are_refused_with_the_columns_and_the_option():
    message = refusal("id,first,second\nk1,a,a\n")
    assert "first, second" in message and "--col gold=COLUMN --col pred=COLUMN" in message
    assert "no column nope" in refusal("gold,pred\na,a\n", col="gold=nope")


@pytest.mark.parametrize(
    ("content", "task"),
    [
        ("ref,hyp\nyes,no\n", "generation"),
        ("target,output\n42,41\n", "generation"),
        (
            "target,prediction\nopen the big gate,open a big gate\nshut it now please,shut it please\n",
            "generation",
        ),
        (
            "target,prediction\n"
            + "not at all good,very good indeed\nvery good indeed,very good indeed\n" * 3,
            "classification",
        ),
        ("ref,gold,pred\nA-17,x,y\n", "classification"),
    ],
)
def test_the_task_is_told_from_the_columns(content, task):
    assert report(content)["task"] == task


def test_a_data_frame_is_a_run():
    frame = pd.DataFrame(
        {"gold": [1, "1", 2.0, None], "pred": [1.0, 2.0, 2.0, 1.0]}, index=pd.Index([*"wxyz"], name="id")
    )
    result = workbench.load(frame).report()
    assert (result["n"], result["unlabelled"], result["error_ids"]) == (3, 1, ["x"])


def test_a_file_with_several_splits_shows_one_and_says_so():
    content = "split,gold,pred\ntrain,a,a\ntest,a,b\nDev,a,a\ntest,b,b\n"
    assert (report(content)["split"], report(content)["n"]) == ("dev", 1)
    assert "--split" in said(report(content))
    assert report(content, split="test")["error_ids"] == ["2"]
    assert "train, test, dev" in refusal(content, split="holdout")


def test_run_toml_holds_options_that_the_command_line_overrides():
    write("run/scores.csv", "truth_value,score\nup,0.6\ndown,0.1\n")
    write(
        "run/run.toml",
        'predictions = "scores.csv"\npositive = "up"\nthreshold = 0.7\n[col]\ngold = "truth_value"\n',
    )
    assert (
        workbench.load("run").report()["error_ids"]
        == workbench.load("run/scores.csv").report()["error_ids"]
        == ["1"]
    )
    assert workbench.load("run", threshold=0.5).report()["error_ids"] == []


def test_an_unknown_key_names_the_nearest():
    assert "Did you mean threshold?" in refusal("treshold = 0.5\n", "run.toml")
    assert "Did you mean model?" in refusal('[card]\nmodle = "x"\n', "run.toml")


def test_the_card_says_what_is_not_stated(command):
    write("run.csv", "gold,pred\na,a\n")
    write("run.toml", 'split = "dev"\n[card]\nmodel = "Tiny"\ntarget_population = "Shoppers"\n')
    card = command.json("report", ".")["card"]
    assert (card["model"], card["population"], card["split"], card["label_policy"]) == (
        "Tiny",
        "Shoppers",
        "dev",
        None,
    )
    assert (
        "not stated    dataset, label policy, split unit, error costs, deployment threshold"
        in command("report", ".", "--full").out
    )


def test_the_train_rows_serve_the_leakage_check():
    content = "split,text,gold,pred\ntrain,Lost  my CARD,a,\ntest,lost my card,a,a\ntest,new card,a,b\n"
    assert "1 example copies or nearly copies" in report(content)["checks"][0]["text"]
    assert [each["id"] for each in workbench.load("run.csv").where("is:leaked").show()] == ["2"]


def test_a_grade_decides_what_is_an_error_unless_it_is_some_other_kind_of_grade():
    content = "ref,hyp,grade\nfour,4,pass\nfive,five,fail\nsix,six,\n"
    result = report(content)
    assert (result["error_ids"], result["metrics"]["grade"], result["unlabelled"]) == (["2"], 0.5, 1)
    assert report("ref,hyp,grade\nfour,4,9\nfive,five,11\n")["error_ids"] == ["1"]


def test_run_toml_is_read_as_windows_and_web_pages_leave_it():
    write("run/scores.csv", "gold,score\n1,0.6\n0,0.1\n")
    write("run/RUN.TOML", 'Threshold\u00a0=\u00a0"0,7"\r\n'.encode("utf-16"))
    assert workbench.load("run").report()["threshold"] == 0.7
