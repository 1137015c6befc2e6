import subprocess
import sys

import numpy as np
import pytest

from tests.files import SAMPLES, pairs
from workbench import WorkbenchError
from workbench.core.query.completion import completions
from workbench.progress import Cancelled, Progress
from workbench.tasks.generation import parallel
from workbench.tasks.generation.metrics import encoder, wordnet

CAPTIONS = [
    ("a green boat by a pier", "a green boat"),
    (["two dogs on grass", "dogs at play"], "two dogs at play"),
    ("a man on a ladder", "a man up a tree"),
    ("snow on a fence", "a fence"),
    ("a red kite", "a red kite"),
]


def scored_of(*examples):
    return pairs(*examples)._select().scored


def test_cider_keeps_the_whole_runs_idf_for_one_row_and_under_a_filter():
    whole = scored_of(*CAPTIONS).score("cider")[4]
    assert scored_of(*CAPTIONS).score("cider", np.array([4])) == whole > 0
    assert pairs(*CAPTIONS).where("id=5").report(["cider"])["metrics"]["cider"] == whole


def test_cider_of_a_single_example_is_undefined():
    assert pairs(CAPTIONS[4]).report()["metrics"]["cider"] is None


class Watched(Progress):
    def __init__(self, stop_at=2):
        self.fractions, self.stop_at = [], stop_at

    def step(self, stage, fraction=None):
        self.fractions.append(fraction)
        self.cancelled = fraction >= self.stop_at
        super().step(stage, fraction)


def test_a_family_is_scored_in_blocks_with_progress_and_can_be_cancelled(monkeypatch):
    at_once = scored_of(*CAPTIONS).counts("rouge")
    monkeypatch.setitem(parallel.FAMILIES, "rouge", parallel._in_blocks(parallel._rouge, 2))
    scored = scored_of(*CAPTIONS)
    with pytest.raises(Cancelled):
        scored.score_ahead("rouge1", Watched(stop_at=0.5))
    assert not scored.parallel.is_scored("rouge")
    scored.score_ahead("rouge1", progress := Watched())
    assert sorted(set(progress.fractions)) == [0, 0.4, 0.8, 1]
    assert scored.parallel.is_scored("rouge") and (scored.counts("rouge") == at_once).all()


def test_completing_a_query_scores_nothing():
    selection = pairs(*CAPTIONS)._select()
    completions("cider>", selection.scope)
    assert not selection.scored.parallel.is_scored("cider")


def test_opening_a_run_on_its_first_example_imports_no_slow_library():
    script = f"""
import sys, workbench
from workbench.features.examples.detail import example_figure
from workbench.features.examples.records import examples
selection = workbench.load({str(SAMPLES / "translation")!r})._select()
example_figure(selection, next(examples(selection, selection.rows[:1], selection.workspace.redactor, False)))
print(sorted({{"nltk", "torch", "transformers"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_without_wordnet_there_is_only_meteor_stem_and_a_line_on_getting_it(monkeypatch):
    monkeypatch.setattr(wordnet, "is_installed", lambda: False)
    run = pairs(*CAPTIONS)
    report = run.report(resamples=0)
    assert "meteor_stem" in report["metrics"] and "meteor" not in report["metrics"]
    assert "nltk.downloader wordnet" in report["notes"][0] and not run.report(["wer"])["notes"]
    with pytest.raises(WorkbenchError, match=r"nltk\.downloader wordnet"):
        run.report(["meteor"])


def test_bertscore_is_only_on_request_and_says_what_it_lacks(monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    assert "bertscore" not in str(pairs(*CAPTIONS).report(resamples=0))
    with pytest.raises(WorkbenchError, match=r"pip install '\.\[models\]'"):
        pairs(*CAPTIONS).report(["bertscore"])
    with pytest.raises(WorkbenchError, match=r"pip install '\.\[models\]'"):
        pairs(*CAPTIONS, bertscore="roberta-base")
    with pytest.raises(WorkbenchError, match="no such folder"):
        pairs(*CAPTIONS, bertscore="./absent")


@pytest.mark.parametrize(
    ("text", "tokenize", "advice"),
    [
        ("今天的火车晚点了", "13a", "Chinese, pass --tokenize zh"),
        ("電車が遅れています", "intl", "Japanese, pass --tokenize char"),
        ("電車 が 遅れ て い ます", "zh", "Japanese, pass --tokenize char"),
        ("今天的火车晚点了", "zh", None),
        ("電車が遅れています", "char", None),
        ("The train to 東京 is late", "13a", None),
        ("기차가 늦었습니다", "13a", None),
    ],
)
def test_chinese_and_japanese_under_a_word_tokenizer_get_the_right_option(text, tokenize, advice):
    warnings = pairs((text, text), tokenize=tokenize).report(["bleu"])["warnings"]
    assert [advice in each for each in warnings] == [True] * bool(advice)
