"""METEOR, as NLTK has it: words are linked if equal, then by stem, then as synonyms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.core.metrics import marks
from workbench.core.metrics.metric import Card, Metric
from workbench.tasks.generation.metrics import wordnet

Kind = Literal["exact", "stem", "synonym"]
_ALPHA, _BETA, _GAMMA = 0.9, 3, 0.5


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
        return _GAMMA * (len(self.chunk_starts) / len(self.partners)) ** _BETA if self.partners else 0.0

    @property
    def score(self) -> float:
        """The harmonic mean of precision and recall, with nine parts of recall, less the penalty."""
        weighted_length = _ALPHA * self.wanted + (1 - _ALPHA) * self.produced
        return (1 - self.penalty) * len(self.partners) / weighted_length if self.partners else 0.0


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
