"""The kinds of word edit, and what is said of each in any run."""

from workbench.core.task.diagnosis import GENERAL_CAUSES, UNEXPLAINED, Explanation

CASE, PUNCTUATION, SPACING, NUMBER = "case", "punctuation", "spacing", "number"
SPELLING, INFLECTION, NAME, FILLER = "spelling", "inflection", "name", "filler"
FUNCTION_WORD, REORDERING, OMISSION, ADDITION = "function-word", "reordering", "omission", "addition"
FORMATTING = frozenset({CASE, PUNCTUATION, SPACING})

CAUSES = {
    CASE: Explanation(
        "Upper and lower case",
        "The word is right, but its case differs.",
        "Restore case in the outputs, or ignore it when scoring.",
    ),
    PUNCTUATION: Explanation(
        "Punctuation",
        "The words are right, but the marks around or in them differ.",
        "Restore punctuation in the outputs, or ignore it when scoring.",
    ),
    SPACING: Explanation(
        "Words joined or split",
        "The letters are right, but the spaces fall elsewhere.",
        "Split words one way on both sides, or read CER or chrF.",
    ),
    NUMBER: Explanation(
        "Numbers",
        "A number is changed, lost, added or written another way.",
        "Check these values, and train on more text with numbers.",
    ),
    SPELLING: Explanation(
        "Spelling and near misses",
        "The word is a letter or two from the reference's.",
        "Check the references' spelling, then add these words to training.",
    ),
    INFLECTION: Explanation(
        "Right word, wrong form",
        "The word is right, but not its tense, number or person.",
        "See if the form matters; if so, rescore with a language model.",
    ),
    NAME: Explanation(
        "Names",
        "A name is misspelt, or something else stands in its place.",
        "Give the model these names in a glossary, a prompt or training.",
    ),
    FILLER: Explanation(
        "Fillers",
        "A hesitation or a filler is on one side only.",
        "Decide whether fillers count, and treat both sides alike.",
    ),
    FUNCTION_WORD: Explanation(
        "Small grammatical words",
        "An article, pronoun, preposition or the like differs.",
        "Read a few, to see whether they change the meaning or only the style.",
    ),
    REORDERING: Explanation(
        "Word order",
        "The same words are in another place.",
        "If either order is right, add references or read chrF or ROUGE-1.",
    ),
    OMISSION: Explanation(
        "Dropped stretches",
        "A stretch of the reference has nothing in its place.",
        "Check length limits, segmentation and early stopping.",
    ),
    ADDITION: Explanation(
        "Added or looping stretches",
        "The output repeats itself, or has a stretch that the reference lacks.",
        "Check the stop rule, and that the references are complete.",
    ),
    UNEXPLAINED: GENERAL_CAUSES[UNEXPLAINED]._replace(
        reason="The output has other words here. They may be errors, or only a rewording."
    ),
}
KINDS = tuple(CAUSES)
CODES = {kind: code for code, kind in enumerate(KINDS)}
