import os
import sys
import threading
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import SAMPLES, said, selection_of, write, write_jsonl
from tests.test_docs import blocks
from tests.tui.driving import opened
from workbench import WorkbenchError
from workbench.features.column_mapping import save_answers
from workbench.progress import Cancelled, Progress

SCORE = "--score", "size=own.py:size"
SIZES = [2 + i % 5 for i in range(40)]


def size(examples):
    return [len(each["hypothesis"].split()) for each in examples]


def rows(extra=0, **changes):
    made = (
        {
            "id": f"e{i}",
            "source": f"die Fähre {i}",
            "reference": f"ferry {i} leaves",
            "hypothesis": f"ferry {i}" + " now" * (words - 2 + extra),
            "team": "long" if words > 4 else "short",
        }
        | changes
        for i, words in enumerate(SIZES)
    )
    return [{key: value for key, value in each.items() if value is not None} for each in made]


def own(body):
    write("own.py", f"import os, sys\ndef size(examples):\n    {body}\n")


@pytest.fixture(autouse=True)
def files():
    write_jsonl("a.jsonl", rows())
    write_jsonl("b.jsonl", rows(extra=2))
    own("return [len(each['hypothesis'].split()) for each in examples]")


def test_a_files_function_is_a_metric_with_an_interval_and_a_signature(command):
    report = command.json("report", "a.jsonl", *SCORE, "--metrics", "size")
    low, high = report["intervals"]["size"]
    assert report["metrics"] == {"size": 4} and 3.4 < low < 3.6 and 4.4 < high < 4.6
    assert "score.size:own.py:size,sha256=" in report["signature"]
    assert command("check", "a.jsonl", *SCORE, "--require", "size>=4").status == 0
    assert command("check", "a.jsonl", *SCORE, "--require", "size>4").status == 1
    assert "size 6.000" in command("show", "a.jsonl", "e4", *SCORE).out


def test_it_is_a_field_for_queries_sorts_histograms_and_exports():
    run = workbench.load("a.jsonl", score={"size": size}, error_when="size>5")
    assert len(run.where("size<3")) == 8 and run.show(sort="-size", top=1)[0]["size"] == 6
    assert sum(each["n"] for each in run.scores("size")["bins"]) == 40
    assert run.errors()["size"].tolist() == [6] * 8
    run.export("all.csv", all=True)
    assert pd.read_csv("all.csv")["size"].tolist() == SIZES


def test_the_function_gets_every_column_as_it_was_written():
    row = {"id": 7, "source": "Hi", "references": ["A b", "C"], "output": "Mail jo@example.org", "turns": 3}
    seen = []
    score = {"seen": lambda examples: seen.extend(examples) or [0]}
    workbench.load(
        write_jsonl("data/run.jsonl", [row | {"file": "x.png"}]),
        score=score,
        col="image=file",
        normalize="lower",
    ).report()
    texts = {"text": "Hi", "references": ["A b", "C"], "hypothesis": "Mail jo@example.org"}
    assert seen == [{"id": "7", "turns": 3, "image": str(Path("data/x.png").absolute()), **texts}]


@pytest.mark.parametrize(
    ("lower", "verdict", "mark"), [((), "b better", "▲"), (("--lower-is-better", "size"), "b worse", "▼")]
)
def test_its_direction_decides_verdicts_rankings_and_slices(command, lower, verdict, mark):
    both = "a.jsonl", "--against", "b.jsonl", *SCORE, *lower, "--metrics", "size"
    assert verdict in command("compare", *both).out
    found = command.json("compare", *both, "--margin", "size=1", "--weights", "size=1")
    assert found["comparisons"][0]["worse" if lower else "better"] == 40
    assert found["ranking"]["runs"][0]["name"] == ("a.jsonl" if lower else "b.jsonl")
    write_jsonl("a.jsonl", rows(id=None) * 2)
    assert (
        f"5.500{mark}"
        in command("slices", "a.jsonl", *SCORE, *lower, "--by", "team", "--metrics", "size").out
    )


def test_two_runs_keep_their_own_functions_under_one_name():
    first = workbench.load("a.jsonl", against="b.jsonl", score={"mine": size})
    doubled = {"mine": lambda examples: 2 * np.array(size(examples))}
    second = workbench.load("a.jsonl", against="b.jsonl", score=doubled, lower_is_better="mine")
    found = [each.compare("mine")["comparisons"][0]["metrics"]["mine"] for each in (first, second)]
    assert [(each["a"], each["verdict"]) for each in found] == [(4, "b is better"), (8, "a is better")]
    with pytest.raises(WorkbenchError, match="no metric mine"):
        workbench.load("a.jsonl").report("mine")


def test_examples_without_a_value_are_left_out_and_counted():
    score = {"size": lambda examples: [n if n > 3 else None if n > 2 else np.nan for n in size(examples)]}
    report = workbench.load("a.jsonl", score=score).report("size")
    assert report["metrics"]["size"] == 5 and "16 examples have no size" in said(report)
    assert (
        workbench.load("a.jsonl", score={"size": lambda _: [None] * 40}).report()["metrics"]["size"] is None
    )


def test_a_run_does_not_win_by_having_no_value_for_the_hard_examples():
    write_jsonl(
        "b.jsonl", [each | {"hypothesis": ""} if each["team"] == "short" else each for each in rows()]
    )
    score = {"size": lambda examples: [n or None for n in size(examples)]}
    found = workbench.load("a.jsonl", against="b.jsonl", score=score, weights="size=1").compare("size")
    difference = found["comparisons"][0]["metrics"]["size"]
    assert (difference["a"], difference["b"], difference["verdict"]) == (
        5.5,
        5.5,
        "no evidence of a difference",
    )
    assert [each["mix"] for each in found["ranking"]["runs"]] == [5.5, 5.5] and "on the 16 examples" in said(
        found
    )


def test_outputs_need_no_references(command):
    write_jsonl("a.jsonl", rows(reference=None))
    write_jsonl("b.jsonl", rows(extra=2, reference=None))
    run = workbench.load("a.jsonl", against="b.jsonl", score={"size": size}, error_when="size<3")
    assert run.report()["metrics"] == {"size": 4} and run.causes()["total"] == 8
    assert run.show(top=1)[0]["size"] == 2 and run.compare()["comparisons"][0]["better"] == 40
    assert command.json("report", "--hyp", write("hyp.txt", "a b\nc d e f\n"), *SCORE)["metrics"] == {
        "size": 3
    }


def test_a_column_of_the_same_name_gives_way():
    shown = workbench.load(write_jsonl("a.jsonl", rows(size=99)), score={"size": size}).show("e0")[0]
    assert (shown["size"], shown["meta.size"]) == (2, 99)


def test_no_name_that_a_run_uses_can_be_taken():
    options = {"against": "b.jsonl", "train": "b.jsonl"}
    used = {
        *selection_of(Path("a.jsonl"), **options).scope.field_names(),
        "accuracy",
        "not",
        "Size",
        "a b",
        "",
    }
    for name in used - {"team"} - {each for each in used if "." in each}:
        with pytest.raises(WorkbenchError, match=r"already a metric or a field|cannot be called"):
            workbench.load("a.jsonl", task="generation", score={name: size})


def test_what_a_file_prints_reaches_neither_stream(capfd):
    own("print('noise'); os.write(1, b'noise'); os.write(2, b'noise'); return [True] * len(examples)")
    assert workbench.load("a.jsonl", score="size=own.py:size").report("size")["metrics"] == {"size": 1}
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("raise ValueError(examples[0])", "own.py, line 3: The score size raised ValueError on a.jsonl."),
        ("return [{}[each['hypothesis']] for each in examples]", "whose examples have: team, id, text"),
        ("sys.exit(examples[0]['text'])", "exited before it was done"),
        ("os._exit(3)", "ended with status 3"),
        ("import no_such_library", "needs the module no_such_library"),
        ("return [1, 2]", "gave 2 values for 40 examples"),
        ("return iter(int, 1)", "gave more values than the 40 examples"),
        ("return [each['hypothesis'] for each in examples]", "type str for example 1"),
        ("return [1e999] * 40", "gave infinity"),
        ("return dict.fromkeys(range(40), 1)", "type dict, and not a list"),
        ("pass", "type NoneType, and not a list"),
        ("return (", "line 3: The score size cannot be read as Python"),
        ("pass\nsize = 1", "needs a function size"),
        ("pass\nopen('weights.bin')", "raised FileNotFoundError as its file was loaded"),
    ],
)
def test_a_failure_names_its_cause_and_quotes_no_example(command, body, cause):
    own(body)
    refusal = command.refusal("report", "a.jsonl", *SCORE, "--metrics", "size")
    assert cause in refusal and "ferry" not in refusal and "Fähre" not in refusal


def test_a_callables_exception_is_not_chained():
    def failing(examples):
        raise ValueError(examples[0])

    with pytest.raises(WorkbenchError, match="raised ValueError") as caught:
        workbench.load("a.jsonl", score={"size": failing}).report("size")
    assert caught.value.__context__ is None and "ferry" not in "".join(
        traceback.format_exception(caught.value)
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("a.jsonl", "--score", "size=absent.py:size"), "absent.py: The score size cannot be read"),
        (("a.jsonl", "--score", "own.py"), "--score takes NAME=FILE.py:FUNCTION"),
        (("a.jsonl", *SCORE, *SCORE), "already a metric or a field size"),
        (("a.jsonl", *SCORE, "--lower-is-better", "sise"), "Did you mean size?"),
        ((SAMPLES / "six-items", *SCORE), "this is a classification run"),
        (("a.jsonl", "--clipscore", "any"), "--col image=COLUMN"),
    ],
)
def test_a_mistake_in_the_options_is_refused(command, words, cause):
    assert cause in command.refusal("report", *words)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("gone.png", "gone.png is not a file"),
        ("", "is not a file"),
        ("http://images.invalid/a.png", "none is fetched"),
    ],
)
def test_clipscore_refuses_an_image_that_is_not_on_disk(command, cell, cause):
    write_jsonl("a.jsonl", rows(file=cell))
    assert cause in command.refusal("report", "a.jsonl", "--col", "image=file", "--clipscore", "any")


def test_a_missing_image_is_named_though_others_have_several_captions(command):
    write("here.png", "")
    write_jsonl(
        "a.jsonl", [{"file": name, "output": "a kite"} for name in ("here.png", "here.png", "gone.png")]
    )
    said = command.refusal("report", "a.jsonl", "--col", "image=file", "--clipscore", "any")
    assert "line 3: The image gone.png is not a file" in said


def test_cancelling_ends_the_files_process():
    own("open('pid', 'w').write(str(os.getpid())); yield 1; import time; time.sleep(60)")

    class Impatient(Progress):
        def step(self, stage, fraction=None):
            if fraction:
                raise Cancelled

    with pytest.raises(Cancelled):
        selection_of(Path("a.jsonl"), score=SCORE[1]).scored.score_ahead("size", Impatient())
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


def test_the_first_line_picks_the_python(command):
    write("python", f'#!/bin/sh\nPICKED=7 exec "{sys.executable}" "$@"\n').chmod(0o755)
    write(
        "own.py", "#!python\nimport os\nsize = lambda examples: [int(os.environ['PICKED'])] * len(examples)"
    )
    assert command.json("report", "a.jsonl", *SCORE, "--metrics", "size")["metrics"] == {"size": 7}
    Path("python").unlink()
    assert "cannot be started" in command.refusal("report", "a.jsonl", *SCORE)


@pytest.mark.parametrize(
    "words", [("sent",), ("a.jsonl", "--against", "sent"), ("a.jsonl", "--train", "sent/run.toml")]
)
def test_a_run_toml_runs_no_code(command, words):
    write("own.py", "open('ran', 'w')")
    write("sent/run.toml", 'predictions = "../b.jsonl"\nScore = "size=own.py:size"')
    refusal = command.refusal("report", *words)
    assert not Path("ran").exists() and "code is never loaded" in refusal


def test_saving_a_run_toml_leaves_the_score_out():
    run = selection_of(Path("a.jsonl"), score="size=own.py:size", lower_is_better="size").workspace.run
    save_answers(run, Path("run.toml"))
    assert "size" not in Path("run.toml").read_text("utf-8")


async def test_the_screen_shows_it_and_scores_each_run_once_off_its_own_thread():
    threads = []

    def counted(examples):
        threads.append(threading.current_thread())
        print("noise")
        return size(examples)

    write_jsonl("b.jsonl", rows(extra=2)[1:])
    async with opened(
        "a.jsonl", against="b.jsonl", score={"size": counted}, lower_is_better="size"
    ) as screen:
        await screen.press("E")
        assert "4.000" in screen.header and "size" in screen.line("b.size") and "size 6.000" in screen.text
        await screen.press("I", "j", "j", "i")
        assert "lower" in screen.line("better") and "Whatever your function rewards" in screen.text
        await screen.press("escape", "L", "m")
        assert "in size" in screen.line("b − a")
        await screen.press("H")
        await screen.answer("f", "size")
        await screen.press("]")
        assert screen.main.session.wanted.settings.error_when.startswith("size>")
        await screen.press("R")
        assert "Reloaded" in screen.text and len(threads) == 2
        write_jsonl("a.jsonl", rows(extra=1))
        await screen.press("R")
        assert "5.000" in screen.header and len(threads) == 3
    assert threading.current_thread() not in threads


def test_the_manuals_first_example_runs(command):
    write("brevity.py", blocks("own-metrics.md", "python")[0])
    words = blocks("own-metrics.md", "sh")[0].splitlines()[1].replace("'", "").split()[1:]
    write("ref.txt", "a b\nc d\n")
    write("hyp.txt", "a b\nc\n")
    assert command(*words).status == 0
