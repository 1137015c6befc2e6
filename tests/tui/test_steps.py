"""Threshold steps, and keys that are held down."""

import threading
import time

import numpy as np
import pytest

from tests.files import SAMPLES, write
from tests.tui.driving import opened
from workbench.core.sorted_selection import CutSelection
from workbench.features.scores import histogram
from workbench.tui.session import Session


def scored_run(classes):
    random = np.random.default_rng(classes)
    probs = random.multinomial(20, np.full(classes, 1 / classes), 300) / 20
    gold = np.where(random.random(300) < 0.7, probs.argmax(axis=1), random.integers(classes, size=300))
    rows = (
        ",".join(map(str, [f"text {i}", "en" if i % 3 else "de", gold[i], *probs[i]])) for i in range(300)
    )
    return write(
        "run.csv", "\n".join([f"text,lang,gold,{','.join(f'prob_{i}' for i in range(classes))}", *rows])
    )


async def hold(screen, key, times):
    """The repeats have all arrived before the first is handled."""
    typed_at = time.monotonic() - 1
    for _ in range(times):
        await screen.app.press(key, typed_at)


def gated(monkeypatch, owner, name):
    """Calls of a function wait until the event is set. Their arguments are listed."""
    gate, calls, real = threading.Event(), [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: (calls.append(given), gate.wait(), real(*given))[-1])
    return gate, calls


@pytest.mark.parametrize(
    ("classes", "keys"), [(2, "]]{H}"), pytest.param(3, "}}}}]c]E[H]", marks=pytest.mark.slow)]
)
async def test_the_screen_after_each_step_is_the_same_without_sorted_scores(classes, keys, monkeypatch):
    async def screens():
        found = []
        async with opened(scored_run(classes), (120, 40), where="lang=en") as screen:
            for key in keys:
                await screen.press(key)
                await screen.settle(but=())
                found.append(screen.text)
            return found, isinstance(screen.main.session.selection, CutSelection)

    monkeypatch.setattr("workbench.tui.last_rule.LastRule.offer", lambda self: None)
    quick, is_cut = await screens()
    monkeypatch.setattr("workbench.tui.sorter.Sorter.keep_up", lambda self: None)
    assert is_cut and await screens() == (quick, False)


async def test_the_steps_of_a_held_key_are_worked_out_together_and_none_is_lost(monkeypatch):
    async with opened(scored_run(2)) as screen:
        await hold(screen, "]", 1)
        gate, calls = gated(monkeypatch, Session, "scene_for")
        await hold(screen, "]", 20)
        gate.set()
        await screen.settle()
        assert "0.71 (was 0.50)" in screen.header
        assert [state.settings.threshold for _, state in calls] == [0.52, 0.71]


async def test_the_key_after_a_held_one_meets_the_last_step():
    async with opened(scored_run(2)) as screen:
        await hold(screen, "]", 20)
        await screen.app.press("enter")
        await screen.settle()
        assert screen.main.view.ACTION == "examples" and "0.70 (was 0.50)" in screen.header


async def test_a_held_cursor_key_ends_on_its_example_with_that_in_the_detail():
    async with opened(scored_run(2)) as screen:
        await screen.press("E")
        await hold(screen, "j", 30)
        await screen.settle()
        assert screen.current == screen.listed[30] == screen.main.examples.detail.example.id
        assert "31 of 300" in screen.text and "working" not in screen.text


async def test_no_step_of_a_cut_off_is_lost_while_an_earlier_one_is_worked_out(monkeypatch):
    async with opened(SAMPLES / "speech", error_when="wer>0.2") as screen:
        gate, _ = gated(monkeypatch, histogram, "values_of")
        await hold(screen, "]", 10)
        gate.set()
        await screen.settle()
        assert "wer>0.3" in screen.header


async def test_a_cell_of_weights_that_no_example_has_entered_or_left_shows_no_change():
    weights = np.random.default_rng(0).random(200)
    rows = "".join(f"{i % 2},{0.9 - i / 1000 if i % 4 else 0.1},{each}\n" for i, each in enumerate(weights))
    async with opened(write("run.csv", "gold,score,w\n" + rows), col=["weight=w"]) as screen:
        await screen.press("]")
        assert isinstance(screen.main.session.selection, CutSelection)
        assert screen.text.count("(was") == 1 and not {"▲", "▼", "+", "−"} & set(screen.text)


async def test_the_warnings_of_a_large_run_follow_the_threshold(monkeypatch):
    monkeypatch.setattr("workbench.features.causes.search._UNASKED", 10)
    async with opened(scored_run(2)) as screen:
        await screen.answer("=", "1")
        assert "! Always answering" in screen.header
        await screen.press("0")
        assert "! Always answering" not in screen.header
