import pytest

import workbench
from tests.files import refusal, report, write
from workbench.options import Options
from workbench.readers.formats import read_sheet, segments
from workbench.readers.roles import assign_roles
from workbench.readers.sheet import Reading

TEST = "__label__billing my bill\n__label__outage\tno signal\n__label__billing refund me\n"
SEVERAL = "__label__a __label__b one\n__label__a two\n"


def sheet(content, role=None, name="file.txt"):
    return read_sheet(write(name, content), Reading(Options(), role=role))


def columns(content, role=None):
    return sheet(content, role).table.to_pydict()


def test_a_labelled_file_gives_gold_and_text_wherever_the_label_stands():
    assert columns("__label__a x, y\n\nz __label__b\n") == {
        "text": ["x, y", "", "z"],
        "gold": ["a", None, "b"],
    }
    assert columns("x __label__a\ny z __label__b\n")["gold"] == ["a", "b"]


def test_one_probability_a_line_is_a_confidence_and_a_blank_line_keeps_its_place():
    found = columns("__label__a 0.9\n\n__label__b 1.00001\n", "pred")
    assert found == {"pred": ["a", None, "b"], "confidence": [0.9, None, 1.00001]}


def test_the_top_k_are_probabilities_and_the_likeliest_is_predicted():
    found = columns("__label__a 1e-05 __label__b 0.9\n", "probs")
    assert found == {"pred": ["b"], "probs": [[{"label": "b", "score": 0.9}, {"label": "a", "score": 1e-05}]]}


@pytest.mark.parametrize("option", ["pred", "probs"])
@pytest.mark.parametrize(
    "line", ["__label__billing\n", "__label__billing 0.7\n", "__label__billing 0.7 __label__outage 0.2\n"]
)
def test_each_shape_of_prediction_scores_alike(option, line):
    given = {option: write("pred.txt", line * 2 + "\n")}
    assert report(TEST, "test.txt", **given)["error_ids"] == ["2", "3"]
    assert workbench.load(gold="test.txt", format="fasttext", **given).report(resamples=0)["error_ids"] == [
        "2",
        "3",
    ]


def test_predictions_may_be_the_run():
    assert report("__label__billing 0.7\n" * 3, "pred.txt", gold=write("test.txt", TEST))["error_ids"] == [
        "2"
    ]


def test_labels_meet_whether_or_not_a_table_keeps_the_prefix():
    table = write("table.csv", "id,label\n1,__label__billing\n2,__label__outage\n3,__label__outage\n")
    pred = write("pred.txt", "__label__billing\n__label__outage\n__label__billing\n")
    assert workbench.load(gold=table, pred=pred).report(resamples=0)["error_ids"] == ["3"]
    assert workbench.load(gold=write("test.txt", TEST), pred=table).report(resamples=0)["error_ids"] == ["3"]


def test_several_gold_labels_make_the_predictions_lists():
    gold, pred = sheet(SEVERAL, "gold"), sheet("__label__b 0.6 __label__a 0.5\n\n", "pred")
    assert gold.table["gold"].to_pylist() == [["a", "b"], ["a"]]
    as_side = segments.reconcile([("gold", gold), ("pred", pred)], Reading(Options()))
    as_run = segments.reconcile([("pred", pred)], Reading(Options()), assign_roles(gold, []))
    for sides in (as_side, as_run):
        assert sides[-1][1].table["pred"].to_pylist() == [["b", "a"], []]


@pytest.mark.parametrize(
    "line",
    ["__label__a", "__label__a secret", "__label__a 1.5", "__label__ 0.5", "__label__a 0.5 __label__a 0.4"],
)
def test_a_damaged_prediction_is_refused_by_line(line):
    message = refusal(TEST, "test.txt", pred=write("pred.txt", f"__label__a 0.9\n{line}\n__label__a 0.9\n"))
    assert "pred.txt, line 2" in message and "secret" not in message


@pytest.mark.parametrize(
    "table", ["gold,pred\n__label__a,__label__b\n", '{"gold": "__label__a", "pred": "x __label__b"}\n']
)
def test_a_table_of_prefixed_labels_is_a_table(table):
    assert columns(table)["gold"] == ["__label__a"]
