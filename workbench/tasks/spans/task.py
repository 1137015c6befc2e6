"""The task of taggers: what it declares, on top of its spans."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

from workbench.arrays import Floats, Mask
from workbench.core.display.detail import Nearby
from workbench.core.display.figure import Figure
from workbench.core.display.numbers import amount
from workbench.core.display.tables import Row, Table
from workbench.core.example import Example, Record
from workbench.core.run import Columns, Run
from workbench.core.task.analysis import Analysis, Check, Output, Request, as_is
from workbench.core.task.capabilities import CONFUSIONS, ENTITIES, MENDING, PROBABILITIES, RULES, Thresholds
from workbench.core.task.diagnosis import Diagnosis, Known
from workbench.core.task.evidence import Evidence, Given
from workbench.core.task.scored import Picked, Score
from workbench.core.task.subset import Subset
from workbench.core.task.task import STARTER_TAGS, Task
from workbench.options import Options
from workbench.progress import Progress
from workbench.redaction import SafeText, trusted
from workbench.tasks.labels.labelled import LabelSettings
from workbench.tasks.labels.per_class import worst_classes
from workbench.tasks.labels.picking import Picker
from workbench.tasks.spans import causes, differences, figure, recognition, slices, tables
from workbench.tasks.spans.describing import WORDS, entries, in_brief
from workbench.tasks.spans.entities import entities, entities_table
from workbench.tasks.spans.findings import absent_types, ill_formed
from workbench.tasks.spans.hiding import RunEntities
from workbench.tasks.spans.mending import SpanMending, totals_if_mended
from workbench.tasks.spans.metrics import METRICS
from workbench.tasks.spans.options import SpanOptions
from workbench.tasks.spans.tagger import SpanDecisions, Tagger, same_spans
from workbench.tasks.spans.thresholds import SpanThresholds, SpanTuner

_FEW_TYPES = 12
_MATRIX: Analysis[Any] = Analysis("matrix", tables.matrix, as_is, "matrix")
_PAIRS: Analysis[Any] = Analysis(
    "pairs", tables.confusions, tables.confusions_table, "matrix", key="confusions", top=2000
)
_TYPES: Analysis[Any] = Analysis("types", tables.per_type, tables.types_table, "matrix")
_ENTITIES = Analysis("entities", entities, entities_table, "matrix", key="entities", quotes_texts=True)
_BY_LENGTH = Analysis("span_length", slices.by_length, slices.slices_table, "slices", key="by_span_length")
_BY_SEEN = Analysis("seen", slices.by_seen, slices.slices_table, "slices", key="by_seen")
_DIFFERENCES = (
    Analysis(
        "why",
        differences.kind_gaps,
        differences.kinds_table,
        "compare",
        compares=True,
        key="span_errors",
        leads=True,
    ),
    Analysis(
        "types", differences.type_gaps, differences.type_gaps_table, "compare", compares=True, key="types"
    ),
)


class SpanTagging(Tagger):
    metrics = tuple(METRICS.values())
    reads = "spans or tags of words"
    tuner = SpanTuner
    starter_tags = {
        "wrong-gold": STARTER_TAGS["wrong-gold"],
        "ambiguous": "A careful reader could give either type.",
        "guideline": "Gold and the tagger follow different rules for where a span ends.",
        "nested": "One entity lies inside another.",
        "tokenization": "The span cannot be right with these tokens.",
        "bad-input": STARTER_TAGS["bad-input"],
    }
    scores = {"mistakes": Score("errors", higher_is_better=False)}
    usual_scores = ("mistakes",)
    compared_scores = ("mistakes",)
    vague_causes = ("wrong-type", "spurious")
    margins = {"mistakes": 0.0}
    checks = (Check(absent_types, metric="macro_f1"), Check(ill_formed))
    has_tall_detail = takes_tags = True
    is_asked = False  # for, by an option

    @classmethod
    def under(cls, options: Options) -> type[Task]:
        return _AskedFor if options.task == "spans" or options.of(SpanOptions).scheme else cls

    @classmethod
    def arranged(cls, columns: Columns) -> Columns:
        arranged = super().arranged(columns)
        return arranged.assigned("tokens", columns["tokens"]) if "tokens" in columns else arranged

    @classmethod
    def interpreted(cls, columns: Columns, given: Given) -> Columns:
        return recognition.interpreted(columns, given, cls.is_asked)

    @classmethod
    def evidence(cls, columns: Columns, given: Given) -> Evidence:
        return recognition.evidence(columns, given, cls.is_asked)

    @classmethod
    def as_training(cls, columns: Columns, run: Run) -> Columns:
        return recognition.as_training(columns, run.columns)

    def __init__(self, run: Run, beside: Self | None = None) -> None:
        super().__init__(run, beside)
        self.offer(
            ENTITIES, RunEntities(self)
        )  # now and not in `prepare`, since the run's redaction needs them

    def prepare(self, progress: Progress) -> None:
        corpus, is_by_token = self.corpus, self.is_by_token
        self.causes = causes.TOKEN_CAUSES if is_by_token else causes.SPAN_CAUSES
        self.facts = ["by token"] if is_by_token else [self.options.scheme] if self.options.scheme else []
        self.listed_scores = ["mistakes"] if self.run.options.against else []
        words: list[Analysis[Any]] = [_ENTITIES] if corpus.has_words and not is_by_token else []
        self.analyses = [
            *(
                [_MATRIX, _TYPES, *words]
                if len(self.labels) <= _FEW_TYPES
                else [_PAIRS, _TYPES, *words, _MATRIX]
            ),
            *([] if is_by_token else [_BY_LENGTH]),
            *([] if corpus.seen is None else [_BY_SEEN]),
            *_DIFFERENCES,
        ]
        confusions: Sequence[Analysis[Any]] = [_PAIRS, *words]
        self.offer(CONFUSIONS, confusions)
        if corpus.has_words:
            self.offer(MENDING, SpanMending())
        self.withhold(PROBABILITIES, "Wrong labels are not looked for in a tagger's run. See cause=spurious.")
        super().prepare(progress)
        self.offer(RULES, Picker(self))

    def threshold_control(self) -> Thresholds:
        return SpanThresholds(self)

    def fixable(self, settings: LabelSettings) -> Sequence[str]:
        return [self.scored(settings).headline[0], "macro_f1"]

    def if_fixed(self, subset: Subset[SpanDecisions], family: str, fixed: Mask) -> Floats:
        return totals_if_mended(subset, family, fixed[subset.scored.outcomes.errors.rows])

    def diagnose(
        self, scored: SpanDecisions, errors: Mask, known: Known | None, progress: Progress
    ) -> Diagnosis:
        return causes.diagnose(scored, errors)

    def meaningless(self, subset: Subset[SpanDecisions], picked: Picked) -> Collection[str]:
        return subset.scored.metric_names if picked.by_outcome else ()

    def signature(self, settings: LabelSettings) -> Mapping[str, str]:
        usual = "none" if self.is_by_token else "conlleval" if self.tagged.tags else "offsets"
        threshold = "" if settings.threshold is None else repr(settings.threshold)
        decided = {"scheme": self.options.scheme or usual, "threshold": threshold}
        return decided | self.shared_signature(settings) | self.tuned_signature(settings)

    def report(self, request: Request[SpanDecisions], names: Sequence[str]) -> list[Output]:
        counts, types = request.scored.outcomes.counts(request.subset.mask), tables.per_type(request)
        outcomes = Table(list(WORDS), [Row(list(map(amount, counts.values())))], left=())
        return [
            *self.tuning_report(request),
            Output(
                {"span_errors": counts}, lambda: [] if self.is_by_token else [outcomes], heading="Classes"
            ),
            Output(
                types,
                lambda: [tables.types_table(types)],
                heading="Classes",
                in_brief=lambda: [worst_classes(types, tables.types_table(types), "types")],
            ),
            Output({"threshold": request.scored.settings.threshold}),
        ]

    def in_brief(self, scored: SpanDecisions, example: Example) -> Mapping[str, SafeText]:
        return {"wrong": in_brief(scored, example), **example.texts}

    def answer_of(self, scored: SpanDecisions, example: Example) -> SafeText:
        return in_brief(scored, example) or trusted("as gold")

    def detail(self, scored: SpanDecisions, example: Example, nearby: Nearby | None, lens: str) -> Figure:
        return figure.detail(scored, example, nearby)

    def exported(self, scored: SpanDecisions, example: Example, with_texts: bool) -> Record:
        found: Record = {
            f"{side}_spans": entries(scored, example, side, with_texts) for side in ("gold", "pred")
        }
        if self.run.options.against:
            other = example.compared
            found["b.pred_spans"] = [] if other is None else entries(other, example, "pred", False)
        return found

    def same_gold(self, other: Self) -> Mask:
        return same_spans(self, other, self.corpus.gold, other.corpus.gold)


class _AskedFor(SpanTagging):
    is_asked = True
