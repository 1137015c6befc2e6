"""Columns made in memory, and queries run over them."""

import numpy as np
import pyarrow as pa

from workbench.core import query
from workbench.core.column import Column
from workbench.core.query.fields import ColumnValues, Labels, Numbers
from workbench.progress import Progress


def column(values, name="text"):
    values = (
        values if isinstance(values, pa.Array) else pa.array(values, None if len(values) else pa.string())
    )
    return Column(name, pa.chunked_array([values]), "run.csv")


class _Names:
    def __init__(self, sources):
        self.sources = sources
        first = next(iter(sources.values()))
        self.size = len(first.codes if isinstance(first, Labels) else first)

    def field(self, name):
        source = self.sources[name]
        if isinstance(source, Column):
            return ColumnValues(source, is_prose=name == "text")
        return source if isinstance(source, Labels) else Numbers(source)


def selected(text, sources):
    return np.flatnonzero(query.evaluate(query.parse(text), _Names(sources))).tolist()


def sentences(count, rng, words=(5, 14)):
    vocabulary = np.array(
        ["".join(rng.choice(list("aeioubdgklmnprst"), rng.integers(2, 8))) for _ in range(400)]
    )
    return [" ".join(rng.choice(vocabulary, rng.integers(*words))) for _ in range(count)]


def cancelled():
    return Progress(cancelled=True)
