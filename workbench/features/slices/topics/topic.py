"""What topics are made from, and what one is once it is found."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.arrays import Ints
from workbench.core.query.fields import Labels
from workbench.features.slices.grouping import Keyword
from workbench.features.slices.partition import Condition, query_of
from workbench.features.slices.topics.clustering import Matrix


@dataclass(frozen=True)
class TopicSource:
    text: str = ""  # the field of the texts, if there are any
    gold: Labels | None = None
    embeddings: Matrix | None = None  # of the whole run
    can_show: Callable[[Keyword], bool] = lambda keyword: True


@dataclass(frozen=True)
class WordRule:
    """A text matches if it meets every condition of any one term."""

    terms: tuple[tuple[Condition, ...], ...]
    words: tuple[Keyword, ...] = ()  # those of the terms, with rows that hold them

    @property
    def query(self) -> str:
        alone = [term[0] for term in self.terms if len(term) == 1]
        plain = [each for each in alone if each.pattern == rf"\b{each.value}\b"]
        if len(plain) > 1:
            joined = Condition(plain[0].field, "~", "", rf"\b({'|'.join(each.value for each in plain)})\b")
            alone = [joined, *(each for each in alone if each not in plain)]
        parts = [each.query for each in alone]
        parts += [f"({query_of(term)})" for term in self.terms if len(term) > 1]
        return parts[0] if len(parts) == 1 else f"({' or '.join(parts)})"


@dataclass(frozen=True)
class Nearest:
    """The `count` rows of the whole run that are nearest to these."""

    examples: Ints  # the most typical first
    count: int


@dataclass(frozen=True)
class Topic:
    extent: WordRule | Nearest
    keywords: tuple[Keyword, ...]  # the most typical first; none without texts
    label: str  # the gold label of most of its rows, if there is one
