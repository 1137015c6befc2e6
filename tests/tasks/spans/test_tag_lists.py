"""Lists and tables of tags, with a scheme or without, and what only looks like them."""

import json

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import workbench
from tests.files import report, said, write, write_jsonl
from tests.tasks.spans.runs import COUNTS, SENTENCES, assert_as_usual, conll, records, refused, rows

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG"]


def test_json_files_that_fall_out_of_step_are_refused_with_the_line():
    gold = write_jsonl("gold.jsonl", [{"tokens": a, "ner_tags": b} for a, b, _ in rows()])
    preds = [{"tokens": a, "ner_tags": c} for a, _, c in rows()]
    assert_as_usual(gold=gold, pred=write_jsonl("pred.jsonl", preds))
    preds[1], preds[2] = preds[2], preds[1]
    assert "pred.jsonl, line 2: Its tokens" in refused(gold=gold, pred=write_jsonl("pred.jsonl", preds))
    short = records()
    short[2]["pred_tags"].pop()
    assert "line 3: Column pred_tags has 3 items here, and tags has 4" in refused(
        write_jsonl("run.jsonl", short)
    )


@pytest.mark.parametrize(
    "names",
    [
        ("tokens", "ner_tags", "predictions"),
        ("words", "labels", "preds"),
        ("Tokens", "slots", "predicted_slots"),
        ("text", "references", "predictions"),
        ("sentence", "y_true", "y_pred"),
    ],
)
@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "csv"])
def test_lists_of_tokens_and_tags(names, suffix):
    table = pd.DataFrame(rows(), columns=names).assign(pos_tags=[["NN"] * len(each[0]) for each in rows()])
    savers = {"jsonl": lambda path: table.to_json(path, orient="records", lines=True)}
    savers.get(suffix, getattr(table, f"to_{suffix}", None))(f"run.{suffix}")
    assert_as_usual(f"run.{suffix}")
    (shown,) = workbench.load(f"run.{suffix}", show_names=True).show("1")
    assert shown["text"] == "Ines sailed to Corby" and "pos_tags" not in shown


def test_slots_as_words_with_spaces_between():
    lines = [write(f"{i}.txt", "".join(" ".join(each[i]) + "\n" for each in rows())) for i in range(3)]
    assert_as_usual(text=lines[0], gold=lines[1], pred=lines[2])
    pd.DataFrame([map(" ".join, each) for each in rows()], columns=["text", "tags", "pred_tags"]).to_csv(
        "run.csv"
    )
    assert_as_usual("run.csv")
    assert [
        each["text"] for each in workbench.load("run.csv", show_names=True).show("2")[0]["gold_spans"]
    ] == [
        "Fenley Glass",
        "Tomas",
    ]


def test_numbered_tags_take_their_names_from_the_file_or_an_option():
    table = pa.table(
        {"tokens": [each[0] for each in rows()]}
        | {
            name: [[*map(TAGS.index, each[i])] for each in rows()]
            for i, name in ((1, "ner_tags"), (2, "pred"))
        }
    )
    parquet.write_table(table, "bare.parquet")
    assert "--labels" in refused("bare.parquet")
    assert "--labels" in refused("bare.parquet", task="spans")
    assert workbench.load("bare.parquet", scheme="none").report()["metrics"]["token_accuracy"] == 11 / 17
    assert_as_usual("bare.parquet", labels=TAGS)
    named = write("predictions.txt", "".join(" ".join(each[2]) + "\n" for each in rows()))
    assert "--labels" in refused("bare.parquet", pred=named, task="spans")
    assert_as_usual("bare.parquet", pred=named, labels=TAGS)
    features = {"info": {"features": {"ner_tags": {"feature": {"_type": "ClassLabel", "names": TAGS}}}}}
    parquet.write_table(table.replace_schema_metadata({"huggingface": json.dumps(features)}), "named.parquet")
    assert_as_usual("named.parquet")


def test_the_places_that_gold_marks_as_padding_are_left_out():
    def padded(tokens, gold, pred):
        pieces = ["[CLS]", tokens[0][:2], f"##{tokens[0][2:]}", *tokens[1:], "[SEP]"]
        numbers = [[*map(TAGS.index, each)] for each in (gold, pred)]
        labels, guesses = (
            [fill, each[0], fill, *each[1:], fill] for fill, each in zip((-100, 5), numbers, strict=True)
        )
        return {"tokens": pieces, "labels": labels, "predictions": guesses}

    assert_as_usual(write_jsonl("run.jsonl", [padded(*each) for each in rows()]), labels=TAGS)
    (shown,) = workbench.load("run.jsonl", labels=TAGS, show_names=True).show("1")
    assert (shown["text"], shown["gold_spans"][0]["text"]) == ("Ines sailed to Corby", "Ines")


PARTS_OF_SPEECH = (
    "the/DET/DET tide/NOUN/NOUN turns/VERB/NOUN",
    "the/DET/DET old/ADJ/NOUN tide/NOUN/NOUN fell/VERB/VERB",
    "gulls/NOUN/NOUN cry/VERB/VERB",
    "the/DET/DET gulls/NOUN/NOUN cry/VERB/VERB",
)


def test_tags_with_no_scheme_are_scored_by_token():
    def universal(side):
        lines = []
        for number, each in enumerate(rows(PARTS_OF_SPEECH)):
            lines += [f"# sent_id = s{number}", "1-2\tthetide" + "\t_" * 8]
            lines += [
                f"{i}\t{word}\t_\t{tag}\t_\t_\t0\troot\t_\t_"
                for i, (word, tag) in enumerate(zip(each[0], each[side], strict=True), 1)
            ]
            lines.append("")
        return write(f"{side}.conllu", "\n".join(lines))

    runs = [
        workbench.load(write("out.txt", conll(0, 1, 2, sentences=PARTS_OF_SPEECH))),
        workbench.load(write_jsonl("run.jsonl", records(PARTS_OF_SPEECH))),
        workbench.load(gold=universal(1), pred=universal(2)),
    ]
    for found in (each.report() for each in runs):
        assert (found["headline"][0], found["metrics"]["token_accuracy"]) == ("token_accuracy", 10 / 12)
    assert found["error_ids"] == ["s0", "s1"]
    assert [(each["count"], each["if_fixed"]) for each in runs[0].causes()["causes"]] == [
        (2, {"token_accuracy": 1})
    ]


@pytest.mark.parametrize("separator, task", [(" ", None), ("\t", None), (",", "spans")])
def test_parts_of_speech_in_sentences_of_one_length(separator, task):
    content = conll(0, 1, 2, separator=separator, sentences=[PARTS_OF_SPEECH[0], PARTS_OF_SPEECH[3]] * 2)
    assert report(content, "out.txt", task=task)["metrics"]["token_accuracy"] == 10 / 12


def test_types_with_no_prefix_are_scored_by_token_without_o_or_joined_on_request():
    bare = [each.replace("B-", "").replace("I-", "") for each in SENTENCES]
    found = workbench.load(write_jsonl("run.jsonl", records(bare))).report()
    assert found["metrics"]["micro_recall"] == 4 / 9 and "--scheme io" in said(found)
    assert_as_usual("run.jsonl", scheme="io")


def test_a_table_that_numbers_its_sentences_is_read_on_request():
    lines = (f"{i},{a},{b},{c}\n" for i, each in enumerate(rows()) for a, b, c in zip(*each, strict=True))
    assert_as_usual(write("run.csv", "sentence_id,word,tag,pred\n" + "".join(lines)), format="conll")
    assert "pass --task spans" in said(workbench.load("run.csv").report(resamples=0))
    table = pd.read_csv("run.csv").assign(id=lambda table: table.index, shift="late")
    table.to_parquet("run.parquet")
    for run in ("run.csv", "run.parquet", table):
        assert_as_usual(run, task="spans")
    assert (
        workbench.load(table, scheme="iob2").where("shift=late").show("1")[0]["text"]
        == "[NAME_1] paid [NAME_2]"
    )
    assert "one tag in each row" in refused(table.drop(columns="sentence_id"), task="spans")


def test_what_only_looks_like_tags_keeps_its_task():
    sets = [
        {"labels": ["B-movie", "E-book"], "predictions": ["B-movie"]},
        {"labels": ["E-book"], "predictions": []},
    ]
    assert workbench.load(write_jsonl("sets.jsonl", sets)).report()["task"] == "multilabel"
    assert report("gold\tpred\nB\tA\nB\tB\n\nC\tB\nA\tA\n", "run.tsv")["task"] == "classification"
    tokens = "word\tgold\tpred\n" + conll(0, 1, 2, separator="\t")
    assert report(tokens, "tokens.tsv", task="classification")["n"] == 17
    joint = [each | {"label": "xy"[i % 2], "pred": "x"} for i, each in enumerate(records())]
    assert workbench.load(write_jsonl("joint.jsonl", joint)).report()["task"] == "classification"
    assert assert_as_usual("joint.jsonl", task="spans")["span_errors"] == COUNTS
