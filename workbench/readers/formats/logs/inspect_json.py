"""Inspect's `.json` logs, and the sheet of their samples, which `.eval` archives share."""

import re
from collections.abc import Sequence

from workbench.core.column import as_text
from workbench.core.column_names import natural_key
from workbench.errors import WorkbenchError
from workbench.readers.formats.logs.draft import Draft, letter
from workbench.readers.formats.logs.grades import Grades, choose_grade
from workbench.readers.formats.logs.inspect_sample import Sample, Score
from workbench.readers.formats.logs.records import Record, first_keys, is_array, read_document
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_NO_ANSWER = "no answer"
_ANSWER_LINE = re.compile(r"(?i:ANSWER)\s*:\s*([A-Z](?: *, *[A-Z])*)\b")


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
    grades = choose_grade(values, file, reading)
    draft = Draft(file, [sample.origin for sample in samples], card=_card(header.child("eval")))
    _add_ids(draft, samples, reading)
    draft.add_role("text", [sample.input for sample in samples])
    gold = [_picked(",".join(sample.targets).upper(), sample) for sample in samples]
    if all(gold):
        _add_choices(draft, samples, gold, grades, reading)
    else:
        draft.task = "generation"
        if any(any(sample.targets) for sample in samples):
            draft.add_references([sample.targets for sample in samples])
        draft.add_role("hypothesis", [sample.output for sample in samples])
        draft.add_if_any("choices", [" | ".join(sample.choices) for sample in samples])
    grades.add_to(draft)
    scorer = grades.chosen or next((name for each in values for name in each), "")
    scores = [sample.scores.get(scorer, Score(None)) for sample in samples]
    draft.add_if_any("explanation", [score.explanation for score in scores])
    draft.add_if_any("answer", [score.answer for score in scores])
    draft.add_if_any("sample_error", [sample.error for sample in samples])
    other_scores = [{k: v for k, v in each.items() if k not in grades.metrics} for each in values]
    draft.add_scalars("score", other_scores)
    draft.add_scalars("metadata", [sample.metadata for sample in samples])
    return draft.sheet()


def _card(spec: Record) -> dict[str, str]:
    dataset = spec.child("dataset").get("name", str) or spec.get("task", str)
    card = {"model": as_text(spec.get("model", str)), "dataset": as_text(dataset)}
    return {key: value for key, value in card.items() if value}


def _add_ids(draft: Draft, samples: Sequence[Sample], reading: Reading) -> None:
    epochs = {sample.epoch for sample in samples}
    if len(epochs) == 1:
        draft.add_role("id", [sample.id for sample in samples])
        return
    draft.add_role("id", [f"{sample.id}_epoch_{sample.epoch}" for sample in samples])
    # A sample's epochs are not independent of each other.
    draft.add("sample", [sample.id for sample in samples], "group")
    draft.add("epoch", [sample.epoch for sample in samples])
    reading.notices.guess("Each of a sample's {count} epochs is an example of its own.", count=len(epochs))


def _picked(answer: str, sample: Sample) -> list[int]:
    """The choices that letters such as `B` or `A, C` name. Empty for any other text."""
    if not re.fullmatch(r"[\s,]*[A-Z](?:[\s,]+[A-Z])*[\s,]*", answer):
        return []
    picked = sorted({ord(each) - ord("A") for each in re.findall("[A-Z]", answer)})
    return picked if picked[-1] < len(sample.choices) else []


def _prediction(sample: Sample, scorer: str | None) -> list[int]:
    """The scorer's reading is trusted over the output, whose letters may be of shuffled choices."""
    answer = sample.scores.get(scorer or "", Score(None)).answer
    if answer is not None and ((picked := _picked(answer.upper(), sample)) or not answer):
        return picked
    output = sample.output or ""
    return _picked((_ANSWER_LINE.findall(output) or [output])[-1], sample)


def _add_choices(
    draft: Draft, samples: Sequence[Sample], gold: list[list[int]], grades: Grades, reading: Reading
) -> None:
    draft.task = "classification"
    pred = [_prediction(sample, grades.chosen) for sample in samples]
    for role, picks in (("gold", gold), ("pred", pred)):
        draft.add_role(role, ["+".join(map(letter, picked)) or _NO_ANSWER for picked in picks])
    draft.add_choice_texts([sample.choices for sample in samples], gold, pred)
    draft.add_if_any("response", [sample.output for sample in samples])
    grades.check_against([a == b for a, b in zip(gold, pred, strict=True)], draft, reading)
