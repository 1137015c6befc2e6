"""What the rules know of each word, from its letters and from how the run uses it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from workbench.arrays import Ints, Mask
from workbench.core.column import encode
from workbench.core.text.normalizing import STEPS
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.causes import english
from workbench.tasks.generation.causes.inflection import lemmas
from workbench.tasks.generation.flags import APOSTROPHES
from workbench.tasks.generation.numbers import numbers_in

_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_EDGES = re.compile(r"^[\W_]+|[\W_]+$")
_DIGIT = re.compile(r"\d")
_SYMBOLS = frozenset("%$€£")
_ENOUGH_WORDS = 60  # for a lack of English words to mean something
_ENGLISH_SHARE = 0.025
_NOT_LATIN = "\u0250"
_HAN = "\u3400"
_GERMAN = english.listed("der die das den dem und ist nicht ein eine ich sie wir mit von zu")
_NO_NAMES = english.listed("ok okay mr mrs ms dr tv")


class Word:
    """A token as WER sees it. A name is another `Word` than the same letters where they are none."""

    __slots__ = (
        "bare", "carries_sense", "code", "form", "identity", "is_content", "is_function", "is_known",
        "is_name", "is_negation", "is_number", "key", "lemmas", "lower", "may_be_name", "numbers",
    )  # fmt: skip

    def __init__(self, code: int, text: str) -> None:
        self.code = code
        self.lower = text.casefold()
        if text.isalpha() and "ʼ" not in text:
            self.bare, self.form = text, self.lower
        else:
            straight = text.translate(_STRAIGHT)
            self.bare = STEPS["punct"](straight)
            # The form keeps its inner marks, and the apostrophe of a tokeniser's 's.
            is_whole = straight in english.FUNCTION_WORDS or straight in _SYMBOLS
            self.form = (straight if is_whole else _EDGES.sub("", straight)).casefold()
        self.key = self.bare.casefold()
        self.numbers = tuple(numbers_in(text)) if _DIGIT.search(text) else ()
        self.identity = "|".join([self.key, *self.numbers])  # which 1.5 and 15 do not share
        self.is_number, self.is_content = bool(self.numbers), bool(self.key)
        self.is_function = self.is_negation = self.is_known = self.is_name = self.may_be_name = False
        # Without a list of a language's small words, a short one is taken for one of them.
        self.carries_sense = len(self.key) > 3 or bool(self.numbers) or self.key[:1] >= _HAN
        self.lemmas = frozenset([self.key])

    def read_as_english(self) -> None:
        form = self.form
        self.is_function, self.is_negation = form in english.FUNCTION_WORDS, form in english.NEGATIONS
        self.is_number |= form in english.NUMBER_WORDS or (
            "-" in form and {*form.split("-")} <= english.NUMBER_WORDS
        )
        self.is_content &= not (self.is_function or form in english.HESITATIONS)
        self.carries_sense = self.is_content
        self.lemmas = lemmas(form) if form else self.lemmas

    @property
    def is_capitalised(self) -> bool:
        return self.bare[:1].isupper()


class Vocabulary:
    """The words of a run's closest references and outputs."""

    def __init__(self, texts: Sequence[str], reference: Tokens, output: Tokens) -> None:
        self.texts = texts
        self.words = [Word(code, text) for code, text in enumerate(texts)]
        counts = np.bincount(reference.codes, minlength=len(texts)).tolist()
        forms: Counter[str] = Counter()
        for word, count in zip(self.words, counts, strict=True):
            forms[word.form] += count
        del forms[""]
        self.is_english = _looks_english(forms)
        for word in self.words:
            word.is_known = forms[word.form] > 0
            if self.is_english:
                word.read_as_english()
        self._capitals = self._where([w.is_capitalised for w in self.words])
        self._lower = self._where([w.bare[:1].islower() for w in self.words])
        self._has_lower = self._where([w.bare != w.bare.upper() for w in self.words])
        self._ends = self._where([not text[-1:].isalnum() and _ends_sentence(text) for text in texts])
        self._opens = self._where([unicodedata.category(text[:1] or "a")[0] == "P" for text in texts])
        inner = reference.codes[~self._starts_sentence(reference)]
        capitals, lower = int(self._capitals[inner].sum()), int(self._lower[inner].sum())
        is_german = not self.is_english and 25 * sum(forms[each] for each in _GERMAN) > forms.total()
        # German gives every noun a capital, and a headline nearly every word.
        self.has_name_capitals = not is_german and capitals <= (
            2 * lower + 20 if self.is_english else lower / 4
        )
        self.has_capitals = bool((self._capitals & self._has_lower)[reference.codes].any())
        self.sides = self._with_names([reference, output])

    def where(self, holds: Callable[[Word], bool]) -> Mask:
        return np.fromiter(map(holds, self.words), bool)

    def coded(self, text_of: Callable[[Word], str]) -> Ints:
        """A code for each word, which is the same where this text is."""
        return encode(pa.array(map(text_of, self.words), pa.large_string()))[0]

    @staticmethod
    def _where(flags: list[bool]) -> Mask:
        return np.array(flags, bool)

    def _starts_sentence(self, tokens: Tokens) -> Mask:
        """The tokens whose capital says nothing: after a full stop, a colon, a dash or an opening mark."""
        starts = self._opens[tokens.codes]
        starts[1:] |= self._ends[tokens.codes[:-1]]
        starts[tokens.offsets[:-1][tokens.lengths > 0]] = True
        return np.asarray(starts)

    def _telling_capitals(self, tokens: Tokens) -> tuple[Mask, Mask]:
        """The tokens with a capital inside a sentence, and those in texts that are not all in capitals."""
        owner = tokens.owners
        inner = self._capitals[tokens.codes] & ~self._starts_sentence(tokens)

        def count(of_word: Mask) -> Ints:
            return np.bincount(owner[of_word[tokens.codes]], minlength=len(tokens))

        has_lower = count(self._has_lower) > 0
        plain = count(self._lower & self._where([w.is_content for w in self.words]))
        is_title = (plain == 0) & (np.bincount(owner[inner], minlength=len(tokens)) >= 4)
        is_cased = (has_lower & ~is_title)[owner]
        return inner & is_cased, is_cased

    def _with_names(self, sides: Sequence[Tokens]) -> list[Ints]:
        """Each side's tokens as places in `words`, to which the names are added."""
        if not (self.has_name_capitals and self.has_capitals):
            return [side.codes for side in sides]
        can_be = self._where([word.is_capitalised and _can_be_name(word) for word in self.words])
        telling = [self._telling_capitals(side) for side in sides]
        stems: dict[str, int] = {}
        stem = np.array([stems.setdefault(w.form.removesuffix("'s"), len(stems)) for w in self.words])
        inner = np.concatenate([side.codes[mask] for side, (mask, _) in zip(sides, telling, strict=True)])
        as_name = np.bincount(stem[inner], minlength=len(stems))[stem]
        lower = sides[0].codes[self._lower[sides[0].codes]]
        as_word = np.bincount(stem[lower], minlength=len(stems))[stem]
        for code in np.flatnonzero((as_name > as_word) | (can_be & (as_word == 0))).tolist():
            self.words[code].may_be_name = _can_be_name(self.words[code])
        names, found = len(self.words) + np.cumsum(can_be) - 1, []
        for side, (is_inner, is_cased) in zip(sides, telling, strict=True):
            leads_name = np.append(is_inner[1:] & can_be[side.codes[1:]], False)[: len(is_inner)]
            leads_name &= self._where([text[-1:].isalpha() for text in self.texts])[side.codes]
            is_name = is_inner | (as_name > as_word)[side.codes] | (leads_name & (as_word == 0)[side.codes])
            found.append(np.where(is_name & is_cased & can_be[side.codes], names[side.codes], side.codes))
        self.words += [_as_name(self.words[code]) for code in np.flatnonzero(can_be).tolist()]
        return found


def _ends_sentence(text: str) -> bool:
    is_title = text in ("Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.") or (len(text) == 2 and text[0].isupper())
    is_mark = text in ('"', "“", "‘", "(", "[", "«", "-", "--", "–", "—", "♫", "♪", "``")
    return is_mark or (not is_title and text.rstrip("\"'”’»").endswith((".", "!", "?", ":", "…", ")", "]")))


def _can_be_name(word: Word) -> bool:
    is_acronym = len(word.bare) > 1 and word.bare.isupper()
    is_plain = not word.is_content or word.is_negation or word.is_number or word.form in _NO_NAMES
    return not is_plain or (is_acronym and word.form in ("us", "who")) or word.bare in ("May", "Will")


def _as_name(word: Word) -> Word:
    name = Word.__new__(Word)
    for slot in Word.__slots__:
        setattr(name, slot, getattr(word, slot))
    name.is_name = name.may_be_name = name.is_content = name.carries_sense = True
    name.is_function = False
    return name


def _looks_english(forms: Counter[str]) -> bool:
    """A few words that give no sign of any language are taken for English."""
    total = sum(count for form, count in forms.items() if form[0].isalpha())
    ours = sum(forms[each] for each in english.TELLTALES)
    theirs = sum(forms[each] for each in english.FOREIGN_TELLTALES)
    theirs += sum(count for form, count in forms.items() if form[0] >= _NOT_LATIN and form[0].isalpha()) // 2
    if not ours:
        theirs += sum(count for form, count in forms.items() if not form.isascii())
    return ours >= theirs and (total < _ENOUGH_WORDS or ours >= _ENGLISH_SHARE * total)
