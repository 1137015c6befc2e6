from pathlib import Path

import pytest

import workbench
from tests.features.causes.runs import damaged
from tests.files import write
from tests.tui.driving import opened


@pytest.fixture
def run():
    return {"run": damaged()[0].saved(), "train": "train.csv"}


async def test_a_run_opens_on_its_matrix_with_the_leading_cause_in_the_header(run):
    async with opened(**run) as screen:
        await screen.until("top cause")
        assert "Few training examples: fern · 28% of errors" in screen.header and "gold ↓" in screen.text
        await screen.answer("/", "channel=fax")
        await screen.press("C")
        assert "12" in screen.line("Weak slice: channel is fax")


async def test_the_header_claims_no_cause_for_a_moved_threshold_until_it_is_asked_for(run):
    async with opened(**run) as screen:
        await screen.until("top cause")
        await screen.answer("=", "0.99")
        assert "C finds where the errors come from" in screen.header
        assert not screen.app.background.is_busy("causes")
        await screen.press("C", "M")
        await screen.until("top cause: Confidence floor")


async def test_a_large_run_waits_to_be_asked(run, monkeypatch):
    monkeypatch.setattr("workbench.features.causes.search._UNASKED", 100)
    async with opened(**run) as screen:
        assert "C finds where the errors come from" in screen.header
        await screen.press("C")
        await screen.press("M")
        await screen.until("top cause")


async def test_a_cause_opens_its_examples_with_their_evidence_and_a_key_overrules_it(run):
    async with opened(**run) as screen:
        await screen.press("C")
        assert "+.067" in screen.line("┃ Few training examples") and "Collect more examples" in screen.text
        await screen.press("enter")
        assert len(screen.listed) == 20 and "fern has 3 training examples" in screen.line("cause thin-class")
        await screen.answer("V", "unexplained")
        assert len(screen.listed) == 19
        await screen.press("escape")
        assert "+.063" in screen.line("┃ Few training examples")
        await screen.press("u")
        assert "+.067" in screen.line("┃ Few training examples")


async def test_warnings_and_what_is_missing_go_beneath_the_causes(run):
    async with opened(run["run"], size=(100, 40)) as screen:
        await screen.press("C")
        places = [screen.text.index(each) for each in ("┃ Unexplained", "┃ ! ", "┃ --train FILE would find")]
        assert places == sorted(places)


async def test_suspect_labels_are_accepted_rejected_or_dropped(run):
    async with opened(**run) as screen:
        await screen.press("C", "m", "m", "+", "-", "d")
        assert all(f"┃ {each}" in screen.text for each in ("corrected", "kept", "dropped"))
    again = workbench.load(run["run"], train="train.csv")
    assert [len(again.where(each)) for each in ("is:corrected", "is:dropped", "cause=label-error")] == [
        1,
        1,
        2,
    ]


async def test_a_key_writes_the_memo(run):
    async with opened(**run) as screen:
        await screen.press("C", "o", "enter")
        await screen.until("Wrote the memo")
    assert "## Next steps" in Path("memo.md").read_text("utf-8")


async def test_a_key_that_the_config_gave_to_checks_opens_causes(run, monkeypatch):
    monkeypatch.setenv("WORKBENCH_CONFIG", str(write("config.toml", '[keys]\nchecks = "f5"\n')))
    async with opened(**run) as screen:
        await screen.press("f5")
        assert "where the 71 errors come from" in screen.text


async def test_suggestions_are_accepted_or_rejected_one_by_one(run):
    workbench.load(run["run"]).tag("e250", "e251", add="plants")
    async with opened(**run) as screen:
        await screen.answer("~", "plants")
        offered = []
        for key in "+-":
            offered.append(screen.main.view.key_here)
            await screen.press(key)
        assert all(int(name[1:]) >= 250 for name in offered)
        assert not {row.key for row in screen.main.view.pane.table.rows} & set(offered)
    assert {each["id"] for each in workbench.load(run["run"]).where("tag=plants").show()} == {
        "e250",
        "e251",
        offered[0],
    }
