"""The task and the columns follow from the values, and where they do not, the user is asked."""

import shlex

import numpy as np
import pytest

import workbench
from tests.files import refusal, report, said, write
from tests.readers import predictions as p
from tests.readers.predictions import assert_read_as, joined, saved

CITIES = ["Oslo", "Bern", "Kyiv", "Lima", "Riga", "Baku", "Doha", "Suva", "Apia", "Male"]
OTHER_DECISION = np.where(np.arange(p.COUNT) % 4 == 0, 1 - p.DECISION, p.DECISION)
WHOLE = {"task": "regression", "mae": np.abs(p.VALUE.round() - p.ESTIMATE.round()).mean()}

READINGS = {
    "inference data": (
        {"premise": p.SAID, "hypothesis": p.HEARD, "label": p.CLASS, "prediction": p.TOP},
        p.CLASSES,
    ),
    "counts": ({"y_true": 20 + p.ORDER % 10, "y_pred": 21 + p.ORDER % 10}, {"task": "regression", "mae": 1}),
    "words in names": ({"TrueKind": p.FLAG, "guessed_kind": p.DECISION}, p.BINARY),
    "a prediction named after its target": (
        {"rent": p.VALUE, "area": p.VALUE + 9, "rent_pred": p.ESTIMATE},
        p.QUANTITIES,
    ),
    "label is the prediction": ({"true_label": p.FLAG, "label": p.DECISION}, p.BINARY),
    "label is the thresholded score": (
        {"label": p.DECISION, "probability": p.SCORE, "groundtruth": p.FLAG},
        p.RANKED,
    ),
    "label and its confidence": (
        {"Tree": p.NAMES[p.FLAG], "Label": p.NAMES[p.DECISION], "Score": p.CONFIDENCE},
        p.RANKED,
    ),
    "class names beside numbers": (
        {"label": p.CLASS, "label_text": p.NAMES[p.CLASS], "pred": p.NAMES[p.TOP]},
        p.CLASSES,
    ),
    "numbers and names of both": (
        {"gt_id": p.CLASS, "gt_name": p.NAMES[p.CLASS], "pred_id": p.TOP, "pred_name": p.NAMES[p.TOP]},
        p.CLASSES,
    ),
    "the parsed answer and not the reply": (
        {"label": p.NAMES[p.CLASS], "response": p.HEARD, "predicted_answer": p.NAMES[p.TOP]},
        p.CLASSES,
    ),
    "labels under the names of texts": ({"references": p.CLASS, "predictions": p.TOP}, p.CLASSES),
    "quantities under the names of texts": ({"target": p.VALUE, "output": p.ESTIMATE}, p.QUANTITIES),
    "whole quantities": (
        {"actual": p.VALUE.round().astype(int), "predicted": p.ESTIMATE.round().astype(int)},
        WHOLE,
    ),
    "scores under the name of predictions": ({"gold": p.FLAG, "pred": p.SCORE}, p.RANKED),
    "the score of the other class": (
        {"gold": p.FLAG, "pred": p.DECISION, "probability": 1 - p.SCORE},
        p.RANKED,
    ),
    "labels with bars between them": (
        {"gold": joined(p.HELD | [1, 0, 0], "|"), "pred": joined(p.HELD | [1, 0, 0], "|")},
        {"task": "multilabel", "micro_f1": 1},
    ),
    "a transcript beside its sentence": ({"sentence": p.SAID, "prediction": p.HEARD}, p.TEXTS),
    "output is the reference": (
        {"instruction": p.ASKED, "output": p.SAID, "generated_output": p.HEARD},
        p.TEXTS,
    ),
    "actual is the output": (
        {"input": p.ASKED, "actual_output": p.HEARD, "expected_output": p.SAID},
        p.TEXTS,
    ),
    "short answers": (
        {"answer": CITIES, "prediction": [*CITIES[:8], "Rome", "Cork"]},
        {"task": "generation", "wer": 0.2},
    ),
    "inside objects": (
        [
            {"item": {"label": a}, "result": {"prediction": b}}
            for a, b in zip(p.NAMES[p.CLASS], p.NAMES[p.TOP], strict=True)
        ],
        p.CLASSES,
    ),
}


@pytest.mark.parametrize("name", READINGS)
def test_the_values_decide_the_task_and_the_columns(name):
    table, expected = READINGS[name]
    assert_read_as(expected, saved(table))


def test_a_short_table_of_quantities_is_a_regression():
    assert report("actual,predicted\n7.5,7\n1.25,2.25\n4,4.5\n")["metrics"]["mae"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    "labels",
    [
        ["Food, drink", "Sport", "Arts, music"],
        ["sport|golf", "sport|polo", "news"],
        ["very good", "good", "very bad"],
        ["(A)", "(B)", "[ok]"],
        ["0.5", "1.0", "1.5"],
        ["(0, 18]", "(18, 35]", "(35, 99]"],
        ["low risk", "high risk", "very high risk"],
    ],
)
def test_labels_that_only_resemble_something_else_stay_classes(labels):
    names = np.array(labels)
    assert_read_as(p.CLASSES, saved({"labels": names[p.CLASS], "preds": names[p.TOP]}))


@pytest.mark.parametrize("separator", ["|", ";", ", ", "+", " "])
def test_joined_labels_are_sets_in_any_order(separator):
    held, chosen = (np.c_[flags, np.ones(p.COUNT, int)] for flags in (p.HELD, p.CHOSEN))
    names = np.append(p.NAMES, "yew")
    table = {
        "labels": [separator.join(names[row == 1]) for row in held],
        "predicted_labels": [separator.join(names[row == 1][::-1]) for row in chosen],
    }
    assert_read_as({"task": "multilabel", "accuracy": (held == chosen).all(axis=1).mean()}, saved(table))


def test_a_column_that_only_its_values_name_is_taken_with_a_warning():
    result = assert_read_as(
        p.CLASSES, saved({"height": p.VALUE, "tree": p.NAMES[p.CLASS], "pred": p.NAMES[p.TOP]})
    )
    assert "tree was read as the right answer" in " ".join(result["warnings"])


def test_a_likely_gold_column_that_was_passed_over_is_named():
    table = saved({"label": OTHER_DECISION, "pred": p.DECISION, "human_verdict": p.FLAG})
    assert "--col gold=human_verdict" in said(workbench.load(table).report(resamples=0))


def test_references_inside_objects_are_found_and_never_scored_as_json(command):
    hyp = write("hyp.txt", "\n".join(p.HEARD))
    records = [{"translation": {"from": a, "to": b}} for a, b in zip(p.ASKED, p.SAID, strict=True)]
    assert_read_as(p.TEXTS, ref=saved(records, "ref.csv"), hyp=hyp)
    records = [{"translation": {"from": a, "to": a[::-1]}} for a in p.ASKED]
    assert "holds objects" in command.refusal("report", "--ref", saved(records, "ref.csv"), "--hyp", hyp)


def test_outputs_that_are_out_of_step_earn_a_warning():
    result = workbench.load(saved({"reference": p.SAID, "hypothesis": np.roll(p.HEARD, 1)})).report(
        ["wer"], 0
    )
    assert "may be out of step" in said(result)
    assert not assert_read_as(p.TEXTS, saved({"reference": p.SAID, "hypothesis": p.HEARD}))["warnings"]


def test_a_second_model_whose_name_says_nothing_is_named():
    table = saved({"label": p.FLAG, "baseline_pred": OTHER_DECISION, "bert": p.DECISION})
    assert "--col pred=bert" in said(workbench.load(table).report(resamples=0))


def test_a_pipelines_label_is_the_prediction_with_any_number_of_classes():
    table = saved({"tree": p.NAMES[p.CLASS], "label": p.NAMES[p.TOP], "score": p.PROBS.max(axis=1)})
    assert "pred = label" in said(assert_read_as(p.CLASSES, table))


def test_a_label_that_is_always_the_highest_score_earns_a_warning_with_advice_that_works():
    table = saved({"label": p.DECISION, "probability": p.SCORE})
    assert "may be the prediction" in said(workbench.load(table).report(resamples=0))
    assert_read_as(p.RANKED, table, gold=saved({"label": p.FLAG}, "gold.csv"))


def test_a_command_shows_no_masked_label_and_says_how_to_see_it(command):
    write("run.toml", 'predictions = "run.csv"\n[redact]\ncolumns = ["gold", "pred"]\n')
    write("run.csv", "gold,pred\n0,gout\n1,mumps\n")
    message = command.refusal("report", "run.toml")
    assert "gout" not in message and "--raw" in message
    assert "--labels gout,mumps" in command.refusal("report", "run.toml", "--raw")
    saved(QUESTIONS["two models"][0])
    assert "--col pred=pred_large\n" in command.refusal("report", "run.toml")


def test_classes_numbered_from_1_against_classes_numbered_from_0_earn_a_warning():
    result = workbench.load(saved({"gold": p.CLASS + 1, "pred": p.TOP})).report(resamples=0)
    assert "The gold label 3 is never predicted, and 0 is predicted" in said(result)


# For each: a table, words of the refusal, and the scores that its commands give, in order.
QUESTIONS = {
    "labels against sentences": ({"gold": p.SAID, "pred": p.NAMES[p.TOP]}, "a few labels", []),
    "y is a coordinate": (
        {"y": p.SCORE, "depth": p.VALUE, "predicted": p.ESTIMATE},
        "little to do",
        [np.abs(p.SCORE - p.ESTIMATE).mean(), p.QUANTITIES["mae"]],
    ),
    "target is a topic": (
        {"target": p.NAMES[p.CLASS], "stance": p.FLAG, "pred": p.DECISION},
        "share no value",
        [],
    ),
    "two models": (
        {"label": p.FLAG, "pred_small": p.DECISION, "pred_large": OTHER_DECISION},
        "More than one column",
        [p.BINARY["accuracy"], np.mean(p.FLAG == OTHER_DECISION)],
    ),
    "two targets": (
        {"a_true": p.VALUE, "a_pred": p.ESTIMATE, "b_real": p.SCORE, "b_hat": p.SCORE + 1},
        "More than one column",
        [p.QUANTITIES["mae"], 1],
    ),
    "no names at all": ({"left": p.SAID, "right": p.HEARD}, "More than one column", [1 / 7, 1 / 7]),
    "no value in common": (
        {"gold": p.NAMES[p.CLASS], "pred": p.TOP},
        "share no value",
        [p.CLASSES["accuracy"], 0],
    ),
    "numbers in another order": (
        {"gold": p.NAMES[p.CLASS], "pred": 2 - p.TOP},
        "share no value",
        [p.CLASSES["accuracy"]],
    ),
    "a class for each row": (
        {"gold": CITIES, "pred": [*CITIES[:8], "Rome", "Cork"]},
        "a class of its own",
        [0.8, 0.2],
    ),
    "gold follows the score": (
        {"label": p.DECISION, "probability": p.SCORE, "churned": p.FLAG},
        "may be the prediction",
        [1, p.BINARY["accuracy"]],
    ),
    "raw scores of two classes": (
        {"gold": p.FLAG, "pred": 10 * p.SCORE - 5},
        "holds quantities",
        [np.abs(10 * p.SCORE - 5 - p.FLAG).mean(), p.BINARY["accuracy"]],
    ),
    "several outputs": (
        {"y_true": np.c_[p.VALUE, p.SCORE].tolist(), "y_pred": np.c_[p.ESTIMATE, p.SCORE].tolist()},
        "lists of quantities",
        [p.QUANTITIES["mae"], 0],
    ),
    "a list of guesses": (
        [
            {"label": a, "predictions": [b, "yew"]}
            for a, b in zip(p.NAMES[p.CLASS], p.NAMES[p.TOP], strict=True)
        ],
        "holds lists",
        [0, p.CLASSES["accuracy"]],
    ),
    "an input and no reference": ({"input": p.SAID, "prediction": p.HEARD}, "--gold FILE", [1 / 7]),
    "a flag that is not gold": (
        {"mobile": np.arange(p.COUNT) // 20, "prediction": np.arange(p.COUNT) % 2},
        "--gold FILE",
        [0.5],
    ),
    "an ID for each system": (
        {
            "id": np.arange(p.COUNT) // 2,
            "system": np.arange(p.COUNT) % 2,
            "gold": np.arange(p.COUNT) // 2 % 2,
            "pred": 0,
        },
        "repeated",
        [0.5, 0.5],
    ),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_command_refuses_with_a_preview_and_with_commands_that_work(command, name):
    table, words, scores = QUESTIONS[name]
    message = command.refusal("report", saved(table, "my run.csv"), "--resamples", "0")
    assert words in message and "row 1" in message
    offered = [shlex.split(line)[1:] for line in message.splitlines() if line.startswith("  workbench ")]
    found = [command.json(*each)["metrics"] for each in offered]
    leading = [next(each[name] for name in ("accuracy", "mae", "wer") if name in each) for each in found]
    assert leading[: len(scores)] == pytest.approx(scores)


def test_the_api_refuses_with_the_options_of_each_reading():
    with pytest.raises(workbench.WorkbenchError, match=r"as class labels: --col pred=pred_large"):
        workbench.load(saved(QUESTIONS["two models"][0]))


def test_the_preview_is_redacted(command):
    write("run.toml", 'predictions = "run.csv"\n[redact]\ncolumns = ["ward"]\n')
    write("run.csv", "note,ward,left,right\nmail jo@example.com,Larch,a,b\n")
    message = command.refusal("report", "run.toml")
    assert "[EMAIL_1]" in message and "jo@" not in message and "Larch" not in message


def test_predictions_alone_are_scored_once_gold_is_given_as_the_refusal_says(command):
    table = saved({"id": p.ORDER, "prediction": p.DECISION[p.ORDER]})
    assert "--gold FILE" in command.refusal("report", table)
    assert_read_as(p.BINARY, table, gold=saved({"id": range(p.COUNT), "label": p.FLAG}, "gold.csv"))


def test_a_tag_for_each_word_is_not_scored_as_a_set():
    table = saved([{"tags": ["O", "B-X", "O"], "pred_tags": ["O", "O", "B-X"]}] * 3)
    found = workbench.load(table).report(resamples=0)
    assert (found["task"], found["metrics"]["micro_f1"]) == ("spans", 0)


def test_rows_outside_the_sample_can_change_the_task():
    rows = [{"gold": [i % 3], "pred": [i % 3]} for i in range(20_000)]
    assert workbench.load(saved(rows)).report(["accuracy"], 0)["task"] == "classification"
    rows[100] = {"gold": [0, 1], "pred": [0]}
    assert_read_as({"task": "multilabel", "accuracy": 1 - 1 / 20_000}, saved(rows))


@pytest.mark.parametrize(
    "extra",
    [
        {"score": "high"},
        {"confidence": ["0.5", "unsure"] * 20},
        {"probs": "[0.1, 0.2"},
        {"gold_probs": "none"},
        {"id": "fold 1"},
        {"id": ""},
        {"prob_forest": p.SCORE, "prob_boost": p.SCORE},
    ],
)
def test_a_column_that_is_not_needed_never_blocks_a_file(extra):
    assert_read_as(p.CLASSES, saved({"gold": p.CLASS, "pred": p.TOP} | extra))
    assert workbench.load("run.csv").report(resamples=0)["warnings"][0].count("not") >= 1


def test_log_probabilities_that_are_not_needed_never_block_a_file_unless_they_are_asked_for():
    table = saved({"reference": p.SAID, "hypothesis": p.HEARD, "logprobs": "off"})
    assert "not used" in said(assert_read_as(p.TEXTS, table))
    with pytest.raises(workbench.WorkbenchError, match="list of log-probabilities"):
        workbench.load(table, col="logprobs=logprobs")


def test_two_columns_of_texts_with_one_name_do_not_block_a_file():
    assert report("text,text,gold,pred\nfirst,second,a,b\n")["error_ids"] == ["1"]


def test_a_role_can_be_left_empty():
    result = workbench.load(
        saved({"gold": p.FLAG, "pred": p.DECISION, "score": p.SCORE}), col="score="
    ).report()
    assert "roc_auc" not in result["metrics"]


@pytest.mark.parametrize(
    "option",
    [
        "normalize",
        "tokenize",
        "log_base",
        "task",
        "format",
        "encoding",
        "sheet",
        "grade",
        "log_filter",
        "positive",
    ],
)
def test_a_value_that_does_not_exist_is_refused_where_the_option_is_not_used(option):
    assert "nosuch" in refusal("gold,pred\n1.5,2.5\n", **{option: "nosuch"})


def test_so_are_scores_metrics_and_sizes_that_do_not_exist():
    for options in ({"margin": "nosuch=1"}, {"weights": "nosuch=1"}):
        assert "nosuch" in refusal("gold,pred\na,b\n", **options)
    assert "1 to 1,000" in refusal("gold,pred\n1.5,2.5\n", bins=0)
