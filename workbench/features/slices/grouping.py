"""Texts gathered into groups that use the same words."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints
from workbench.core.column import Column, to_mask
from workbench.core.text.stop_words import stop_words
from workbench.core.text.words import SparseMatrix, count_words, is_piece
from workbench.progress import Progress

_MOST_GROUPS = 30
_MOST_WORDS = 20_000
_FITTED = 10_000  # the groups are learnt from this many texts, and the others join the nearest
_BLOCK = 50_000
_KEYWORDS = 4
# A piece grows, up to a length, while this share of the first texts that hold it agree.
_LONGEST, _MOSTLY, _READ = 8, 0.6, 50
_GRAMMAR_WEIGHT = 0.3
_GRAMMAR = re.compile("[a-z]|.?[\u3040-\u309f].?")  # what an apostrophe leaves, and pieces with hiragana


@dataclass(frozen=True)
class Keyword:
    word: str
    rows: Ints  # those of the group that hold it


@dataclass(frozen=True)
class Group:
    rows: Ints  # the most typical first
    keywords: tuple[Keyword, ...]


@dataclass(frozen=True)
class Grouping:
    groups: tuple[Group, ...]  # largest first
    rest: Ints  # the rows that are like no other


def group_texts(
    texts: Column, rows: Ints, progress: Progress, count: int | None = None, seed: int = 0
) -> Grouping:
    """The texts in at most `count` groups; by default the square root of half the number of texts."""
    from sklearn.feature_extraction.text import TfidfTransformer

    words = count_words(texts.strings.take(rows), progress)
    holders = np.bincount(words.counts.indices, minlength=len(words.vocabulary))
    shared = np.flatnonzero((holders > 1) & words.has_letter)
    shared = shared[np.argsort(-holders[shared], kind="stable")[:_MOST_WORDS]]
    if not len(shared):
        return Grouping((), rows)
    vocabulary: list[str] = words.vocabulary.take(shared).to_pylist()
    held = words.counts[:, shared].sign()
    # Saved queries name groups by number, so the IDF stays log((n + 1) / df): one empty text more, and no added 1.
    padded = held.astype(np.float64)
    padded.resize(len(rows) + 1, len(shared))
    tfidf = TfidfTransformer(smooth_idf=False).fit(padded)
    weights = tfidf.idf_ = (tfidf.idf_ - 1) * content_weights(vocabulary)
    usable = np.flatnonzero(np.diff(held.indptr))
    vectors = tfidf.transform(padded[usable])
    count = count or int(np.clip(round(np.sqrt(len(rows) / 2)), 2, _MOST_GROUPS))
    codes, closeness = _clusters(vectors, min(count, len(usable)), seed, progress)
    groups = []
    for code in np.unique(codes):
        progress.step("Choosing keywords", code / count)
        members = usable[codes == code][np.argsort(-closeness[codes == code], kind="stable")]
        inside = held[members].tocsc()
        shares = np.diff(inside.indptr) / len(members)
        elsewhere = (holders[shared] - np.diff(inside.indptr)) / max(len(rows) - len(members), 1)
        leads = (shares - elsewhere) * weights * (np.diff(inside.indptr) > 1)
        best = np.argsort(-leads, kind="stable")[: min(5 * _KEYWORDS, (leads > 0).sum())]
        telling = (Keyword(vocabulary[i], rows[members[inside[:, [i]].indices]]) for i in best)
        if keywords := _distinct(whole_word(keyword, texts) for keyword in telling):
            groups.append(Group(rows[members], keywords))
    groups.sort(key=lambda group: -len(group.rows))
    return Grouping(tuple(groups), np.setdiff1d(rows, np.concatenate([rows[:0], *(g.rows for g in groups)])))


def content_weights(vocabulary: list[str], grammar: float = _GRAMMAR_WEIGHT) -> Floats:
    """Words of grammar count for less, or texts would be grouped by how they ask and not by what."""
    is_grammar = [word in stop_words() or bool(_GRAMMAR.fullmatch(word)) for word in vocabulary]
    # A lone Chinese character is part of many words, so it says less than a pair.
    return np.where(is_grammar, grammar, [0.5 if len(word) == 1 else 1.0 for word in vocabulary])


def _clusters(vectors: SparseMatrix, count: int, seed: int, progress: Progress) -> tuple[Ints, Floats]:
    """Each text's cluster and its cosine to the centre, by k-means on the main directions of the vectors."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    progress.step("Finding topics")
    size = vectors.shape[0]
    fitted = vectors[np.random.default_rng(seed).permutation(size)[:_FITTED]]
    directions = randomized_svd(fitted, min(2 * count, *fitted.shape), random_state=seed)[2].T
    points = normalize(fitted @ directions)
    fits = []
    for attempt in range(4):
        progress.step("Grouping", attempt / 4)
        with warnings.catch_warnings():
            # Repeated texts may leave fewer clusters than were asked for.
            warnings.simplefilter("ignore", ConvergenceWarning)
            fits.append(KMeans(count, n_init=1, max_iter=50, random_state=seed + attempt).fit(points))
    centres = normalize(min(fits, key=lambda fit: fit.inertia_).cluster_centers_)
    codes, closeness = np.empty(size, np.int64), np.empty(size)
    for start in range(0, size, _BLOCK):
        progress.step("Placing texts", start / size)
        block = slice(start, start + _BLOCK)
        cosines = normalize(vectors[block] @ directions) @ centres.T
        codes[block], closeness[block] = cosines.argmax(axis=1), cosines.max(axis=1)
    return codes, closeness


def whole_word(keyword: Keyword, texts: Column) -> Keyword:
    """A piece from a script without spaces, grown by the characters that mostly stand beside it."""
    if not is_piece(keyword.word):
        return keyword
    holding = texts.strings.take(keyword.rows)
    word, sample = keyword.word, holding[:_READ].to_pylist()
    for pattern in ("{}.", ".{}"):
        while len(word) < _LONGEST:
            longer = Counter(
                found
                for text in sample
                for found in dict.fromkeys(re.findall(pattern.format(word), text))
                if is_piece(found[0])
                and is_piece(found[-1])
                and not _GRAMMAR.fullmatch(found.replace(word, ""))
            ).most_common(1)
            if not longer or longer[0][1] < max(2, _MOSTLY * sum(word in text for text in sample)):
                break
            word = longer[0][0]
    return Keyword(word, keyword.rows[to_mask(pc.match_substring(holding, word))])


def _distinct(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    """The first few, without a piece that repeats part of another."""
    chosen: list[Keyword] = []
    for keyword in keywords:
        word = keyword.word
        if not (is_piece(word) and any(word in other.word or other.word in word for other in chosen)):
            chosen.append(keyword)
        if len(chosen) == _KEYWORDS:
            break
    return tuple(chosen)
