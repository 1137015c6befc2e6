"""Short answers to questions, with or without reasoning before them."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np
import pyarrow.compute as pc

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column_names import plain
from workbench.core.example import Example
from workbench.core.run import Run
from workbench.core.task.analysis import Check
from workbench.core.task.diagnosis import Cause, Known
from workbench.core.task.scored import Score, States
from workbench.core.task.subset import Subset
from workbench.progress import Once, Progress
from workbench.readers.values import Values, word_count
from workbench.redaction import SafeText
from workbench.tasks.generation.answers import causes, figure, findings, metrics
from workbench.tasks.generation.answers.extraction import extract, gold_answer
from workbench.tasks.generation.answers.likeness import differ_in_value
from workbench.tasks.generation.answers.sheet import AnswerSheet
from workbench.tasks.generation.generator import GenerationSettings
from workbench.tasks.generation.numbers import rows_with_digits
from workbench.tasks.generation.scored import Generated
from workbench.tasks.generation.whole_outputs import WholeOutputs, WholeScored, reached_limit, rule_causes

_LOGS = {"lm-eval", "inspect", "inspect-eval"}
_QUESTION = re.compile(r"(?i)[?？]|\A\W*(who|what|when|where|which|why|how)\b")
_SHORT, _SHORT_IF_NAMED = 4, 10  # words, in the median gold answer


class Answers(WholeOutputs):
    outputs = "answer"
    metrics = metrics.METRICS
    causes = causes.CAUSES
    starter_tags = {
        "acceptable": "It differs from gold, and is still right.",
        "wrong-gold": "Gold is wrong, out of date or incomplete.",
        "ambiguous": "The question has more than one reading.",
        "wrong-fact": "The model states something false.",
        "wrong-reasoning": "The facts are right, and a step is not.",
        "misread": "It answers another question.",
    }
    scores = {**WholeOutputs.scores, "answer_f1": Score.of(metrics[1], title="F1")}
    usual_scores = ("grade", "answer_f1", "answer_match")
    severity_score = ""
    margins = {"grade": 0.0, "answer_match": 0.0}
    finer_scores = {"answer_match": "answer_f1"}
    vague_causes = ("wrong-answer", "partly-right")

    @classmethod
    def recognises(cls, run: Run) -> bool:
        """Gold is short, and a log, a grade, a column's name or the inputs say that it answers a question."""
        columns = run.columns
        golds = _golds(Values(columns["reference"]))
        words = np.median([word_count(each) for each in golds]) if golds else np.inf
        if "answer" in plain(columns["reference"].name):
            return bool(words <= _SHORT_IF_NAMED)
        if words > _SHORT or run.formats & _LOGS or "grade" in columns:
            return bool(words <= _SHORT)
        asked = Values(columns["text"]).cells if "text" in columns else []
        is_named = "text" in columns and plain(columns["text"].name) == "question"
        # Questions that are translated or transcribed stay questions.
        share = [np.mean([bool(_QUESTION.search(each)) for each in side or [""]]) for side in (asked, golds)]
        outputs = Values(columns["hypothesis"]).column.strings.to_pylist()
        is_marked = np.mean([extract(each).is_marked for each in outputs]) > 0.5
        return bool(is_named or is_marked or share[0] > 0.5 > 5 * share[1])

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run, beside)
        self.sheet = AnswerSheet(run, list(self.references.values()), self.texts["hypothesis"])
        self.marks: Callable[[tuple[str, ...]], Once[Floats]] = lru_cache(3)(
            lambda steps: Once(partial(self.sheet.statistics, self.normalizer(steps).one))
        )
        if self.grades is None:
            run.notices.warnings += findings.misreadings(self.sheet)
        offered = metrics.METRICS[: 1 if self.sheet.choices.all() else None]
        self.add_family(offered, lambda progress: self.marks(self.settings.normalize)(progress))
        leading = ["grade", *(each.name for each in offered)]
        if "text" in self.texts and "group" in run.columns:
            self.group_trials(beside, self.texts["text"])
        self.lead_with(*leading[: 2 if self.tasks else None], *self.pass_metrics, "perplexity")
        self.figures = {"answer": lambda scored, example: figure.figure(self.sheet, example)}
        beside_output = (self.sheet.whole, self.sheet.logged)
        self.shown_columns = ["explanation", *(each.name for each in beside_output if each)]

    def prepare(self, progress: Progress) -> None:
        super().prepare(progress)
        self.marks(self.settings.normalize)(progress)
        self.list_scores([], ["answer_match" if self.grades is None else "grade"])
        self.checks = [*self.checks, Check(findings.hidden_numbers, "background")]
        self.checks += [] if self.grades is None else [Check(findings.disagreements)]

    def score(self, settings: GenerationSettings) -> "Answered":
        return Answered(self, settings)

    def if_fixed(self, subset: Subset[Generated], family: str, fixed: Mask) -> Floats:
        if family != metrics.FAMILY:
            return super().if_fixed(subset, family, fixed)
        rows = np.flatnonzero(fixed)
        return subset.totals_with(family, rows, np.ones((len(rows), 1)))

    def causes_of(
        self, scored: "Answered", errors: Mask, known: Known | None, progress: Progress
    ) -> tuple[Sequence[Cause], Sequence[str]]:
        rows, matches, is_stopped = np.flatnonzero(errors), scored.matches, reached_limit(self.run.columns)
        asked = (
            self.texts["text"].take(rows).strings.to_pylist() if "text" in self.texts else [""] * len(rows)
        )
        longest = pc.max(pc.utf8_length((self.sheet.whole or self.texts["hypothesis"]).strings)).as_py()
        found = []
        for done, (row, question) in enumerate(zip(rows.tolist(), asked, strict=True)):
            progress.step("Finding causes", done / len(rows))
            if matches[row] and not scored.errors[row]:
                found.append(("", ""))  # It is an error only by the user's own rule.
            else:
                question = question.rpartition("\n\n")[2] if len(question) > 1000 else question
                found.append(
                    causes.cause_of(self.sheet[row], question, matches[row], is_stopped[row], longest)
                )
        return rule_causes(found, causes.CAUSES, rows), ()

    def in_brief(self, scored: Generated, example: Example) -> Mapping[str, SafeText]:
        return figure.in_brief(self.sheet, example)

    def answer_of(self, scored: Generated, example: Example) -> SafeText:
        return figure.shown(self.sheet, example).answer

    def explained(self, scored: Generated, example: Example) -> Mapping[str, object]:
        return {**super().explained(scored, example), "extracted": figure.shown(self.sheet, example).answer}


def _golds(sample: Values) -> list[str]:
    whole = sample.texts if sample.column.is_list else sample.column.strings.to_pylist()
    return [gold_answer(each) for each in whole if each.strip()]


class Answered(WholeScored):
    task: Answers

    def __init__(self, task: Answers, settings: GenerationSettings) -> None:
        super().__init__(task, settings)
        self.order = "least like gold first" if task.grades is None else self.order

    def counts(self, family: str, rows: Ints | None = None) -> Floats | Ints:
        if family != metrics.FAMILY:
            return super().counts(family, rows)
        return self.task.marks(self.settings.normalize)()[slice(None) if rows is None else rows]

    @cached_property
    def matches(self) -> Mask:
        return np.asarray(self.counts(metrics.FAMILY)[:, metrics.MATCH] == 1)

    @cached_property
    def loose_matches(self) -> Mask:
        found = np.zeros(self.task.size, bool)
        rows = rows_with_digits([self.task.texts["hypothesis"].strings])
        for row in rows[self.matches[rows]].tolist():
            golds, given, *_ = self.task.sheet[row]
            found[row] = all(differ_in_value(each, given) for each in golds)
        return found

    @cached_property
    def errors(self) -> Mask:  # type: ignore[override]
        return ~self.matches if self.task.grades is None else super().errors

    def errs_alike(self, other: Self) -> Mask:
        """By the answer alone, whatever its reasoning, case, articles or punctuation."""
        found = np.zeros(self.task.size, bool)
        if isinstance(other, Answered):
            for row in np.flatnonzero(self.errors & other.errors).tolist():
                ours, theirs = (metrics.words_of(each.task.sheet[row].given) for each in (self, other))
                found[row] = bool(ours) and ours == theirs
        return found

    def severity(self, rows: Ints) -> Floats:
        if self.task.grades is not None:
            return super().severity(rows)
        return -np.asarray(self.counts(metrics.FAMILY, rows)[:, metrics.F1], np.float64)

    def states(self, previous: GenerationSettings | None) -> States:
        states = super().states(previous)
        return {
            **states,
            findings.NUMBER_HIDDEN: lambda: states[findings.NUMBER_HIDDEN]() | self.loose_matches,
        }
