"""The words that spans lie over."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.arrays import Ints
from workbench.core.column import Column
from workbench.core.text.masking import Stretch, locate
from workbench.readers.cells import items_of, list_sizes
from workbench.tasks.spans.columns import bare
from workbench.tasks.spans.spans import Spans, ranges


@dataclass(frozen=True)
class Sentences:
    """With `tokens`, spans count those. Otherwise they count the characters of `texts`, if there are any."""

    texts: Column | None
    tokens: Column | None

    def text(self, row: int) -> str:
        return "" if self.texts is None else str(self.texts.take(np.array([row])).strings[0].as_py())

    def token_places(self, row: int) -> list[Stretch]:
        assert self.tokens is not None
        return places_of(self.tokens.take(np.array([row])).values[0].as_py() or [], self.text(row))

    def in_characters(self, spans: Spans) -> Spans:
        """The same spans, by their places in the texts."""
        if self.tokens is None or self.texts is None or not len(spans):
            return spans
        rows, firsts = np.unique(spans.rows, return_index=True)
        starts, ends = spans.starts.tolist(), spans.ends.tolist()
        texts, tokens = self.texts.take(rows).strings.to_pylist(), self.tokens.take(rows).values.to_pylist()
        for text, words, bounds in zip(texts, tokens, pairwise([*firsts.tolist(), len(spans)]), strict=True):
            places = places_of(words, text)
            for i in range(*bounds):
                starts[i], ends[i] = places[starts[i]][0], places[ends[i] - 1][1]
        return replace(spans, starts=np.array(starts), ends=np.array(ends))

    def words(self, spans: Spans) -> pa.Array:
        """What each span says. Empty in a run without words."""
        if self.tokens is not None:
            sizes, lengths = list_sizes(self.tokens), spans.ends - spans.starts
            places = ranges((np.cumsum(sizes) - sizes)[spans.rows] + spans.starts, lengths)
            items = items_of(self.tokens).values.take(places).combine_chunks()
            lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths)), items)
            return pc.utf8_trim_whitespace(pc.binary_join(lists, pa.scalar(" ", pa.large_string())))
        if self.texts is None:
            return pa.repeat(pa.scalar("", pa.large_string()), len(spans))
        texts = self.texts.strings.to_pylist()
        parts = zip(spans.rows.tolist(), spans.starts.tolist(), spans.ends.tolist(), strict=True)
        return pa.array(
            [" ".join(texts[row][start:end].split()) for row, start, end in parts], pa.large_string()
        )

    def sizes(self) -> Ints | None:
        """How many tokens or characters each sentence has."""
        if self.tokens is not None:
            return list_sizes(self.tokens)
        return None if self.texts is None else np.asarray(pc.utf8_length(self.texts.strings).to_numpy())


def places_of(tokens: list[str], text: str) -> list[Stretch]:
    """Where each token stands in its text."""
    places, at = [], 0
    for token in tokens:
        while at < len(text) and text[at].isspace():
            at += 1
        word = token.strip() if text.startswith(token.strip(), at) else bare(token)
        if not text.startswith(word, at):
            return locate(["".join(bare(each).split()) or "?" for each in tokens], text)
        places.append((at, at := at + len(word)))
    return places


def entity_keys(words: pa.Array) -> pa.Array:
    """Two entities are the same whatever their case and their spaces, which tokenizers put in."""
    return pc.replace_substring_regex(pc.utf8_lower(words), r" ##|[\sġ▁]", "")
