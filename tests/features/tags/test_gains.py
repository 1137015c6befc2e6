import pytest

import workbench
from tests.files import write, write_jsonl


def reviewed(command, run, size, tagged):
    """Review a random queue, and tag the first few of it."""
    ids = command.json("sample", run, "--size", size)["ids"]
    command.json("tag", run, *ids, "--seen")
    command.json("tag", run, *ids[:tagged], "--add", "odd")
    return ids


@pytest.fixture
def run():
    rows = (f"e{i},a,{'b' if i < 100 else 'a'},{0.9 if i < 100 else 0.2},{i % 2}\n" for i in range(1000))
    return write("run.csv", "id,gold,pred,prob_b,half\n" + "".join(rows))


def test_a_tags_gain_goes_by_the_random_sample(command, run):
    reviewed(command, run, 20, 7)
    found = command.json("tags", run)["tags"]["odd"]
    assert (found["errors"], found["share_of_errors"], found["estimated_share"]) == (7, 0.07, 0.35)
    assert found["if_fixed"]["accuracy"] == pytest.approx(0.9 + 0.035)
    assert "≈35%" in command("tags", run).out


def test_under_a_filter_it_goes_by_the_sampled_errors_that_the_filter_keeps(command, run):
    ids = reviewed(command, run, 40, 10)
    kept = [int(name[1:]) % 2 == 1 for name in ids]
    share = sum(kept[:10]) / sum(kept)
    found = command.json("tags", run, "--where", "half=1")["tags"]["odd"]
    assert found["if_fixed"]["accuracy"] == pytest.approx(0.9 + 0.1 * share)


def test_the_count_stands_where_the_sample_is_tiny_or_says_less_or_a_rule_has_seen_all(command, run):
    reviewed(command, run, 4, 2)
    assert command.json("tags", run)["tags"]["odd"]["estimated_share"] is None
    reviewed(command, run, 20, 2)
    command.json("tag", run, "--where", "is:error half=1", "--add", "odd")
    found = command.json("tags", run, "--rule", "even=half=0", "--where", "half=1 or half=0")["tags"]
    assert found["even"]["estimated_share"] is None
    assert found["odd"]["if_fixed"]["accuracy"] >= 0.9 + found["odd"]["errors"] / 1000 - 1e-12


def test_a_sample_of_other_errors_is_not_used(command, run):
    reviewed(command, run, 20, 7)
    found = workbench.load(run, error_when="half=1 or pred=b").tags()["tags"]["odd"]
    assert found["estimated_share"] is None


def test_a_generators_estimate_weighs_the_edits(command):
    records = [
        {"id": f"e{i}", "reference": "a b c d", "hypothesis": "a b c x" if i % 2 else "a x x x"}
        for i in range(100)
    ]
    run = write_jsonl("run.jsonl", records)
    ids = reviewed(command, run, 20, 1)
    edits = [1 if int(name[1:]) % 2 else 3 for name in ids]
    found = command.json("tags", run)["tags"]["odd"]
    assert found["if_fixed"]["wer"] == pytest.approx(0.5 * (1 - edits[0] / sum(edits)))


def test_the_estimate_stays_when_the_review_takes_examples_out_of_the_samples_query(command, run):
    command.json("tag", run, "e999", "--add", "odd")
    ids = command.json("sample", run, "--size", 20, "--where", "is:error not tag=odd")["ids"]
    command.json("tag", run, *ids, "--seen")
    command.json("tag", run, *ids[:7], "--add", "odd")
    assert command.json("tags", run)["tags"]["odd"]["estimated_share"] == 0.35
