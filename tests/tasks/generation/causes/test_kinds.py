import pytest

from tests.files import SAMPLES, selection_of
from tests.tasks.generation.causes.diagnosed import Diagnosed
from workbench.progress import Progress

SENTENCE = "we left the old boat on the bank and walked up to the mill"


def kinds(reference, output, *others, **options):
    return Diagnosed((reference, output), *((each, each) for each in others), **options).kinds()


@pytest.mark.parametrize(
    ("kind", "count", "reference", "output"),
    [
        ("case", 1, "the Harbour", "the harbour"),
        ("punctuation", 1, "send an e-mail", "send an email"),
        ("punctuation", 1, "I don’t mind", "I don't mind"),
        ("punctuation", 1, "I donʼt mind", "I don't mind"),
        ("punctuation", 1, "yes , please", "yes please"),
        ("punctuation", 1, "about 1,200 bees", "about 1200 bees"),
        ("spacing", 2, "gone for ever", "gone forever"),
        ("spacing", 2, "a well-known tune", "a well known tune"),
        ("spacing", 2, "yes , please", "yes, please"),
        ("number", 1, "take 1.5 spoons", "take 15 spoons"),
        ("number", 1, "take 1,5 spoons", "take 15 spoons"),
        ("number", 1, "it is -5 outside", "it is 5 outside"),
        ("number", 1, "leave at 3:30", "leave at 330"),
        ("number", 1, "up 5% today", "up 5 today"),
        ("number", 2, "rooms 1 5", "rooms 15"),
        ("number", 1, "bring ten cups", "bring 10 cups"),
        ("number", 4, "room 105 is free", "room one hundred and five is free"),
        ("spelling", 1, "a grey colour", "a grey color"),
        ("spelling", 1, "the kettle boiled", "the ketlte boiled"),
        ("spelling", 1, "a small café", "a small cafe"),
        ("inflection", 1, "she walks home", "she walked home"),
        ("inflection", 1, "she went home", "she goes home"),
        ("inflection", 1, "the cities grew", "the city grew"),
        ("name", 1, "we met Ingrid there", "we met Astrid there"),
        ("name", 1, "a train to Utrecht", "a train to Utrect"),
        ("name", 2, "ask Saoirse today", "ask sir sha today"),
        ("filler", 1, "it is um ready", "it is ready"),
        ("filler", 2, "it is ready", "it is you know ready"),
        ("function-word", 1, "on the shelf", "on a shelf"),
        ("function-word", 1, "go to bed", "go to the bed"),
        ("function-word", 2, "I don’t mind", "I do not mind"),
        ("reordering", 2, "a big red door", "a red big door"),
        ("reordering", 4, "Last week we fixed the north gate.", "we fixed the north gate. Last week"),
        ("omission", 6, SENTENCE, "we left the old boat on the bank"),
        ("omission", 4, SENTENCE, "we left the bank and walked up to the mill"),
        ("omission", 1, "hello", ""),
        ("addition", 4, "lock the door", "lock the door thanks for your time"),
        ("addition", 2, "thank you", "thank you thank you"),
        ("addition", 4, "lock the door", "lock the door door door door door"),
    ],
)
def test_each_kind_of_edit_is_found(kind, count, reference, output):
    assert kinds(reference, output) == {kind: count}


@pytest.mark.parametrize(
    ("reference", "output"),
    [
        ("feed the goat", "feed the piano"),
        ("feed the goat", "feed cat goat"),
        ("feed the old goat", "feed the goat"),
        ("it is not safe", "it is safe"),
        ("it is not safe", "it is now safe"),
        ("we never go", "we ever go"),
        ("I can’t go", "I can go"),
        ("that is possible", "that is impossible"),
        ("a universe of ideas", "a university of ideas"),
        ("I like plums", "I plums"),
        ("WE MET INGRID THERE", "WE MET PAULA THERE"),
        ("Boil the rice", "Rinse the rice"),
        ("he spoke of leaving the firm soon", "he mentioned in passing a resignation"),
    ],
)
def test_a_change_of_sense_or_a_rewording_stays_unexplained(reference, output):
    assert list(kinds(reference, output)) == ["unexplained"]


def test_words_are_paired_by_likeness_within_a_run_of_edits():
    assert kinds("Um the ferry left", "The ferry left") == {"filler": 1, "case": 1}
    assert kinds("we said Goodbye quickly", "we said goodbye") == {"case": 1, "unexplained": 1}
    assert kinds("stay for ever, my friend", "stay forever friend") == {"spacing": 2, "function-word": 1}


def test_a_stretch_is_whole_though_the_alignment_matches_a_word_inside_it():
    reference = "Well we fed the ducks by the pond and the geese flew off"
    assert kinds(reference, "well we fed the geese flew off.") == {"omission": 6, "case": 1, "punctuation": 1}


def test_a_phrase_that_moves_into_a_rewording_is_no_omission():
    found = kinds(
        "we sold apples in the square to tourists", "in the square people bought apples to tourists"
    )
    assert "omission" not in found and "addition" not in found


def test_a_first_word_is_a_name_if_the_run_uses_it_as_one():
    pair = "Ingrid rang the bell", "Astrid rang the bell"
    assert kinds(*pair) == {"unexplained": 1}
    assert kinds(*pair, "I saw Ingrid with Astrid") == {"name": 1}


def test_a_curly_apostrophe_is_still_punctuation_after_the_english_normaliser():
    assert list(kinds("I don’t know, it’s late", "I don't know, it's late", normalize="english")) == [
        "punctuation"
    ]


def test_english_rules_say_that_they_stay_out_of_german_and_nouns_are_no_names():
    selection = selection_of(SAMPLES / "translation")
    found = selection.task.diagnose(selection.scored, selection.errors, None, Progress())
    given = {cause.kind for cause in found.causes if cause.fits.any()}
    assert "case" in given and not given & {"filler", "function-word", "inflection", "name"}
    assert "do not look English" in found.notes[0] and "Names" in found.notes[1]
    assert kinds("er kommt um acht mit dem Hund", "kommt acht mit den Hunde") == {"unexplained": 4}
    assert not Diagnosed(("The goat ran", "The goats ran")).found.notes
