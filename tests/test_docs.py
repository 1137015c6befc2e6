import io
import re
import shlex
import shutil
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import workbench
from tests.files import SAMPLES, write
from tests.readers.formats.logs import logs
from tests.tui.driving import opened
from tests.tui.tour import SHOTS, toured
from workbench import cli
from workbench.core.metrics.metric import METRICS
from workbench.opening import open_run
from workbench.progress import Progress
from workbench.readers.formats import FORMATS
from workbench.tasks.classification.task import Classification
from workbench.tui.actions import ACTIONS

DOCS = Path(__file__).parent.parent / "docs"


PAGES = ["../README.md", *sorted(str(page.relative_to(DOCS)) for page in DOCS.rglob("*.md"))]
# The models have a test step of their own.
NEEDS_MORE = ("bertscore", "--names", "--clipscore", "--score")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_scikit_learn_recipe_gives_the_models_own_accuracy():
    texts, gold = (
        ["good film", "bad film", "good fun", "dull film", "good grief"],
        ["up", "down", "up", "down", "down"],
    )
    model = make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts[:4], gold[:4])
    exec(blocks("sources.md", "python")[0], {"model": model, "texts": texts, "gold": gold})
    assert workbench.load("run.csv").report()["metrics"]["accuracy"] == model.score(texts, gold) < 1


def test_the_python_example_runs():
    Path("sample_runs").symlink_to(SAMPLES)
    for block in blocks("commands.md", "python"):
        exec(block, {})
    assert "german" in Path("german.csv").read_text("utf-8")


def test_a_metric_takes_one_file_and_one_line(command, monkeypatch):
    exec(blocks("architecture.md", "python")[0], written := {})
    monkeypatch.setattr(Classification, "metrics", (*Classification.metrics, written["WORST_RECALL"]))
    write("run.csv", "gold,pred\n" + "a,a\nb,a\nb,b\n" * 20)
    with mock.patch.dict(METRICS):
        report = command.json("report", "run.csv")
        assert report["metrics"]["worst_recall"] == 0.5 and "worst_recall" in report["intervals"]
        assert command("check", "run.csv", "--require", "worst_recall>0.6").status == 1
        assert command.json("explain", "worst_recall")["bounds"] == "0 to 1"


def test_a_format_takes_one_file_and_one_line(command, monkeypatch):
    exec(blocks("architecture.md", "python")[1], written := {})
    monkeypatch.setitem(FORMATS, "pairs", written["PAIRS"])
    write("run.txt", "#pairs\ngold:a pred:a\ngold:b pred:a\n")
    assert command.json("report", "run.txt")["metrics"]["accuracy"] == 0.5


def test_the_run_toml_example_opens_with_a_full_card():
    write("run.toml", blocks("inputs.md", "toml")[0])
    write("scores.csv", "human_label,score\nspam,0.6\nham,0.1\n")
    result = workbench.load(".").report()
    assert result["error_ids"] == ["1"] and all(result["card"].values())


def test_the_refusal_in_the_manual_is_the_one_that_is_printed(command):
    write("run.csv", "label,pred_small,pred_large\na,a,b\nb,b,a\nb,b,b\n")
    assert command.refusal("report", "run.csv") == blocks("reading.md", "text")[0].partition("\n")[2]


def test_every_format_has_its_command_in_the_manual():
    page = (DOCS / "sources.md").read_text("utf-8")
    assert [name for name in FORMATS if f"`{name}`" not in page] == []


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    shown = (line for line in lines if line.startswith("workbench ") and not any(map(line.count, NEEDS_MORE)))
    return [shlex.split(line.partition(" > ")[0], comments=True)[1:] for line in shown]


@pytest.fixture
def readers_files():
    """What the manual's commands take the reader to have."""
    Path("sample_runs").symlink_to(SAMPLES)
    tickets = (
        pd.read_csv(SAMPLES / "tickets/predictions.csv").query("split == 'validation'").drop(columns="split")
    )
    tickets.assign(lang=tickets.language).to_csv("predictions.csv", index=False)
    tickets.to_csv("new.csv", index=False)
    for side in ("gold", "pred"):
        write(f"{side}.txt", "\n".join(tickets[side]))
    tickets[["text", "gold"]].head(50).to_csv("train.csv", index=False)
    for step in range(1, 5):
        write(f"checkpoint-{step}/predictions.csv", tickets.to_csv(index=False))
    scores = {
        "gold": (tickets.gold == "bug").astype(int),
        "score": tickets.prob_bug,
        "region": tickets.language,
    }
    pd.DataFrame(scores).to_csv("scores.csv", index=False)
    write("samples_gsm8k.jsonl", logs.lines(logs.generated(0, "4", "5", exact_match=0.0)))
    tickets.assign(pred="bug")[["id", "gold", "pred"]].to_csv("old.csv", index=False)
    for name, source in {
        "ref": "reference.de",
        "hyp": "hypothesis.de",
        "hyp2": "source.en",
        "notes": "source.en",
    }.items():
        shutil.copy(SAMPLES / "translation" / source, f"{name}.txt")


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_that_a_page_shows_run(page, command, readers_files, monkeypatch):
    # Without a terminal, opening goes as far as reading the run.
    monkeypatch.setattr(
        "workbench.cli.opening._start", lambda options, metrics, instead: open_run(options, Progress())
    )
    for words in commands(page):
        done = command(*words)
        assert done.status == 0, (words, done.out, done.err)


def test_the_table_of_sources_uses_only_options_that_exist():
    shown = re.findall(r"`workbench (\S[^`]*)`", (DOCS / "sources.md").read_text("utf-8"))
    parsed = [cli.workbench.commands["open"].make_context("open", shlex.split(each)) for each in shown]
    assert len(parsed) > 20


@pytest.mark.slow
@pytest.mark.parametrize("name", SHOTS)
async def test_the_screen_shows_what_the_guides_say(name):
    Path("sample_runs").symlink_to(SAMPLES)
    async with toured(name) as screen:
        assert all(words in screen.text for words in SHOTS[name][2])


@pytest.mark.slow
async def test_the_readmes_keys_go_from_a_file_to_tags_an_export_and_a_memo():
    Path("sample_runs").symlink_to(SAMPLES)
    async with toured("examples") as screen:
        await screen.answer("V", "label-error")
        await screen.press("escape", "Q", "tab", "enter")
        await screen.answer("t", "two intents")
        await screen.press("1", "a", "1", "T", "~", "+")
        await screen.answer("ctrl+e", "errors.csv")
        await screen.press("C", "o", "enter")
        await screen.until("Wrote the memo")
    assert (pd.read_csv("errors.csv").tags == "two intents").sum() == 4
    assert "| Few training examples: feature | 20 |" in Path("memo.md").read_text("utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console\n$ " in (DOCS / page).read_text("utf-8")]
)
def test_what_a_page_says_is_printed_is_printed(page, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    Path("sample_runs").symlink_to(SAMPLES)
    for block in blocks(page, "console"):
        typed, *shown = block.splitlines()
        printed = command(*shlex.split(typed.removeprefix("$ workbench "))).out.splitlines()
        assert [line for line in shown if line not in (*printed, "...")] == []


def test_the_readmes_file_is_the_samples():
    shown = pd.read_csv(io.StringIO(blocks("../README.md", "csv")[0]))
    assert len(shown.merge(pd.read_csv(SAMPLES / "tickets/predictions.csv"))) == len(shown) > 1


async def test_the_config_example_is_accepted(monkeypatch):
    monkeypatch.setenv("WORKBENCH_CONFIG", str(write("config.toml", blocks("screen.md", "toml")[0])))
    # Changed in place: a module that was first imported under a stand-in would keep it for good.
    with mock.patch.dict(ACTIONS):
        async with opened(SAMPLES / "six-items") as screen:
            assert screen.text.isascii() and ACTIONS["tag"].keys == ("t", "f2")


def test_every_command_is_in_the_manual():
    page = (DOCS / "commands.md").read_text("utf-8").replace("[open]", "open")
    assert [name for name in cli.workbench.commands if f"`workbench {name} " not in page] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", (DOCS / page).read_text("utf-8")):
        path = (DOCS / page).parent / target if target else DOCS / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [each.lower().replace(" ", "-") for each in headings]
