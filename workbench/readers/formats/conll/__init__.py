"""CoNLL columns: a token on each line with its tags, and a blank line after each sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.column import to_mask
from workbench.core.column_names import plain
from workbench.errors import Empty, WorkbenchError
from workbench.readers.formats.conll.layout import Layout
from workbench.readers.formats.conll.sentences import Sentences, read_sentences
from workbench.readers.roles import declared_roles
from workbench.readers.sheet import Reading, Sheet, Side
from workbench.readers.source import Source
from workbench.readers.tagged import OUT_OF_STEP

Places = dict[str, int]  # of the columns, by role


@dataclass(frozen=True, kw_only=True)
class _Conll(Sheet):
    """Keeps every column, since the gold file helps to decide which of them is the prediction."""

    sentences: Sentences
    places: Places


def recognise(source: Source, is_asked: bool = False) -> bool:
    return Layout.of(source).is_conll(source, is_asked)


def read(source: Source, reading: Reading) -> Sheet:
    layout = Layout.of(source)
    if not layout.width:
        raise Empty("It is empty: there are no tokens.", file=source.name)
    places = _places(layout, reading)
    is_guessed = any(_asked(layout, reading, side) is None for side in ("gold", "pred"))
    if (
        {"gold", "pred"} <= places.keys()
        and is_guessed
        and _is_whole_run(reading)
        and not layout.names
        and layout.has_three_alike
    ):
        raise WorkbenchError(
            "Columns {places} hold tags of one kind, so it is not plain which two are to be scored.",
            "Name them by number, with --col gold=N --col pred=N.",
            file=source.name,
            places=[place + 1 for place in layout.tag_places],
        )
    return _sheet(source.name, read_sentences(source, layout, [*places.values()]), places, reading)


def _asked(layout: Layout, reading: Reading, role: str) -> int | None:
    """The column that `--col` names."""
    wanted = dict(declared_roles(reading.options.col)).get(role, "").strip()
    if wanted.isdecimal():
        return int(wanted) - 1 if len(wanted) < 6 and 0 < int(wanted) <= len(layout.columns) else None
    return layout.named([plain(wanted)])


def _is_whole_run(reading: Reading) -> bool:
    options = reading.options
    return reading.role is None and options.run is not None and not (options.pred or options.gold)


def _places(layout: Layout, reading: Reading) -> Places:
    """With no header, gold and the prediction are the last two columns of tags. A header's first is its main one."""
    tags, options = layout.tag_places, reading.options
    usual: dict[str, int | None] = {}
    if preds := layout.hinted("pred"):
        others = layout.hinted("gold") or [each for each in tags if each not in preds][-1:]
        usual = {"gold": next(iter(others), None), "pred": preds[0]}
    elif not layout.names and len(tags) > 1 and (_is_whole_run(reading) or layout.ends_in_a_pair):
        usual = {"gold": tags[-2], "pred": tags[-1]}
    elif tags:
        only = next(iter(layout.hinted("gold")), tags[0] if layout.names else tags[-1])
        is_pred = reading.role == "pred" or (reading.role is None and options.gold is not None)
        if is_pred and layout.names and (same := _asked(layout, reading, "gold")) is not None:
            only = same
        usual = {"pred" if is_pred else "gold": only}
    usual |= {"tokens": layout.token_place, "score": layout.score_place}
    asked = {role: _asked(layout, reading, role) for role in ("tokens", "gold", "pred", "score")}
    found = {role: usual.get(role) if place is None else place for role, place in asked.items()}
    wanted = {"gold": ("tokens", "gold"), "pred": ("tokens", "pred", "score")}.get(reading.role or "", found)
    return {role: place for role in wanted if (place := found[role]) is not None} or {"tokens": 0}


def _sheet(file: str, sentences: Sentences, places: Places, reading: Reading) -> Sheet:
    layout, typed = sentences.layout, dict(declared_roles(reading.options.col))
    columns, roles = {}, []
    for role, place in places.items():
        name = layout.names[place] if place < len(layout.names) else f"column_{place + 1}"
        # The other columns are left out, so a position stands as a name.
        name = typed[role] if _asked(layout, reading, role) == place else name
        columns[name] = sentences.lists(place)
        roles.append((role, name))
    if reading.role in ("text", "reference", "hypothesis"):
        words = sentences.lists(places.get("tokens", 0))
        columns[reading.role] = pc.binary_join(words, pa.scalar(" ", pa.large_string()))
        roles.append((reading.role, reading.role))
    if reading.role != "pred":
        if (ids := sentences.stated("sent_id")) and len(set(ids)) == len(ids):
            columns["sent_id"] = pa.array(ids)
            roles.append(("id", "sent_id"))
        if documents := sentences.stated("newdoc id", "document_id"):
            columns["document"] = pa.array(documents)
    lines = sentences.lines[sentences.firsts]
    return _Conll(
        file, pa.table(columns), lines, roles=roles, format="conll", sentences=sentences, places=places
    )


def reconcile(table: Sheet | None, sides: Sequence[Side], reading: Reading) -> list[Side]:
    """Two files must hold the same tokens in the same sentences."""
    files = {role: sheet for role, sheet in ((None, table), *sides) if isinstance(sheet, _Conll)}
    gold, pred = (files.get(role) or files.get(None) for role in ("gold", "pred"))
    if gold is None or pred is None or gold is pred:
        return list(sides)
    sentences, places = pred.sentences, pred.places
    if (
        gold.sentences.marks_ends
        and not sentences.marks_ends
        and len(sentences.lines) == len(gold.sentences.lines)
    ):
        sentences = replace(sentences, is_first=gold.sentences.is_first)
    _check_in_step(gold, replace(pred, sentences=sentences))
    if _is_another_layer(gold, pred) and _asked(sentences.layout, reading, "pred") is None:
        places = places | {"pred": gold.places["gold"]}
    mended = _sheet(pred.file, sentences, places, replace(reading, role="pred"))
    return [(role, mended if sheet is pred else sheet) for role, sheet in sides]


def _is_another_layer(gold: _Conll, pred: _Conll) -> bool:
    """Two files that are laid out alike have their answers in the same column, unless one only repeats gold there."""
    layouts, place = (gold.sentences.layout, pred.sentences.layout), gold.places.get("gold")
    if place is None or layouts[0].width != layouts[1].width or layouts[1].names:
        return False
    return not gold.sentences.column(place).equals(pred.sentences.column(place))


def _check_in_step(gold: _Conll, pred: _Conll) -> None:
    ours, theirs = gold.sentences, pred.sentences
    count = min(len(ours.lines), len(theirs.lines))
    differs = np.zeros(count, bool)
    if "tokens" in gold.places and "tokens" in pred.places:
        words = (each.sentences.column(each.places["tokens"])[:count] for each in (gold, pred))
        differs = to_mask(pc.not_equal(*(pc.utf8_lower(pc.utf8_normalize(each, "NFC")) for each in words)))
    at = int(np.append(differs | (ours.is_first[:count] != theirs.is_first[:count]), True).argmax())
    if at == len(ours.lines) == len(theirs.lines):
        return
    remedy = "Both files must hold the same tokens, in the same sentences."
    if at == count:
        cause = "It ends here, and {other} goes on at line {there:,}."
        cause = "It goes on here, and {other} ends at line {there:,}." if at < len(theirs.lines) else cause
    elif differs[at]:
        cause, remedy = "This token is not the one at line {there:,} of {other}.", f"{remedy} {OUT_OF_STEP}"
    else:
        cause = "A sentence starts here or at line {there:,} of {other}, but not at both."
    here, there = (int(each.lines[min(at, len(each.lines) - 1)]) for each in (theirs, ours))
    raise WorkbenchError(
        f"The tokens fall out of step. {cause}",
        remedy,
        file=pred.file,
        line=here,
        other=gold.file,
        there=there,
    )
