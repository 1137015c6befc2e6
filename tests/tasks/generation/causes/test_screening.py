"""The arrays that pass over most sentences and pairs of words give what the rules give one by one."""

import random
from itertools import product

import numpy as np
import pytest

from tests.tasks.generation.causes.diagnosed import Diagnosed
from workbench.tasks.generation.causes.kinds import KINDS
from workbench.tasks.generation.causes.runs import RunRules
from workbench.tasks.generation.causes.screening import Screen
from workbench.tasks.generation.causes.word_pairs import Likenesses, likeness

TEXT = """the a of in you know i mean like well um kind it it's is not don't New York Boston Anna one hundred and five
105 5 % - , for ever forever Forever cat cats dog run ran colour color recieve receive The t won"""


def edited_pairs(size):
    chance, vocabulary = random.Random(0), TEXT.split()
    for _ in range(size):
        words = chance.sample(vocabulary, chance.randint(4, len(vocabulary)))
        reference = chance.choices(words, k=chance.randint(0, 20))
        output = list(reference)
        for _ in range(chance.randint(1, 5)):
            at, length, to = (
                chance.randint(0, len(output)),
                chance.choice([1, 1, 2, 4]),
                chance.randint(0, 20),
            )
            old = output[at : at + length]
            output[at : at + length] = chance.choice(
                [[], old * 3, ["".join(old)], chance.choices(words, k=length)]
            )
            output[to:to] = old if chance.random() < 0.2 else []
        yield " ".join(reference), " ".join(output)


def test_the_screens_pass_over_no_sentence_that_a_rule_would_change(monkeypatch):
    pairs = list(edited_pairs(1500))
    screened = Diagnosed(*pairs)
    monkeypatch.setattr(RunRules, "_may_group", lambda self, table: np.ones(len(table.runs), bool))
    monkeypatch.setattr(Screen, "_needs_rules", lambda self, table: np.ones(len(pairs), bool))
    for kind, cause in Diagnosed(*pairs).causes.items():
        assert cause.fits.any(), kind
        assert np.array_equal(cause.fits, screened.causes[kind].fits), kind


@pytest.mark.parametrize("is_cut", [False, True])
def test_pairs_of_words_are_as_alike_in_arrays_as_one_by_one(is_cut):
    vocabulary = Diagnosed((TEXT, "a cat")).causes["case"].found.vocabulary
    pairs = list(product(range(len(vocabulary.words)), repeat=2))
    kinds, strengths = Likenesses(vocabulary, is_cut).of(*np.transpose(pairs))
    expected = [likeness(True, is_cut, vocabulary.words[ref], vocabulary.words[hyp]) for ref, hyp in pairs]
    assert [(KINDS[kind], strength) for kind, strength in zip(kinds, strengths, strict=True)] == expected
