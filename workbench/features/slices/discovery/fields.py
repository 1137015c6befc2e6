"""The fields that slices are made from, read once for any number of searches of the same rows."""

from collections.abc import Mapping

import numpy as np

from workbench.arrays import Ints
from workbench.core.text.words import SplitTexts
from workbench.features.slices.discovery.facets import Words, facets_of
from workbench.features.slices.discovery.topics import MOST_ROWS, Topics, clustering
from workbench.features.slices.partition import Source
from workbench.features.slices.topics.topic import TopicSource
from workbench.progress import Once, Progress

FEWEST = 5  # rows in a slice
_MANY = 20


class Conditions:
    """Those that some rows offer."""

    def __init__(self, fields: "Fields", rows: Ints, progress: Progress) -> None:
        self.rows, self._source, self._texts = rows, fields.topics, fields.texts
        found = facets_of(fields.metadata, fields.texts, rows, FEWEST, progress)
        self.facets = [each for each in found if len(each.costs)]
        texts = (each for each in self.facets if isinstance(each, Words))
        self.words = next((each for each in texts if each.field == self._source.text), None)
        self.topics = Once(self._topics)

    @property
    def topics_are_sampled(self) -> bool:
        """Whether topics would be made of words, from a small part of the rows that each word is tested on."""
        return bool(self.words) and self._source.embeddings is None and len(self.rows) >= _MANY * MOST_ROWS

    def _topics(self, progress: Progress) -> Topics | None:
        source = self._source
        if self.words is None and source.embeddings is None:
            return None
        found = clustering(source, self._texts.get(source.text), self.rows, progress)
        return Topics(source, found, self.words, self.rows) if found.clusters else None


class Fields:
    """Each covers the whole run."""

    def __init__(
        self,
        metadata: Mapping[str, Source],
        texts: Mapping[str, SplitTexts],
        topics: TopicSource | None = None,
    ) -> None:
        self.metadata, self.texts, self.topics = metadata, texts, topics or TopicSource()
        self._last: Conditions | None = None

    def conditions(self, rows: Ints, progress: Progress) -> Conditions:
        if self._last is None or not np.array_equal(self._last.rows, rows):
            self._last = Conditions(self, rows, progress)
        return self._last
