import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk

import workbench
from tests.benchmarks import inference
from tests.benchmarks.populations import POPULATIONS, made_up
from tests.files import write, write_jsonl
from tests.tui.driving import opened
from workbench.features.compare.significance import fewest_units, holm, mcnemar

seeds = st.integers(0, 10**6)


def saved(name, **columns):
    return write(name, pd.DataFrame(columns).to_csv(index=False))


def compared(a, b, *names, **options):
    return workbench.load(a, against=b, **options).compare(names)["comparisons"][0]


def by_speaker(name, speakers, wrong):
    """Each speaker has 20 examples, of which the first are wrong."""
    place, gold = np.arange(20 * speakers) % 20, np.tile(["x", "y"], 10 * speakers)
    pred = np.where(place < wrong, np.where(gold == "x", "y", "x"), gold)
    return saved(name, gold=gold, pred=pred, speaker=np.arange(20 * speakers) // 20)


def two_classifiers(seed, size, rates=(0.3, 0.2)):
    random = np.random.default_rng(seed)
    gold = np.append([*"abc"], random.choice([*"abc"], size - 3))
    return gold, *(np.where(random.random(size) < x, random.choice([*"abcd"], size), gold) for x in rates)


@given(st.integers(0, 300), st.integers(1, 300))
def test_mcnemar_is_the_exact_binomial_test(fixed, broken):
    assert mcnemar(fixed, broken) == pytest.approx(stats.binomtest(fixed, fixed + broken).pvalue, abs=1e-9)


def test_holm_corrects_each_p_by_its_rank():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


@pytest.mark.parametrize("tests", [1, 2, 3, 4, 20])
def test_the_fewest_units_are_the_first_whose_least_p_survives_the_correction(tests):
    assert tests * mcnemar(fewest_units(tests), 0) < 0.05 <= tests * mcnemar(fewest_units(tests) - 1, 0)


@settings(max_examples=4)
@given(seeds)
def test_the_sign_flip_test_over_groups_is_scipys_permutation_test(seed):
    (gold, a, b), who = two_classifiers(seed, 40, (0.5, 0.2)), np.arange(40) % 5

    def gap(ours, theirs):
        from_b = ours[who] >= 5
        sides = np.where(from_b, b, a), np.where(from_b, a, b)
        return abs(np.subtract(*(sk.f1_score(gold, each, average="macro") for each in sides)))

    units = np.arange(5), np.arange(5, 10)
    expected = stats.permutation_test(units, gap, permutation_type="samples", alternative="greater").pvalue
    # b lists its labels in another order, and may have one that a lacks.
    ids = np.arange(40)
    files = saved("a.csv", id=ids, gold=gold, pred=a, who=who), saved("b.csv", id=ids[::-1], pred=b[::-1])
    assert compared(*files, "macro_f1", col="group=who")["metrics"]["macro_f1"]["p"] == pytest.approx(
        expected
    )


def test_sampled_flips_come_close_to_the_exact_test():
    edits = [(1, 0)] * 21 + [(0, 1)] * 9 + [(0, 0)] * 30
    files = (
        saved(f"{i}.csv", ref=["a b c"] * 60, hyp=[["a b c", "a b x"][each[i]] for each in edits])
        for i in (0, 1)
    )
    found = compared(*files, "wer", "substitutions", task="generation")["metrics"]
    assert found["wer"]["p"] == pytest.approx(mcnemar(21, 9), abs=0.004)
    assert found["substitutions"]["interval"] == pytest.approx([-23, -0.5], abs=1)


def test_four_examples_cannot_go_under_an_eighth(command):
    references = ["one two three four five six"] * 4
    old = saved("old.csv", ref=references, hyp=["x " * i + "six" for i in (2, 3, 4, 5)])
    found = compared(old, saved("new.csv", ref=references, hyp=references), "wer")
    assert (found["metrics"]["wer"]["p"], found["metrics"]["wer"]["interval"]) == (0.125, None)
    assert found["summary"] == "There are too few examples to tell: 4, and it takes at least 6."


@pytest.mark.parametrize(("speakers", "p"), [(1, 1), (2, 0.5), (3, 0.25), (5, 0.0625)])
def test_a_few_speakers_are_too_few_to_tell(command, speakers, p):
    files = by_speaker("new.csv", speakers, 8), "--against", by_speaker("old.csv", speakers, 2)
    (found,) = command.json("compare", *files, "--col", "group=speaker")["comparisons"]
    assert (found["metrics"]["accuracy"]["p"], found["groups"]) == (p, speakers)
    assert found["metrics"]["macro_f1"]["verdict"] == "too few speakers to tell"
    gate = command("check", *files, "--col", "group=speaker")
    assert gate.status == 0 and f"too few speakers to tell: {speakers}, and it takes at least 7" in gate.out


def test_the_gate_fails_with_as_many_speakers_as_it_says_that_it_takes(command):
    def gate(speakers, *more):
        files = by_speaker("new.csv", speakers, 8), "--against", by_speaker("old.csv", speakers, 2)
        return command("check", *files, "--col", "group=speaker", *more)

    assert (gate(6).status, gate(7).status, gate(6, "--metrics", "accuracy").status) == (0, 1, 1)
    assert "too few speakers to tell: 6, and it takes at least 7" in gate(6).out


@pytest.mark.parametrize(("flips", "has_dropped"), [(4, False), (6, True)])
def test_pass_or_fail_grades_get_mcnemars_test(command, flips, has_dropped):
    old, new = saved("old.csv", grade=[1] * 40), saved("new.csv", grade=[0] * flips + [1] * (40 - flips))
    found = compared(old, new)["metrics"]["grade"]
    assert (found["p"], found["test"]) == (pytest.approx(2 / 2**flips), "McNemar")
    assert command("check", new, "--against", old).status == has_dropped


def test_part_marks_get_the_sign_flip_test():
    found = compared(saved("old.csv", grade=[1.0] * 9), saved("new.csv", grade=[0.9] * 9))["metrics"]["grade"]
    assert (found["p"], found["test"]) == (2 / 2**9, "sign-flip")


def test_scores_on_another_scale_that_rank_alike_do_not_differ_in_auc():
    random = np.random.default_rng(0)
    gold, score = random.integers(2, size=200), random.random(200)
    found = compared(
        saved("a.csv", gold=gold, score=score), saved("b.csv", gold=gold, score=score**4), "roc_auc"
    )
    assert (found["metrics"]["roc_auc"]["delta"], found["metrics"]["roc_auc"]["p"]) == (0, 1)


@settings(max_examples=25)
@given(seeds, st.integers(8, 120), st.booleans())
def test_an_interval_holds_the_difference_and_leaves_zero_out_just_when_p_is_significant(
    seed, size, is_grouped
):
    gold, a, b = two_classifiers(seed, size, (0.5, 0.15))
    files = (
        saved(f"{i}.csv", gold=gold, pred=each, who=np.arange(size) % 7) for i, each in enumerate((a, b))
    )
    for each in compared(*files, col="group=who" if is_grouped else None)["metrics"].values():
        if each["interval"]:
            low, high = each["interval"]
            assert low <= each["delta"] <= high and (low > 0 or high < 0) == (each["p"] < 0.05)


@pytest.mark.parametrize("options", [[], ["--col", "group=who"]])
async def test_one_difference_has_one_p_value_wherever_it_is_shown(command, options):
    gold, a, b = two_classifiers(3, 400)
    ids, who = np.arange(400), np.arange(400) // 10
    saved("a.csv", id=ids, gold=gold, pred=a, who=who)
    saved("b.csv", id=ids[::-1], gold=gold[::-1], pred=b[::-1], who=who[::-1])

    def found(*more):
        return command.json("compare", "a.csv", "--against", "b.csv", *options, *more)["comparisons"][0][
            "metrics"
        ]

    whole = found()
    assert whole["accuracy"] == whole["micro_f1"] and whole["cost"]["p"] == whole["accuracy"]["p"]
    assert found("--metrics", "macro_f1")["macro_f1"] == whole["macro_f1"]
    gate = command("check", "b.csv", "--against", "a.csv", "--by", "gold", *options, "--json").out
    on_all = [each["p"] for each in json.loads(gate)["results"] if not each["query"]]
    assert on_all == [whole["accuracy"]["p"], whole["macro_f1"]["p"]]
    printed = command("compare", "a.csv", "--against", "b.csv", *options).out.splitlines()
    line = next(each for each in printed if each.startswith("macro F1"))
    async with opened("a.csv", against="b.csv", col=options[1:]) as screen:
        assert " ".join(line.split()) in " ".join(screen.text.split())


def test_many_runs_are_corrected_for_and_the_output_says_how(command):
    def graded(name, flips):
        return saved(name, grade=[1] * flips + [0] * (40 - flips))

    files = graded("a.csv", 0), "--against", graded("b.csv", 6)
    (alone,) = command.json("compare", *files)["comparisons"]
    more = "--against", graded("c.csv", 1), "--against", graded("d.csv", 20)
    among, _, clear = command.json("compare", *files, *more)["comparisons"]
    assert alone["metrics"]["grade"]["p"] == among["metrics"]["grade"]["p"] == pytest.approx(1 / 32)
    assert among["metrics"]["grade"]["corrected_p"] == pytest.approx(2 / 32)
    verdicts = [each["metrics"]["grade"]["verdict"] for each in (alone, among, clear)]
    assert "no evidence*" in command("compare", *files, *more).out
    assert verdicts == ["b is better", "no evidence of a difference", "b is better"]
    assert (
        alone["correction"] is None
        and "3 runs with a, by Holm's method" in command("compare", *files, *more).out
    )


def test_a_clear_drop_survives_the_correction_for_many_slices(command):
    shop, texts = np.arange(3000) % 100, ["a b c"] * 3000
    saved("old.csv", ref=texts, hyp=texts, shop=[f"s{i}" for i in shop])
    saved("new.csv", ref=texts, hyp=np.where(shop == 7, "a b x", "a b c"), shop=[f"s{i}" for i in shop])
    done = command(
        "check", "new.csv", "--against", "old.csv", "--by", "shop", "--metrics", "wer", "--task", "generation"
    )
    failed = [line for line in done.out.splitlines() if line.startswith("FAIL")]
    assert len(failed) == 2 and "shop=s7" in failed[1] and "101 tests" in done.out


def test_one_lucky_metric_among_many_does_not_make_the_summary():
    gold = ["a"] * 6 + ["b"] * 100 + ["c"] * 6
    old, new = ["b"] * 6 + gold[6:], gold[:6] + ["c"] * 6 + gold[12:]
    summary = compared(saved("a.csv", gold=gold, pred=old), saved("b.csv", gold=gold, pred=new))["summary"]
    assert summary.startswith("There is no evidence of a difference") and "is better" not in summary


def test_runs_with_no_metric_in_common_are_refused(command):
    write_jsonl("a.jsonl", [{"id": i, "grade": i % 2} for i in range(4)])
    write_jsonl("b.jsonl", [{"id": i, "logprobs": [-0.5, -1.0]} for i in range(4)])
    for name in ("compare", "check"):
        said = command.refusal(name, "a.jsonl", "--against", "b.jsonl")
        assert "no metric in common" in said and "perplexity" in said and "grade" in said


def test_examples_that_were_picked_as_errors_prove_nothing(command):
    gold, a, b = two_classifiers(0, 400, (0.3, 0.3))
    files = (
        saved("a.csv", gold=gold, pred=a),
        "--against",
        saved("b.csv", gold=gold, pred=b),
        "--where",
        "is:error",
    )
    (found,) = command.json("compare", *files)["comparisons"]
    assert found["fixed"] > 50 and found["metrics"]["accuracy"]["p"] is None
    assert "no difference can be tested" in found["summary"] and found["filter"] == "is:error"
    assert "no difference can be tested" in command.refusal("check", *files)
    printed = " ".join(command("compare", *files).out.split())
    assert (
        "matching is:error" in printed and "no difference can be tested" in printed and "0.000" not in printed
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("population", "names"), [("long tail", ["accuracy", "macro_f1"]), ("speech", ["wer", "bleu"])]
)
@pytest.mark.parametrize(("is_grouped", "sizes"), [(True, (3, 6, 20)), (False, (4, 30, 300))])
def test_in_simulation_alarms_are_rare_intervals_hold_and_differences_are_found(
    population, names, is_grouped, sizes
):
    tables, options = made_up(population, 5), POPULATIONS[population].options
    cells = inference.simulate(tables, names, is_grouped, sizes, 150, 5, options)
    assert cells["false alarms"].mean() < 0.05 and cells["false alarms"].max() < 0.1
    assert cells["given"].min() > 0.95 and cells["coverage"].min() >= 0.9
    assert cells["b − a coverage"].min() >= 0.9
    # At the largest size. A macro average over many rare classes is the noisier of the two metrics.
    assert cells["power"].iloc[-2] > 0.8 and cells["power"].iloc[-1] > 0.5


@pytest.mark.parametrize("query", ["pred=a", "b.pred=a", "confidence<0.5"])
def test_examples_that_were_picked_by_one_runs_answers_prove_nothing(command, query):
    gold, a, b = two_classifiers(0, 400, (0.3, 0.3))
    files = (
        saved(f"{i}.csv", gold=gold, pred=x, confidence=0.4 + 0.5 * (x == gold)) for i, x in enumerate((a, b))
    )
    files = next(files), "--against", next(files)
    assert (
        command.json("compare", *files, "--where", query)["comparisons"][0]["metrics"]["accuracy"]["p"]
        is None
    )
    assert "no difference can be tested" in command.refusal("check", *files, "--where", query)
    by_slice = command("check", *files, "--by", "confidence")
    assert by_slice.status == 0 and "No drop is tested by confidence" in by_slice.err


def test_many_slices_do_not_hide_a_drop_in_the_whole(command):
    shop = [f"s{i % 40}" for i in range(400)]
    files = (
        saved("new.csv", grade=[0] * 8 + [1] * 392, shop=shop),
        "--against",
        saved("old.csv", grade=[1] * 400),
    )
    assert command("check", *files).status == command("check", *files, "--by", "shop").status == 1
