"""Each metric beside the library that defines it."""

import random
import re

import jiwer
import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from nltk.translate.meteor_score import meteor_score
from pycocoevalcap.cider.cider import Cider
from rouge_score.rouge_scorer import RougeScorer

from tests.files import pairs
from tests.tasks.generation.metrics.corpora import corpora, scores
from workbench.tasks.generation.metrics.tokenizers import Tokenizer

ROUGES = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
WORDS = ["the", "The", "dog", "dogs", "ran.", "it's", "42", "-", "walk", "walked", "walking"]


def assert_mean_of(expected, got):
    assert got[1] == pytest.approx(list(expected), abs=1e-9)
    assert got[0] == pytest.approx(np.mean(expected), abs=1e-9)


def assert_rouge(examples):
    expected = [RougeScorer(ROUGES).score_multi(references, output) for references, output in examples]
    for name in ROUGES:
        assert_mean_of([each[name].fmeasure for each in expected], scores(examples, name))


@pytest.mark.slow
@given(corpora(WORDS, (" ", " ", "\n", "_", "\n\n")))
def test_rouge_equals_rouge_scores(examples):
    assert_rouge(examples)


def test_rouge_lsum_breaks_ties_between_subsequences_as_rouge_score_does():
    random = np.random.default_rng(0)

    def text():
        lines = (
            random.choice(list("abcde"), random.choice([2, 5, 9, 70])) for _ in range(random.integers(1, 4))
        )
        return "\n".join(map(" ".join, lines))

    assert_rouge([([text()], text()) for _ in range(200)])


@pytest.mark.parametrize("text", ["Größe über", "हिन्दी भाषा", "cafe\u0301 noir", "ΟΔΌΣ ٤٢"])
def test_rouge_keeps_the_words_of_any_script_whole(text):
    assert scores([(text, text.lower().split()[0])], "rouge1")[0] == pytest.approx(2 / 3)


class NoSynonyms:
    def synsets(self, word):
        return []


@given(corpora(WORDS))
def test_meteor_without_synonyms_equals_nltks(examples):
    cut = Tokenizer().one
    expected = [meteor_score(map(cut, refs), cut(hyp), wordnet=NoSynonyms()) for refs, hyp in examples]
    assert_mean_of(expected, scores(examples, "meteor_stem"))


@pytest.mark.slow
@given(corpora(["a", "A", "dog", "dog.", "on", "grass", ","], least=2))
def test_cider_equals_pycocoevalcaps(examples):
    def words(text):
        return " ".join(re.findall("[a-z]+", text.lower()))

    examples = [*examples, (["a dog on grass"], "a dog")]  # pycocoevalcap fails if no reference has a word
    _, expected = Cider().compute_score(
        {i: list(map(words, references)) for i, (references, _) in enumerate(examples)},
        {i: [words(output)] for i, (_, output) in enumerate(examples)},
    )
    assert_mean_of(expected, scores(examples, "cider"))


@pytest.mark.slow
@given(corpora([*WORDS, "né", "猫"], (" ", "", "\t")))
def test_chrf_equals_sacrebleus(examples):
    streams = [[refs[i] if i < len(refs) else None for refs, _ in examples] for i in range(3)]
    whole, each = scores(examples, "chrf")
    assert whole == pytest.approx(
        sacrebleu.corpus_chrf([h for _, h in examples], streams).score / 100, abs=1e-9
    )
    assert each == pytest.approx([sacrebleu.sentence_chrf(h, r).score / 100 for r, h in examples], abs=1e-9)


@pytest.mark.parametrize("letters", [30, 2000])
def test_chrf_equals_sacrebleus_over_many_blocks_in_any_alphabet(letters):
    draw = random.Random(0)
    references = ["".join(chr(0x4E00 + draw.randrange(letters)) for _ in range(i % 12)) for i in range(1100)]
    outputs = [each[: i % 9] + each[i % 5 :] for i, each in enumerate(references)]
    _, each = scores([([r], h) for r, h in zip(references, outputs, strict=True)], "chrf")
    wanted = [sacrebleu.sentence_chrf(h, [r]).score / 100 for r, h in zip(references, outputs, strict=True)]
    assert each == pytest.approx(wanted, abs=1e-9)


def against_closest(examples, process):
    def edits(reference, output):
        counts = process(reference, output)
        return counts.substitutions + counts.deletions + counts.insertions

    closest = [min(references, key=lambda each: edits(each, output)) for references, output in examples]
    return closest, process(closest, [output for _, output in examples])


@pytest.mark.slow
@given(corpora([*WORDS, "né", "猫"], (" ", "", "  ")))
def test_cer_equals_jiwers(examples):
    closest, expected = against_closest(examples, jiwer.process_characters)
    assert scores(examples, "cer")[0] == (pytest.approx(expected.cer, abs=1e-9) if any(closest) else None)


@pytest.mark.slow
@given(corpora(WORDS))
def test_mer_and_wil_equal_jiwers_and_are_undefined_without_words(examples):
    closest, expected = against_closest(examples, jiwer.process_words)
    sides = any(closest), any(output for _, output in examples)
    got = pairs(*examples).report(["mer", "wil"], resamples=0)["metrics"]
    assert got["mer"] == (pytest.approx(expected.mer, abs=1e-9) if any(sides) else None)
    assert got["wil"] == (pytest.approx(expected.wil, abs=1e-9) if all(sides) else None)
