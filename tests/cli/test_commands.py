import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from tests.files import SAMPLES, write
from workbench import cli, samples

RUN = "id,text,gold,pred\na,[/INST] mail jo@example.com,x,y\nb,fine \x1b[31m,x,x\nc,[noise] odd,y,x\n"


@pytest.fixture(autouse=True)
def run_file():
    write("run.csv", RUN)


@pytest.mark.parametrize("name", samples.descriptions())
def test_each_sample_reports_and_says_how_it_was_made(command, name):
    result = command.json("report", SAMPLES / name)
    assert result["schema"] == 1 and result["error_ids"] and result["card"]["made"]
    assert "signature" in command("report", SAMPLES / name).out


def test_the_api_returns_what_json_prints(command):
    assert workbench.load("run.csv", where="gold=x").report() == command.json(
        "report", "run.csv", "--where", "gold=x"
    )


def test_metrics_limits_what_is_computed(command):
    assert list(command.json("report", "run.csv", "--metrics", "macro_f1,accuracy")["metrics"]) == [
        "macro_f1",
        "accuracy",
    ]
    assert "Did you mean macro_f1?" in command.refusal("report", "run.csv", "--metrics", "macrof1")


def test_show_prints_text_as_text_redacted_unless_raw(command):
    out = command("show", "run.csv").out
    assert "[/INST] mail [EMAIL_1]" in out and "[noise]" in out and "\x1b" not in out
    assert "jo@example.com" in command("show", "run.csv", "a", "--raw").out


def test_show_takes_ids_or_a_query_with_a_sort(command):
    def ids(*args):
        return [example["id"] for example in command.json("show", "run.csv", *args)["examples"]]

    assert ids("c", "a") == ["c", "a"]
    assert ids("--where", "is:error", "--sort", "-id", "--top", "1") == ["c"]
    assert "ID zz" in command.refusal("show", "run.csv", "zz")


def test_with_side_files_the_first_word_is_an_id_unless_it_is_a_path(command):
    sides = ["--ref", write("ref.txt", "ring the desk\n"), "--hyp", write("hyp.txt", "the disk\n")]
    (example,) = command.json("show", *sides, "1")["examples"]
    assert [(step["op"], step["ref"], step["hyp"]) for step in example["alignment"]] == [
        ("del", "ring", None),
        ("match", "the", "the"),
        ("sub", "desk", "disk"),
    ]
    write("1", "a file that has the ID's name")
    assert command.json("show", *sides, "--id", "1")["examples"] == [example]


def test_tag_then_count_then_export(command):
    assert command.json("tag", "run.csv", "--where", "is:error", "--add", "odd")["changed"] == 2
    assert command("tag", "run.csv", "c", "--remove", "odd", "--note", "hm").status == 0
    assert command.json("tags", "run.csv")["tags"]["odd"]["count"] == 1
    assert command.json("export", "run.csv", "-o", "out.jsonl")["rows"] == 2
    rows = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert [(row["tags"], row["note"]) for row in rows] == [(["odd"], ""), ([], "hm")]


def test_tag_changes_nothing_unless_every_id_is_known_and_some_are_named(command):
    command.refusal("tag", "run.csv", "a", "zz", "--add", "odd")
    command.refusal("tag", "run.csv", "--add", "odd")
    assert command.json("tags", "run.csv")["tags"] == {}


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["run.csv"], "report"),
        (["demo", "tikets"], "Did you mean tickets?"),
        (["reprot", "run.csv"], "Did you mean report?"),
        (["report"], "No run was named"),
        (["report", "absent.csv"], "absent.csv: There is no such file"),
        (["report", "run.csv", "--threshold", "high"], "--threshold takes"),
        (["report", "run.csv", "--nope"], "--nope"),
        (["export", "run.csv", "-o", "out.doc"], ".csv"),
    ],
)
def test_bad_usage_exits_2_with_a_remedy(command, args, words):
    assert words in command.refusal(*args)


def test_a_bug_exits_70_and_shows_no_text(command, monkeypatch):
    def broken(*args, **options):
        raise KeyError("a private sentence")

    monkeypatch.setattr("workbench.features.report.page.report", broken)
    done = command("report", "run.csv")
    assert done.status == 70 and "KeyError" in done.err and "private" not in done.err


def test_the_first_frame_needs_no_heavy_import():
    script = (
        "import sys, workbench.cli, workbench.tui; print(*{'pandas', 'pyarrow', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_a_report_imports_neither_scikit_learn_nor_textual():
    script = "import sys, workbench; workbench.load('run.csv').report(); "
    script += "print(*{'sklearn', 'nltk', 'textual'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


@pytest.mark.parametrize(
    ("words", "offer"),
    [
        ("workbench rep", "plain,report"),
        ("workbench report --thr", "plain,--threshold"),
        ("workbench pred", "file,pred"),
    ],
)
def test_the_shell_completes_commands_options_and_files(command, words, offer):
    assert "_WORKBENCH_COMPLETE=zsh_complete" in command("completion", "zsh").out
    env = os.environ | {
        "_WORKBENCH_COMPLETE": "bash_complete",
        "COMP_WORDS": words,
        "COMP_CWORD": str(words.count(" ")),
    }
    assert subprocess.run(
        [sys.executable, "-m", "workbench"], env=env, capture_output=True, text=True
    ).stdout.split() == [offer]


def test_every_command_has_an_example_in_its_help(command):
    for name in cli.workbench.commands:
        assert command(name, "--help").out.count("workbench ") > 1, name
    assert re.search(r"\d+\.\d+", command("--version").out)


def test_a_report_can_be_ascii(command):
    assert command("report", SAMPLES / "six-items", "--ascii").out.isascii()


@pytest.mark.parametrize(
    "words",
    [
        ["leaks", SAMPLES / "tickets"],
        pytest.param(
            ["compare", SAMPLES / "speech", "--against", "other.jsonl", "--resamples", 10],
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_process_of_its_own_in_which_arrow_does_without_pandas_gives_the_same(command, words):
    write(
        "other.jsonl",
        (SAMPLES / "speech" / "predictions.jsonl")
        .read_text("utf-8")
        .replace('"hypothesis": "', '"hypothesis": "um '),
    )
    printed = subprocess.run(
        [sys.executable, "-m", "workbench", *map(str, words), "--json"], capture_output=True, text=True
    )
    assert json.loads(printed.stdout) == command.json(*words)


def test_a_metric_that_needs_scores_says_why_they_are_not_used(command):
    run = write("gaps.csv", "gold,pred,prob_x,prob_y\nx,x,,0.2\ny,y,0.1,0.9\n")
    assert "1 row lacks one" in command.refusal("report", run, "--metrics", "log_loss")
