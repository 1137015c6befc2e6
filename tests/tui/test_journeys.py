import csv
from pathlib import Path

import pytest

import workbench
from tests.files import SAMPLES
from tests.tui.driving import opened


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_drill_down_tag_move_the_threshold_export_and_reopen(size):
    async with opened(SAMPLES / "tickets", size) as screen:
        await screen.press("enter")
        assert "11 examples of refund taken for billing" in screen.text
        tagged = screen.listed[:3]
        await screen.answer("t", "two intents")
        await screen.press("j", "1", "j", "1", "escape")
        await screen.answer("=", "0.3")
        assert "confidence floor 0.30 (was off)" in screen.text
        await screen.answer("ctrl+e", "out.csv")
        await screen.press("q")

    rows = list(csv.DictReader(Path("out.csv").open(encoding="utf-8")))  # noqa: SIM115
    assert [row["id"] for row in rows] == workbench.load(SAMPLES / "tickets", threshold=0.3).report()[
        "error_ids"
    ]
    assert sorted(row["id"] for row in rows if row["tags"] == "two intents") == sorted(tagged)

    async with opened(SAMPLES / "tickets", size) as screen:
        await screen.answer("/", "is:tagged")
        await screen.press(">")
        assert screen.listed == tagged
        assert "two intents" in screen.line(f"✗ {tagged[0]}")


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_read_the_worst_translations_alignment_then_its_bleu_matches(size):
    run = workbench.load(SAMPLES / "translation")
    (worst,), metrics = run.show(top=1), run.report()["metrics"]
    async with opened(SAMPLES / "translation", size) as screen:
        assert all(f"{100 * metrics[name]:.1f}" in screen.header for name in ("bleu", "chrf"))
        assert screen.current == worst["id"]
        assert (
            f"{worst['substitutions']} sub, {worst['deletions']} del, {worst['insertions']} ins"
            in screen.text
        )
        y = next(y for y, line in enumerate(screen.lines) if "│ ref " in line)
        first = next(step for step in worst["alignment"] if step["op"] == "sub")
        column = screen.lines[y].rindex(f" {first['ref']} ") + 1
        assert screen.lines[y + 1][column:].startswith(first["hyp"]) and screen.lines[y + 2][column] == "S"
        await screen.press("v")
        assert f"1-gram {worst['bleu_matched'][0]}/{worst['bleu_produced'][0]}" in screen.text
        assert f"brevity penalty {worst['brevity_penalty']:.2f}" in screen.text
