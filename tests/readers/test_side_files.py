import math

import numpy as np
import pytest

import workbench
from tests.files import refusal, report, said, write

TABLE = "id,text,gold\nk1,one,a\nk2,two,b\nk3,three,b\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pred.txt", "a\na\nb\n"),
        ("pred.txt", "index\tprediction\n0\ta\n1\ta\n2\tb\n"),
        ("pred.csv", "label\na\na\nb\n"),
        ("pred.csv", "id,label\nk3,b\nk1,a\nk2,a\n"),
        ("pred.csv", "k3,b\nk1,a\nk2,a\n"),
        (
            "pred.jsonl",
            '{"id": "k2", "prediction": "a"}\n{"id": "k3", "prediction": "b"}\n{"id": "k1", "prediction": "a"}\n',
        ),
        ("pred.json", '["a", "a", "b"]'),
        ("pred.json", '{"k3": "b", "k2": "a", "k1": "a"}'),
    ],
)
def test_predictions_join_by_id_where_both_have_ids_and_otherwise_by_position(name, content):
    assert report(TABLE, pred=write(name, content))["error_ids"] == ["k2"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.txt", "0.9 0.1\n0.6 0.4\n0.2 0.8\n"),
        ("p.csv", "0.9,0.1\n0.6,0.4\n0.2,0.8\n"),
        ("p.csv", "b,a\n0.1,0.9\n0.4,0.6\n0.8,0.2\n"),
        ("p.json", "[[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]]"),
    ],
)
def test_probabilities_come_in_any_shape(name, content):
    assert report(TABLE, probs=write(name, content), labels=["a", "b"])["error_ids"] == ["k2"]


def test_ids_on_one_side_only_and_unequal_lengths_are_refused():
    assert "1 ID in run.csv is not in p.csv: k3" in refusal(
        TABLE, pred=write("p.csv", "id,pred\nk1,a\nk2,a\n")
    )
    assert "p.txt has 2" in refusal(TABLE, pred=write("p.txt", "a\nb\n"))


def test_another_models_predictions_replace_the_tables_scores_too():
    write("run.csv", "gold,score\n1,0.9\n0,0.2\n")
    (first, _) = workbench.load("run.csv", pred=write("p.txt", "0\n0\n")).show()
    assert first["pred"] == "0" and "score" not in first


def test_with_adds_columns_and_keeps_both_of_a_clashing_name():
    extra = write("more.csv", "id,lang,text\nk3,de,drei\nk2,en,two\nk1,en,one\n")
    run = workbench.load(write("run.csv", TABLE), pred=write("p.txt", "a\na\na\n"), with_=extra)
    assert [(each["text"], each["more.text"]) for each in run.where("lang=de").show()] == [("three", "drei")]


@pytest.mark.parametrize(
    "content", ["a\nb\n", "x\na\nb\n", "id,pred\n3,b\n1,x\n2,a\n", "id,pred\n3,b\n2,a\n"]
)
def test_a_side_file_covers_one_split_or_the_whole_table(content):
    table = "id,split,gold\n1,train,a\n2,test,a\n3,test,a\n"
    assert report(table, pred=write("p.csv", content))["error_ids"] == ["3"]


def test_arrays_are_side_files_and_pickles_are_never_loaded():
    np.save("gold.npy", np.array([2, 0], ">i2"))
    np.save("probs.npy", np.asfortranarray([[0.1, 0.2, 0.7], [0.3, 0.6, 0.1]], np.float32))
    assert workbench.load(gold="gold.npy", probs="probs.npy").report()["confusion"] == [
        [0, 1, 0],
        [0, 0, 0],
        [0, 0, 1],
    ]
    np.save("gold.npy", np.array([{}, {}], object))
    with pytest.raises(workbench.WorkbenchError, match="pickled"):
        workbench.load(gold="gold.npy", probs="probs.npy")


@pytest.mark.parametrize(
    "line", ["text, input and output", '{"answer": 4}', "[noise] so", "[1, 2]", "reference"]
)
def test_a_line_of_prose_is_never_taken_for_a_header_or_a_record(line):
    for count in (1, 2):
        path = write("ref.txt", f"{line}\n" * count)
        assert [each["reference"] for each in workbench.load(ref=path, hyp=path).show()] == [line] * count


def test_log_probabilities_are_natural_unless_told_otherwise():
    files = {"text": write("t.txt", "a b\nc\n"), "logprobs": write("lp.txt", "-1 -1\n-4\n")}
    metrics = workbench.load(**files).report()["metrics"]
    assert metrics == pytest.approx({"perplexity": math.e**2, "perplexity_by_sequence": math.e**2.5})
    assert workbench.load(**files, log_base=2).report()["metrics"]["perplexity"] == pytest.approx(4)
    with pytest.raises(workbench.WorkbenchError, match=r"line 2: .* above 0"):
        workbench.load(**files | {"logprobs": write("lp.txt", "-1 -1\n4\n")})


def test_under_follow_only_what_both_files_have_finished_is_scored():
    result = workbench.load(
        ref=write("ref.txt", "a\nb\nc d\n"), hyp=write("hyp.txt", "a\nb\nc"), follow=True
    ).report()
    assert (result["n"], result["error_ids"]) == (2, []) and "Only the lines that both have" in said(result)


SENTENCES = ["a warm and witty film", "two hours I want back", "flat as a wet road"]


@pytest.mark.parametrize(
    ("form", "options"), [("{0}\t{1}", {}), ("{1}\t{0}", {}), ("{0}\t{1}", {"col": "text=1"})]
)
def test_sentences_beside_gold_labels_are_texts_and_not_ids(form, options):
    gold = write(
        "gold.tsv", "".join(form.format(*each) + "\n" for each in zip(SENTENCES, "100", strict=True))
    )
    run = workbench.load(gold=gold, pred=write("pred.txt", "1\n1\n0\n"), **options)
    assert run.errors()[["id", "text"]].to_numpy().tolist() == [["2", SENTENCES[1]]]


def test_the_same_texts_in_another_order_pair_by_text_unless_some_repeat():
    def opened(texts):
        rows = [f"{text}\t{len(text)}\n" for text in texts]
        return workbench.load(
            gold=write("gold.tsv", "".join(rows)), pred=write("pred.tsv", "".join(rows[::-1]))
        )

    assert opened(SENTENCES).report()["error_ids"] == []
    with pytest.raises(workbench.WorkbenchError, match="another order"):
        opened([SENTENCES[0], *SENTENCES, "one more that is long enough"])
