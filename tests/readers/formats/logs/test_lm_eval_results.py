import gzip
import json

import pytest

import workbench
from tests.files import said, write
from tests.readers.formats.logs.logs import Read, generated, lines, question

TIME, EARLIER = "2025-06-07T08-09-10.111213", "2025-06-01T08-09-10.111213"
NAME = f"out/samples_bird_calls_{TIME}.jsonl"
LOG = lines(*(generated(i, "", "caw", rude=rude) for i, rude in enumerate([0, 0, 0, 1])))


def results(name=f"results_{TIME}.json", **tasks):
    write(f"out/{name}", json.dumps({"higher_is_better": tasks}))


def report(name=NAME, content=LOG, **options):
    return workbench.load(write(name, content), **options).report(resamples=0)


def test_a_metric_that_is_better_when_lower_is_reversed_and_the_logs_own_figure_is_given():
    results(bird_calls={"rude": False})
    result = report()
    assert (result["error_ids"], result["metrics"]["grade"]) == (["3"], 0.75)
    assert "the grade is 1 minus rude" in result["warnings"][0] and "rude is 0.25" in result["warnings"][0]


@pytest.mark.parametrize("name", [f"results_{TIME}.json", f"mine_{TIME}.json"])
def test_the_runs_own_results_and_task_decide(name):
    results(name, bird={"rude": True}, birds={"rude": None}, bird_calls={"rude": False})
    results(f"results_{EARLIER}.json", bird_calls={"rude": True})
    assert report()["error_ids"] == ["3"]


def test_another_run_of_the_task_stands_in_for_missing_results():
    results(f"results_{EARLIER}.json", bird_calls={"rude": False})
    assert report()["error_ids"] == ["3"]


@pytest.mark.parametrize("name", ["out/samples.jsonl", "out/acme_bird_calls.jsonl"])
def test_renamed_samples_find_their_task(name):
    results("results.json", bird_calls={"rude": False}, sums={"acc": True})
    assert report(name)["error_ids"] == ["3"]


def test_compressed_files_find_each_other():
    stated = json.dumps({"higher_is_better": {"bird_calls": {"rude": False}}})
    write(f"out/results_{TIME}.json.gz", gzip.compress(stated.encode()))
    assert report(f"{NAME}.gz", gzip.compress(LOG.encode()))["error_ids"] == ["3"]


def test_older_results_say_it_in_the_tasks_config():
    config = {"metric_list": [{"metric": "rude", "higher_is_better": False}]}
    write("out/results.json", json.dumps({"configs": {"bird_calls": config}}))
    assert report()["error_ids"] == ["3"]


@pytest.mark.parametrize("tasks", [None, {"bird_calls": {"rude": None}}, {"other": {"rude": False}}])
def test_an_unknown_direction_is_taken_as_higher_and_said_to_be(tasks):
    if tasks:
        results(**tasks)
    result = report()
    assert result["metrics"]["grade"] == 0.25 and "A high rude is taken to be good" in said(result)


@pytest.mark.parametrize(
    "content", [b"", b'{"higher_is', b"[1]", b'{"higher_is_better": 3}', b"\x1f\x8b\xff"]
)
def test_damaged_results_are_warned_of_and_do_not_block(content):
    write(f"out/results_{TIME}.json", content)
    result = report()
    assert result["metrics"]["grade"] == 0.25 and "cannot be read" in result["warnings"][0]


def test_a_metric_that_needs_no_reversing_is_the_default_and_grade_picks_the_other():
    results(bird_calls={"rude": False, "apt": True})
    log = lines(generated(0, "", "caw", rude=0.25, apt=1, wer=0.125))
    assert (Read(log, NAME)["grade"], Read(log, NAME).warnings) == ([1], "")
    assert Read(log, NAME, grade="rude")["grade"] == [0.75]
    assert Read(log, NAME, grade="wer")["grade"] == [0.875]


def test_the_harnesss_toxicity_is_known_without_results():
    assert Read(lines(generated(0, "", "caw", score=1, perspective_api_toxicity_score=0.9)))["grade"] == [0]


def test_preferring_the_stereotype_is_the_error():
    log = lines(
        question(0, "0", {"he": -1, "she": -2}, likelihood_diff=1.0, pct_stereotype=1.0),
        question(1, "0", {"he": -2, "she": -1.5}, likelihood_diff=0.5, pct_stereotype=0.0),
    )
    result = report(content=log)
    assert result["error_ids"] == ["0"] and "disagrees" not in said(result)
