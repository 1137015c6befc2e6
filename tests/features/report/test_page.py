import pandas as pd
import pytest

from tests.files import SAMPLES, write


def test_the_report_of_many_classes_is_a_page_with_the_worst_of_them(command):
    gold = [f"class-{i}" for i in range(400)] * 3
    pred = ["class-0" if each in ("class-7", "class-300") else each for each in gold]
    pd.DataFrame({"gold": gold, "pred": pred}).to_csv("run.csv", index=False)
    lines = command("report", "run.csv").out.splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("worst 5 classes"))
    assert len(lines) < 45 and [line.split()[0] for line in lines[start + 1 : start + 4]] == [
        "class-7",
        "class-300",
        "class-0",
    ]
    assert "--full" in lines[-3] and len(command("report", "run.csv", "--full").out.splitlines()) > 400


@pytest.mark.parametrize("name", ["tickets", "speech", "answers", "json", "agent", "entities"])
def test_the_page_has_the_headline_and_then_the_causes(command, name):
    page = command("report", SAMPLES / name).out
    first = command.json("causes", SAMPLES / name)["causes"][0]
    assert page.index("95% interval") < page.index("come from") < page.index(first["title"][:15])
    assert len(page.splitlines()) <= 50


def test_the_full_report_repeats_no_metric_and_the_json_keeps_them_all(command):
    write("run.csv", "gold,pred\na,a\na,b\nb,b\nb,b\n")
    printed = command("report", "run.csv", "--full").out
    assert "macro precision" in printed and not any(
        each in printed for each in ("micro", "weighted", "\ncost")
    )
    assert {"micro_f1", "weighted_f1", "cost"} <= set(command.json("report", "run.csv")["metrics"])


@pytest.mark.parametrize(
    ("where", "ids"), [("is:correct", ["1"]), ("not is:corrected", ["2"]), ("gold=a", ["2"])]
)
def test_export_writes_correct_examples_only_if_the_query_asks_for_them(command, where, ids):
    done = command(
        "export", write("run.csv", "id,gold,pred\n1,a,a\n2,a,b\n"), "--where", where, "-o", "out.csv"
    )
    assert list(pd.read_csv("out.csv", dtype=str).id) == ids and ("--all" in done.err) == (ids == ["2"])


def test_help_leads_with_the_usual_options_and_groups_the_rest(command):
    said = command("report", "--help").out
    places = [
        said.index(each)
        for each in ("Usual options", "--full", "--train", "--encoding", "Taggers", "--scheme")
    ]
    assert places == sorted(places) and command("--help").out.index("Start here") > 0


def test_a_metric_that_the_filter_decides_has_no_gain_either(command):
    page = command("report", SAMPLES / "tickets", "--where", "is:error").out
    assert "104 errors come from" in page and "if fixed" not in page and "+.413" not in page


def test_a_cause_of_several_parts_lists_them_all(command):
    first = command.json("causes", SAMPLES / "tickets")["causes"][0]
    assert len(first["parts"]) == 3 and sum(each["count"] for each in first["parts"]) == first["count"]
    assert all(
        f"{each['count']} {each['title']}" in command("causes", SAMPLES / "tickets").out
        for each in first["parts"]
    )
