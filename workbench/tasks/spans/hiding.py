"""The entities of the types that are to be hidden whole."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from workbench.core.run import Columns
from workbench.errors import Notices, WorkbenchError
from workbench.readers.tagged import have_scheme, split_tag
from workbench.readers.values import Values
from workbench.redaction.entities import Mention
from workbench.tasks.spans.corpus import Corpus
from workbench.tasks.spans.reading import read_tagged
from workbench.tasks.spans.tagger import Tagger

_OF_PEOPLE = re.compile(r"(?i)pers?|person\w*|(\w+_)?name|patient")


class RunEntities:
    def __init__(self, task: Tagger) -> None:
        self._task = task
        self.asked_for = task.options.hide_type
        types = dict.fromkeys((split_tag(name) or ("", name))[1] for name in task.labels)
        self.of_people = [name for name in types if _OF_PEOPLE.fullmatch(name)]

    @cached_property
    def _corpus(self) -> Corpus:
        """Read leniently, since a name is one whether or not the scheme counts its span."""
        task, run, scheme = self._task, self._task.run, self._task.options.scheme
        if scheme in (None, "io") or (scheme == "none" and not have_scheme(dict.fromkeys(task.labels, 1))):
            return task.corpus
        sides = {side: run.columns[side] for side in ("gold", "pred")}
        scheme = "io" if scheme == "none" else None
        return Corpus(read_tagged(run.columns, sides, scheme, run.labels, Notices()), run, scheme)

    @property
    def types(self) -> Sequence[str]:
        return self._corpus.types if self._corpus.training is None else self._corpus.training.types

    def mentions(self, types: Collection[str]) -> Iterator[Mention]:
        """In gold, among the predictions whatever their scores, and in training."""
        corpus, run, names = self._corpus, self._task.run, self.types
        places = [at for at, name in enumerate(names) if name in types]
        sides = [(run.columns, corpus.sentences, each) for each in corpus.sides.values()]
        if run.train and corpus.training:
            sides.append((run.train, corpus.training.tagged.sentences, corpus.training.spans))
        for columns, sentences, every in sides:
            if sentences.texts is None:
                self._refuse_words_in(columns)
                continue
            spans = sentences.in_characters(every.take(np.isin(every.types, places)))
            texts = sentences.texts.strings.to_pylist()
            for row, start, end, at in np.column_stack(
                [spans.rows, spans.starts, spans.ends, spans.types]
            ).tolist():
                yield Mention(texts[row], start, end, names[at])

    def _refuse_words_in(self, columns: Columns) -> None:
        """The spans have no known text, so they may be of any words that would be shown."""
        for each in (*columns.roles.get("text", ()), *columns.metadata):
            is_masked = self._task.run.policy.rules.masks(each.name)
            if not is_masked and (each.is_list or any(" " in cell for cell in Values(each).cells)):
                raise WorkbenchError(
                    "The entities cannot be hidden, since the spans do not fit the words of {name}.",
                    "Name the words with --col tokens=COLUMN or --col text=COLUMN, or mask it under [redact].",
                    file=each.file,
                    name=each.name,
                )
