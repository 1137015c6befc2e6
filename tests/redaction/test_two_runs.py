"""A run that is opened beside another adds what it hides, and neither gets the other's `allow`."""

import json

import pytest

from tests.files import write, write_jsonl

ADDRESS = "help@example.com"
ALLOW = f'[redact]\nallow = ["{ADDRESS}"]'
TERMS = '[redact]\nterms = ["larkspur"]'
either_flag = pytest.mark.parametrize("flag", ["--against", "--tune-on"])


def run(name, toml="", more=""):
    rows = "".join(f"e{i},Ask {ADDRESS},{'larkspur' if i % 3 else 'other'},{i / 20}\n" for i in range(20))
    write(f"{name}/p.csv", "id,text,gold,prob_larkspur\n" + rows + more)
    write(f"{name}/run.toml", f'predictions = "p.csv"\n{toml}')
    return name


@either_flag
def test_what_one_run_allows_stays_hidden_in_an_error_about_the_other(command, flag):
    repeats_an_id = run("b", more=f"{ADDRESS},x,other,0.5\n" * 2)
    assert "repeated: [EMAIL_1]" in command.refusal("report", run("a", ALLOW), flag, repeats_an_id)


@either_flag
@pytest.mark.parametrize(("a", "b", "is_shown"), [(ALLOW, "", True), ("", ALLOW, False)])
def test_only_the_first_runs_allow_applies_to_its_texts_and_messages(command, flag, a, b, is_shown):
    runs = [run("a", a), flag, run("b", b)]
    shown = command("show", *runs, "--id", "e1").out
    assert "Ask " in shown and (ADDRESS in shown) == is_shown
    assert (ADDRESS in command.refusal("report", *runs, "--where", f"{ADDRESS}>3")) == is_shown


def test_the_validation_runs_terms_stay_out_of_the_log_and_the_warnings(command):
    validation = run("larkspur", TERMS, more="larkspur-1,x,,0.5\n")
    done = command("report", run("a", 'split = "test"'), "--tune-on", validation, "--resamples", 0)
    assert "left out of the scores" in done.err and "larkspur" not in done.out + done.err
    assert "(on [TERM_1])" in command("log", "a").out


@pytest.mark.parametrize("as_sets", [False, True])
def test_a_label_that_only_the_other_run_hides_has_a_query_that_works(command, as_sets):
    labels = [[each] if as_sets else each for each in ["larkspur"] * 7 + ["other"] * 5]
    for name, toml in (("a", ""), ("b", TERMS)):
        write_jsonl(f"{name}/p.jsonl", [{"gold": gold, "pred": labels[-1]} for gold in labels])
        write(f"{name}/run.toml", f'predictions = "p.jsonl"\n{toml}')
    runs = ["a", "--against", "b", "--resamples", 0]
    found = command.json("slices", *runs, "--by", "gold")
    assert "larkspur" not in json.dumps(found)
    assert sorted(command.json("report", *runs, "--where", x["query"])["n"] for x in found["slices"]) == [
        5,
        7,
    ]
