import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

import workbench
from tests.files import pairs, write, write_jsonl
from workbench.core.metrics.intervals import wilson

# a to d are errors.
RUN = "id,text,gold,pred\na,hum,x,y\nb,lid hum,y,x\nc,lid,x,y\nd,cord,x,y\ne,lid fine,x,x\nf,good,y,y\n"


@pytest.fixture(autouse=True)
def run(private_folder):
    return write("run.csv", RUN)


def tagged(path="run.csv", **options):
    return {
        each["id"]: each["tags"] for each in workbench.load(path, **options).show(sort="id") if each["tags"]
    }


def test_a_tag_has_its_share_of_errors_and_the_score_if_they_were_fixed(command):
    command("tag", "run.csv", "a", "b", "e", "--add", "noise")
    found = command.json("tags", "run.csv")
    noise = found["tags"]["noise"]
    assert (noise["count"], noise["errors"], noise["share_of_errors"], found["unreviewed"]["errors"]) == (
        3,
        2,
        0.5,
        2,
    )
    assert {name: noise["if_fixed"][name] for name in ("accuracy", "macro_f1")} == pytest.approx(
        {"accuracy": 4 / 6, "macro_f1": f1_score([*"xyxxxy"], [*"xyyyxy"], average="macro")}
    )


def test_fixing_a_generators_errors_gives_them_their_reference():
    run = pairs(("a b c d", "a x c d"), ("e f g h", "x x g h"))
    run.tag("2", add="start")
    fixed = pairs(("a b c d", "a x c d"), ("e f g h", "e f g h")).report(["wer", "bleu"], 0)["metrics"]
    assert run.tags()["tags"]["start"]["if_fixed"] == pytest.approx(fixed)


@pytest.mark.parametrize(
    ("table", "options", "label", "metric", "before", "after"),
    [
        ({"gold": ["x", "y"], "pred": ["y", "y"]}, [], "y", "accuracy", 0.5, 1),
        ({"gold": [["x"], ["y"]], "pred": [["x", "y"], ["y"]]}, [], "x, y", "accuracy", 0.5, 1),
        ({"gold": [1.5, 2], "pred": [3.5, 2]}, ["--task", "regression"], "3", "mae", 1, 0.25),
    ],
)
def test_a_correction_is_an_overlay(command, table, options, label, metric, before, after):
    named = [write_jsonl("own.jsonl", pd.DataFrame(table).to_dict("records")), *options]
    command("tag", *named, "1", "--correct", label)
    found = command.json("tags", *named)
    assert (found["corrections"]["before"][metric], found["corrections"]["after"][metric]) == (before, after)
    assert found["unreviewed"]["errors"] == 0
    assert command.json("report", *named)["metrics"][metric] == before
    corrected = command.json("report", *named, "--corrected")
    assert corrected["metrics"][metric] == after and "corrections:1" in corrected["signature"]


def test_a_correction_must_be_a_label(command):
    assert "no label z" in command.refusal("tag", "run.csv", "a", "--correct", "z")


def test_tags_are_renamed_merged_described_and_deleted(command):
    for ids, tag in (("ab", "hum"), ("bc", "lid"), ("d", "cord")):
        command("tag", "run.csv", *ids, "--add", tag)
    changes = [
        "--rename",
        "hum=noise",
        "--rename",
        "lid=noise",
        "--describe",
        "noise=Any sound.",
        "--delete",
        "cord",
    ]
    (noise,) = command.json("tags", "run.csv", *changes)["tags"].values()
    assert (noise["count"], noise["number"], noise["description"]) == (3, 1, "Any sound.")
    assert "no tag cord" in command.refusal("tags", "run.csv", "--delete", "cord")


def test_a_rule_tags_errors_now_and_later_and_says_how_often_it_matches_the_correct(command):
    (rule,) = command.json("tags", "run.csv", "--rule", "lid=is:error text~lid")["rules"]
    assert (rule["errors"], rule["correct"], rule["share_of_correct"]) == (2, 1, 0.5)
    write("run.csv", RUN + "g,new lid,x,y\n")
    assert tagged() == {"b": ["lid"], "c": ["lid"], "g": ["lid"]}
    command("tags", "run.csv", "--rule", "lid=tag=lid")
    assert tagged() == {}
    assert "no field" in command.refusal("tags", "run.csv", "--rule", "x=nosuch=1")


def test_prevalence_comes_from_the_reviewed_start_of_the_sample_alone(command):
    write("many.csv", "id,gold,pred\n" + "".join(f"e{i},x,{'xy'[i % 2]}\n" for i in range(200)))
    ids = command.json("sample", "many.csv", "--size", 10)["ids"]
    assert all(int(each[1:]) % 2 for each in ids)
    assert command.json("sample", "many.csv", "--size", 20)["ids"][:10] == ids
    command("tag", "many.csv", "--where", "is:error not is:sampled", "--add", "picked")
    command("tag", "many.csv", ids[0], ids[5], "--add", "noise")
    command("tag", "many.csv", ids[1], "--verdict", "pass")
    command("tag", "many.csv", ids[2], "--seen")
    sample = command.json("tags", "many.csv")["sample"]
    assert (sample["reviewed"], sample["tags"]["picked"]["count"], sample["verdicts"]["pass"]["share"]) == (
        3,
        0,
        1,
    )
    assert sample["tags"]["noise"]["interval"] == pytest.approx(wilson(1 / 3, 3))
    assert command.json("sample", "many.csv", "--size", 10, "--seed", 1)["ids"] != ids


def test_verdicts_can_be_set_against_any_metric(command):
    write_jsonl("pairs.jsonl", [{"ref": "a b c", "hyp": each} for each in ("a b c", "a b x", "x x x")])
    for row, verdict in enumerate(("pass", "pass", "fail"), 1):
        command("tag", "pairs.jsonl", row, "--verdict", verdict)
    found = {
        each["field"]: each["spearman"]
        for each in command.json("scores", "pairs.jsonl", "--of", "passed")["agreement"]
    }
    assert found["wer"] == pytest.approx(-np.sqrt(3) / 2)


def test_a_colleagues_review_merges_with_agreement_and_no_note_is_lost(command, monkeypatch):
    for author, review, noisy in (("first", [], "ab"), ("second", ["--review", "theirs.db"], "ac")):
        monkeypatch.setenv("WORKBENCH_AUTHOR", author)
        command("tag", "run.csv", *review, *"abcde", "--seen")
        command("tag", "run.csv", *review, *noisy, "--add", "noise", "--note", f"by {author}")
    for _ in range(2):
        (agreement,) = command.json("tags", "run.csv", "--import", "theirs.db")["agreement"]
    assert (agreement["authors"], agreement["n"]) == (["first", "second"], 5)
    assert agreement["kappa"] == pytest.approx(cohen_kappa_score([1, 1, 0, 0, 0], [1, 0, 1, 0, 0]))
    run = workbench.load("run.csv")
    assert sorted(each["id"] for each in run.where(agreement["query"]).show()) == ["b", "c"]
    assert run.show("a")[0]["note"] == "by first\nsecond: by second"


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"])
def test_an_export_comes_back_without_its_redaction_replacing_a_note(command, suffix):
    command("tag", "run.csv", "a", "--add", "=noise", "--note", "ask ann@example.org")
    command("export", "run.csv", "-o", f"out{suffix}")
    command.json("tags", "run.csv", "--import", f"out{suffix}")
    assert [(each["tags"], each["note"]) for each in workbench.load("run.csv", raw=True).show("a")] == [
        (["=noise"], "ask ann@example.org")
    ]
    command.json("tags", "run.csv", "--review", "new.db", "--import", f"out{suffix}")
    assert tagged(review="new.db") == {"a": ["=noise"]}


def test_an_edited_export_adds_tags_and_extends_a_note_around_what_was_hidden(command):
    command("tag", "run.csv", "a", "--add", "noise", "--note", "ask ann@example.org")
    command("export", "run.csv", "-o", "out.csv")
    edited = pd.read_csv("out.csv", dtype=str)
    edited.loc[0, ["tags", "note"]] = "loud; vague", "ask [EMAIL_1] today"
    edited.loc[1, "id"] = "gone"
    edited.to_csv("out.csv", index=False, quoting=csv.QUOTE_ALL)
    found = command.json("tags", "run.csv", "--import", "out.csv", "--author", "second")
    (shown,) = workbench.load("run.csv", raw=True).show("a")
    assert (shown["tags"], shown["note"]) == (["noise", "loud", "vague"], "ask ann@example.org today")
    assert "not imported: gone" in found["warnings"][0] and len(found["agreement"]) == 3


def test_a_row_number_in_an_export_never_lands_on_another_example(command):
    write("bare.csv", "text,gold,pred\nfirst,x,y\nsecond,x,y\n")
    write("out.jsonl", json.dumps({"id": "1", "text": "second", "tags": ["noise"]}) + "\n")
    assert "not imported" in command.json("tags", "bare.csv", "--import", "out.jsonl")["warnings"][-1]
    assert tagged("bare.csv") == {}


def test_tags_and_rules_are_carried_to_the_next_run_and_flagged_where_it_differs(command):
    command("tag", "run.csv", "a", "b", "--add", "noise")
    command("tags", "run.csv", "--rule", "cord=cord")
    write("next.csv", RUN.replace("a,hum,x,y", "a,hum,x,x"))
    command("tags", "next.csv", "--import", "run.csv")
    assert tagged("next.csv") == {"a": ["noise"], "b": ["noise"], "d": ["cord"]}
    assert [each["id"] for each in workbench.load("next.csv").where("is:stale").show()] == ["a"]


def test_a_file_with_nothing_to_import_is_refused(command):
    assert "not a review file" in command.refusal("tags", "run.csv", "--import", write("other.csv", RUN))
    assert not Path("reviews").exists()


@pytest.mark.parametrize(
    "edited", ["id,text,tags\na,something else,noise\n", "id,split,tags\na,test,noise\n"]
)
def test_an_id_that_means_another_example_is_not_imported(command, edited):
    found = command.json("tags", "run.csv", "--split", "val", "--import", write("out.csv", edited))
    assert "not imported: a" in found["warnings"][-1] and tagged() == {}


def test_an_export_is_matched_whatever_it_was_redacted_under(command):
    command("tags", "run.csv", "--import", write("out.csv", "id,text,tags\nb,[TERM_1] hum,noise\n"))
    assert tagged() == {"b": ["noise"]}


def test_bare_row_numbers_earn_a_warning(command):
    write("bare.csv", "text,gold,pred\nfirst,x,y\n")
    found = command.json("tags", "bare.csv", "--import", write("out.csv", "id,tags\n1,noise\n"))
    assert "numbers alone" in found["warnings"][-1]


def test_an_export_that_was_opened_as_a_run_still_imports(command):
    command("report", write("test-errors.csv", "id,gold,pred,tags\na,x,y,noise\n"))
    command("tags", "run.csv", "--import", "test-errors.csv")
    assert tagged() == {"a": ["noise"]}


def test_an_unedited_export_changes_no_tag_and_starts_no_dispute(command):
    command("tag", "run.csv", "a", "--add", "ask ann@example.org")
    command("tag", "run.csv", "b", "--add", "ask bo@example.org")
    command("tags", "run.csv", "--rule", "lid=lid")
    before = tagged(raw=True)
    command("export", "run.csv", "-o", "out.csv")
    command("tags", "run.csv", "--import", "out.csv")
    assert tagged(raw=True) == before and len(workbench.load("run.csv").where("is:disputed")) == 0


def test_an_export_brings_verdicts_corrections_and_notes_that_mine_only_quotes(command):
    command("tag", "run.csv", "a", "--note", "not a label error")
    command("tag", "run.csv", "b", "--note", "ring bo@example.org now")
    edited = "id,note,verdict,corrected_gold\na,label error,Fail,y\nb,ask [EMAIL_1],,\n"
    command("tags", "run.csv", "--import", write("out.csv", edited))
    a, b = workbench.load("run.csv", raw=True).show("a", "b")
    assert (a["note"], a["verdict"], a["corrected_gold"]) == (
        "not a label error\nout: label error",
        "fail",
        "y",
    )
    assert b["note"] == "ring bo@example.org now\nout: ask [EMAIL_1]"


def test_naming_a_queued_example_in_python_reviews_it(command):
    first = command.json("sample", "run.csv", "--size", 2)["ids"][0]
    run = workbench.load("run.csv")
    run.tag(first, "f", add="noise")
    assert run.tags()["sample"]["reviewed"] == 1
