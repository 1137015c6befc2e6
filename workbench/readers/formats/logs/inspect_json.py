"""Inspect's `.json` logs, and the sheet of their samples, which `.eval` archives share."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

from workbench.core.column import as_text
from workbench.core.column_names import natural_key
from workbench.errors import WorkbenchError
from workbench.readers.formats.logs import inspect_letters
from workbench.readers.formats.logs.draft import Draft, letter
from workbench.readers.formats.logs.grades import Grades, choose_grade
from workbench.readers.formats.logs.inspect_sample import Sample, Score
from workbench.readers.formats.logs.records import Record, first_keys, is_array, read_document
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_NO_ANSWER = "no answer"


def recognise(source: Source) -> bool:
    return not is_array(source) and {"eval", "plan"} <= first_keys(source, "run_id", "task_id")


def read(source: Source, reading: Reading) -> Sheet:
    log = read_document(source)
    return sheet_of(log, [Sample.of(each) for each in log.items("samples", "sample")], source.name, reading)


def sheet_of(header: Record, samples: Sequence[Sample], file: str, reading: Reading) -> Sheet:
    if not samples:
        raise WorkbenchError(
            "The Inspect log holds no samples.",
            "It may have only just started, or have been run with --no-log-samples.",
            file=file,
        )
    if (status := header.get("status", str) or "started") != "success":
        reading.notices.unfinished(
            "The evaluation did not finish (its status is {status}), so samples may be missing from {file}.",
            status=status,
            file=file,
        )
    # Samples are written as they finish.
    samples = sorted(samples, key=lambda sample: (natural_key(sample.id), sample.epoch))
    values = [{name: score.value for name, score in sample.scores.items()} for sample in samples]
    if all(sample.error is not None and not sample.scores for sample in samples):
        raise WorkbenchError(
            "Every sample ended in an error, so there is nothing to score. The first error is: {error}",
            file=file,
            error=samples[0].error,
        )
    grades = choose_grade(values, file, reading)
    epochs = len({sample.epoch for sample in samples})
    counted = _counted(samples, grades, epochs, reading)
    draft = Draft(file, [sample.origin for sample in samples], card=_card(header.child("eval")))
    _add_ids(draft, samples, epochs, reading)
    draft.add_role("text", [sample.input for sample in samples])
    if picks := inspect_letters.golds(list(compress(samples, counted))):
        remaining = iter(picks)
        gold = [next(remaining) if counts else [] for counts in counted]
        _add_choices(draft, samples, gold, grades, reading)
    else:
        draft.task = "generation"
        if any(any(sample.targets) for sample in samples):
            rows = zip(samples, counted, strict=True)
            draft.add_references([sample.targets if counts else [] for sample, counts in rows])
        draft.add_role("hypothesis", [sample.output for sample in samples])
        draft.add_if_any("choices", [" | ".join(sample.choices) for sample in samples])
    grades.add_to(draft)
    scorer = grades.chosen or next((name for each in values for name in each), "")
    scores = [sample.scores.get(scorer, Score(None)) for sample in samples]
    draft.add_if_any("explanation", [score.explanation for score in scores])
    draft.add_if_any("answer", [score.answer for score in scores])
    draft.add_if_any("sample_error", [sample.error for sample in samples])
    draft.add_if_any("stop_reason", [sample.stop_reason for sample in samples])
    draft.add_if_any("limit", [sample.limit for sample in samples])
    if any(sample.is_conversation for sample in samples):
        draft.add_role("messages", [sample.messages for sample in samples])
    other_scores = [{k: v for k, v in each.items() if k not in grades.metrics} for each in values]
    draft.add_scalars("score", other_scores)
    draft.add_scalars("metadata", [sample.metadata for sample in samples])
    return draft.sheet()


def _counted(samples: Sequence[Sample], grades: Grades, epochs: int, reading: Reading) -> list[bool]:
    """Which samples Inspect's own metrics count. One that was scored in spite of an error is among them.

    The others keep their rows, so that side files still pair, but get no truth and so are not scored.
    """
    if grades.chosen is None:
        counted = [sample.error is None or bool(sample.scores) for sample in samples]
    else:
        counted = [grade is not None for grade in grades.values]
    left = [sample for sample, counts in zip(samples, counted, strict=True) if not counts]
    for why, each in (
        ("ended in an error", [sample for sample in left if sample.error is not None]),
        ("got no score", [sample for sample in left if sample.error is None]),
    ):
        if each:
            reading.notices.warn(
                "{count:,} sample(s) " + why + ", and so (is|are) read as unlabelled: {ids}. "
                "Inspect does not count (it|them) either.",
                count=len(each),
                ids=[_id(sample, epochs) for sample in each],
            )
    if left and len(set(Counter(sample.id for sample in compress(samples, counted)).values())) > 1:
        reading.notices.warn(
            "Some samples have fewer scored epochs than others. Each epoch counts once here, "
            "while Inspect first reduces a sample's epochs to one score, so its figure may differ."
        )
    return counted


def _card(spec: Record) -> dict[str, str]:
    dataset = spec.child("dataset").get("name", str) or spec.get("task", str)
    card = {"model": as_text(spec.get("model", str)), "dataset": as_text(dataset)}
    return {key: value for key, value in card.items() if value}


def _id(sample: Sample, epochs: int) -> str:
    return sample.id if epochs == 1 else f"{sample.id}_epoch_{sample.epoch}"


def _add_ids(draft: Draft, samples: Sequence[Sample], epochs: int, reading: Reading) -> None:
    draft.add_role("id", [_id(sample, epochs) for sample in samples])
    if epochs == 1:
        return
    # A sample's epochs are not independent of each other.
    draft.add("sample", [sample.id for sample in samples], "group")
    draft.add("epoch", [sample.epoch for sample in samples])
    reading.notices.guess("Each of a sample's {count} epochs is an example of its own.", count=epochs)


def _add_choices(
    draft: Draft, samples: Sequence[Sample], gold: list[list[int]], grades: Grades, reading: Reading
) -> None:
    draft.task = "classification"
    pred = [inspect_letters.prediction(sample, grades.chosen) for sample in samples]
    for role, picks, blank in (("gold", gold, None), ("pred", pred, _NO_ANSWER)):
        draft.add_role(role, ["+".join(map(letter, picked)) or blank for picked in picks])
    draft.add_choice_texts([sample.choices for sample in samples], gold, pred)
    draft.add_if_any("response", [sample.output for sample in samples])
    grades.check_against([a == b for a, b in zip(gold, pred, strict=True)], draft, reading)
