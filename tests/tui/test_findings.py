import pytest

import workbench
from tests.features.checks.test_findings import RUN, TRAIN
from tests.features.compare.test_comparison import NEW, OLD, texts
from tests.files import SAMPLES, write
from tests.tui.driving import opened
from workbench.progress import Progress

TICKETS = SAMPLES / "tickets"


@pytest.mark.slow
async def test_a_found_slice_opens_and_any_field_can_be_sliced_by():
    async with opened(TICKETS) as screen:
        await screen.press("L")
        assert screen.text.index("┃ gold is feature") < screen.text.index("┃ language is de")
        await screen.answer("f", "chann")
        assert screen.line("┃ channel is web")
        await screen.press("enter")
        assert screen.line("┗ channel=")


async def test_long_work_shows_its_progress_and_can_be_stopped(monkeypatch):
    stopped = []

    def endless(selection, units, redactor, names, progress: Progress):
        stopped.append(progress)
        progress.step("Searching", 0.5)
        progress.pause(60)

    monkeypatch.setattr("workbench.tui.views.slices.weak_slices", endless)
    async with opened(SAMPLES / "six-items") as screen:
        await screen.app.press("L")
        await screen.until("50%", settle=False)
        await screen.press("escape")
        assert stopped[0].cancelled and "Stopped" in screen.text


@pytest.mark.slow
async def test_one_key_accepts_a_suggested_label():
    async with opened(TICKETS) as screen:
        await screen.press("C", "m", "m", "+")
        assert "┃ corrected" in screen.text
    first = workbench.load(TICKETS).suspects(1)["suspects"][0]
    assert first["corrected_gold"] == first["suggested"]


async def test_the_detail_pane_shows_the_leaked_pair_and_the_neighbours():
    async with opened(write("run.csv", RUN), size=(80, 40), train=write("train.csv", TRAIN)) as screen:
        assert "leaks" in [each.kind for each in screen.main.session.later_advice]
        await screen.answer("/", "leak=near")
        await screen.press("E")
        assert all(
            words in screen.text
            for words in ("near copy of training example 3", "gold there pay", "unseen orderd")
        )
        assert screen.line("train where").index("ordered") == screen.line("here  where").index("orderd")


async def test_a_comparison_opens_on_its_verdict_and_its_matrix_opens():
    async with opened(write("old.csv", OLD), against=write("new.csv", NEW)) as screen:
        assert "fixes 2 and breaks 1" in screen.text and "no evidence of a difference" in screen.text
        await screen.press("m", "enter")
        assert sorted(screen.listed) == ["2", "4"] and "b.pred" in screen.text
        await screen.press("escape", "m", "m", "enter")
        assert screen.listed == ["2"]


async def test_both_outputs_stand_under_the_one_reference_and_any_run_can_be_b():
    outputs = ["the big phantom limb hurts", "x", "x"], ["the limb hurt", "x", "x"], ["x", "x", "x"]
    async with opened(**texts(*outputs)) as screen:
        assert screen.line("┏ m ranking")
        await screen.press("j", "enter")
        assert "b is sys1.txt" in screen.text
        await screen.answer("/", "id=1")
        await screen.press("E")
        rows = [screen.line(f"│ {name} ").split()[2:-1] for name in ("ref", "a  ", "b  ")]
        assert rows == [
            ["the", "···", "phantom", "limb", "hurts"],
            ["the", "big", "phantom", "limb", "hurts"],
            ["the", "···", "limb", "hurt"],
        ]
