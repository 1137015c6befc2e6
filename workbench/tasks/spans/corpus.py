"""What holds of a run's spans under any threshold: their words, their lengths, and what training says of them."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import encode
from workbench.core.run import Run
from workbench.errors import Notices
from workbench.tasks.spans.matching import Overlaps
from workbench.tasks.spans.reading import Tagged, read_tagged
from workbench.tasks.spans.sentences import entity_keys

SEEN = ("yes", "other-type", "no")
SAME_TYPE, OTHER_TYPE, UNSEEN = range(3)


class Training:
    """The gold spans of the training examples. Their types are numbered as the run's, and others follow."""

    def __init__(self, tagged: Tagged, types: tuple[str, ...]) -> None:
        known = {name.casefold(): i for i, name in enumerate(types)} | {
            name: i for i, name in enumerate(types)
        }
        others = [name for name in tagged.types if name not in known and name.casefold() not in known]
        self.tagged, self.types = tagged, (*types, *others)
        known |= {name: len(types) + i for i, name in enumerate(others)}
        places = [known[name if name in known else name.casefold()] for name in tagged.types]
        self.spans = tagged.spans["gold"].retyped(np.array(places, np.int64))
        self.counts = np.bincount(self.spans.types, minlength=len(types))[: len(types)]

    @cached_property
    def _keys(self) -> tuple[Ints, pa.Array]:
        return encode(entity_keys(self.tagged.sentences.words(self.spans)))

    def _places(self, words: pa.Array) -> Ints:
        return np.asarray(pc.index_in(entity_keys(words), self._keys[1]).fill_null(-1).to_numpy(), np.int64)

    def seen(self, words: pa.Array, types: Ints) -> Ints:
        places, width = self._places(words), len(self.types)
        is_same = np.isin(places * width + types, self._keys[0].astype(np.int64) * width + self.spans.types)
        return np.where(places < 0, UNSEEN, np.where(is_same, SAME_TYPE, OTHER_TYPE))

    def types_of(self, words: pa.Array) -> list[tuple[str, int]]:
        """How often the first of these entities has each type in training, the commonest first."""
        counts = np.bincount(self.spans.types[self._keys[0] == self._places(words)[0]])
        return [(self.types[at], int(counts[at])) for at in np.argsort(-counts, kind="stable") if counts[at]]


class Corpus:
    """What is given by side has one item for each of that side's spans."""

    def __init__(self, tagged: Tagged, run: Run, scheme: str | None) -> None:
        self.size, self.types, self.sentences = len(run), tagged.types, tagged.sentences
        self.sides = tagged.spans
        self.gold, self.pred = tagged.spans["gold"], tagged.spans["pred"]
        self.overlaps = Overlaps(self.gold, self.pred)
        self.training: Training | None = None
        if run.train is not None and "spans" in run.train:
            # Training data is often in another scheme than the run, so it is not read strictly.
            loosely = "none" if tagged.is_by_token else scheme if scheme == "io" else None
            theirs = read_tagged(run.train, {"gold": run.train["spans"]}, loosely, run.labels, Notices())
            self.training = Training(theirs, self.types)

    @property
    def has_words(self) -> bool:
        return self.sentences.texts is not None

    @cached_property
    def words(self) -> dict[str, pa.Array]:
        return {side: self.sentences.words(spans) for side, spans in self.sides.items()}

    @cached_property
    def lengths(self) -> dict[str, Ints]:
        """In tokens, or where offsets count characters, in words between spaces."""
        if self.sentences.tokens is not None or not self.has_words:
            return {side: spans.ends - spans.starts for side, spans in self.sides.items()}
        return {side: pc.count_substring(words, " ").to_numpy() + 1 for side, words in self.words.items()}

    @cached_property
    def seen(self) -> dict[str, Ints] | None:
        if self.training is None or not self.has_words or self.training.tagged.sentences.texts is None:
            return None
        return {side: self.training.seen(self.words[side], spans.types) for side, spans in self.sides.items()}
