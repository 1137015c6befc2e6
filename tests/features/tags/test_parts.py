"""Tags on a part of an example: their places, their gains, their exports and the weighted score."""

import json
from pathlib import Path

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import corpus_bleu

import workbench
from tests.files import pairs, said, write, write_jsonl
from tests.tasks.spans.runs import loaded

REFERENCES = ["the red boat left the old harbour at dawn", "we saw it go out to sea"]
OUTPUTS = ["the bed boat left the harbour at dawn today", "we saw it go out to tea"]


def translated(outputs=OUTPUTS, name="run.jsonl", **options):
    rows = [
        {"id": f"s{i}", "reference": REFERENCES[i % 2], "hypothesis": each} for i, each in enumerate(outputs)
    ]
    return workbench.load(write_jsonl(name, rows), **options)


def fixed(run, tag="x"):
    return run.tags()["tags"][tag]["if_fixed"]


def parts(run, name="s0"):
    return [
        [each[key] for key in ("tag", "severity", "field", "start", "end", "text")]
        for each in run.show(name)[0]["tagged_parts"]
    ]


@pytest.mark.parametrize(
    "part, mended",
    [
        ({"words": "bed"}, "the red boat left the harbour at dawn today"),
        ({"span": (5, 6)}, "the red boat left the harbour at dawn today"),
        ({"edit": 2}, "the bed boat left the old harbour at dawn today"),
        ({"edit": 3}, "the bed boat left the harbour at dawn"),
        ({"words": "the harbour"}, "the bed boat left the old harbour at dawn today"),
        ({"words": "harbour at"}, OUTPUTS[0]),
        ({"words": "old", "field": "reference"}, "the bed boat left the old harbour at dawn today"),
        ({"severity": "major"}, REFERENCES[0]),
        ({}, REFERENCES[0]),
    ],
)
def test_a_tag_gains_just_the_edits_that_it_covers(part, mended):
    run = translated()
    assert run.tag("s0", add="x", **part) == 1
    assert fixed(run)["wer"] == pytest.approx(jiwer.wer(REFERENCES, [mended, OUTPUTS[1]]))
    assert fixed(run)["bleu"] == pytest.approx(corpus_bleu([mended, OUTPUTS[1]], [REFERENCES]).score / 100)
    assert len(run.where("tag=x")) == 1


WORDS = st.lists(st.sampled_from(["a", "bb", "Cc,", "d"]), min_size=1, max_size=7).map(" ".join)


@pytest.mark.slow
@given(WORDS, WORDS, st.sampled_from([None, "lower,punct"]))
def test_each_edit_is_worth_one_edit_and_all_of_them_the_whole(reference, output, normalize):
    Path("r.db").unlink(missing_ok=True)
    run = pairs((reference, output), ("one more line", "one more line"), review="r.db", normalize=normalize)
    edits, before = run.show("1")[0]["edits"], run.report(["wer"], 0)["metrics"]["wer"]
    for number in range(1, edits + 1):
        run.tag("1", add=[str(number), "all"], edit=number)
    # A part that is all of its text stands for the whole example.
    sizes = {"reference": len(reference), "hypothesis": len(output)}
    held = run.show("1")[0].get("tagged_parts", ())
    whole = {
        "all",
        *(each["tag"] for each in held if each["end"] - each["start"] >= sizes[each["field"]] - 1),
    }
    for tag, each in run.tags()["tags"].items():
        left = each["if_fixed"]["wer"]
        assert left == pytest.approx(before * (edits - 1) / edits) or (tag in whole and left == 0)
        assert tag != "all" or left == 0


def test_characters_are_the_edits_of_a_text_without_spaces():
    run = pairs(*[("港から赤い船が朝早く出た", "港から青い船が朝遅く出た")] * 3)
    run.tag("1", add="x", edit=2)
    assert parts(run, "1") == [["x", "minor", "hypothesis", 8, 9, "遅"]] and fixed(run)["cer"] == 5 / 36


def test_a_tag_on_a_span_gains_just_that_error():
    run = loaded()
    run.tag("2", add="x", words="Tomas")
    run.tag("2", add="y", edit=1)
    run.tag("2", add="z")
    assert [fixed(run, tag)["micro_f1"] for tag in "xyz"] == [8 / 15, 8 / 14, 10 / 15]


def test_a_tag_on_a_field_gains_just_that_field():
    run = pairs(*[('{"town": "Corby", "nights": 2}', '{"town": "Derby", "nights": 3}')] * 2)
    run.tag("1", add="x", words="Derby")
    assert fixed(run)["field_f1"] == 1 / 4


def test_where_errors_have_no_places_a_part_stands_for_its_example():
    run = workbench.load(write("run.csv", "id,text,gold,pred\ns0,not at all bad,up,down\ns1,fine,up,up\n"))
    run.tag("s0", add="x", words="not at all")
    assert parts(run) == [["x", "minor", "text", 0, 10, "not at all"]] and fixed(run)["accuracy"] == 1


def test_the_random_sample_scales_the_edits_that_are_covered(command):
    run = translated([OUTPUTS[0], REFERENCES[1]] * 30)
    for name in command.json("sample", "run.jsonl", "--size", 10)["ids"]:
        run.tag(name, add="x", words="bed")
    assert fixed(run)["wer"] == pytest.approx(2 / 16) and run.tags()["tags"]["x"]["estimated_share"] == 1


def test_parts_are_changed_removed_renamed_and_found(command):
    run = translated()
    assert run.tag("s0", add="x", words="bed") == 1 and run.tag("s0", add="x", words="bed") == 0
    command.json("tag", "run.jsonl", "s0", "--add", "x", "--span", "4:7", "--severity", "Critical")
    command.json("tag", "run.jsonl", "s0", "--add", "x", "--words", "today")
    command.json("tags", "run.jsonl", "--rename", "x=y")
    assert parts(run) == [
        ["y", "critical", "hypothesis", 4, 7, "bed"],
        ["y", "minor", "hypothesis", 38, 43, "today"],
    ]
    assert [len(run.where(each)) for each in ("severity=critical", "severity=major", "penalty=26")] == [
        1,
        0,
        1,
    ]
    run.tag("s0", remove="y", words="bed boat")
    assert [each[-1] for each in parts(run)] == ["today"]
    run.tag("s0", remove="y")
    assert run.show("s0")[0]["tags"] == [] and run.tags()["parts"] is None


@pytest.mark.parametrize(
    "words, message",
    [
        (["s0", "--words", "the"], "--span with one of: 0:3, 18:21"),
        (["s0", "s1", "--words", "boat"], "does not have these words"),
        (["s0", "--words", "oda"], "for part of a word, --span"),
        (["s0", "--span", "40:99"], "has 43 characters"),
        (["s0", "--span", "x"], "START:END"),
        (["s0", "s1", "--span", "0:2"], "of one example"),
        (["s0", "--edit", "4"], "this example has 3"),
        (["s0", "--edit", "1", "--words", "bed"], "in one way"),
        (["s0", "--in", "source"], "This run has: reference, hypothesis"),
    ],
)
def test_a_part_that_cannot_be_found_changes_nothing(words, message, command):
    run = translated()
    assert message in command.refusal("tag", "run.jsonl", "--add", "x", *words)
    assert run.tags()["tags"] == {}


def test_a_part_of_a_text_that_has_changed_is_kept_and_counts_for_nothing():
    translated().tag("s0", add="x", words="bed")
    run = translated(["one bad boat left", OUTPUTS[1]])
    run.tag("s0", add="other")
    found = run.tags()
    assert found["tags"]["x"]["if_fixed"] == found["metrics"] and "put on another text" in said(found)
    assert parts(run) == [["x", "minor", None, None, None, ""]] and found["parts"]["n"] == 0
    assert parts(translated())[0][-1] == "bed"


def test_the_review_holds_no_words_and_an_export_hides_what_a_part_touches():
    run = translated(["write to ines@example.com at dawn"], review="r.db")
    run.tag("s0", add="x", span=(6, 13))
    assert parts(run) == [["x", "minor", "hypothesis", 6, 13, "to [EMAIL_1]"]]
    assert b"ines" not in Path("r.db").read_bytes()
    run.export("out.jsonl", text=False)
    assert "text" not in json.loads(Path("out.jsonl").read_text())["tagged_parts"][0]


@pytest.mark.parametrize("name", ["theirs.db", "out.csv", "out.jsonl", "out.parquet", "out.xlsx"])
def test_parts_come_back_from_a_review_or_an_export(name, command):
    theirs = translated(review="theirs.db")
    theirs.tag("s0", add="x", words="bed", severity="major")
    theirs.tag("s0", add="x", edit=2)
    if name != "theirs.db":
        theirs.export(name)
    for _ in range(2):
        command.json("tags", "run.jsonl", "--import", name)
    assert parts(translated()) == parts(theirs) and fixed(translated()) == fixed(theirs)


def test_the_penalty_is_the_mean_over_raters_and_rated_examples(command, monkeypatch):
    run = translated(OUTPUTS * 3)
    monkeypatch.setenv("WORKBENCH_AUTHOR", "first")
    run.tag("s0", add="x", words="bed", severity="major")
    run.tag("s0", add="y", words="today")
    run.tag("s1", add="y", severity="critical")
    command.json("tag", "run.jsonl", "s2", "--seen")
    # These say that something is wrong, and not how badly.
    command.json("tag", "run.jsonl", "s3", "--seen", "--add", "x")
    command.json("tag", "run.jsonl", "s4", "--seen", "--verdict", "fail")
    monkeypatch.setenv("WORKBENCH_AUTHOR", "second")
    command.json("tag", "run.jsonl", "s0", "--seen")
    found = run.tags()["parts"]
    assert (found["n"], found["penalty"]) == (3, pytest.approx((6 / 2 + 25 + 0) / 3))
    assert found["counts"] == {"minor": 1, "major": 1, "critical": 1}
    assert [(each["tag"], each["penalty"]) for each in found["tags"]] == [("y", 25.5 / 3), ("x", 2.5 / 3)]


def test_two_systems_are_compared_on_the_examples_rated_in_both(command):
    a, b = (translated(OUTPUTS * 6, name) for name in ("a.jsonl", "b.jsonl"))

    def gap():
        return workbench.load("a.jsonl", against="b.jsonl").compare("wer")["comparisons"][0].get("penalty")

    assert gap() is None
    a.where("is:error").tag(add="x", severity="major")
    assert gap() == {"n": 0}
    b.tag("s0", "s1", add="x", severity="minor")
    assert (gap()["n"], gap()["delta"], gap()["verdict"]) == (2, -4, "too few examples to tell")
    command.json("tag", "b.jsonl", *(f"s{i}" for i in range(2, 8)), "--seen")
    found = gap()
    assert (found["a"], found["b"], found["p"], found["verdict"]) == (5, 0.25, 2 / 2**8, "b is better")
    assert found["interval"][0] < -4.75 < found["interval"][1] < 0
    assert "Verdict: b is better" in command("compare", "a.jsonl", "--against", "b.jsonl").out
