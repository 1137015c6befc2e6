"""A slice that the search found in a run, with its title and its query."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.query.links import Link
from workbench.core.task.capabilities import INPUT_TEXT
from workbench.core.text.phrases import shown_phrases
from workbench.core.text.scripts import sample_of, unspaced_share
from workbench.core.workspace import Workspace
from workbench.features.slices.by_field import shown_conditions
from workbench.features.slices.discovery import Slice
from workbench.features.slices.grouping import Keyword, whole_word
from workbench.features.slices.partition import Condition, query_of
from workbench.features.slices.titles import title_of, topic_title
from workbench.features.slices.topics.nearest import nearest_query
from workbench.features.slices.topics.topic import Nearest, Topic, WordRule
from workbench.redaction import Redactor, SafeText, trusted

_HIDDEN = trusted("[HIDDEN]")


@dataclass(frozen=True)
class FoundSlice(Slice):
    """Its `rows` count within the whole run."""

    workspace: Workspace

    def title(self, redactor: Redactor) -> SafeText:
        conditions = shown_conditions(self.conditions, redactor)
        if self.topic:
            return self._topic_title(self.topic, conditions, redactor)
        words = {word: shown or _HIDDEN for word, shown in self._words(redactor).items()}
        is_column = "length" in map(str.casefold, self.workspace.fields.metadata)
        texts = self.workspace.task.texts
        counted = "" if is_column else next(iter(texts), "")
        # `length` counts what lies between spaces, which are no words in such a text.
        is_unspaced = counted and unspaced_share(sample_of(texts[counted].strings)) > 0.5
        return title_of(conditions, words, "" if is_unspaced else counted, redactor)

    def query(self, redactor: Redactor) -> Link:
        """It selects just these rows, among those searched."""
        conditions, words = shown_conditions(self.conditions, redactor), self._words(redactor)
        extent = self.topic.extent if self.topic else None

        def shown(each: Condition) -> Condition:
            return (
                Condition(each.field, "~", _HIDDEN)
                if each.operator == "~" and not words[each.value]
                else each
            )

        raw, written = query_of(conditions), query_of(map(shown, conditions))
        if isinstance(extent, WordRule):
            redacted = WordRule(tuple(tuple(map(shown, term)) for term in extent.terms))
            raw, written = f"{raw} {extent.query}", f"{written} {redacted.query}"
        elif extent:
            raw = written = f"{raw} {nearest_query(self.workspace, extent.examples, extent.count, redactor)}"
        link = Link(written.strip(), redactor)
        link.raw = raw.strip()
        return link

    def can_be_shown(self, redactor: Redactor) -> bool:
        return all(self._words(redactor).values())

    def _words(self, redactor: Redactor) -> dict[str, SafeText | None]:
        """The words of its query, each as it may be shown."""
        words = [
            (each.field, Keyword(each.value, self.rows)) for each in self.conditions if each.operator == "~"
        ]
        if self.topic and isinstance(rule := self.topic.extent, WordRule):
            words += [(rule.terms[0][0].field, each) for each in rule.words]
        return {each.word: self._shown(field, each, redactor) for field, each in words}

    def _shown(self, field: str, keyword: Keyword, redactor: Redactor) -> SafeText | None:
        task, phrase = self.workspace.task, (keyword.word, keyword.rows)
        return (
            None
            if redactor.masks(field)
            else shown_phrases(task.texts, redactor, [phrase], task.rewritten)[0]
        )

    def _topic_title(self, topic: Topic, conditions: Sequence[Condition], redactor: Redactor) -> SafeText:
        task, example = self.workspace.task, trusted("")
        field = task.get(INPUT_TEXT) or ""
        words = (self._shown(field, whole_word(each, task.texts[field]), redactor) for each in topic.keywords)
        if isinstance(topic.extent, Nearest):
            (example,) = self.workspace.identity.shown(topic.extent.examples[:1], redactor)
        return topic_title(filter(None, words), example, topic.label, bool(conditions), redactor)
