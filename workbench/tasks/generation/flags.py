"""Faults of an output that overlap with a reference says little about."""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import to_mask
from workbench.core.text.tokens import Tokens
from workbench.tasks.generation.figures import figures, figures_once_spelt
from workbench.tasks.generation.numbers import numbers_in, rows_with_digits
from workbench.tasks.generation.parallel import Parallel

APOSTROPHES = "'’‘ʼ´`′＇"
_LENGTH_RATIO, _LENGTH_GAP = 2, 10
_LONGEST_LOOP = 20
_COPY = 90
_SPELT = re.compile(
    r"(?i)\b(zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion)\b"
)
_NEGATION = (
    rf"(?i)n[{APOSTROPHES}]t\b|(^|\PL)(not|no|never|none|nobody|nothing|nowhere|neither|nor|without|cannot"
    r"|(do|does|did|is|are|was|were|has|have|had|ca|could|wo|would|sha|should|must|need|might|ai)nt"
    r"|nicht|nichts|kein(e[mnrs]?)?|nie|niemals|niemand|ohne|pas|jamais|rien|aucune?|sans|nunca|nada|nadie)($|\PL)"
)

Sides = Sequence[Floats | Ints | Mask]  # an array for each reference, and then the output's


@dataclass(frozen=True)
class Flag:
    meaning: str  # follows "N outputs"
    find: Callable[["Flags"], Mask]
    needs_source: bool = False


class Flags:
    """An output is flagged only if it differs in that way from every one of its references."""

    def __init__(
        self, texts: Parallel, written: Parallel, source: pa.ChunkedArray | None, known: Mapping[str, Flag]
    ) -> None:
        self.texts = texts
        self.written = written  # before normalisation, which takes the marks out of don’t and 1.5
        self.source = source
        self.known = known
        self.mask: Callable[[str], Mask] = cache(lambda name: known[name].find(self))

    def against_all(self, values: Sides, differs: Callable[..., Mask]) -> Mask:
        *references, output = values
        differing = np.stack([differs(output, each) for each in references])
        return np.asarray((differing | ~self.texts.present).all(axis=0))

    def lengths(self) -> Sides:
        return [pc.utf8_length(column).to_numpy() for column in self.texts.trimmed]

    def summed(self, of_word: Ints, texts: Parallel | None = None) -> Sides:
        """Each text's sum of a value that each word of the vocabulary has."""
        columns = (texts or self.texts).words.columns
        return [each.sums(of_word.take(each.codes)) for each in columns]


def _far_longer(first: Ints, second: Ints) -> Mask:
    return (first > _LENGTH_RATIO * second) & (first - second >= _LENGTH_GAP)


def _loops(tokens: Tokens) -> Mask:
    """A word four times running, or a longer stretch three times."""
    owner, found = tokens.owners, np.zeros(len(tokens), bool)
    for period in range(1, _LONGEST_LOOP + 1):
        again = np.flatnonzero(tokens.codes[period:] == tokens.codes[:-period])
        again, run = again[owner[again] == owner[again + period]], max(3, 2 * period)
        found[owner[again[run - 1 :][again[run - 1 :] - again[: 1 - run] == run - 1]]] = True
    return found


def _looping(flags: Flags) -> Mask:
    texts = flags.texts
    if texts.by_character:
        corpus = texts.pieces
    else:
        corpus = texts.tokens if texts.tokenizer.name in ("char", "zh") else texts.words
    return flags.against_all([*map(_loops, corpus.columns)], lambda output, reference: output & ~reference)


def _copies(flags: Flags) -> Mask:
    assert flags.source is not None
    source = flags.source.to_pylist()
    alike = [
        cpdist(source, each.to_pylist(), scorer=fuzz.ratio, score_cutoff=_COPY, workers=-1) > 0
        for each in flags.texts.columns
    ]
    return flags.against_all(alike, lambda output, reference: output & ~reference) & ~flags.mask("empty")


def _numbers_digest(word: str) -> int:
    """Texts with the same numbers have the same sum of these."""
    numbers = [*map(str, figures(word)), *(match[0].lower() for match in _SPELT.finditer(word))]
    return sum(zlib.crc32(each.encode()) for each in numbers)


def _changed_number(flags: Flags) -> Mask:
    texts, vocabulary = flags.texts, flags.texts.words.vocabulary
    # Python and Arrow need not agree on a letter outside ASCII, so Python reads those words too.
    read = np.flatnonzero(to_mask(pc.match_substring_regex(vocabulary, rf"{_SPELT.pattern}|\d|[^ -~]")))
    digests, is_spelt = np.zeros((2, len(vocabulary)), np.int64)
    words = vocabulary.take(read).to_pylist()
    digests[read], is_spelt[read] = (
        [*map(_numbers_digest, words)],
        [bool(_SPELT.search(each)) for each in words],
    )
    changed = flags.against_all(flags.summed(digests), np.not_equal) & ~flags.mask("empty")
    spelt = np.any(flags.summed(is_spelt), axis=0)
    # "twenty five" is 25. The few rows that need it are read again, with their numbers as figures.
    rows = np.flatnonzero(changed & spelt)
    for row, *sides in zip(rows, *(column.take(rows).to_pylist() for column in texts.columns), strict=True):
        *references, output = map(figures_once_spelt, sides)
        changed[row] = output not in compress(references, texts.present[:, row])
    return changed


def _negations(flags: Flags) -> Sides:
    negates = to_mask(pc.match_substring_regex(flags.written.words.vocabulary, _NEGATION))
    return flags.summed(negates.astype(np.int64), flags.written)


def _unformatted(texts: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    bare = pc.replace_substring_regex(texts, rf"[\pP\pZ\s{APOSTROPHES}]+", "")
    return pc.utf8_lower(bare).cast(pa.large_string())


def _only_formatting(flags: Flags) -> Mask:
    texts = flags.texts
    # Rewriting whole texts is slow, so it is kept for those that would come out equally long.
    *lengths, length = flags.summed(pc.utf8_length(_unformatted(texts.words.vocabulary)).to_numpy())
    same = (np.stack(lengths) == length) & texts.present & texts.has_edits
    rows = np.flatnonzero(same.any(axis=0))
    *references, output = (_unformatted(column.take(rows)) for column in texts.columns)
    same[:, rows] &= np.stack([to_mask(pc.equal(each, output)) for each in references])
    rows = rows[rows_with_digits([column.take(rows) for column in flags.written.columns])]
    for row, *sides in zip(rows, *(c.take(rows).to_pylist() for c in flags.written.columns), strict=True):
        *wanted, given = map(numbers_in, sides)
        # A side without digits had them spelt out, and the normaliser has compared their values.
        same[:, row] &= [each == given or not (each and given) for each in wanted]
    return np.asarray(same.any(axis=0))


FLAGS = {
    "empty": Flag(
        "(is|are) empty", lambda flags: flags.against_all(flags.lengths(), lambda a, b: (a == 0) & (b > 0))
    ),
    "looping": Flag("(repeats itself|repeat themselves) in a loop", _looping),
    "too-short": Flag(
        "(is|are) under half the reference's length",
        lambda flags: flags.against_all(flags.lengths(), lambda a, b: _far_longer(b, a) & (a > 0)),
    ),
    "too-long": Flag(
        "(is|are) over twice the reference's length",
        lambda flags: flags.against_all(flags.lengths(), _far_longer),
    ),
    "copy": Flag("(copies|copy) the source", _copies, needs_source=True),
    "number-changed": Flag("(changes|change), (adds or drops|add or drop) a number", _changed_number),
    "negation-added": Flag(
        "(adds|add) a negation", lambda flags: flags.against_all(_negations(flags), np.greater)
    ),
    "negation-lost": Flag(
        "(loses|lose) a negation",
        lambda flags: flags.against_all(_negations(flags), np.less) & ~flags.mask("empty"),
    ),
    "formatting": Flag("(differs|differ) only in case, punctuation or spacing", _only_formatting),
}
