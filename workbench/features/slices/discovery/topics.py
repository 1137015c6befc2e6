"""Topics as a facet. A cluster is what is tested, and a query is then fitted to one that passes."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from workbench.arrays import Floats, Ints, Mask, each_in_threads, mask_at
from workbench.core.column import take
from workbench.core.text.words import SplitTexts
from workbench.features.slices.discovery.evidence import Sample
from workbench.features.slices.discovery.facets import Words
from workbench.features.slices.grouping import Keyword
from workbench.features.slices.partition import Condition
from workbench.features.slices.topics.clustering import SMALLEST, Matrix, centre_of, nested_clusters
from workbench.features.slices.topics.nearest import closeness, examples_for
from workbench.features.slices.topics.topic import Nearest, Topic, TopicSource, WordRule
from workbench.features.slices.topics.vectors import text_vectors
from workbench.features.slices.topics.wording import is_grammar, rule_for, typical_words, word_weights
from workbench.progress import Progress

MOST_ROWS = 10_000  # of a larger selection, this many are drawn and clustered
_KEYWORDS, _COMMON = 12, 1 / 3
_FAITHFUL = 0.5  # a query shares at least this much with its cluster, as an F1
_MARGIN = 1.3  # a cluster tends to miss the edge of its topic, so this many times its rows are close to it
_EVIDENCE = 0.5  # how much a row's own value counts in whether it belongs


class Cluster(NamedTuple):
    members: Ints  # among the rows that were clustered
    label: int | None  # the gold class that it was found within


def _clustered(vectors: Matrix, gold: Ints | None, progress: Progress) -> list[Cluster]:
    """Among all the rows, and again within each gold class, where fewer topics can be mixed up."""
    import scipy.cluster.hierarchy  # noqa: F401  Once, before the threads that need it.

    labels = [] if gold is None else np.unique(gold).tolist()
    scopes: list[int | None] = [None, *(labels if len(labels) > 1 else ())]

    def within(label: int | None) -> list[Cluster]:
        rows = np.arange(vectors.shape[0]) if label is None else np.flatnonzero(gold == label)
        return [Cluster(members, label) for members in nested_clusters(vectors, rows, progress)]

    distinct: dict[bytes, Cluster] = {}
    for each in chain.from_iterable(each_in_threads(within, scopes)):
        distinct.setdefault(each.members.tobytes(), each)
    return list(distinct.values())


class Clustering(NamedTuple):
    drawn: Ints  # among the rows searched
    vectors: Matrix
    clusters: list[Cluster]


def clustering(source: TopicSource, texts: SplitTexts | None, rows: Ints, progress: Progress) -> Clustering:
    drawn = np.sort(np.random.default_rng(0).permutation(len(rows))[:MOST_ROWS])
    if source.embeddings is not None:
        vectors = source.embeddings[rows[drawn]]
    else:
        assert texts is not None
        vectors = text_vectors(take(texts.texts, rows[drawn]), progress)
    usable = np.flatnonzero(abs(vectors).sum(axis=1))
    drawn, vectors = drawn[usable], vectors[usable]
    gold = None if source.gold is None else source.gold.codes[rows[drawn]]
    return Clustering(drawn, vectors, _clustered(vectors, gold, progress))


class Topics:
    field, is_text = "", True

    def __init__(self, source: TopicSource, found: Clustering, words: Words | None, rows: Ints) -> None:
        from scipy.sparse import csr_array

        self._source, self._words, self._rows = source, words, rows
        self._drawn, self._vectors, self._clusters = found
        self._gold = None if source.gold is None else source.gold.codes[rows]
        self.costs = np.full(len(self._clusters), float(len(self._clusters)))
        members = [self._drawn[:0], *(each.members for each in self._clusters)]
        starts = np.cumsum([len(each) for each in members])
        shape = len(self._clusters), len(self._drawn)
        self._members = csr_array((np.ones(starts[-1]), np.concatenate(members), starts), shape)

    def _scope(self, label: int | None) -> Mask:
        return np.ones(len(self._rows), bool) if label is None else np.asarray(self._gold == label)

    def sums(self, terms: Floats, rows: Ints | None) -> Floats:
        assert rows is None, "A topic is never one of a pair."
        return np.asarray(self._members @ terms[:, self._drawn].T).T

    def mask(self, candidate: int) -> Mask:
        return mask_at(self._drawn[self._clusters[candidate].members], len(self._rows))

    def variants(self, candidate: int) -> Mask:
        shared, sizes = self._members @ self.mask(candidate)[self._drawn], np.diff(self._members.indptr)
        return np.asarray(shared >= 0.7 * np.maximum(sizes, sizes[candidate]))

    def conditions(self, candidate: int) -> tuple[Condition, ...]:
        label, gold = self._clusters[candidate].label, self._source.gold
        return () if label is None or gold is None else (Condition("gold", "=", gold.choices()[label]),)

    def described(self, candidate: int, sample: Sample) -> tuple[Topic, Mask] | None:
        """The cluster as a query can select it, or None if no query comes close."""
        cluster = self._clusters[candidate]
        scope = self._scope(cluster.label)
        pool = np.flatnonzero(scope[self._drawn])
        members = np.searchsorted(pool, cluster.members)
        gains = _gains(self._vectors[pool], members, sample.take(self._drawn[pool]), sample.rate)
        fit = self._by_words if self._source.embeddings is None else self._by_examples
        extent, mask = fit(self._drawn[pool], members, gains)
        mask &= scope
        shared, size = mask[self._drawn[cluster.members]].sum(), mask[self._drawn].sum()
        if size < SMALLEST or 2 * shared < _FAITHFUL * (size + len(members)):
            return None
        keywords = self._keywords(mask)
        if isinstance(extent, WordRule) and not keywords:
            return None  # Texts that are like no others cluster too, and share no subject.
        return Topic(extent, keywords, self._usual_label(mask)), mask

    def _by_examples(self, pool: Ints, members: Ints, gains: Floats) -> tuple[WordRule | Nearest, Mask]:
        embeddings, rows = self._source.embeddings, self._rows[pool]
        assert embeddings is not None
        examples = rows[examples_for(embeddings[rows], members, gains)]
        scores = closeness(embeddings, examples)
        order = np.argsort(-scores[rows], kind="stable")
        near = scores >= scores[rows[order[gains[order].cumsum().argmax()]]]
        return Nearest(examples, int(near.sum())), near[self._rows]

    def _by_words(self, pool: Ints, members: Ints, gains: Floats) -> tuple[WordRule | Nearest, Mask]:
        words = self._words
        assert words is not None
        inside = mask_at(pool[members], len(self._rows))
        tried = [each for each in self._typical(inside) if self._source.can_show(self._keyword(each, inside))]
        rule = rule_for(words.held(pool)[:, tried], gains, self._content[tried])
        mask = np.zeros(len(self._rows), bool)
        for term in rule:
            mask |= np.logical_and.reduce([words.mask(tried[each]) for each in term])
        terms = tuple(tuple(words.conditions(tried[each])[0] for each in term) for term in rule)
        return WordRule(
            terms, tuple(self._keyword(tried[each], inside) for term in rule for each in term)
        ), mask

    @cached_property
    def _content(self) -> Floats:
        assert self._words is not None
        return word_weights(self._words.vocabulary.to_pylist())

    def _typical(self, mask: Mask) -> list[int]:
        if (words := self._words) is None:
            return []
        rows = np.flatnonzero(mask)
        inside = words.holders_among(rows)
        return list(typical_words(inside, len(rows), words.holders, words.size, self._content).tolist())

    def _keyword(self, word: int, mask: Mask) -> Keyword:
        assert self._words is not None
        return Keyword(self._words.vocabulary[word].as_py(), self._rows[self._words.mask(word) & mask])

    def _keywords(self, mask: Mask) -> tuple[Keyword, ...]:
        """None unless one word is common among these rows, since the title would then mislead."""
        telling = [word for word in self._typical(mask) if not is_grammar(self._content[word])]
        keywords, size = [self._keyword(word, mask) for word in telling[:_KEYWORDS]], mask.sum()
        if not any(len(each.rows) >= max(5, _COMMON * size) for each in keywords):
            return ()
        return tuple(each for each in keywords if len(each.rows) >= max(3, _COMMON / 3 * size))

    def _usual_label(self, mask: Mask) -> str:
        if self._gold is None or self._source.gold is None:
            return ""
        counts = np.bincount(self._gold[mask])
        return self._source.gold.choices()[int(counts.argmax())] if 2 * counts.max() > mask.sum() else ""


def _gains(vectors: Matrix, members: Ints, pool: Sample, usual: float) -> Floats:
    """What a query gains by holding each row: for being a member, for being close, and for failing as they do."""
    inside = mask_at(members, len(pool.values))
    scores = vectors @ centre_of(vectors[members])
    edge = np.sort(scores)[-min(int(_MARGIN * len(members)), len(scores))]
    close = ((scores - edge) / max(np.median(scores[members]) - edge, 1e-6)).clip(-1, 1)
    rate = pool.rate_of(inside)
    fails = (pool.values - (rate + usual) / 2 * pool.weights) / ((rate - usual) * pool.weights.mean())
    # A row that is nothing like the cluster stays out, however badly it fails.
    return np.asarray((inside - 0.5) + close / 2 + _EVIDENCE * fails.clip(-1, 1) * (close > -1))
