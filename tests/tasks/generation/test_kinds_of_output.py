import pandas as pd
import pytest
import sacrebleu

import workbench
from tests.files import SAMPLES, pairs, write_jsonl
from tests.tui.driving import opened

ENGLISH, GERMAN = (
    (SAMPLES / "translation" / name).read_text("utf-8").splitlines()[:40]
    for name in ("source.en", "reference.de")
)
ARTICLE = (
    "The council met on Monday and agreed to repair the old harbour bridge before the winter storms. "
    "The work will cost 2.5 million and take twenty five weeks, during which a ferry will carry people across."
)
GIST = "Council agrees on costly repairs for harbour bridge"


def run_of(**columns):
    return workbench.load(pd.DataFrame(columns), task="generation")


def kind_of(**columns):
    return run_of(**columns).report(metrics="exact_match", resamples=0)["outputs"]


def test_sources_of_like_length_in_another_language_make_a_translation():
    outputs = [" ".join(each.split()[1:]) for each in GERMAN]
    report = run_of(source=ENGLISH, reference=GERMAN, hypothesis=outputs).report(resamples=0)
    assert (report["outputs"], report["headline"]) == ("translation", ["bleu", "chrf"])
    assert report["metrics"]["chrf"] == pytest.approx(sacrebleu.corpus_chrf(outputs, [GERMAN]).score / 100)
    assert {"wer", "rougeL", "cider"} <= set(report["metrics"])


def test_long_sources_in_the_same_language_make_a_summary():
    assert kind_of(source=[ARTICLE] * 9, reference=[GIST] * 9, hypothesis=[GIST] * 9) == "summary"
    assert (
        kind_of(source=[ARTICLE] * 9, reference=[[GIST, "Repairs"]] * 9, hypothesis=[GIST] * 9) == "summary"
    )


def test_audio_paths_make_speech_unless_the_outputs_are_free_to_differ():
    audio = [f"clips/{i}.WAV" for i in range(40)]
    assert kind_of(file=audio, reference=ENGLISH, hypothesis=ENGLISH) == "speech"
    assert kind_of(file=audio, reference=ENGLISH, hypothesis=ENGLISH[::-1]) == "text"
    assert kind_of(file=audio, source=ENGLISH, reference=GERMAN, hypothesis=GERMAN) == "translation"


@pytest.mark.parametrize(
    ("sources", "references"),
    [
        (ENGLISH, [each.lower() for each in ENGLISH]),  # corrections
        (ENGLISH, ENGLISH[::-1]),  # replies
        (ENGLISH[:3], GERMAN[:3]),
        ([f"{ARTICLE} What was agreed?"] * 9, [GIST] * 9),
        ([ARTICLE] * 9, ["to repair the old harbour bridge"] * 9),
    ],
)
def test_what_is_in_doubt_stays_text(sources, references):
    assert kind_of(source=sources, reference=references, hypothesis=references) == "text"


def test_speech_prints_its_own_metrics_and_json_has_them_all(command):
    printed = command("report", SAMPLES / "speech", "--resamples", "0").out
    assert "CER" in printed and "ROUGE" not in printed
    report = command.json("report", SAMPLES / "speech", "--resamples", "0")
    assert report["headline"] == ["wer", "cer"] and "rougeL" in report["metrics"]


async def test_a_translation_opens_on_its_lowest_chrf_with_the_source_first():
    async with opened(SAMPLES / "translation") as screen:
        assert "lowest chrF first" in screen.text and "BLEU  chrF" in screen.text
        assert screen.text.index("src ") < screen.text.index("ref ")
        worst = screen.current
        await screen.press("S")
        assert screen.listed[-1] == worst


SUMMARIES = {
    "": "empty",
    "news news news news news news news": "looping",
    "during which a ferry will carry people across": "lifted",
    "Officials will spend 7 million over the summer": "number-invented",
    "Officials will spend 2,500,000 over 25 weeks": "unexplained",
    "Works ahead": "too-short",
    "Officials say that a lot of money is going to be spent, "
    "and that it may take a very long while yet again": "too-long",
}


def summaries():
    rows = [
        {"source": ARTICLE, "reference": GIST, "hypothesis": each}
        for each in [*SUMMARIES, "Council to repair harbour bridge"]
    ]
    return write_jsonl("run.jsonl", rows)


def test_a_summary_is_an_error_by_its_rouge_and_has_one_cause(command):
    shown = command.json("show", summaries(), "--sort", "id", "--top", "9")["examples"]
    assert [each["is_error"] for each in shown] == [each["rougeL"] < 0.2 for each in shown]
    assert [each["cause"] for each in shown] == [*SUMMARIES.values(), ""]
    assert shown[-1]["edits"] > 0
    found = command.json("causes", "run.jsonl")
    assert (found["unit"], found["total"]) == ("errors", 7)
    assert next(each["gain"] for each in found["causes"] if each["kind"] == "empty") == pytest.approx(1 / 8)


async def test_the_rule_for_summaries_shows_and_moves():
    async with opened(summaries()) as screen:
        assert "error when rougeL<0.2" in screen.text and "[ROUGE]" in screen.text
        await screen.press("]")
        assert "error when rougeL<0.21" in screen.text
        await screen.answer("=", "0.9")
        assert "8 errors" in screen.text


def test_summaries_without_a_source_say_what_was_not_looked_for():
    run = pairs((GIST, ""), (GIST, GIST), outputs="summary")
    assert run.report(resamples=0)["headline"][0] == "rougeL" and "--src" in run.causes()["notes"][0]


def test_the_json_of_speech_keeps_the_tables_that_its_screen_leaves_out():
    run = workbench.load(SAMPLES / "speech", against=SAMPLES / "speech")
    assert {"missed", "extra"} <= set(run.compare(resamples=0)["comparisons"][0])
    assert {"over_produced", "under_produced"} <= set(run.confusions())
