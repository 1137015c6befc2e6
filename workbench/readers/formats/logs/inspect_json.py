"""Inspect's `.json` logs."""

from workbench.readers.formats.logs.inspect_sample import Sample
from workbench.readers.formats.logs.inspect_sheet import sheet_of
from workbench.readers.formats.logs.opening import first_keys, is_array
from workbench.readers.formats.logs.records import read_document
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source


def recognise(source: Source) -> bool:
    return not is_array(source) and {"eval", "plan"} <= first_keys(source, "run_id", "task_id")


def read(source: Source, reading: Reading) -> Sheet:
    log = read_document(source)
    return sheet_of(log, [Sample.of(each) for each in log.items("samples", "sample")], source.name, reading)
