"""Three runs and more: naming them, ranking them, what all of them miss, and seeds."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench
from tests.files import write, write_jsonl
from tests.tui.driving import opened


def run(name, wrong, size=60, answer="b"):
    """Gold is a, but for the last two examples. Those in `wrong` get another answer."""
    rows = [f"{i},{'new' if i % 2 else 'old'},a,{answer if i in wrong else 'a'}\n" for i in range(size)]
    return write(name, "id,age,gold,pred\n" + "".join(rows) + "x,old,b,b\ny,old,c,c\n")


@pytest.fixture
def checkpoints():
    run("step-200/p.csv", range(30)), run("step-1000/p.csv", [0, 1, 2, 40])
    write(
        "step-3000/p.csv", run("step-3000/p.csv", range(3)).read_text().replace("2,old,a,b", "2,old,a,c", 1)
    )
    return ["step-200/p.csv", "step-1000/p.csv", "step-3000/p.csv"]


def test_a_list_and_a_glob_name_the_same_runs_by_their_folders(checkpoints, command):
    found = command.json("compare", *checkpoints)
    assert [found["run"], *(each["name"] for each in found["comparisons"])] == checkpoints
    for words in (["step-*/p.csv"], [checkpoints[0], "*/p.csv"], [checkpoints[0], "--against", "*/p.csv"]):
        assert command.json("compare", *words) == found
    assert "No file matches" in command.refusal("compare", "epoch-*/p.csv")


def test_files_of_outputs_alone_stand_in_for_hyp(command):
    for name, text in {"ref": "a b c", "one": "a b x", "two": "a b c", "three": "x y z"}.items():
        write(f"{name}.txt", f"{text}\n" * 3)
    for words in (["one.txt"], ["--hyp", "one.txt"]):
        found = command.json(
            "compare", "--ref", "ref.txt", *words, "two.txt", "three.txt", "--metrics", "wer"
        )
        assert [each["name"] for each in found["ranking"]["runs"]] == ["two.txt", "one.txt", "three.txt"]


def test_the_ranking_has_each_runs_interval_and_marks_the_ties(checkpoints, command):
    runs = command.json("compare", *checkpoints)["ranking"]["runs"]
    assert [(each["number"], each["tied_with_best"]) for each in runs] == [(2, True), (1, True), (0, False)]
    assert runs[2]["corrected_p"] == pytest.approx(3 * stats.binomtest(0, 27).pvalue)
    assert runs[0]["intervals"]["accuracy"] == command.json("report", checkpoints[2])["intervals"]["accuracy"]
    picked = command.json("compare", *checkpoints, "--where", "is:error")["ranking"]["runs"]
    assert {each["tied_with_best"] for each in picked} == {None}


def test_examples_are_counted_and_found_by_how_many_runs_miss_them(checkpoints, command):
    assert command.json("compare", *checkpoints)["by_runs_wrong"] == [31, 28, 0, 3]
    loaded = workbench.load(checkpoints[0], against=checkpoints[1:])
    found = {
        text: list(loaded.where(text).errors().id)
        for text in ("is:always-wrong", "is:same-mistake", "runs_wrong=3")
    }
    assert found == {"is:always-wrong": [*"012"], "is:same-mistake": [*"01"], "runs_wrong=3": [*"012"]}
    (shown,) = loaded.show("2")
    assert [each["output"] for each in shown["runs"]] == [*"bbc"] and shown["runs_wrong"] == 3
    printed = command("show", checkpoints[0], "40", "--against", "*/p.csv").out
    assert "1 of 3 runs is wrong" in printed and "✓ 2  a  200, 3000" in printed


def test_a_run_with_other_gold_is_judged_by_its_own_and_a_missing_example_is_not_counted(command):
    def answers(name, golds, given):
        write_jsonl(
            name,
            [
                {"question": f"what is {i}?", "answer": a, "prediction": b}
                for i, (a, b) in enumerate(zip(golds, given, strict=True))
            ],
        )

    answers("a.jsonl", [["red"], ["blue"], ["pink"]], ["tan", "The Sky.", "x"])
    answers("b.jsonl", [["red", "tan"], ["blue"], ["pink"]], ["tan", "sky", "x"])
    answers("c.jsonl", [["red"], ["blue"]], ["tan", "a sky"])
    found = command.json("compare", "a.jsonl", "b.jsonl", "c.jsonl")
    assert (found["by_runs_wrong"], found["same_mistake"], found["judged_by_own_gold"]) == (
        [0, 0, 1, 1],
        1,
        1,
    )


def test_a_mistake_that_all_share_counts_against_gold_unless_the_runs_are_alike(checkpoints):
    causes = workbench.load(checkpoints[0], against=checkpoints[1:]).causes()
    assert {each["kind"]: each["count"] for each in causes["causes"]}["label-error"] == 2
    assert causes["compared"]["causes"]["label-error"]["b"] == 2
    assert len(workbench.load(checkpoints[0], against=checkpoints[1]).where("cause=label-error")) == 0
    alike = workbench.load(checkpoints[0], against=[run("2.csv", range(31)), run("3.csv", range(29))])
    assert len(alike.where("cause=label-error")) == 0 and "share too many" in " ".join(
        alike.causes()["notes"]
    )


def test_of_two_classes_every_run_must_be_sure():
    for name in "abc":
        write(f"{name}.csv", "gold,score\n0,0.99\n0,0.6\n" + "1,0.9\n0,0.1\n" * 5)
    assert list(
        workbench.load("a.csv", against=["b.csv", "c.csv"]).where("cause=label-error").errors().id
    ) == ["1"]


def seeded(system, error_counts, size=4000):
    rng = np.random.default_rng(len(system))
    for seed, count in enumerate(error_counts):
        run(f"{system}/seed_{seed}.csv", set(rng.permutation(size)[:count].tolist()), size)


def test_a_difference_is_judged_against_the_spread_between_seeds(command):
    seeded("old", [800, 500, 650]), seeded("newer", [450, 700, 560]), seeded("best", [200, 210, 190])
    found = command.json("compare", "old/*", "newer/*", "best/*", "--metrics", "accuracy")
    old, newer, best = found["seeds"]["systems"]
    assert found["comparisons"][2]["metrics"]["accuracy"]["verdict"] == "b is better"
    assert (newer["name"], newer["verdict"]) == ("newer/seed_*.csv", "no evidence of a difference")
    assert old["sd"] == pytest.approx(150 / 4002) and best["delta"] == pytest.approx(450 / 4002)
    assert newer["p"] == pytest.approx(
        stats.ttest_ind(old["values"], newer["values"], equal_var=False).pvalue, rel=0.05
    )
    named = command.json("compare", "--seeds", "one=old/*", "--seeds", "two=newer/*", "--metrics", "accuracy")
    assert [(each["name"], each["p"]) for each in named["seeds"]["systems"]] == [
        ("one", None),
        ("two", newer["p"]),
    ]
    assert "two systems" in command.refusal("compare", "--seeds", "one=old/*", "--seeds", "two=*/*")


def test_seeds_that_agree_do_not_make_a_small_sample_large(command):
    for seed in range(3):
        run(f"a-seed{seed}.csv", [0, 1, 2]), run(f"b-seed{seed}.csv", [0])
    _, b = command.json("compare", "*.csv")["seeds"]["systems"]
    assert b["sd"] == 0 and b["verdict"] == "no evidence of a difference"


def test_slices_and_causes_show_both_runs_and_the_change(command):
    run("a.csv", range(0, 20, 2)), run("b.csv", [*range(0, 16, 2), 1, 3, 5])
    words = "a.csv", "--against", "b.csv"
    found = command.json("slices", *words, "--by", "age", "--metrics", "accuracy")["slices"]
    assert [each["query"] for each in found] == ["age=old", "age=new"]
    assert [each["compared"]["delta"]["accuracy"] for each in found] == pytest.approx([2 / 32, -3 / 30])
    table = command("slices", *words, "--by", "age").out
    assert table.index("1.000  0.900  −.100") < table.index("age=old")
    counts = command.json("causes", *words)["compared"]["causes"].values()
    assert [sum(each[side] for each in counts) for side in ("a", "b", "delta")] == [10, 11, 1]
    assert "in b  b − a" in command("causes", *words).out


def test_worse_is_listed_by_how_much_worse():
    pd.DataFrame({"id": [*"pqrs"], "gold": [1, 1, 1, 0], "score": [0.6, 0.99, 0.7, 0.1]}).to_csv(
        "a.csv", index=False
    )
    pd.DataFrame({"id": [*"pqrs"], "gold": [1, 1, 1, 0], "score": [0.05, 0.4, 0.45, 0.1]}).to_csv(
        "b.csv", index=False
    )
    for first, second, state in (("a.csv", "b.csv", "is:worse"), ("b.csv", "a.csv", "is:fixed")):
        assert [each["id"] for each in workbench.load(first, against=second).where(state).show()] == [*"qpr"]


def test_many_runs_are_printed_a_line_each(command):
    names = [run(f"{i}.csv", range(i)) for i in range(1, 15)]
    printed = command("compare", *names).out
    assert len(printed.splitlines()) < 55 and "all 14" in printed


async def test_the_screen_goes_from_the_ranking_to_what_all_runs_miss(checkpoints):
    async with opened(checkpoints[0], against="*/p.csv", size=(100, 40)) as screen:
        assert "best" in screen.line("step-3000/p.csv") and "tied" in screen.line("step-1000/p.csv")
        await screen.press("m", "enter")
        assert sorted(screen.listed) == [*"012"] and "3 of 3 runs are wrong" in screen.text


def test_a_mix_is_tested_as_one_score_though_each_run_wins_one_of_its_metrics():
    gold = np.arange(40) < 20
    flagged = {"a.csv": gold & (np.arange(40) > 1), "b.csv": np.arange(40) < 29}
    for name, pred in flagged.items():
        pd.DataFrame({"id": range(40), "gold": gold * 1, "pred": pred * 1}).to_csv(name, index=False)
    found = workbench.load("a.csv", against="b.csv", weights="recall=1,fpr=2").compare()["ranking"]["runs"]
    gains = np.array([-1] * 2 + [2] * 9, float)  # of a, on each example where the two differ
    exact = stats.permutation_test([gains], np.sum, permutation_type="samples").pvalue
    assert found[1]["corrected_p"] == pytest.approx(exact) and not found[1]["tied_with_best"]


def test_the_gate_calls_a_worse_false_positive_rate_a_rise(command):
    for name, false in (("a.csv", 15), ("b.csv", 0)):
        write(
            name, "id,gold,pred\n" + "".join(f"{i},{i // 20},{int(i < false or i > 19)}\n" for i in range(40))
        )
    assert (
        "FAIL  no significant rise in fpr"
        in command("check", "a.csv", "--against", "b.csv", "--metrics", "fpr").out
    )


def test_files_that_share_a_run_toml_go_by_their_own_names(command):
    run("job/old.csv", [0]), run("job/new.csv", [1]), write("job/run.toml", 'split = "validation"\n')
    found = command.json("compare", "job/old.csv", "job/new.csv")
    assert (found["run"], found["comparisons"][0]["name"]) == ("old.csv", "new.csv")
