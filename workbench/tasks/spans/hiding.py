"""The entities of the types that are to be hidden whole."""

import re
from collections.abc import Collection, Iterator

import numpy as np

from workbench.errors import WorkbenchError
from workbench.redaction.entities import Mention
from workbench.tasks.spans.tagger import Tagger

_OF_PEOPLE = re.compile(r"(?i)pers?|person\w*|(\w+_)?name|patient")


class RunEntities:
    def __init__(self, task: Tagger) -> None:
        self._corpus, training = task.corpus, task.corpus.training
        self.types = task.labels if training is None else training.types
        self._have_texts = [
            "text" in each for each in (task.run.columns, task.run.columns, task.run.train) if each
        ]
        self.asked_for = task.options.hide_type
        self.of_people = [name for name in task.labels if _OF_PEOPLE.fullmatch(name)]

    def mentions(self, types: Collection[str]) -> Iterator[Mention]:
        """In gold, among the predictions whatever their scores, and in training."""
        corpus, places = self._corpus, [at for at, name in enumerate(self.types) if name in types]
        sides = [(corpus.sentences, each) for each in corpus.sides.values()]
        sides += [(corpus.training.tagged.sentences, corpus.training.spans)] if corpus.training else []
        for (sentences, every), has_text in zip(sides, self._have_texts, strict=False):
            if has_text and sentences.texts is None:
                raise WorkbenchError(
                    "The entities cannot be hidden, since the tags do not fit the words of the text.",
                    "Name the tokens with --col tokens=COLUMN, or leave the text out with --col text=.",
                )
            if sentences.texts is not None:
                spans = sentences.in_characters(every.take(np.isin(every.types, places)))
                texts = sentences.texts.strings.to_pylist()
                for row, start, end, at in np.column_stack(
                    [spans.rows, spans.starts, spans.ends, spans.types]
                ).tolist():
                    yield Mention(texts[row], start, end, self.types[at])
