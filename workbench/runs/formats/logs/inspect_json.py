"""Inspect's `.json` logs."""

from workbench.runs.formats.logs.inspect_sample import Sample
from workbench.runs.formats.logs.inspect_sheet import sheet_of
from workbench.runs.formats.logs.opening import first_keys, is_array
from workbench.runs.formats.logs.records import read_document
from workbench.runs.sheet import Reading, Sheet
from workbench.runs.source import Source


def recognise(source: Source) -> bool:
    return not is_array(source) and {"eval", "plan"} <= first_keys(source, "run_id", "task_id")


def read(source: Source, reading: Reading) -> Sheet:
    log = read_document(source)
    return sheet_of(log, [Sample.of(each) for each in log.items("samples", "sample")], source.name, reading)
