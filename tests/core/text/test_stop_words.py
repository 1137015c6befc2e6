from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from workbench.core.text.stop_words import stop_words


def test_the_stop_words_are_scikit_learns():
    assert stop_words() == ENGLISH_STOP_WORDS
