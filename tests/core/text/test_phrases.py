from tests.files import pairs
from workbench.core.text.phrases import shown_phrases, shown_value


def shown(examples, *phrases, **options):
    workspace = pairs(*examples, **options)._workspace
    return shown_phrases(
        workspace.task.texts,
        workspace.redactor,
        [(each, range(len(examples))) for each in phrases],
        workspace.task.rewritten,
    )


def test_a_word_is_masked_if_it_is_sensitive_in_any_example_that_holds_it():
    examples = [("the baker came", "the baker came"), ("ask Mrs Baker now", "ask Mrs Baker now")]
    assert shown(examples, "baker", "mrs baker", "baker now") == [None] * 3
    assert shown(examples[:1], "baker") == ["baker"]


def test_other_words_of_a_sensitive_example_are_shown():
    assert shown([("Ask Dr Theodor, the vet",) * 2], "the", "the vet", "ask", ",") == [
        "the",
        "the vet",
        "ask",
        ",",
    ]


def test_a_word_aligned_with_a_sensitive_one_is_masked():
    assert shown([("mail jo@example.org today", "mail joe today")], "joe", "today") == [None, "today"]


def test_a_phrase_is_recognised_after_normalisation():
    examples = [("Dr O'Hará won't ring 212-555-0148",) * 2]
    assert shown(examples, "ohara", "2125550148", "555", "wont") == [None, None, None, "wont"]
    assert shown(examples, "will not", "0148", normalize="english") == ["will not", None]


def test_a_phrase_that_cannot_be_placed_in_a_sensitive_example_is_masked():
    assert shown([("ring 212-555-0148",) * 2], "two one two") == [None]


def test_without_redaction_phrases_are_only_disarmed():
    assert shown([("Dr Baker\x1b",) * 2], "baker\x1b", raw=True) == ["baker␛"]


def test_a_value_is_judged_with_its_column():
    redactor = pairs(("a", "b"))._workspace.redactor
    assert [shown_value(redactor, column, "Baker") for column in ("surname", "trade")] == [None, "Baker"]
    assert shown_value(redactor.revealing(), "surname", "Baker") == "Baker"


def test_a_small_word_shows_though_it_once_faced_a_hidden_value():
    garbled = "mail jo@example.org now", "mail jo the a I example now"
    examples = [garbled, *[("I saw the cat and a dog",) * 2] * 2]
    assert shown(examples, "the", "I", "a", "jo", "example") == ["the", "I", "a", None, None]
    assert shown([garbled], "the") == [None]


def test_a_common_word_shows_unless_it_is_itself_part_of_a_hidden_value():
    common = [("we will come and see five",) * 2] * 8
    garbled = "mail jo@example.org now", "mail jo come five example now"
    named = ("ask Mr Will now",) * 2
    assert shown([*common, garbled, named], "come", "will", "five") == ["come", None, None]
