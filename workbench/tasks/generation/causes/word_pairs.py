"""How one word of an output stands to one word of its reference."""

import re
import unicodedata
from functools import cache

import numpy as np
from rapidfuzz.distance import OSA, Indel, Prefix
from rapidfuzz.process import cpdist

from workbench.arrays import Floats, Ints
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.tasks.generation.causes import english, kinds
from workbench.tasks.generation.causes.vocabulary import Vocabulary, Word

SURE = 3.0  # the least strength of a likeness that chance would seldom give, even within a paraphrase
_SAME_SORT = 0.2  # for two words that are both content words, or both not
_OPPOSITES = ("un", "in", "im", "il", "ir", "a", "dis", "non")
# In these scripts one sign is a whole word or ending.
_NO_ALPHABET = re.compile("[\u3040-\u309f\u3400-\u9fff\uac00-\ud7af]")
_DOUBLED = re.compile(r"(.)\1")
_ACCENTS = re.compile("[\u0300-\u036f]")


Likeness = tuple[str, float]  # a kind, and how strongly it says that the two words belong together


class Likenesses:
    """`likeness` for arrays of pairs. Most pairs have nothing in common, and those are scored without it."""

    def __init__(self, vocabulary: Vocabulary, is_cut: bool) -> None:
        words, self._is_english = vocabulary.words, vocabulary.is_english

        def one(ref: int, hyp: int) -> tuple[int, float]:
            kind, strength = likeness(self._is_english, is_cut, words[ref], words[hyp])
            return kinds.CODES[kind], strength

        def has_own_rules(word: Word) -> bool:
            is_piece = is_cut and word.key in english.CUT_AT_APOSTROPHE
            return not word.key or word.is_number or word.is_negation or is_piece

        self._one, self._has_own_rules = cache(one), vocabulary.where(has_own_rules)
        self._keys = np.array([word.key for word in words], object)
        self._lemmas = np.array([word.lemmas for word in words], object)
        self._forms = vocabulary.coded(lambda word: word.form)
        self._is_content = vocabulary.where(lambda word: word.is_content)
        self._may_be_name = vocabulary.where(lambda word: word.may_be_name)

    def of(self, ref: Ints, hyp: Ints) -> tuple[Ints, Floats]:
        """The kinds, as places in KINDS, and their strengths."""
        keys = self._keys[ref].tolist(), self._keys[hyp].tolist()
        similarity = cpdist(*keys, scorer=Indel.normalized_similarity, dtype=np.float64).reshape(-1)
        is_plain = (similarity < 0.5) & (self._forms[ref] != self._forms[hyp]) & ~self._may_be_name[ref]
        is_plain &= ~(self._has_own_rules[ref] | self._has_own_rules[hyp])
        if self._is_english:
            is_plain &= self._is_content[ref] | self._is_content[hyp]
            is_plain &= np.fromiter(map(frozenset.isdisjoint, self._lemmas[ref], self._lemmas[hyp]), bool)
        found = np.full(len(ref), kinds.CODES[UNEXPLAINED])
        strengths = similarity / 2 + np.where(
            self._is_content[ref] == self._is_content[hyp], _SAME_SORT, -_SAME_SORT
        )
        if len(at := np.flatnonzero(~is_plain)):
            found[at], strengths[at] = zip(*map(self._one, ref[at].tolist(), hyp[at].tolist()), strict=True)
        return found, strengths


def likeness(is_english: bool, is_cut: bool, ref: Word, hyp: Word) -> Likeness:
    """`is_cut` says that a normaliser has cut words in two at curly apostrophes."""
    if ref.key == hyp.key:
        if ref.numbers != hyp.numbers or (ref.form == "%") != (hyp.form == "%"):
            return kinds.NUMBER, 5
        if ref.bare.lower() != hyp.bare.lower() and not (ref.bare.isupper() or hyp.bare.isupper()):
            return kinds.SPELLING, 5  # ß and ss
        return kinds.CASE if ref.lower == hyp.lower else kinds.PUNCTUATION, 5 if ref.key else 2
    if not (ref.key and hyp.key):
        return UNEXPLAINED, -1
    if is_cut and (
        english.CUT_AT_APOSTROPHE.get(ref.key) == hyp.key or english.CUT_AT_APOSTROPHE.get(hyp.key) == ref.key
    ):
        return kinds.PUNCTUATION, 4
    similarity = Indel.normalized_similarity(ref.key, hyp.key)
    if ref.is_number and hyp.is_number:
        return kinds.NUMBER, SURE + similarity
    if ref.form == hyp.form:  # inside marks that Unicode calls symbols, as in <unk>
        return kinds.PUNCTUATION, 4
    if ref.is_negation or hyp.is_negation:
        return _of_negation(ref, hyp, similarity)
    if is_english and not (ref.numbers or hyp.numbers or ref.lemmas.isdisjoint(hyp.lemmas)):
        if _is_variant(ref, hyp):
            return kinds.SPELLING, 4
        if not ref.is_name or ref.key.removesuffix("s") == hyp.key.removesuffix("s"):
            return kinds.INFLECTION, 4 if ref.is_content else 1.5
    if ref.is_function and hyp.is_function:
        return kinds.FUNCTION_WORD, 1 + similarity / 2
    if ref.may_be_name and _is_wrong_name(ref, hyp, similarity):
        return kinds.NAME, SURE + similarity if similarity >= 0.6 else 1.5 + similarity
    if (
        similarity >= 0.5
        and not (ref.numbers or hyp.numbers)
        and (strength := _misspelling(ref, hyp, is_english))
    ):
        is_homophone = _is_surely_number(ref) and hyp.is_known
        return kinds.NUMBER if is_homophone else kinds.SPELLING, strength
    if (
        (ref.is_number and _is_surely_number(ref))
        or hyp.numbers
        or (similarity >= 0.5 and _is_surely_number(hyp))
    ):
        return kinds.NUMBER, similarity / 2
    if is_english and not (ref.is_content or hyp.is_content):
        return kinds.FILLER, 1 if ref.is_function == hyp.is_function else -0.5
    return UNEXPLAINED, similarity / 2 + (_SAME_SORT if ref.is_content == hyp.is_content else -_SAME_SORT)


def kind_alone(word: Word, is_english: bool) -> str:
    """The kind of a word that is dropped or added."""
    if word.form == "%" or _is_surely_number(word):
        return kinds.NUMBER
    if not word.key:
        return kinds.PUNCTUATION
    if is_english and word.form in english.FILLERS_WITH_COMMA and word.lower.endswith(","):
        return kinds.FILLER
    if word.is_content:
        return UNEXPLAINED
    return kinds.FUNCTION_WORD if word.is_function else kinds.FILLER


def _is_surely_number(word: Word) -> bool:
    return word.is_number and word.form not in english.OFTEN_NO_NUMBER


def _of_negation(ref: Word, hyp: Word, similarity: float) -> Likeness:
    """Losing or gaining a negation changes the sense, however small the word."""
    forms = {ref.form, hyp.form}
    if forms <= english.NEGATED_VERBS or forms == {"not", "n't"}:
        return kinds.FUNCTION_WORD if ref.lemmas.isdisjoint(hyp.lemmas) else kinds.INFLECTION, 2
    is_typo = (
        ref.is_negation and not (hyp.is_known or hyp.is_function or hyp.is_negation) and len(hyp.key) > 4
    )
    if is_typo and OSA.distance(ref.key, hyp.key) == 1:
        return kinds.SPELLING, SURE
    return UNEXPLAINED, similarity / 2 + (ref.is_negation == hyp.is_negation)


def _is_wrong_name(ref: Word, hyp: Word, similarity: float) -> bool:
    if not ref.is_name:
        return ref.is_capitalised and hyp.is_name
    # A common word that sounds nothing like the name could stand in the place of any word.
    return hyp.is_content and (hyp.may_be_name or hyp.is_name or similarity >= 0.5)


def _is_variant(ref: Word, hyp: Word) -> bool:
    spellings = english.american()
    return spellings.get(ref.form, ref.form) == spellings.get(hyp.form, hyp.form)


def _unaccented(key: str) -> str:
    return key if key.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", key))


def _misspelling(ref: Word, hyp: Word, is_english: bool) -> float:
    """How sure it is that the output spells the same word another way, or 0."""
    first, second = _unaccented(ref.key), _unaccented(hyp.key)
    if first == second or (is_english and _is_variant(ref, hyp)):
        return 4
    distance, (short, long) = OSA.distance(first, second, score_cutoff=2), sorted((first, second), key=len)
    if distance > 2 or _NO_ALPHABET.search(long):
        return 0
    shared = Prefix.similarity(first, second)
    if not is_english:
        # Another ending, or another vowel in a short word, is as likely to be grammar.
        is_inside = shared < len(long) - 2 and shared > 0
        return SURE if distance == 1 and len(short) >= 5 and is_inside and not hyp.is_known else 0
    if len(short) > 4 and any(long == prefix + short for prefix in _OPPOSITES) and long[0] != short[0]:
        return 0
    is_word = hyp.is_known or hyp.is_function
    if distance == 2:
        is_ending = shared >= len(short) - 1
        return 2.5 if len(short) >= 6 and shared > 0 and not (is_word or is_ending) else 0
    if not is_word:
        is_slip = len(short) != len(long) or sorted(short) == sorted(long) or ref.is_function
        return (SURE if len(long) >= 5 else 2) if len(long) >= 4 or (len(long) == 3 and is_slip) else 0
    is_slip = sorted(short) == sorted(long) or _DOUBLED.sub(r"\1", short) == _DOUBLED.sub(r"\1", long)
    return 2 if len(long) >= 5 or (is_slip and len(long) == 4) else 0
