import threading

import pytest

from tests.files import write_jsonl
from tests.tui.driving import opened
from workbench.errors import WorkbenchError
from workbench.tasks.generation import lenses


def run(*examples):
    return write_jsonl("run.jsonl", [{"reference": ref, "hypothesis": hyp} for ref, hyp in examples])


def transcript():
    words = [f"word{chr(97 + i % 26)}{chr(97 + i % 23)}" for i in range(20_000)]
    heard = [{3: "first", 9_000: "middle", 19_990: "last"}.get(i, word) for i, word in enumerate(words)]
    return run((" ".join(words), " ".join(heard)))


def reversed_in(screen, label):
    """The text in reverse video on the pane's lines that have this label."""
    strips = (
        strip for strip in screen.app.screen._compositor.render_strips() if strip.text[2:].startswith(label)
    )
    return " ".join(each.text for strip in strips for each in strip if each.style.reverse).split()


async def test_one_key_goes_round_the_lenses():
    async with opened(run(("the front desk", "a front disk"))) as screen:
        for name in ("WER", "BLEU", "CER", "ROUGE", "METEOR", "WER"):
            assert f"[{name}]" in screen.text and f"│ {name}" in screen.text
            await screen.press("v")


async def test_the_marks_on_screen_add_up_to_the_counts_beside_them():
    example = "please call the front desk before noon", "please please call front disk before noon uh"
    async with opened(run(example)) as screen:
        shown = screen.main.view.examples.current.scores
        marks = screen.line("│ edit")
        assert [marks.count(each) for each in "SDI"] == [
            shown[n] for n in ("substitutions", "deletions", "insertions")
        ]
        await screen.press("v")
        for order in "1234":
            marks = screen.line(f"│ {order}-gram").split()[2:-1]
            assert f"{order}-gram {marks.count('✓')}/{len(marks)}" in screen.line("│ BLEU")


@pytest.mark.slow
async def test_keys_go_from_error_to_error_in_a_long_transcript():
    async with opened(transcript()) as screen:
        for key, word, place in [(".", "first", 1), (".", "middle", 2), (".", "last", 3), (",", "middle", 2)]:
            await screen.press(key)
            assert word in "".join(line for line in screen.lines if "│ hyp" in line)
            assert f"error {place} of 3" in screen.text and reversed_in(screen, "edit") == ["S"]


@pytest.mark.slow
async def test_after_scrolling_the_next_error_is_the_next_from_there():
    async with opened(transcript()) as screen:
        await screen.press("tab", "pagedown", "pagedown", ".")
        assert "error 2 of 3" in screen.text
        await screen.press("G", "pageup", "pageup", ",")
        assert "error 2 of 3" in screen.text


async def test_a_phrase_that_is_pointed_at_is_marked_in_each_example_until_it_is_dropped():
    filler = "so on " * 200
    path = run(
        (f"x y z {filler} for ever more", f"{filler} forever more"), ("for ever and ever", "forever and ever")
    )
    async with opened(path) as screen:
        await screen.press("v")
        examples = screen.main.view.examples

        def point_at(*phrases):
            screen.main.session.pointers = {"": phrases}
            examples.forget(None)
            examples.show(screen.main.session.selection)

        point_at("for ever", "forever")
        for key in ("down", "up"):
            await screen.settle()
            assert reversed_in(screen, "ref") == ["for", "ever"] and "forever" in reversed_in(screen, "hyp")
            await screen.press(key)
        point_at("y", "")
        await screen.settle()
        assert reversed_in(screen, "ref") == ["y"]
        point_at(None, "forever more")
        await screen.settle()
        assert reversed_in(screen, "hyp")[-1] == "more"
        point_at()
        await screen.settle()
        assert reversed_in(screen, "hyp") == []


async def test_the_surprisal_under_the_cursor_is_spelt_out():
    path = write_jsonl("run.jsonl", [{"text": "it was brillig then", "logprobs": [-1, -0.5, -12, -2]}])
    async with opened(path) as screen:
        assert "it surprisal 1.00 nats, probability 0.37" in screen.text
        await screen.press(".")
        assert "brillig surprisal 12.00 nats" in screen.text
        await screen.press("tab", "right", "right")
        assert "then surprisal 2.00 nats" in screen.text


async def test_a_slow_lens_holds_up_no_key_and_says_why_it_failed(monkeypatch):
    loaded = threading.Event()

    def figure(scored, example):
        loaded.wait()
        raise WorkbenchError("The model is missing.")

    monkeypatch.setitem(lenses.LENSES, "BLEU", lenses.Lens(figure))
    async with opened(run(("a b", "a c"))) as screen:
        await screen.pilot.press("v")
        await screen.pilot.pause()
        assert "working…" in screen.text
        await screen.press("v")
        assert "│ CER" in screen.text
        loaded.set()
        await screen.press(*"vvvv")
        assert "The model is missing." in screen.text
