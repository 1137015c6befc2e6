"""What examples are likened by: their meaning, their wording, their labels and the words that were edited."""

import numpy as np
import pyarrow as pa

from workbench.arrays import Ints
from workbench.core.selection import Selection
from workbench.core.task.capabilities import INPUT_TEXT
from workbench.core.text.words import SparseMatrix, count_words
from workbench.features.embeddings.likeness import Likeness
from workbench.features.embeddings.vectors import Embeddings
from workbench.progress import Progress
from workbench.readers.embeddings import Vectors

_MEANING, _WORDS, _GRAMS = 6.0, 1.0, 2.0
_MOST_WORDS_FOR_GRAMS = 500_000  # Each becomes about 15 grams.
_LONGEST_WORD = 30


def likeness_of(selection: Selection, rows: Ints, progress: Progress) -> Likeness:
    from scipy.sparse import csr_array, hstack

    task, embeddings = selection.task, selection.workspace.extension(Embeddings)
    spaces: list[tuple[Vectors | SparseMatrix, float]] = []
    if embeddings.is_on:
        spaces.append((_centred(embeddings.of_run(progress)[rows]), _MEANING))
    if role := task.get(INPUT_TEXT):
        spaces += _wording(task.texts[role].take(rows).strings, progress)
    traits = [csr_array((len(rows), 1)), *_labels(selection, rows), *_edits(selection, rows, progress)]
    return Likeness(spaces, csr_array(hstack(traits, format="csr", dtype=np.float64)))


def _centred(vectors: Vectors) -> Vectors:
    """Some models put every vector in one narrow cone, where all cosines are high."""
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-4)
    return vectors


def _wording(texts: pa.ChunkedArray, progress: Progress) -> list[tuple[SparseMatrix, float]]:
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

    words = count_words(texts, progress)
    if not words.counts.nnz:
        return []
    counts = [(words.counts, _WORDS)]
    if words.counts.nnz <= _MOST_WORDS_FOR_GRAMS:
        progress.step("Reading parts of words")
        splitter = CountVectorizer(analyzer="char_wb", ngram_range=(3, 5), dtype=np.float32)
        grams = splitter.fit_transform(word[:_LONGEST_WORD] for word in words.vocabulary.to_pylist())
        counts.append((words.counts @ csr_array(grams), _GRAMS))
    weighing = TfidfTransformer(sublinear_tf=True)
    return [(csr_array(weighing.fit_transform(each)), weight) for each, weight in counts]


def _labels(selection: Selection, rows: Ints) -> list[SparseMatrix]:
    from sklearn.preprocessing import MultiLabelBinarizer

    return [
        MultiLabelBinarizer(sparse_output=True).fit_transform(
            [(each,) if isinstance(each, str) else each or ("",) for each in labels]
        )
        for labels in selection.scored.labels_of(rows).values()
    ]


def _edits(selection: Selection, rows: Ints, progress: Progress) -> list[SparseMatrix]:
    """The words that an output lacks, and those that it adds."""
    texts = selection.task.texts
    if "reference" not in texts or "hypothesis" not in texts:
        return []
    sides = (texts[role].take(rows).strings.cast(pa.large_string()) for role in ("reference", "hypothesis"))
    both = pa.chunked_array([chunk for side in sides for chunk in side.chunks], pa.large_string())
    counts = count_words(both, progress).counts
    lacking = counts[: len(rows)] - counts[len(rows) :]
    return [lacking > 0, lacking < 0]
