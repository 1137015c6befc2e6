import json

import pytest

import workbench
from tests.files import said, selection_of, write
from tests.readers.formats.logs.logs import HEADER, deflated, entries, generated, lines, question, sample
from tests.tui.driving import opened
from workbench.errors import NotARun

TIME = "2025-03-01T10-00-00.5"


def harness_log(task, *records, folder="out/acme__small", time=TIME, model="acme/small", settings=""):
    results = {"results": {}, "model_name": model, "config": {"model_args": settings}}
    write(f"{folder}/results_{time}.json", json.dumps(results))
    return write(f"{folder}/samples_{task}_{time}.jsonl", lines(*records))


def choices(task="birds", labels=("wren", "crow"), **where):
    scores = dict(zip(labels, (-1, -2), strict=True))
    records = [question(i, i, scores, acc=1.0 - i, acc_norm=1.0 - i) for i in range(2)]
    return harness_log(task, *records, **where)


def answers(task="sums", answer="5", **where):
    records = [
        generated(0, "4", answer, exact_match=float(answer == "4")),
        generated(1, "7", "7", exact_match=1.0),
    ]
    return harness_log(task, *records, **where)


def inspect_log(name, task, *samples, day=1, status="success", model="acme/small"):
    spec = {**HEADER["eval"], "task": task, "model": model, "created": f"2025-03-0{day}T10:00:00+01:00"}
    header = {**HEADER, "status": status, "eval": spec}
    if name.endswith(".json"):
        return write(f"out/{name}", json.dumps({**header, "samples": samples}))
    return write(f"out/{name}", deflated({**entries(*samples), "header.json": header}))


def report(**options):
    return workbench.load("out", **options).report(resamples=0)


def test_multiple_choice_tasks_are_one_classifier_with_a_task_field():
    choices()
    choices("truth", ("yes", "no"))
    whole = report()
    assert (whole["task"], whole["metrics"]["accuracy"]) == ("classification", 0.5)
    assert whole["error_ids"] == ["birds/1", "truth/1"] and report(where="task=truth")["n"] == 2
    assert selection_of(write("out/run.toml", "").parent).workspace.run.card["model"] == "acme/small"


def test_tasks_of_different_kinds_are_graded_by_their_own_metrics():
    choices()
    answers(answer="4")
    whole = report()
    assert (whole["task"], whole["metrics"]["grade"], whole["error_ids"]) == ("generation", 0.75, ["birds/1"])
    assert "different metrics (acc, exact_match)" in said(whole) and report(where="graded_by=acc")["n"] == 2


def test_classes_that_differ_only_in_case_are_not_merged():
    choices("one", ("yes", "no"))
    choices("two", ("Yes", "No"))
    assert report()["metrics"]["grade"] == 0.5


def test_no_word_metric_is_given_where_a_task_has_no_references():
    answers()
    harness_log("rules", *(generated(i, 0, "a poem", acc=1.0) for i in range(2)))
    assert report()["metrics"] == {"grade": 0.75}


def test_a_tag_survives_another_task_being_added(command):
    choices()
    assert command("tag", "out", "--where", "id=birds/1", "--add", "odd").status == 0
    workspace = selection_of(write("out/.hidden", "").parent).workspace
    assert workspace.stamp_now() == workspace.run.stamp
    answers("adding")
    assert workspace.stamp_now() != workspace.run.stamp
    assert report(where="tag=odd")["error_ids"] == ["birds/1"] and report(where="is:stale")["n"] == 0


def test_grade_and_filter_apply_to_the_tasks_that_have_them(command):
    choices()
    filtered = (
        generated(0, "4", a, filter=f, exact_match=float(a == "4"))
        for f, a in (("strict", ""), ("loose", "4"))
    )
    harness_log("sums", *filtered)
    chosen = report(grade="acc_norm", log_filter="loose")
    assert chosen["error_ids"] == ["birds/1"] and "(acc_norm, exact_match)" in said(chosen)
    assert "--grade does not fit 1 task, which keeps its default: sums" in said(chosen)
    assert "no metric or scorer f1" in command.refusal("report", "out", "--grade", "f1")


def test_the_latest_run_of_a_task_is_read():
    answers()
    answers(answer="4", time="2025-03-02T09-00-00.5")
    assert report()["metrics"]["grade"] == 1 and f"left out: samples_sums_{TIME}" in said(report())


def test_a_finished_and_scored_inspect_log_comes_before_a_later_one():
    inspect_log("a.eval", "song", sample(1, "I"), sample(2))
    inspect_log("b.eval", "song", sample(1, None), day=2)
    inspect_log("c.json", "song", sample(1), day=3, status="cancelled")
    inspect_log("d.json", "call", sample(1), sample(1, "I", epoch=2))
    assert report()["error_ids"] == ["call/1_epoch_2", "song/1"] and report()["n"] == 4


def test_logs_that_failed_or_have_no_scores_are_named_and_fail_a_gate(command):
    inspect_log("a.eval", "song", sample(1))
    inspect_log("b.eval", "call", sample(1, None))
    inspect_log("c.eval", "nest", status="error")
    write("out/d.eval", b"PK\3\4")
    assert report()["n"] == 1
    assert all(
        each in said(report()) for each in ("left out: call", "c.eval: The Inspect log holds no", "d.eval")
    )
    assert command("check", "out", "--require", "grade>0.5").status != 0


@pytest.mark.parametrize(
    "other",
    [
        {"folder": "out/acme__large", "model": "acme/large"},
        {"folder": "out/acme__large", "model": None},
        {"time": "2025-03-02T09-00-00.5", "settings": "pretrained=acme/small,revision=step9"},
    ],
)
def test_several_models_are_never_pooled(other):
    choices()
    answers(**other)
    with pytest.raises(NotARun, match="logs of 2 models"):
        report()


def test_logs_of_several_runs_that_name_no_model_earn_a_warning():
    choices()
    answers(model=None, time="2025-03-02T09-00-00.5")
    assert "names the model of sums" in said(report())


async def test_the_picker_leads_from_several_models_to_all_the_logs_of_one():
    for model in ("large", "small"):
        choices(folder=f"out/{model}", model=model)
        answers(folder=f"out/{model}", model=model)
    async with opened("out") as screen:
        await screen.press("enter")
        assert "all these logs as one run" in screen.text
        await screen.press("enter")
        assert "large" in screen.lines[0] and "4 examples" in screen.lines[0]


def test_a_folder_of_other_tables_too_is_left_to_the_picker():
    choices()
    write("out/run.csv", "gold,pred\na,b\n")
    with pytest.raises(NotARun):
        report()


def test_two_folders_compare_example_by_example():
    choices()
    answers()
    answers(answer="4", folder="new")
    choices(folder="new")
    assert report(against="new", where="is:fixed")["error_ids"] == ["sums/0"]


def test_an_export_is_never_written_over_a_log(command):
    assert "never written" in command.refusal("export", "out", "-o", choices(), "--force")
