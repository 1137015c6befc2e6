"""Marks that change a number or a negation are never taken for formatting."""

from dataclasses import replace

import pytest

from tests.files import pairs
from workbench.core.selection import Selection
from workbench.features.checks.findings import task_findings
from workbench.progress import Progress

CHANGED = [
    ("add 1.5 cups", "add 15 cups"),
    ("at -5 now", "at 5 now"),
    ("1,5 kg", "15 kg"),
    ("by 3:30", "by 330"),
]
SAME = [
    ("we have 1,200.", "we have 1200"),
    ("in 1990, yes", "in 1990 yes"),
    ("COVID-19 ward", "COVID19 ward"),
]


def ids(run, query):
    return sorted(int(each["id"]) for each in run.where(query).show())


def test_a_changed_number_is_no_formatting():
    run = pairs(*CHANGED, ("rooms 1 5", "rooms 15"), *SAME)
    assert ids(run, "is:formatting") == ids(run, "is:partly-formatting") == [6, 7, 8]
    found = run.confusions()["formatting"]
    assert (found["edits"], found["punctuation"], found["spacing"]) == (9, 3, 0)


def test_a_normaliser_that_hides_a_changed_number_gets_a_warning_with_a_query():
    run = pairs(
        *CHANGED, *SAME, ("add 2 cups", "add 3 cups"), (["1.5 kg", "15 kg"], "15 kg"), normalize="punct"
    )
    warning = "--normalize punct hides a change of number in 4 examples: see is:number-hidden."
    assert run.report(resamples=0)["warnings"] == run.confusions()["warnings"] == [warning]
    assert ids(run, "is:number-hidden") == [1, 2, 3, 4]


@pytest.mark.parametrize("steps", ["none", "lower", "english"])
def test_a_number_that_is_only_written_another_way_gets_no_warning(steps):
    run = pairs(("add 1.5 cups", "add 15 cups"), ("ten hens", "10 hens"), *SAME, normalize=steps)
    assert not run.report(resamples=0)["warnings"]


def test_switching_the_normaliser_on_later_brings_a_finding():
    before = pairs(*CHANGED)._select()
    settings = before.task.with_steps(before.state.settings, ["punct"])
    after = Selection(before.workspace, replace(before.state, settings=settings))
    found = [[each.query for each in task_findings("quick", side, Progress())] for side in (before, after)]
    assert found == [[], ["is:number-hidden"]]


@pytest.mark.parametrize("steps", ["none", "punct", "english"])
def test_a_negation_is_one_however_its_apostrophe_is_written(steps):
    spellings = ["don't", "don’t", "donʼt", "don‘t", "dont", "do not", "do n't"]
    same = [(f"I {a} go", f"I {b} go") for a in spellings for b in spellings]
    run = pairs(("I don’t go", "I do go"), ("I want it", "I can’t want it"), *same, normalize=steps)
    assert (ids(run, "is:negation-lost"), ids(run, "is:negation-added")) == ([1], [2])
