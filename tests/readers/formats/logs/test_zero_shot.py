import json

import pytest

import workbench
from tests.files import write
from tests.readers.formats.logs.logs import Read, lines, ranked, refused

ROWS = [ranked("hoot", owl=0.8, jay=0.2), ranked("screech", owl=0.3, jay=0.7), ranked("hm", owl=0.4, jay=0.6)]
SEVERAL = [ranked("both", owl=0.9, jay=0.8), ranked("neither", owl=0.2, jay=0.1)]


def report(*run, **options):
    return workbench.load(*run, **options).report(resamples=0)


@pytest.mark.parametrize("option", ["pred", "probs"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS, indent=1),
        lines(*ROWS),
        lines(ROWS[:2], ROWS[2:]),
        lines(*({"labels": row["labels"], "scores": row["scores"]} for row in ROWS)),
    ],
)
def test_sorted_scores_are_matched_by_label(option, content):
    files = {"gold": write("g.txt", "owl\njay\nowl\n"), option: write("out.json", content)}
    assert report(labels=write("l.txt", "jay\nowl\n"), **files)["error_ids"] == ["3"]


@pytest.mark.parametrize("format", [None, "zero-shot", "pipeline"])
@pytest.mark.parametrize("name", ["label", "gold", "actual"])
def test_other_fields_keep_their_usual_roles(name, format):
    rows = [row | {name: "owl", "qid": f"q{i}"} for i, row in enumerate(ROWS)]
    run = workbench.load(write("out.json", lines(*rows)), format=format)
    assert run.report(resamples=0)["error_ids"] == ["q1", "q2"] and run.show("q0")[0]["text"] == "hoot"


def test_a_field_of_any_name_can_be_named_as_gold():
    path = write("out.json", lines(*(row | {"bird": "jay"} for row in ROWS)))
    assert report(path, col={"gold": "bird", "text": "sequence"})["error_ids"] == ["1"]


def test_independent_scores_are_refused_as_predictions_and_work_as_probabilities():
    assert "--probs" in refused(SEVERAL, role="pred")
    gold = write("g.jsonl", lines({"gold": ["owl", "jay"]}, {"gold": ["owl"]}))
    result = report(gold=gold, probs=write("out.json", json.dumps(SEVERAL)))
    assert (result["task"], result["error_ids"]) == ("multilabel", ["2"])
    assert report(gold=write("g.txt", "jay\nowl\n"), probs="out.json")["error_ids"] == ["1"]


@pytest.mark.parametrize("change", [{"scores": [0.5]}, {"labels": ["owl", "owl"]}, {"scores": [None, 0.5]}])
def test_labels_that_do_not_pair_with_scores_are_refused_by_line(change):
    assert "line 2" in refused(lines(ROWS[0], ROWS[1] | change))


@pytest.mark.parametrize("golds", [([1, 0], [0, 1]), (["owl", "jay"], ["owl"], [])])
def test_a_table_whose_labels_are_gold_stays_one(golds):
    content = lines(*({"sequence": "x", "labels": gold, "scores": [0.9, 0.8]} for gold in golds))
    assert Read(content)["gold"] == list(golds)
