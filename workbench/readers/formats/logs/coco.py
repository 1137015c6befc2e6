"""COCO captions: a model's results, and the annotations that hold several references for each image."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from workbench.core.column import as_text
from workbench.readers.formats.logs.draft import Draft
from workbench.readers.formats.logs.records import Record, first_keys, is_array, keys_at, read_records
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_KEYS = {"image_id", "caption"}
_OPENING = re.compile(rb'\s*\{\s*"(?:info|images|licenses|type|annotations)"\s*:')
_ANNOTATIONS = re.compile(rb'"annotations"\s*:\s*\[\s*(?=\{)')


def recognise(source: Source) -> bool:
    if is_array(source):
        return first_keys(source, "image_id") - {"id"} == _KEYS
    if not _OPENING.match(source.head) or re.search(rb"\}\r?\n\{", source.head):
        return False
    # The annotations usually follow megabytes of images.
    found = _ANNOTATIONS.search(memoryview(source.buffer))
    return found is not None and keys_at(source, found.end()) >= _KEYS


def read(source: Source, reading: Reading) -> Sheet:
    records = read_records(source, reading)
    if len(records) == 1 and "annotations" in records[0].fields:
        if reading.role == "hypothesis":
            raise source.fault(
                "These are COCO annotations, which hold references.",
                "Give them as --ref, and the results as --hyp.",
            )
        return _references(records[0].items("annotations", "annotation"), source.name)
    if reading.role == "reference":
        return _references(records, source.name)
    draft = Draft(source.name, records, "generation")
    draft.add("image_id", [_image(record) for record in records], "id")
    draft.add("caption", [record.need("caption", str) for record in records], "hypothesis")
    return draft.sheet()


def _image(record: Record) -> str | None:
    return as_text(record.need("image_id", int, str))


def _references(annotations: Sequence[Record], file: str) -> Sheet:
    captions = defaultdict(list)
    first: dict[str | None, Record] = {}
    for record in annotations:
        first.setdefault(image := _image(record), record)
        captions[image].append(record.need("caption", str))
    draft = Draft(file, list(first.values()), "generation")
    draft.add("image_id", list(captions), "id")
    draft.add("captions", list(captions.values()), "reference")
    return replace(draft.sheet(), may_cover_more=True)
