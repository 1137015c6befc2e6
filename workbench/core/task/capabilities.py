"""What only some tasks can do. A feature or a view asks for one of these, and never for a task."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from workbench.arrays import Floats, Ints, Mask
from workbench.core.display.charts import Chart
from workbench.core.display.transcript import Turn
from workbench.core.display.word_alignment import Alignment
from workbench.core.example import Example, Part
from workbench.core.task.analysis import Analysis, Request, Values
from workbench.core.task.diagnosis import Known
from workbench.core.task.matrix import Matrix
from workbench.core.task.scored import Settings
from workbench.core.task.subset import Subset
from workbench.core.task.tally import SortedScores
from workbench.errors import Message, WorkbenchError
from workbench.progress import Progress
from workbench.redaction import Redactor
from workbench.redaction.entities import Mention

T = TypeVar("T")


@dataclass(frozen=True)
class Capability(Generic[T]):
    """`T` is what a task that has it hands over."""

    name: str
    lack: str = "This run has no {capability}."


class MissingCapability(WorkbenchError):
    def __init__(self, capability: Capability[Any], why: str = "") -> None:
        super().__init__(why or capability.lack, capability=capability.name)
        self.capability = capability


class Labelling(Protocol):
    labels: tuple[str, ...]
    columns: Sequence[str]  # what can be predicted: the labels, and maybe an answer that is none of them
    gold: Ints | Mask  # a label's number for each example, or (examples, labels) where each has a set

    def find(self, label: str) -> int | None:
        """The column that a label means, as it is typed or as another file spells it."""

    def find_label(self, label: str) -> int | None:
        """The label that a name means. Unlike `find`, it never gives the column for no label."""

    def training_labels(self) -> Ints | None:
        """Each training example's label, or -1 for one that the run lacks. None unless each has just one."""


class Candidate(NamedTuple):
    """A rule that is the best for one goal."""

    goal: str
    settings: Settings
    is_met: bool
    message: Message  # on adopting it
    keep: Callable[[], None]  # records what it was picked for, since other goals may give the same rule


class Thresholds(Protocol):
    """A `label` of None stands for the run's own threshold. The settings are the task's."""

    is_binary: bool
    has_scores: bool
    has_class_scores: bool
    overall_name: str  # of the run's own threshold

    def need_scores(self, by_class: bool) -> None: ...

    def label_named(self, name: str) -> int: ...

    def moved_class(self, settings: Any, chosen: int | None) -> int | None:
        """The class whose threshold the keys move, given the one that the user chose."""

    def threshold_of(self, settings: Any, label: int | None) -> float | None: ...

    def count_set(self, settings: Any, but: int | None) -> int:
        """How many other thresholds are set."""

    def with_threshold(self, settings: Any, label: int | None, value: float) -> Settings: ...

    def stepped(self, settings: Any, label: int | None, size: float) -> Settings: ...

    def deciding_as(self, settings: Any, other: Any) -> Settings:
        """The first settings with the thresholds of the second."""

    def written(self, settings: Any) -> str:
        """The thresholds that are set, which is empty if none is."""

    def set_in_advance(self) -> set[str]:
        """The thresholds that were not picked by looking at this run, as `written` gives them."""

    def beta_of(self, settings: Any) -> float: ...

    def with_beta(self, settings: Any, typed: str) -> Settings: ...

    def with_band(self, settings: Any, typed: str) -> Settings:
        """An empty text takes the band away."""

    def band_of(self, settings: Any) -> tuple[float, float] | None: ...

    def mistakes(self, label: int | None, redactor: Redactor) -> str:
        """The query for the mistakes that a threshold is about."""

    def charts(self, subset: Subset[Any], label: int | None, of_cost: bool) -> list[Chart]: ...

    def charted_metric(self, label: int | None) -> str:
        """The one whose card explains the charts."""


class Rules(Protocol):
    """Picking and saving the rule that turns scores into answers. A `label` is as for `Thresholds`."""

    goals: Sequence[str]  # to offer as completions
    picked_on: str  # the validation run's name, if rules are not picked on this one

    def check_tuning(self) -> None:
        """Refuse to pick thresholds on a test split."""

    def tuner(self, goal: str, label: int | None) -> Callable[[Subset[Any], str, Progress], Candidate]:
        """The search for a typed goal. It is given the subset's filter too, for the record."""

    def usual_goals(self, settings: Any, label: int | None, asked: Sequence[str]) -> list[str]:
        """A few goals to set side by side, with the first of those that were asked for."""

    def label_of(self, goal: str, settings: Any) -> int | None:
        """The class that a goal is about. An empty goal is that of --objective, if any."""

    def bounded(self, goal: str) -> list[str]:
        """The metrics that such a goal sets bounds on."""

    def unmoved(self, settings: Any, label: int | None) -> Settings:
        """The settings without the threshold that the keys move."""

    def counts_at(self, subset: Subset[Any], label: int | None) -> Values:
        """What a rule flags, misses and sends to review."""

    def cut_at(self, settings: Any, label: int | None) -> str:
        """Where a rule cuts, in a few characters."""

    def watched(self, settings: Any, label: int | None) -> list[str]:
        """The metrics in which a rule may treat groups differently."""

    def decisions(self, settings: Any, name: Callable[[str], str]) -> dict[str, Any]:
        """The keys of a rule's file that say how to decide. `name` spells the labels."""

    def rule(self, subset: Subset[Any], redactor: Redactor, is_whole: bool = True) -> dict[str, Any]:
        """The rule in force, as its file holds it. Unless it `is_whole`, what is slow to find is left out."""

    def summary_of(self, path: Path) -> str:
        """A saved rule in a line, not yet redacted."""

    def merges_in(self, path: Path) -> tuple[str, ...]: ...

    def loaded(self, path: Path, settings: Any) -> Settings:
        """These settings under a saved rule, whose merges the task has."""


class Matrices(Protocol):
    """Such a task also takes the option `merge`."""

    merged: tuple[str, ...]

    def matrix(self, subset: Subset[Any]) -> Matrix: ...

    def with_cost(self, settings: Any, gold: int | None, pred: int | None, cost: float) -> Settings: ...


class Normalizing(Protocol):
    def steps(self, settings: Any) -> Mapping[str, bool]:
        """Each step, and whether it is on."""

    def with_steps(self, settings: Any, steps: Iterable[str]) -> Settings: ...

    def formatting(self, request: Request[Any]) -> str:
        """A sentence on how much of the errors normalising would take away."""


class TaggedEntities(Protocol):
    @property
    def types(self) -> Sequence[str]: ...

    @property
    def asked_for(self) -> Sequence[str]:
        """The types that an option asks to have hidden."""

    @property
    def of_people(self) -> Sequence[str]:
        """The types that are likely to be people's names."""

    def mentions(self, types: Collection[str]) -> Iterable[Mention]: ...


class Mending(Protocol):
    """Without it an example's errors have no places, so a tag on a part of it stands for them all."""

    def covered(self, scored: Any, row: int, parts: Sequence[Part]) -> int:
        """How many of the example's units of error lie in these parts."""

    def totals(self, subset: Subset[Any], family: str, parts: Mapping[int, Sequence[Part]]) -> Floats:
        """The subset's totals, were the errors in these parts of its examples put right."""


class Transcripts(NamedTuple):
    turns: Callable[[Example], Sequence[Turn]]
    beside: str  # the lens that sets one beside another trial of its task, if there is one


class WrongLabels(NamedTuple):
    """The likeliest first."""

    rows: Ints
    suggested: Ints


LABELS = Capability[Labelling]("labels")
THRESHOLDS = Capability[Thresholds]("thresholds")
# From a subset and the label whose threshold is to move, as for `Thresholds`.
SORTING = Capability[Callable[[Subset[Any], int | None, Progress], SortedScores | None]]("sorted scores")
RULES = Capability[Rules]("decision rules", "Only a run of labels or spans has a rule to pick and save.")
MATRIX = Capability[Matrices]("confusion matrix")
NORMALIZING = Capability[Normalizing]("normalisation")
# From settings and a step, the settings with that many more bins.
CALIBRATION = Capability[Callable[[Any, int], Settings]]("calibration")
# Of an example, in a run whose errors are word edits.
ALIGNMENT = Capability[Callable[[Any, Example], Alignment]]("word alignment")
ENTITIES = Capability[TaggedEntities]("entities")
MENDING = Capability[Mending]("places of errors")
TRANSCRIPT = Capability[Transcripts]("transcripts")
# (examples, labels)
PROBABILITIES = Capability[Floats](
    "class probabilities",
    "Wrong labels are found from a probability for each class, which this run lacks. Add prob_<label> columns.",
)
# The search of the training examples for wrong labels.
TRAINING_CHECK = Capability[Callable[[Known, Progress], WrongLabels]]("check of training labels")
# From a typed gold answer to its form in the review file.
CORRECTIONS = Capability[Callable[[str], str]](
    "corrections", "Gold cannot be corrected in this task. Tag it instead."
)
# The analyses of the `confusions` command.
CONFUSIONS = Capability[Sequence[Analysis[Any]]](
    "confusions", "This task does not count what is taken for what."
)
# The name of the text that an example is known by.
INPUT_TEXT = Capability[str](
    "input text", "Errors are grouped by their texts, which this run lacks. Name them with --col text=COLUMN."
)
