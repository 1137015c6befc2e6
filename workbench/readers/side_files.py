"""Reading side files, and finding in each the column that it was given for."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.core import column_names
from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.errors import Listed, WorkbenchError
from workbench.options import Options
from workbench.readers.formats import read_sheet
from workbench.readers.formats.side_tables import KINDRED
from workbench.readers.hints import STRONG, hints, names_key
from workbench.readers.paths import is_position
from workbench.readers.roles import assign_roles
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.tagged import Sample, tagged_among
from workbench.readers.values import Values, word_count

# Named with --format, these speak of the side files even when there is a RUN.
SIDE_FORMATS = ("lines", "kaldi", "trn", "srt", "vtt", "whisper", "stm", "ctm")
_OUTPUTS = ("pred", "hypothesis")


def side_files(options: Options) -> list[tuple[str | None, Path]]:
    """Each side file with the role that it fills. The first sets the order of a run that has no table."""
    named: list[tuple[str | None, Path | None]] = [
        ("gold", options.gold),
        *(("reference", path) for path in options.ref),
        ("pred", options.pred),
        ("probs", options.probs),
        ("hypothesis", options.hyp),
        ("logprobs", options.logprobs),
        ("text", options.text),
        ("text", options.src),
        *((None, path) for path in options.with_),
    ]
    return [(role, path) for role, path in named if path is not None]


def read_side_files(reading: Reading) -> list[tuple[str | None, Sheet]]:
    options = reading.options
    # --format and --header speak of RUN, when there is one.
    forced = options.format if options.run is None or options.format in SIDE_FORMATS else None
    side_options = options if options.run is None else replace(options, header=None)
    return [
        (role, read_sheet(path, replace(reading, role=role, options=side_options), forced))
        for role, path in side_files(options)
    ]


def for_role(sheet: Sheet, role: str, declared: Sequence[tuple[str, str]], reading: Reading) -> Columns:
    """The side file's columns, with the one that fills `role` if it is plain which that is."""
    if sheet.table.num_columns == 1:
        # A position given for a wider file does not take the one column of this one.
        declared = [(each, name) for each, name in declared if each == role or not is_position(name)]
    found = assign_roles(sheet, declared)
    kin = next((each for each in KINDRED[role] if each in found), None)
    if kin and role in ("gold", "pred") and kin not in dict(declared) and not sheet.roles:
        # Prodigy has an `answer` beside its spans, and a joint model a `label` for the intent.
        is_loose = column_names.plain(found[kin].name) not in column_names.USUAL[kin]
        if (is_loose or reading.wants_tags) and not Sample(found[kin]).form:
            tagged = tagged_among(_likeliest_for(role, found.metadata))
            if tagged and Sample(tagged).is_tagged:
                return found.demoted(kin).assigned(role, tagged)
    is_borrowed = role in _OUTPUTS and kin not in (*_OUTPUTS, *dict(declared)) and not sheet.roles
    # A file of predictions may call them `label`. Beside `predicted_class`, though, that is gold again.
    if (
        kin
        and is_borrowed
        and any(hints(c.name).pred == STRONG and not Values(c).are_probabilities for c in found.metadata)
    ):
        return found.demoted(kin)
    if kin is not None:
        return found if role == "probs" else found.renamed(kin, role)
    free = tuple(each for each in found.metadata if not each.index or sheet.table.num_columns == 1)
    if role == "probs":
        free = (
            tuple(each for each in free if Values(each).numbers is not None and not names_key(each.name))
            or free
        )
    if len(free) == 1 or (role == "probs" and free):
        return found.assigned(role, *free)
    if role in ("gold", "pred") and (tagged := tagged_among(_likeliest_for(role, free))):
        return found.assigned(role, tagged)
    if role == "pred" and not sheet.named and all(Values(each).has_fractions for each in free):
        return found.assigned("probs", *free)
    if len(free) == sheet.table.num_columns == 2 and (both := _of_two(sheet, role, *free)):
        return both
    # Which column holds the answers is left to their values, once the files are joined.
    if role in ("gold", "pred", "hypothesis") or (role == "reference" and len(reading.options.ref) < 2):
        return found
    raise WorkbenchError(
        "No column was recognised as {role}. The columns are: {found}.",
        "Name it with --col {role}=COLUMN.",
        file=sheet.file,
        role=role,
        found=Listed(sheet.table.column_names),
    )


def _likeliest_for(role: str, columns: Sequence[Column]) -> Sequence[Column]:
    """A file may hold both gold and a prediction, whichever it was given for."""
    predicted = [each for each in columns if hints(each.name).pred == STRONG]
    return (
        (predicted or columns)
        if role == "pred"
        else [each for each in columns if hints(each.name).pred < STRONG]
    )


def _of_two(sheet: Sheet, role: str, first: Column, second: Column) -> Columns | None:
    """Labels beside their texts, or answers after their IDs."""
    values = Values(first), Values(second)
    are_texts = [_are_texts(each) for each in values]
    if role in ("gold", "pred") and not sheet.named and are_texts[0] != are_texts[1]:
        text, labels = (first, second) if are_texts[0] else (second, first)
        return Columns({"text": (text,), role: (labels,)})
    if role == "pred" and values[1].are_probabilities and len(values[0].counts) < len(values[0].keys):
        return Columns({role: (first,), "score": (second,)})
    is_named_key = column_names.plain(first.name).endswith(("id", "key", "name", "file", "path"))
    is_key = is_named_key if sheet.named else 2 * len(values[0].counts) > len(values[0].keys)
    return Columns({"id": (first,), role: (second,)}) if is_key else None


def _are_texts(values: Values) -> bool:
    """Whether most values have several words and are distinct, as IDs and labels are not."""
    return 2 * len({each for each in values.cells if word_count(each) > 3}) > len(values.cells)
