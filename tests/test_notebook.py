import json
import pickle

import pandas as pd
import pytest

import workbench
from tests.files import SAMPLES

TICKETS = SAMPLES / "tickets"


def test_a_run_displays_its_headline_and_its_causes():
    run = workbench.load(TICKETS)
    shown, frame, report = run._repr_html_(), run.to_frame(), run.report()
    assert shown.count("<table") == 2 and "Few training examples" in shown and "nearly copy" in shown
    assert list(frame.index) == ["accuracy", "macro_f1"]
    assert list(frame.loc["macro_f1", ["value", "low", "high"]]) == [
        report["metrics"]["macro_f1"],
        *report["intervals"]["macro_f1"],
    ]
    assert report.to_frame("confusion").loc["refund", "billing"] == 11
    assert report.to_frame("per_class").loc["feature", "support"] == 31


def test_causes_are_still_a_dictionary_and_convert_with_every_digit():
    causes = workbench.load(TICKETS).causes()
    assert list(causes.to_frame().gain) == [each["gain"] for each in causes["causes"]]
    assert causes.to_frame()["count"].sum() == 104
    assert json.loads(json.dumps(causes)) == causes == pickle.loads(pickle.dumps(causes))
    with pytest.raises(workbench.WorkbenchError, match="no table cause"):
        causes.to_frame("cause")


def test_a_comparison_displays_its_verdict_and_each_difference():
    found = workbench.load(TICKETS, against=TICKETS / "word-model.csv").compare(resamples=50)
    (only,) = found["comparisons"]
    assert found.to_frame().loc["accuracy", "delta"] == only["metrics"]["accuracy"]["delta"]
    assert list(found.to_frame("changes").loc["word-model.csv", ["fixed", "broken"]]) == [14, 29]
    assert only["summary"] in found._repr_html_() and "micro_f1" not in found.to_frame().index


def test_several_runs_lead_with_their_ranking():
    for name, pred in {"a": "xxyy", "b": "xyxy", "c": "yyyy"}.items():
        pd.DataFrame({"gold": [*"xyxy"], "pred": [*pred]}).to_csv(f"{name}.csv", index=False)
    found = workbench.load("a.csv", against=["b.csv", "c.csv"]).compare(resamples=0)
    assert (
        found.to_frame().index[0] == "b.csv"
        and found.to_frame("metrics").loc[("c.csv", "accuracy"), "b"] == 0.5
    )


def test_what_a_notebook_shows_of_users_text_stays_text():
    label = "<script>$x$\u202e"
    run = workbench.load(pd.DataFrame({"gold": [label, "b", "b"], "pred": ["b", "b", label]}))
    for shown in (run.report()._repr_html_(), run.confusions()._repr_html_()):
        assert "&lt;script&gt;" in shown and "<script" not in shown and "\u202e" not in shown


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tickets", "speech", "answers", "json", "agent", "entities"])
def test_every_result_of_every_task_displays(name):
    run = workbench.load(SAMPLES / name)
    for result in (run.report(), run.causes(), run.slices("length"), run.scores(), run.tags()):
        assert (result._repr_html_() or "").count("<table") == len(result.tables)
    assert "<table" in run._repr_html_()
