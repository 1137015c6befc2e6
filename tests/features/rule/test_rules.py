"""Picking a rule, saving it, loading it, and applying it as the manual says."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.contract.planted import ANSWERS, SIZE, record
from tests.files import said, write, write_jsonl
from tests.tasks.labels.test_operating_points import BY_REGION, binary
from tests.test_docs import blocks
from tests.tui.driving import opened

LABELS = {2: ["ham", "spam"], 4: ["bill", "card", "debit card", "loan"]}
RULES = [
    (2, {"positive": "ham"}),
    (2, {"positive": "spam", "threshold": 0.7, "cost": ["spam:ham=5", "ham:*=2"], "beta": 2}),
    (2, {"threshold": "ham=0.3"}),
    (2, {"positive": "spam", "band": "0.3,0.75", "fallback": "a person"}),
    (4, {}),
    (4, {"threshold": 0.45}),
    (4, {"threshold": [0.4, "bill=0.2", "loan=0.6"], "fallback": "card"}),
    (4, {"threshold": [f"{label}={0.2 + i / 10}" for i, label in enumerate(LABELS[4])]}),
    (4, {"merge": "debit card+card"}),
    (4, {"merge": "debit card+card", "threshold": [0.5, "bill=0.3"], "fallback": "other"}),
]


def scored(classes, seed=0, size=200):
    rng = np.random.default_rng(seed)
    gold = rng.integers(classes, size=size)
    probs = np.exp(rng.normal(size=(size, classes)) + np.eye(classes)[gold])
    probs /= probs.sum(axis=1, keepdims=True)
    columns = {f"prob_{label}": probs[:, i] for i, label in enumerate(LABELS[classes])}
    return pd.DataFrame({"id": range(size), "gold": np.array(LABELS[classes])[gold], **columns})


def numbers(run):
    found = run.report(resamples=0)
    return [found.get(key) for key in ("labels", "metrics", "confusion", "error_ids", "per_class")]


@pytest.mark.parametrize(("classes", "options"), RULES)
def test_a_saved_rule_loads_to_the_same_numbers_and_the_manuals_code_gives_its_answers(classes, options):
    scored(classes).to_csv("val.csv", index=False)
    workbench.load("val.csv", **options).rule(path="rule.toml")
    later = scored(classes, seed=1)
    loaded = workbench.load(later, use_rule="rule.toml")
    assert numbers(loaded) == numbers(workbench.load(later, **options))
    exec(blocks("decisions.md", "python")[0], manual := {})
    rows = later.filter(like="prob_").rename(columns=lambda name: name[5:]).to_dict("records")
    assert [manual["decide"](each) for each in rows] == [each["pred"] for each in loaded.show(sort="id")]


@pytest.mark.parametrize("task", ["multilabel", "spans"])
def test_sets_of_labels_and_spans_have_rules_too(task):
    write_jsonl("run.jsonl", [record(ANSWERS[task], i, 0) for i in range(SIZE)])
    options = {"threshold": [0.95, "plain=0.01", "vorquel@xanthip.example=0.7"]}
    saved = workbench.load("run.jsonl", **options).rule(path="rule.toml")
    assert "pseudonyms" in said(saved) and "vorquel" not in Path("rule.toml").read_text()
    assert numbers(workbench.load("run.jsonl", use_rule="rule.toml")) == numbers(
        workbench.load("run.jsonl", **options)
    )


def test_a_rule_says_what_it_was_tuned_on_and_keeps_its_temperature(command):
    binary(0, 200).to_csv("val.csv", index=False), binary(1, 200).to_csv("test.csv", index=False)
    tuning = "--tune-on", "val.csv", "--objective", "review_load<=10%"
    assert command("rule", "test.csv", *tuning, "-o", "rule.toml").status == 0
    origin = tomllib.loads(Path("rule.toml").read_text())["tuned_on"]
    assert (origin["run"], origin["examples"], origin["objective"]) == ("val.csv", 200, "review_load<=0.1")
    tuned, loaded = (
        command.json("report", "test.csv", *each) for each in (tuning, ("--use-rule", "rule.toml"))
    )
    assert all(tuned[key] == loaded[key] for key in ("metrics", "band", "calibration"))
    assert loaded["calibration"]["temperature_scaling"] and not loaded["exploratory"]
    assert "picked on this very run" in said(command.json("report", "val.csv", "--use-rule", "rule.toml"))
    assert "exists already" in command.refusal("rule", "val.csv", "-o", "rule.toml")


def test_a_rule_is_not_picked_on_a_test_split_and_one_from_there_stays_exploratory(command):
    binary(0).to_csv("test.csv", index=False)
    words = "rule", "test.csv", "--objective", "fpr<=0.1", "-o", "rule.toml"
    assert "--split validation" in command.refusal(*words) and not Path("rule.toml").exists()
    assert command(*words, "--split", "validation").status == 0
    assert command.json("report", "test.csv", "--use-rule", "rule.toml")["exploratory"]


def test_no_rule_is_saved_for_a_bound_that_is_out_of_reach(command):
    write("run.csv", "gold,score\n0,0.9\n1,0.6\n0,0.1\n")
    assert "No threshold reaches" in command.refusal(
        "rule", "run.csv", "--objective", "precision>=0.9", "-o", "r.toml"
    )
    assert not Path("r.toml").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("threshold = 0.5", "not a saved rule"),
        ("rule_version = '1'", "rule_version cannot be 1"),
        ("rule_version = 2", "later version"),
        ("rule_version = 1\ntreshold = 0.5", "Did you mean threshold"),
        ("rule_version = 1\nthreshold = 'high'", "threshold cannot be high"),
        ("rule_version = 1\nthreshold = 0.5\nband = [0.1, 0.2]", "only one of"),
        ("rule_version = 1\nfloor = 0.5", "another number of classes"),
        ("rule_version = 1\ntask = 'spans'", "for a spans run"),
        ("rule_version = 1\nscores = 'raw'\nthreshold = 0.5", "scores that are raw"),
        ("rule_version = 1\n[thresholds]\ncat = 0.5", "no label cat"),
    ],
)
def test_a_rule_that_does_not_fit_is_refused(text, cause, command):
    refusal = command.refusal("report", write("run.csv", BY_REGION), "--use-rule", write("rule.toml", text))
    assert cause in refusal and "rule.toml" in refusal


def test_a_rule_goes_over_run_toml_and_under_what_is_typed(command):
    write("run/p.csv", BY_REGION), write("run/run.toml", "threshold = 0.2\n")
    write("rule.toml", "rule_version = 1\nband = [0.3, 0.7]")
    assert command.json("report", "run", "--use-rule", "rule.toml")["band"] == [0.3, 0.7]
    assert command.json("report", "run", "--use-rule", "rule.toml", "--threshold", 0.8)["threshold"] == 0.8


def test_the_gap_between_groups_is_that_of_their_slices(command):
    fpr, recall = command.json("rule", write("run.csv", BY_REGION))["gaps"]
    assert (fpr["gap"], fpr["highest"]["query"], fpr["too_small"]) == (0.5, "region=east", True)
    assert (recall["gap"], recall["lowest"]) == (0.5, {"query": "region=west", "value": 0.5})


async def test_a_key_adopts_a_candidate_and_the_gap_follows_the_threshold():
    async with opened(write("run.csv", BY_REGION)) as screen:
        await screen.press("H")
        assert "fpr .50 (east .50, west .00)" in screen.text
        assert screen.line("recall of 90%").split()[5:9] == ["0.25", "8", "4", "0"]
        await screen.press("3")
        assert screen.line(" now ").split()[2:] == screen.line("recall of 90%").split()[5:]
        assert "fpr .00" in screen.text and "recall .00" in screen.text
        await screen.answer("*", "fnr<=0.3")
        assert screen.line(" now ").split()[2:] == screen.line("fnr<=0.3").split()[3:]


async def test_a_rule_set_on_screen_is_saved_and_offered_at_the_next_start():
    scored(4).to_csv("run.csv", index=False)
    async with opened("run.csv") as screen:
        await screen.answer("&", "card+debit card")
        await screen.press("H")
        await screen.answer("b", "10%")
        await screen.answer("s", "rule.toml")
        before = screen.line(" now ")
    assert (
        workbench.load("run.csv", use_rule="rule.toml").report("review_load")["metrics"]["review_load"] <= 0.1
    )
    async with opened("run.csv") as screen:
        assert "Last time: floor" in screen.text and "1 merge" in screen.text
        await screen.press("y", "H")
        assert screen.line(" now ") == before
        await screen.answer("s", "again.toml")
    assert Path("again.toml").read_text() == Path("rule.toml").read_text()
    async with opened("run.csv") as screen:
        await screen.press("n")
    async with opened("run.csv") as screen:
        assert "Last time" not in screen.text


async def test_the_keys_size_a_band_and_a_rule_that_is_put_back_is_not_offered():
    async with opened(write("run.csv", BY_REGION)) as screen:
        await screen.press("H")
        await screen.answer("b", "0.35,0.65")
        await screen.press("}")
        assert "review band 0.25–0.75" in screen.text and "5 to review" in screen.lines[0]
        await screen.press("0")
    async with opened("run.csv") as screen:
        assert "Last time" not in screen.text


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("classes", [2, 4])
def test_where_review_has_a_price_the_least_cost_is_no_more_than_any_bands_or_floors(classes, seed):
    frame = scored(classes, seed, 60).assign(w=np.random.default_rng(seed).integers(1, 5, 60))
    probs, labels = frame.filter(like="prob_").to_numpy(), np.array(LABELS[classes])
    if classes == 2:
        cuts = [*probs[:, 1], 2]
        rules = [
            np.where(probs[:, 1] >= high, "spam", np.where(probs[:, 1] < low, "ham", ""))
            for low in cuts
            for high in cuts
            if low <= high
        ]
    else:
        rules = [np.where(probs.max(1) < floor, "", labels[probs.argmax(1)]) for floor in probs.max(1)]
    least = min(np.average(np.where(each == "", 0.2, each != frame.gold), weights=frame.w) for each in rules)
    positive = {"positive": "spam"} if classes == 2 else {}
    found = workbench.load(frame, cost="*:(abstain)=0.2", col="weight=w", **positive).rule("cost")
    cost = found["metrics"]["cost"]
    assert cost == pytest.approx(least) if classes == 2 else cost <= least + 1e-12
    assert min(each["values"]["cost"] for each in found["candidates"]) == pytest.approx(cost)


def test_a_rule_is_saved_under_its_own_objective_though_another_gives_the_same():
    frame = pd.DataFrame({"gold": [1, 1, 0, 0], "score": [0.9, 0.8, 0.7, 0.1]})
    for objective in ("f1", "cost", "recall>=0.9"):
        assert workbench.load(frame).rule(objective)["rule"]["tuned_on"]["objective"] == objective


@pytest.mark.parametrize("where", ["is:error", "pred=1"])
def test_no_rule_is_picked_under_a_filter_that_it_would_change(where, command):
    pd.DataFrame({"gold": [1, 1, 0, 0], "score": [0.9, 0.4, 0.7, 0.1]}).to_csv("val.csv", index=False)
    assert "filter on the answers" in command.refusal(
        "rule", "val.csv", "--objective", "f1", "--where", where
    )


async def test_the_majoritys_number_is_that_of_the_leading_metric():
    write("run.csv", "gold,pred\n" + "a,a\n" * 6 + "b,b\n" * 3 + "b,a\n")
    async with opened(run="run.csv", cost=["b:a=5"]) as screen:
        assert "majority" in screen.text and "2.000" in screen.text


async def test_a_long_title_in_the_header_keeps_its_interval_whole():
    scored(4).to_csv("run.csv", index=False)
    async with opened(run="run.csv", cost=["*:(abstain)=0.2"]) as screen:
        await screen.answer("=", "0.4")
        await screen.settle(but=())
        assert re.search(r"accuracy of answers 0\.\d{3} \+\.\d{3} ±\.\d\d", screen.text), screen.text
