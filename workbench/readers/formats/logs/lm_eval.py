"""The samples that lm-evaluation-harness writes with `--log_samples`."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from workbench.core.column import as_text
from workbench.errors import Listed, WorkbenchError
from workbench.readers.formats.logs import lm_eval_choice
from workbench.readers.formats.logs.draft import Draft
from workbench.readers.formats.logs.grades import Grades, NotInLog, choose_grade
from workbench.readers.formats.logs.lm_eval_results import directions
from workbench.readers.formats.logs.lm_eval_sample import Sample, first_text
from workbench.readers.formats.logs.records import Record, first_keys, read_records
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source


def recognise(source: Source) -> bool:
    keys = first_keys(source, "doc_id", "doc", "arguments")
    return {"doc_id", "filtered_resps"} <= keys or _is_summary(source)


def _is_summary(source: Source) -> bool:
    return {"results", "versions", "config"} <= first_keys(source, "alias", "versions")


def read(source: Source, reading: Reading) -> Sheet:
    if _is_summary(source):
        raise source.fault(
            "This is lm-evaluation-harness's summary, which holds no examples.",
            "Open a samples_*.jsonl file beside it. The harness writes them when run with --log_samples.",
        )
    records = _one_filter(read_records(source, reading), reading)
    samples = [Sample.of(record) for record in records]
    kinds = [sample.kind for sample in samples]
    if "rolling" in kinds:
        raise records[kinds.index("rolling")].fault(
            "A loglikelihood_rolling task logs one number for each document, and no answer to judge."
        )
    for record, kind in zip(records, kinds, strict=True):
        if (kind == "text") != (kinds[0] == "text"):
            raise record.fault(
                "Generated answers and log-likelihoods are mixed.", "Keep each task in its own file."
            )
    metrics = [sample.metrics for sample in samples]
    stated = directions(source.name, {name for each in metrics for name in each}, reading)
    grades = choose_grade(metrics, source.name, reading, stated.lower)
    if not grades.is_reversed:
        stated.note_if_unknown(grades.chosen, reading)
    draft = Draft(source.name, records)
    draft.add_role("id", [as_text(record.need("doc_id", int, str)) for record in records])
    if "choice" in kinds:
        lm_eval_choice.add_columns(draft, samples, grades, reading)
    elif "text" in kinds:
        _add_generation(draft, samples, reading)
    else:
        _add_continuation(draft, samples, grades, reading)
    grades.add_to(draft)
    draft.add_scalars("doc", [sample.doc for sample in samples])
    return draft.sheet()


def _one_filter(records: Sequence[Record], reading: Reading) -> list[Record]:
    by_filter = defaultdict(list)
    passes: Counter[tuple[str | None, str | None]] = Counter()
    for record in records:
        if (name := record.get("filter", str)) is None:
            # Older logs repeat the documents without naming the filters, so those are numbered.
            key = as_text(record.need("doc_id", int, str)), as_text(record.get("doc", dict))
            passes[key] += 1
            name = str(passes[key])
        by_filter[name].append(record)
    chosen = reading.options.log_filter or next(iter(by_filter))
    if chosen not in by_filter:
        raise NotInLog(
            "The log has no filter {name}.",
            "--log-filter takes: {known}.",
            file=records[0].file,
            option="log_filter",
            name=chosen,
            known=Listed(list(by_filter)),
        )
    others = [name for name in by_filter if name != chosen]
    reading.notices.choices["log_filter"] = [chosen, *others]
    if others:
        reading.notices.guess(
            "Showing filter {name}; --log-filter picks {others}.", name=chosen, others=others
        )
    if absent := max(map(len, by_filter.values())) - len(by_filter[chosen]):
        reading.notices.warn(
            "Filter {name} has {count:,} row(s) fewer than another. The log may be incomplete.",
            name=chosen,
            count=absent,
        )
    return by_filter[chosen]


def _add_generation(draft: Draft, samples: Sequence[Sample], reading: Reading) -> None:
    draft.task = "generation"
    draft.add_role("text", [sample.contexts[0] for sample in samples])
    references = [[as_text(target) for target in sample.targets] for sample in samples]
    distinct = {text for each in references for text in each}
    # A task that is graded by rule, such as IFEval, fills the target with 0.
    if distinct <= {"", None} or (distinct == {"0"} and len(samples) > 1):
        reading.notices.guess("Every target is empty or 0, so there is no reference.")
    else:
        draft.add_references(references)
    filtered = [first_text(sample.responses[0]) for sample in samples]
    draft.add_role("hypothesis", filtered)
    unfiltered = [first_text(sample.record.get("resps", list)) for sample in samples]
    if unfiltered != filtered:
        draft.add_if_any("response", unfiltered)
    if count := sum(map(_has_several_responses, samples)):
        reading.notices.warn(
            "{count:,} example(s) (has|have) several responses; the first is shown.", count=count
        )


def _has_several_responses(sample: Sample) -> bool:
    first = sample.responses[0]
    return len(sample.responses) > 1 or (isinstance(first, list) and len(first) > 1)


def _add_continuation(draft: Draft, samples: Sequence[Sample], grades: Grades, reading: Reading) -> None:
    """A task such as LAMBADA, which scores one given continuation. Only the grade tells right from wrong."""
    if grades.chosen is None:
        raise WorkbenchError(
            "The task scores one given continuation and has no metric from 0 to 1, so nothing marks an error.",
            file=draft.file,
        )
    draft.task = "generation"
    draft.add_role("text", [sample.contexts[0] for sample in samples])
    draft.add("continuation", [sample.continuations[0] for sample in samples], "hypothesis")
    draft.add("loglikelihood", [sample.loglikelihoods[0] for sample in samples])
    reading.notices.guess("The model wrote nothing in this task: the hypothesis is the text that it scored.")
