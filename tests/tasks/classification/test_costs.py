"""With costs set, whatever ranks or judges does so by cost."""

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import write
from tests.tui.driving import opened

COST = "fraud:ok=50"
GOLD = np.array(["fraud"] * 40 + ["ok"] * 760 + ["test"] * 200)


def saved(name, missed, alarms, mixed=0):
    """A run that misses some frauds, takes some honest payments for fraud, and some tests for honest."""
    pred = GOLD.copy()
    pred[:missed], pred[40 : 40 + alarms], pred[800 : 800 + mixed] = "ok", "fraud", "ok"
    return write(name, pd.DataFrame({"gold": GOLD, "pred": pred}).to_csv(index=False))


def test_the_cheaper_run_wins_though_it_is_less_accurate(command):
    accurate, cheap = saved("accurate.csv", 20, 0), saved("cheap.csv", 0, 90)
    found = command.json("compare", accurate, "--against", cheap, "--cost", COST)
    assert found["comparisons"][0]["summary"].startswith(
        "b is better on cost, which decides, though a is better"
    )
    assert [each["name"] for each in found["ranking"]["runs"]] == ["cheap.csv", "accurate.csv"]
    assert (found["comparisons"][0]["cells"][0]["gold"], found["comparisons"][0]["cells"][0]["pred"]) == (
        "fraud",
        "ok",
    )
    gates = [(cheap, accurate, []), (cheap, accurate, ["--cost", COST]), (accurate, cheap, ["--cost", COST])]
    assert [command("check", new, "--against", old, *more).status for new, old, more in gates] == [1, 0, 1]


def test_confusions_and_findings_lead_with_the_dearest():
    run = workbench.load(saved("run.csv", 5, 0, mixed=60), cost=COST)
    assert [(each["gold"], each["cost"]) for each in run.confusions()["confusions"]] == [
        ("fraud", 250),
        ("test", 60),
    ]
    first = run.report()["checks"][0]
    assert first["text"] == "Taking fraud for ok costs most: it is 8% of the errors, and 81% of the cost."
    assert len(run.where(first["query"])) == 5
    assert [each["query"] for each in run.slices(by="gold")["slices"]][:2] == ["gold=fraud", "gold=test"]


@pytest.mark.parametrize(
    ("missed", "alarms", "said"),
    [(0, 400, None), (30, 0, "Always answering test costs less: 0.800 against")],
)
def test_the_baseline_to_beat_is_the_cheapest_constant_answer(missed, alarms, said):
    checks = workbench.load(saved("run.csv", missed, alarms), cost=COST).report()["checks"]
    found = [each["text"][: len(said or "")] for each in checks if each["kind"] == "under-baseline"]
    assert found == ([said] if said else [])


def test_tags_are_ranked_by_what_fixing_them_saves():
    run = workbench.load(saved("run.csv", 2, 0, mixed=9), cost=COST)
    run.tag(*map(str, range(801, 810)), add="many")
    run.tag("1", add="dear")
    tags = run.tags()["tags"]
    assert list(tags)[:2] == ["dear", "many"] and tags["dear"]["if_fixed"]["cost"] == pytest.approx(0.059)


async def test_the_screen_leads_with_cost_and_opens_on_the_dearest_cell():
    async with opened(saved("run.csv", 5, 0, mixed=60), cost=COST) as screen:
        assert screen.lines[2].split()[0] == "cost" and len(screen.listed) == 5


def test_cost_decides_whatever_else_is_asked_for(command):
    files = saved("accurate.csv", 20, 0), "--against", saved("cheap.csv", 0, 90), "--cost", COST
    assert command("check", *files, "--require", "accuracy>=0.5").status == 1
    assert (
        "b is better on cost, which decides" in command("compare", *files, "--metrics", "accuracy,cost").out
    )
    assert "The cost, which decides, was not tested." in command("compare", *files, "--resamples", 0).out
