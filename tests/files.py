"""Small inputs, written into the test's own folder."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from workbench import samples
from workbench.opening import open_run
from workbench.progress import Progress
from workbench.tasks import TASKS

SAMPLES = samples.FOLDER


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_jsonl(name, records):
    return write(name, "".join(json.dumps(record) + "\n" for record in records))


def report(content, name="run.csv", **options):
    return workbench.load(write(name, content), **options).report(resamples=0)


def refusal(content, name="run.csv", **options):
    with pytest.raises(workbench.WorkbenchError) as caught:
        report(content, name, **options)
    return str(caught.value)


def pairs(*examples, **options):
    """A generation run of (reference, hypothesis) pairs."""
    records = [{"reference": reference, "hypothesis": hypothesis} for reference, hypothesis in examples]
    return workbench.load(write_jsonl("pairs.jsonl", records), **options)


def said(result):
    return " ".join(result["warnings"] + result["guesses"])


def selection_of(run=None, data=None, **options):
    """A run opened as the commands open it."""
    return open_run(replace(TASKS.parse(options), run=run), Progress(), data)
