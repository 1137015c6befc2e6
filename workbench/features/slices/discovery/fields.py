"""The fields that slices are made from, read once for any number of searches of the same rows."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from workbench.arrays import Ints
from workbench.core.text.words import SplitTexts
from workbench.features.slices.discovery.facets import Facet, Words, facets_of
from workbench.features.slices.discovery.topics import Topics, clustering
from workbench.features.slices.partition import Source
from workbench.features.slices.topics.topic import TopicSource
from workbench.progress import Progress

FEWEST = 5  # rows in a slice


class Conditions(NamedTuple):
    rows: Ints
    facets: list[Facet]
    topics: Topics | None


class Fields:
    """Each covers the whole run."""

    def __init__(
        self,
        metadata: Mapping[str, Source],
        texts: Mapping[str, SplitTexts],
        topics: TopicSource | None = None,
    ) -> None:
        self._metadata, self._texts, self._topics = metadata, texts, topics
        self._last: Conditions | None = None

    def conditions(self, rows: Ints, progress: Progress) -> Conditions:
        if self._last is None or not np.array_equal(self._last.rows, rows):
            self._last = self._read(rows, progress)
        return self._last

    def _read(self, rows: Ints, progress: Progress) -> Conditions:
        def read_facets() -> list[Facet]:
            facets = facets_of(self._metadata, self._texts, rows, FEWEST, progress)
            return [each for each in facets if len(each.costs)]

        source = self._topics
        if source is None or (source.embeddings is None and source.text not in self._texts):
            return Conditions(rows, read_facets(), None)
        import scipy.sparse  # noqa: F401  Each thread needs it, and two imports at once can see it half made.

        with ThreadPoolExecutor(1) as pool:
            clustered = pool.submit(clustering, source, self._texts.get(source.text), rows, progress)
            facets = read_facets()
        words = next((each for each in facets if isinstance(each, Words) and each.field == source.text), None)
        topics = Topics(source, clustered.result(), words, rows)
        has_topics = len(topics.costs) and (words or source.embeddings is not None)
        return Conditions(rows, facets, topics if has_topics else None)
