"""Tables as the usual tools lay them out."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import refusal, report, said, write, write_jsonl
from tests.readers import predictions as p
from tests.readers.predictions import assert_read_as, each_class, saved

GOLD, PRED = p.NAMES[p.CLASS], p.NAMES[p.TOP]
LAYOUTS = {
    "a score named after its target": (
        {"abroad": p.ORDER % 2, "target_churn": p.FLAG, "churn_proba": p.SCORE},
        p.RANKED,
    ),
    "bare scores beside their gold": (
        {**each_class("{}", p.CHANCES), **each_class("target_{}", p.HELD)},
        p.SETS,
    ),
    "sets beside scores of unknown order": (
        {
            "true_trees": p.joined(p.HELD | [1, 0, 0], "|"),
            "predicted_trees": p.joined(p.HELD | [1, 0, 0], "|"),
            "probabilities": p.CHANCES.tolist(),
        },
        p.SETS | {"micro_f1": 1},
    ),
    "tidymodels": (
        {
            "id": [f"Fold{i % 5}" for i in range(p.COUNT)],
            ".pred_class": PRED,
            **each_class(".pred_{}", p.PROBS),
            ".row": p.ORDER,
            "tree": GOLD,
            ".config": "Model1",
        },
        p.SCORED,
    ),
    "tidymodels regression": ({".pred": p.ESTIMATE, ".row": p.ORDER, "truth": p.VALUE}, p.QUANTITIES),
    "H2O": ({"predict": p.DECISION, "p0": 1 - p.SCORE, "p1": p.SCORE, "actual": p.FLAG}, p.RANKED),
    "H2O with names": ({"predict": PRED, **each_class("{}", p.PROBS), "actual": GOLD}, p.SCORED),
    "LLaMA-Factory": (
        [{"prompt": a, "predict": b, "label": c} for a, b, c in zip(p.ASKED, p.HEARD, p.SAID, strict=True)],
        p.TEXTS,
    ),
    "Rasa": (
        [
            {"text": a, "intent": b, "intent_prediction": {"name": c, "confidence": d}}
            for a, b, c, d in zip(p.SAID, GOLD, PRED, p.PROBS.max(axis=1), strict=True)
        ],
        p.CLASSES,
    ),
    "labels in brackets": (
        {"label": GOLD, **each_class("confidence({})", p.PROBS), "prediction(label)": PRED},
        p.SCORED,
    ),
    "numbered predictions": ({"label": p.FLAG, "pred_0": 1 - p.SCORE, "pred_1": p.SCORE}, p.RANKED),
    "scores that only the predictions name": (
        {"label": GOLD, "pred": PRED, "probs": p.PROBS[:, ::-1].tolist()},
        p.SCORED,
    ),
    "one score beside its prediction": (
        {"actual": p.FLAG, "pred": p.DECISION, "risk_probability": p.SCORE, "spam_score": p.PROBS[:, 0]},
        p.RANKED,
    ),
    "flags for each label": ({**each_class("{}_true", p.HELD), **each_class("{}_pred", p.CHOSEN)}, p.SETS),
    "scores for each label": ({**each_class("label_{}", p.HELD), **each_class("prob_{}", p.CHANCES)}, p.SETS),
    "bare labels and their scores": (
        {**each_class("{}", p.HELD), **each_class("{}_pred", p.CHANCES)},
        p.SETS,
    ),
    "one flag a row": (
        {**each_class("true_{}", np.eye(3, dtype=int)[p.CLASS]), **each_class("prob_{}", p.PROBS)},
        p.SCORED,
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_usual_layout_opens_with_no_options(name):
    table, expected = LAYOUTS[name]
    assert_read_as(expected, saved(table))


def test_the_row_of_a_resample_is_the_id():
    result = workbench.load(saved(LAYOUTS["tidymodels"][0])).report(resamples=0)
    assert result["error_ids"] == [str(each) for each in p.ORDER[p.CLASS != p.TOP]]


def test_of_two_models_scores_the_named_predictions_take_their_own():
    other = {"Prob_B": p.PROBS[:, 0], "Pred_B": (p.PROBS[:, 0] > 0.5).astype(int)}
    table = saved({"actual": p.FLAG, **other, "Prob_A": p.SCORE, "Pred_A": p.DECISION})
    assert_read_as(p.RANKED, table, col="pred=Pred_A")


def test_probabilities_that_go_unused_are_named_with_advice_that_works():
    table = saved({"gold": p.FLAG, "pred": np.roll(p.DECISION, 1), "raw_proba": p.SCORE})
    assert "--col score=raw_proba" in said(workbench.load(table).report(resamples=0))
    assert_read_as({"task": "classification", "roc_auc": p.RANKED["roc_auc"]}, table, col="score=raw_proba")


def test_another_models_predictions_take_none_of_the_tables_scores():
    table = saved({"gold": p.FLAG, "max_prob": p.CONFIDENCE})
    run = workbench.load(table, pred=saved({"pred": p.DECISION}, "pred.csv"))
    assert "ece" not in run.report(resamples=0)["metrics"]


def test_a_label_that_has_gold_and_no_predictions_is_named():
    table = saved(LAYOUTS["flags for each label"][0] | {"yew_true": p.FLAG})
    assert "not scored: yew_true" in said(assert_read_as(p.SETS, table))


def test_a_label_with_a_gap_in_its_flags_is_refused_by_line_and_not_taken_for_0():
    table = pd.DataFrame(LAYOUTS["flags for each label"][0]).astype(object)
    table.iloc[3, 0] = None
    with pytest.raises(workbench.WorkbenchError, match="line 5: Column ash_true holds something other"):
        workbench.load(saved(table))


def test_a_stray_word_among_quantities_is_refused_by_line():
    with pytest.raises(
        workbench.WorkbenchError, match="line 41: Column pred holds something that is not a number"
    ):
        workbench.load(saved({"gold": p.VALUE, "pred": [*p.ESTIMATE[:-1], "#DIV/0!"]}))


@pytest.mark.parametrize("cell", ["", "#N/A", "about 0.4"])
def test_probabilities_with_one_bad_cell_are_said_to_be_unused(cell):
    table = pd.DataFrame(LAYOUTS["tidymodels"][0]).astype(object)
    table.loc[2, ".pred_ash"] = cell
    assert "not used" in said(assert_read_as(p.CLASSES, saved(table)))


def test_a_row_of_units_and_a_total_under_the_texts_are_no_examples():
    table = pd.DataFrame({"text": p.SAID, "gold": p.VALUE, "pred": p.ESTIMATE})
    units = pd.DataFrame({"text": [""], "gold": "kg", "pred": "kg"})
    total = pd.DataFrame({"text": ["Total"], "gold": p.VALUE.sum(), "pred": p.ESTIMATE.sum()})
    assert_read_as(p.QUANTITIES, saved(pd.concat([units, table, total])))


def test_class_numbers_that_numpy_saved_with_exponents_are_those_classes():
    np.savetxt("pred.txt", p.TOP)
    assert_read_as(p.CLASSES, saved({"gold": p.CLASS}), pred="pred.txt")


@pytest.mark.parametrize(
    "ending",
    [
        "Averages,,0.25\n",
        "Overall,,,0.25\n",
        "\nWER: 25%\nCER: 10%\n",
        "mean,,,0.25\nstd,,,0.1\n",
        ",Total,,0.5\n",
    ],
)
def test_summary_rows_at_the_end_are_no_examples(ending):
    result = report("file,ref,hyp,wer\na.wav,tie it,tie it,0\nb.wav,let go,let so,0.5\n" + ending)
    assert (result["n"], result["metrics"]["wer"]) == (2, 0.25) and "totals" in said(result)


def test_a_metric_under_a_column_of_numbers_is_a_summary_and_a_label_is_not():
    assert report("actual,predicted\n1.5,1\n2.5,2\nMAE,0.5\n")["n"] == 2
    assert report("gold,pred\ngood,good\nbad,good\naverage,average\n")["n"] == 3
    assert report("text,gold,pred\nhello,0,0\ntotal,1,0\n")["n"] == 2
    assert report("name,gold,pred\nKit,0,0\nMax,1,0\n")["n"] == 2
    assert "line 3" in refusal("id,gold,pred\n1,a,a\n2,a\n")


def test_words_above_numbers_are_a_header_whatever_their_symbols():
    assert report("R&D cost,Sold [t],Model's guess\n1,2.5,2\n2,4.5,4\n", col=["gold=2", "pred=3"])["n"] == 2


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_a_table_from_r_has_row_numbers_that_its_header_leaves_out(separator):
    content = '"obs" "pred"\n"4" "a" "a"\n"9" "b" "a"\n'.replace(" ", separator)
    assert report(content)["error_ids"] == ["9"]


def test_a_table_is_found_inside_a_services_reply():
    table = {"ColumnNames": ["gold", "pred"], "Values": [["a", "a"], ["b", "a"]]}
    records = [{"gold": "a", "pred": "a"}, {"gold": "b", "pred": "a"}]
    for inner in (table, records):
        assert report(json.dumps({"Results": {"status": "ok", "first": inner}}), "run.json")["error_ids"] == [
            "2"
        ]


def test_questions_are_found_inside_their_groups_and_paired_with_a_map_of_answers():
    def asked(key, *answers):
        return {"id": key, "question": "Where?", "answers": [{"text": each, "start": 0} for each in answers]}

    paragraphs = [{"context": "…", "qas": [asked("q1", "at sea", "on the sea"), asked("q2", "in port")]}]
    gold = write("gold.json", json.dumps({"data": [{"title": "Ships", "paragraphs": paragraphs}]}))
    answers = write("answers.json", json.dumps({"q2": "in dock", "q1": "on the sea"}))
    assert workbench.load(answers, gold=gold).report(["wer"], 0)["error_ids"] == ["q2"]


def test_the_arrays_of_an_npz_are_columns_and_a_pickle_among_them_is_never_loaded():
    np.savez_compressed(
        "run.npz", y_true=p.CLASS, probs=p.PROBS, seed=3, extra=np.array([{}] * p.COUNT), curve=[1, 2]
    )
    assert "passed over: seed, extra, curve" in said(assert_read_as(p.SCORED, "run.npz"))
    assert "cut short" in refusal(Path("run.npz").read_bytes()[:-30], "run.npz")


def test_columns_may_be_grouped_in_an_object():
    table = {"labels": [0, 1], "preds": {"small model": [0, 0], "large model": [1, 1]}}
    assert report(json.dumps(table), "run.json", col="pred=small model")["error_ids"] == ["2"]


def test_flags_that_may_be_the_predictions_are_named():
    table = saved(LAYOUTS["scores for each label"][0] | each_class("final_{}", p.CHOSEN))
    assert "final_ash may be the predictions" in said(assert_read_as(p.SETS, table))


def test_a_list_of_paths_and_labels_is_a_table_and_an_index_may_be_a_class():
    gold = write("list.txt", "".join(f"{a} {b}\n" for a, b in zip(p.FILES, p.CLASS, strict=True)))
    table = pd.DataFrame({"filename": p.FILES, "index": p.TOP, "prob": p.PROBS.max(axis=1)})
    assert_read_as(p.CLASSES, saved(table.iloc[p.ORDER]), gold=gold)


@pytest.mark.parametrize("form", ["-0.25\t{}\n", "{}\t3\n"])
def test_a_decoders_score_is_no_word(form):
    hyp = write("hyp.txt", "".join(map(form.format, p.HEARD)))
    assert_read_as(p.TEXTS, ref=write("ref.txt", "\n".join(p.SAID)), hyp=hyp)


def test_several_right_answers_beside_one_that_was_given_are_references():
    records = [{"gold_answers": [each, f"an {each}"], "final_answer": each} for each in GOLD]
    assert_read_as({"task": "generation", "wer": 0}, saved(records))


def test_lines_that_only_number_the_next_are_no_examples():
    ref, hyp = (
        write(name, "".join(f"{i}\n{each}\n" for i, each in enumerate(texts)))
        for name, texts in (("ref.txt", p.SAID), ("hyp.txt", p.HEARD))
    )
    assert_read_as(p.TEXTS, ref=ref, hyp=hyp)


def test_a_lone_column_of_objects_on_several_lines_gives_labels_and_scores():
    cells = [
        json.dumps({"class": label, "probability": dict(zip(p.NAMES, row, strict=True))}, indent=1)
        for label, row in zip(PRED, p.PROBS, strict=True)
    ]
    assert_read_as(p.SCORED, saved({"PREDICTION": cells}), gold=saved({"label": GOLD}, "gold.csv"))


def test_arff_is_a_table():
    header = "% a comment\n@RELATION run\n@attribute 'the text' string\n"
    header += "@attribute prediction {a,b}\n@attribute correct {a,b}\n@data\n"
    run = workbench.load(write("run.arff", header + "'one, it\\'s',a,a\ntwo,b,b\n\"so, far\",?,b\n"))
    assert [each["the text"] for each in run.show(sort="id")] == ["one, it's", "two", "so, far"]
    assert run.report(resamples=0)["error_ids"] == ["3"]
    assert "line 7" in refusal(header + "{0 one}\n", "run.arff")


def test_a_lone_probability_that_is_named_after_its_model_is_the_score():
    assert_read_as(p.RANKED, saved({"y_true": p.FLAG, "proba_forest": p.SCORE}))
    table = saved({"y_true": p.FLAG, "proba_boost": p.SCORE**2, "proba_forest": p.SCORE})
    assert_read_as(p.RANKED, table, col="pred=proba_forest")


def test_one_line_of_json_lines_is_one_example():
    run = workbench.load(write_jsonl("run.jsonl", [{"id": "k", "gold": ["a", "b"], "pred": ["a", "c"]}]))
    assert run.report(resamples=0)["error_ids"] == ["k"]


@pytest.mark.parametrize(
    ("mark", "name"),
    [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg"), (".hoodie/x", "Hudi")],
)
def test_a_table_with_versions_is_never_pooled(command, mark, name):
    write(f"lake/scored/{mark}", "{}")
    for version in (0, 1):
        pd.DataFrame({"gold": ["a"], "pred": "a"}).to_parquet(
            write(f"lake/scored/day=1/part-000{version}.parquet", "")
        )
    for folder in ("lake", "lake/scored", "lake/scored/day=1"):
        assert name in command.refusal("report", folder)


def test_a_headerless_file_of_labels_and_chinese_texts_is_a_table():
    gold = write("gold.txt", "1\t电池很耐用，屏幕也清楚。\n0\t等了三个星期还没有发货。\n")
    run = workbench.load(gold=gold, probs=write("probs.tsv", "0.2\t0.8\n0.4\t0.6\n"))
    assert run.errors()["text"].tolist() == ["等了三个星期还没有发货。"]


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_a_matrix_given_as_predictions_is_their_scores(separator):
    np.savetxt("gold.txt", p.CLASS, "%d")
    np.savetxt("pred.txt", p.PROBS, delimiter=separator)
    assert_read_as(p.SCORED, gold="gold.txt", pred="pred.txt")
