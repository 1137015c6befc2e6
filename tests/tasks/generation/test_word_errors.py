from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu import corpus_bleu
from scipy.stats import spearmanr

import workbench
from tests.files import SAMPLES, pairs

sentences = st.lists(st.sampled_from(["a", "b", "cd", "é"]), max_size=7).map(" ".join)


def grams(text):
    words = text.split()
    return Counter(" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words) - n + 1))


@settings(max_examples=20)
@given(st.lists(st.tuples(sentences, sentences), min_size=2, max_size=6))
def test_the_tables_add_up_to_the_scores_and_each_row_opens_its_examples(examples):
    table = pd.DataFrame(examples, columns=["reference", "hypothesis"])
    run = workbench.load(table, task="generation")
    found, metrics = (
        run.confusions(None),
        run.report(["substitutions", "deletions", "insertions"], 0)["metrics"],
    )
    sizes = [
        max(len((each[side] or "").split()) for side in ("ref", "hyp")) * each["count"]
        for each in found["confusions"]
    ]
    assert sum(sizes) == sum(each["edits"] for each in found["by_position"]) == sum(metrics.values())
    net = Counter()
    for reference, hypothesis in examples:
        net.update(grams(hypothesis))
        net.subtract(grams(reference))
    assert {each["ngram"]: each["net"] for each in found["over_produced"]} == +net
    assert {each["ngram"]: each["net"] for each in found["under_produced"]} == -net
    for each in found["under_produced"][:2]:
        assert len(run.where(each["query"])) == sum(
            grams(r)[each["ngram"]] > grams(h)[each["ngram"]] for r, h in examples
        )


def test_adjacent_edits_form_one_phrase_against_the_closest_reference():
    run = pairs(
        (["x y z", "I stay for ever now"], "I stay forever now"),
        (["for ever", ""], "forever"),
        (["go on", ""], "go"),
    )
    found = run.confusions()["confusions"]
    assert [(each["op"], each["ref"], each["hyp"], each["count"]) for each in found] == [
        ("sub", "for ever", "forever", 2),
        ("del", "on", None, 1),
    ]
    assert len(run.where(found[0]["query"])) == 2


def test_recall_is_by_how_often_the_references_have_a_word():
    found = pairs(("the cat", "the dog"), ("the owl", "the owl")).confusions()
    assert [(each["frequency"], each["recall"]) for each in found["by_frequency"]] == [("1", 0.5), ("2", 1)]
    assert [each["edits"] for each in found["by_position"]] == [0, 0, 0, 1, 0]


def test_the_share_of_formatting_is_told_by_its_parts():
    found = pairs(("Good day, for ever more", "good day forever less"), ("x", "x")).confusions()["formatting"]
    assert found == {"edits": 5, "case": 1, "punctuation": 1, "spacing": 0, "share": 0.4}
    assert pairs(("for ever so", "forever so"), ("x", "x")).confusions()["formatting"]["spacing"] == 2


@pytest.mark.parametrize(
    ("flag", "flagged", "spared"),
    [
        ("empty", ("hello", " "), ("", "")),
        ("looping", ("thank you", "thank you thank you thank you"), ("no no no no", "no no no no")),
        ("too-short", ("a rather long sentence", "short"), ("hello", "hi")),
        ("too-long", ("short", "a rather long sentence"), ("hi", "hello")),
        ("number-changed", ("take 15 mg", "take 50 mg"), ("twenty five of 1,200", "25 of 1200")),
        ("negation-added", ("I can go", "I can't go"), ("I cannot go", "I can't go")),
        ("negation-lost", ("it is not safe", "it is safe"), ("a noted knot", "a knot")),
        ("formatting", ("For ever.", "forever"), ("same", "same")),
    ],
)
def test_each_flag_finds_its_fault_and_spares_the_look_alike(flag, flagged, spared):
    assert [each["id"] for each in pairs(flagged, spared).where(f"is:{flag}").show()] == ["1"]


def test_copying_the_source_is_flagged_and_is_the_floor_and_another_reference_is_the_ceiling():
    source, first, second = (
        ["der Hund bellt sehr laut", "OK"],
        ["the dog barks very loudly", "OK"],
        ["the dog barks very hard", ""],
    )
    run = workbench.load(pd.DataFrame({"src": source, "ref1": first, "ref2": second, "hyp": source}))
    assert [each["id"] for each in run.where("is:copy").show()] == ["1"]
    found = run.report(["bleu", "wer"], 0)
    assert found["baselines"]["copy"] == found["metrics"]
    assert found["baselines"]["reference"] == pytest.approx(
        {"bleu": corpus_bleu(first[:1], [second[:1]]).score / 100, "wer": 0.2}
    )


def test_a_word_from_a_sensitive_span_is_masked_in_the_tables_and_still_opens():
    run = pairs(*[("my name is Ottoline Farthing", "my name is Ottoline Varding")] * 3)
    found = run.confusions()
    assert "rthing" not in str(found) and "Varding" not in str(found)
    assert [len(run.where(found[table][0]["query"])) for table in ("confusions", "over_produced")] == [3, 3]


def test_a_histograms_bins_open_and_agreement_is_spearmans():
    run = workbench.load(SAMPLES / "speech")
    found, shown = run.scores("wer"), pd.DataFrame(run.show())
    assert [len(run.where(each["query"])) for each in found["bins"]] == [each["n"] for each in found["bins"]]
    (noise,) = (each for each in found["agreement"] if each["field"] == "snr_db")
    assert noise["spearman"] == pytest.approx(spearmanr(shown.wer, shown.snr_db, nan_policy="omit")[0])


def test_the_worst_disagreement_between_two_numbers_sorts_first():
    outputs = ["a b c d", "a b c x", "a b x x", "a x x x", "x x x x"]
    run = workbench.load(pd.DataFrame({"ref": "a b c d", "hyp": outputs, "rating": [4, 3, 2, 1, 3.5]}))
    assert run.show(sort="-wer.vs.rating", top=1)[0]["id"] == "5"
