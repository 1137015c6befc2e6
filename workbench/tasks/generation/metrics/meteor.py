"""METEOR, as NLTK has it: words are linked if equal, then by stem, then as synonyms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.arrays import Floats, Ints
from workbench.core.metrics import marks
from workbench.core.metrics.metric import Card, Metric
from workbench.core.text.tokens import Corpus, Tokens
from workbench.tasks.generation.metrics import wordnet
from workbench.tasks.generation.metrics.ngrams import changes, end_to_end, sorted_with_places

Kind = Literal["exact", "stem", "synonym"]
_ALPHA, _BETA, _GAMMA = 0.9, 3, 0.5
_AT_ONCE = 2_000  # examples


@dataclass(frozen=True)
class Links:
    partners: Mapping[int, int]  # from a position in the output to one in the reference
    kinds: Mapping[int, Kind]  # of the links that are not exact
    produced: int
    wanted: int

    @property
    def chunk_starts(self) -> list[int]:
        """A chunk is a run of links that are neighbours on both sides."""
        return [i for i, j in self.partners.items() if self.partners.get(i - 1) != j - 1]

    @property
    def penalty(self) -> float:
        return _penalty(len(self.partners), len(self.chunk_starts))

    @property
    def score(self) -> float:
        return _score(len(self.partners), len(self.chunk_starts), self.produced, self.wanted)


def _penalty(links: int, chunks: int) -> float:
    return _GAMMA * (chunks / links) ** _BETA if links else 0.0


def _score(links: int, chunks: int, produced: int, wanted: int) -> float:
    """The harmonic mean of precision and recall, with nine parts of recall, less the penalty."""
    return (
        (1 - _penalty(links, chunks)) * links / (_ALPHA * wanted + (1 - _ALPHA) * produced) if links else 0.0
    )


def scores_by_stem(corpus: Corpus, advance: Callable[[float], None]) -> Floats:
    """What `link` scores without synonyms, for each example's best reference. An absent one is empty, and scores 0."""
    *references, outputs = corpus.columns
    words, known = corpus.vocabulary.to_pylist(), dict[str, int]()
    stems = np.full(len(words), -1)

    def stems_of(codes: Ints) -> Ints:
        new = np.unique(codes[stems[codes] < 0]).tolist()
        stems[new] = [known.setdefault(wordnet.stem(words[each]), len(known)) for each in new]
        return stems[codes]

    scores = []
    for start in range(0, len(outputs), _AT_ONCE):
        advance(start / len(outputs))
        output, *others = (side.part(start, start + _AT_ONCE) for side in (outputs, *references))
        scores.append(np.max([_scores(each, output, stems_of) for each in others], axis=0))
    return np.concatenate(scores)


def _scores(reference: Tokens, output: Tokens, stems_of: Callable[[Ints], Ints]) -> list[float]:
    codes, example, _ = end_to_end([output, reference])
    size, partners = len(output.codes), np.full(len(codes), -2)
    for spelt in (np.asarray, stems_of):
        free = np.flatnonzero(partners < 0)
        keys, order = sorted_with_places(spelt(codes[free]) * len(output) + example[free])
        # Equal words now stand together, the output's first, and are linked from the last of each side back.
        at, is_new = free[order], changes(keys)
        group, is_output = np.cumsum(is_new) - 1, at < size
        wanted = np.bincount(group, ~is_output).astype(np.int64)[group]
        other = np.arange(len(at)) + wanted * is_output
        is_linked = is_output & ~is_output[other]
        ours, theirs = at[is_linked], at[other[is_linked]]
        partners[ours], partners[theirs] = theirs, ours
    partners = partners[:size]
    starts_chunk = (partners >= 0) & ((np.diff(partners, prepend=-2) != 1) | changes(example[:size]))
    counts = output.sums(partners >= 0), output.sums(starts_chunk), output.lengths, reference.lengths
    return list(map(_score, *(each.tolist() for each in counts)))


def link(reference: Sequence[str], hypothesis: Sequence[str], with_synonyms: bool) -> Links:
    """Link lower-cased words. Each stage goes from the last word back, and takes the last partner that is free."""
    partners: dict[int, int] = {}
    kinds: dict[int, Kind] = {}
    free: dict[str, list[int]] = {}
    for j, word in enumerate(reference):
        free.setdefault(word, []).append(j)
    unlinked = []
    for i in reversed(range(len(hypothesis))):
        if places := free.get(hypothesis[i]):
            partners[i] = places.pop()
        else:
            unlinked.append(i)

    left = sorted([j for places in free.values() for j in places]) if unlinked else []
    free = {}
    for j in left:
        free.setdefault(wordnet.stem(reference[j]), []).append(j)
    stems = [(i, wordnet.stem(hypothesis[i])) for i in unlinked] if left else []
    for i, stem in stems:
        if places := free.get(stem):
            partners[i], kinds[i] = places.pop(), "stem"

    # NLTK looks up the stems that the last stage left, and not the words.
    for i, stem in stems if with_synonyms else ():
        if i in partners:
            continue
        if offers := [free[s] for s in free.keys() & wordnet.synonyms(stem) if free[s]]:
            partners[i], kinds[i] = max(offers, key=lambda places: places[-1]).pop(), "synonym"
    return Links(partners, kinds, len(hypothesis), len(reference))


_MISLEADS = (
    "Its numbers cannot be set beside those of the Java METEOR 1.5, which most papers report. It knows only "
    "English, and a perfect output scores just under 1."
)
_METEOR = Card(
    "Covering the reference's words, in long runs. Another form of a word counts, and so does a synonym.",
    f"{_MISLEADS} Any sense of a word makes a synonym, whatever the context.",
)
_STEMS = Card(
    "The same as METEOR but without synonyms, so it needs no WordNet.",
    f"{_MISLEADS} It usually lies a little under METEOR with WordNet.",
)
METRICS = (
    Metric("meteor", "METEOR", "meteor", marks.mean, _METEOR),
    Metric("meteor_stem", "METEOR (stems)", "meteor_stem", marks.mean, _STEMS),
)
