"""Every registered task goes through every command, API method, view and export format.

Each pair works, or declines for want of a named capability. Sensitive values are planted in every field, and no
output may hold one or a part of one.
"""

import inspect
from pathlib import Path
from unittest import mock

import pytest

import workbench
from tests.contract import toy
from tests.contract.planted import ANSWERS, KINDS, SAID, SIZE, contents, leaks, record
from tests.files import selection_of, write, write_jsonl
from tests.tui.driving import opened
from workbench import cli
from workbench.core.metrics.metric import METRICS
from workbench.core.task import capabilities
from workbench.core.task.capabilities import Capability, MissingCapability
from workbench.features.export import WRITERS
from workbench.tasks import TASKS
from workbench.tui.actions import ACTIONS
from workbench.tui.views.tables import TableView

FIRST = "wexlor0@xanthip.example"
OPTIONS = {"against": "other.jsonl", "train": "train.jsonl"}
NAMED = ["test.jsonl", "--against", "other.jsonl", "--train", "train.jsonl"]
TAKE_NO_RUN = {"demo", "explain", "redact", "completion"}


def assert_declined(said):
    """The refusal must be the one for a capability that the task really lacks."""
    task, refusals = selection_of(Path("test.jsonl")).task, []
    for capability in (each for each in vars(capabilities).values() if isinstance(each, Capability)):
        try:
            task.need(capability)
        except MissingCapability as error:
            refusals.append(str(error))
    assert said.strip().removeprefix("workbench: error: ") in refusals


@pytest.fixture
def with_toy(monkeypatch):
    monkeypatch.setitem(TASKS, "toy", toy.ENTRY)
    monkeypatch.setitem(ANSWERS, "toy", toy.answers)
    with mock.patch.dict(METRICS):
        yield


@pytest.fixture(params=[*TASKS, *(pytest.param(each, marks=pytest.mark.slow) for each in KINDS), "toy"])
def task(request, command, with_toy):
    """The task's name. Its run is written, with two more runs, training data and a review."""
    answers = ANSWERS[request.param]
    for version, name in enumerate(("test.jsonl", "other.jsonl", "third.jsonl")):
        write_jsonl(name, [record(answers, i, version) for i in range(SIZE)])
    write_jsonl("train.jsonl", [record(answers, i, 0) | {"text": f"{SAID} items"} for i in range(3)])
    for name, *words in (
        ["tag", FIRST, "--add", "vorquel@xanthip.example", "--note", SAID],
        ["tag", FIRST, "--add", "part", "--in", "text", "--span", "13:60", "--severity", "major"],
        ["tags", "--rule", "mail=text~vorquel@xanthip.example", "--describe", f"mail={SAID}"],
        ["slices", "--where", "contact=vorquel0@xanthip.example", "--save", "vorquel@xanthip.example"],
        ["sample", "--where", "host=203.0.113.0"],
    ):
        done = command(name, "test.jsonl", "--why", SAID, *words)
        assert done.status == 0 and leaks(done.out + done.err) == []
    return request.param


slow_except_for_the_toy = pytest.mark.parametrize(
    "task", [*(pytest.param(each, marks=pytest.mark.slow) for each in (*TASKS, *KINDS)), "toy"], indirect=True
)


@slow_except_for_the_toy
def test_every_command_works_or_declines(task, command):
    report = command.json("report", *NAMED, "--resamples", 0)
    metric, gold = next(iter(report["metrics"])), report.get("labels", ["1"])[0]
    assert report["outputs" if task in KINDS else "task"] == task
    calls = [
        *(
            [name]
            for name in ("causes", "confusions", "scores", "log", "slices", "leaks", "suspects", "sample")
        ),
        *([name, "--resamples", 20] for name in ("report", "compare")),
        ["show", "--top", 9],
        ["show", "--top", 9, "--against", "third.jsonl"],
        ["compare", "--resamples", 20, "--seeds", "vorquel@xanthip.example=t[eh]*.jsonl"],
        ["causes", "--against", "third.jsonl"],
        ["rule", "--by", "contact", "-o", "rule.toml", "--force"],
        ["slices", "--clusters"],
        *(["slices", "--resamples", 0, "--by", field] for field in ("contact", "host", "tag")),
        ["check", "--require", f"{metric}>=0", "--by", "contact", "--against", "test.jsonl"],
        ["tag", FIRST, "--verdict", "fail"],
        ["tag", FIRST, "--correct", gold],
        ["tag", FIRST, "--cause", "unexplained", "--label", "drop"],
        ["slices", "--resamples", 0, "--by", "cause"],
        ["fixes", "-o", "fixes", "--force"],
        *(["causes", "-o", memo, "--force"] for memo in ("memo.md", "memo.html")),
        ["tags", "--suggest", "vorquel@xanthip.example"],
        ["tags", "--starter"],
        ["export", "-o", "errors.csv", "--force"],
    ]
    assert {name for name, *_ in calls} == set(cli.workbench.commands) - TAKE_NO_RUN - {"open"}
    for name, *words in calls:
        for form in ([], ["--json"]):
            done = command(name, *(["test.jsonl"] if name == "check" else NAMED), *words, *form)
            assert leaks(done.out + done.err) == [], (name, words)
            if done.status:
                assert done.status == 2, done.err
                assert_declined(done.err)
            else:
                assert done.out.strip(), name
    for path in (Path("memo.md"), Path("memo.html"), *Path("fixes").iterdir(), *Path().glob("rule.toml")):
        assert leaks(contents(path)) == [], path
    for name in report["metrics"]:
        assert command.json("explain", name)["bounds"]


@slow_except_for_the_toy
def test_every_export_format_holds_the_examples(task, command):
    for suffix in WRITERS:
        assert command.json("export", *NAMED, "--all", "-o", f"out{suffix}")["rows"] == SIZE
        written = contents(Path(f"out{suffix}"))
        assert "an everyday sentence" in written and leaks(written) == [], suffix


@slow_except_for_the_toy
def test_every_api_method_works_or_declines(task):
    run = workbench.load("test.jsonl", **OPTIONS)
    arguments = {"where": ["is:error"], "export": ["out.csv"], "tag": [FIRST]}
    # `open` draws the screen, whose views the next test goes through.
    methods = [
        name for name, _ in inspect.getmembers(run, inspect.ismethod) if name[0] != "_" and name != "open"
    ]
    for name in methods:
        try:
            result = getattr(run, name)(*arguments.get(name, ()))
        except workbench.WorkbenchError as error:
            assert_declined(str(error))
        else:
            assert result is not None and leaks(result.to_csv() if name == "errors" else repr(result)) == []


def test_the_causes_add_up_and_each_opens_its_examples(task):
    run = workbench.load("test.jsonl", **OPTIONS)
    found = run.causes()
    assert sum(each["count"] for each in found["causes"]) == found["total"] > 0
    for each in found["causes"]:
        assert len(run.where(each["query"]).errors()) == each["examples"] and each["gain"] > 0


def test_a_comparison_notices_other_gold(task):
    if task == "chat":
        pytest.skip("A graded conversation has no gold.")
    records = [record(ANSWERS[task], i, 0) for i in range(SIZE)]
    write_jsonl("other.jsonl", [records[1] | {"id": FIRST}, *records[1:]])
    (found,) = workbench.load("test.jsonl", against="other.jsonl").compare(resamples=0)["comparisons"]
    assert (found["gold_differs"], found["n"], found["fixed"], found["broken"]) == (1, SIZE - 1, 0, 0)
    assert found["same_wrong"] == found["both_wrong"] > 0


@slow_except_for_the_toy
async def test_every_view_draws(task):
    seen = []
    async with opened("test.jsonl", size=(200, 70), **OPTIONS) as screen:

        async def press(*keys):
            for key in keys:
                await screen.app.press(key)
                await screen.settle()
                assert screen.app.is_running, screen.app.failure
                seen.append(screen.text)

        for view in screen.main.views:
            await press(ACTIONS[view.ACTION].keys[0])
            assert screen.main.view is view
            for _ in getattr(view, "sections", lambda: [0])():
                if isinstance(view, TableView) and view.pane.table.header == () and view.pane.table.empty:
                    assert_declined(view.pane.table.empty)
                await press("j", "m")
        await press("E", *"vvvvvv", "y", "n", "escape", "t", "tab", "escape", "s", "escape", "?", "G", "i")
        await press("E", "_", " ", *"llllllll", "t", "x", "enter", "2", "_", "escape")
        await press("E", "enter", *")o.bob", "escape")
        for field in ("contact", "phone", "host", "gold", "tag", "slice"):
            await screen.app.press("/")
            screen.main.paste(f"{field}=")
            await press("tab", "escape")
        seen.append(screen.app.clipboard)
    assert "[EMAIL_1]" in " ".join(seen)
    assert [found for text in seen for found in leaks(text)] == []


def test_the_toy_tasks_option_metric_units_table_and_detail_reach_the_commands(with_toy, command):
    rows = "".join(
        f"word {i},a,{'a>b>c' if i < 40 else 'b>c>a'},{'old' if i < 40 else 'new'}\n" for i in range(80)
    )
    write("run/p.csv", "text,gold,pred,index_age\n" + rows)
    write("run/run.toml", "depth = 3")
    report = command.json("report", "run/p.csv")
    assert (report["task"], report["errors"], report["metrics"]) == ("toy", 40, {"mrr": pytest.approx(2 / 3)})
    assert command.json("report", "run")["errors"] == len(workbench.load("run/p.csv", depth=3).errors()) == 0
    assert "depth:2" in command.json("report", "run", "--depth", 2)["signature"]
    assert "--depth N" in command("report", "--help").out
    (weak,) = command.json("slices", "run/p.csv")["slices"]
    assert (weak["query"], weak["unit"]) == ("index_age=new", "places lost")
    assert "gold is number 3" in command("show", "run/p.csv", "--top", 1).out
    assert "is a rate" in command.refusal("check", "run", "--require", "mrr>=50")
    assert "does not apply to a toy run" in command.refusal("report", "run", "--cost", "a:b=2")
