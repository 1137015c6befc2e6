"""Pairing transcripts by recording, and giving each a row for every cue of the first reference."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from pathlib import Path

import pyarrow as pa

from workbench.core.column import Column
from workbench.core.run import Columns
from workbench.core.text.normalizing import Normalizer
from workbench.core.text.scripts import SPACED_LETTER, unspaced_share
from workbench.errors import Notices, WorkbenchError
from workbench.readers.formats.segments import kaldi, keyed, transcripts, trn
from workbench.readers.formats.timed import nist
from workbench.readers.formats.timed.cues import (
    UNNAMED,
    Cue,
    Recording,
    Recordings,
    Transcript,
    fields_of,
    text_array,
)
from workbench.readers.formats.timed.sharing import chosen, shared, shared_source
from workbench.readers.sheet import Reading, Sheet, Side

# All but those between two words of a script that has spaces. Digits may come one to a line too.
_NO_SPACE = re.compile(rf"(?<!{SPACED_LETTER}{{2}}) | (?!{SPACED_LETTER}{{2}})")
_AROUND = 100  # characters, which hold any value and its cue
_SCORED = ("reference", "hypothesis")


def reconcile(sides: Sequence[Side], reading: Reading, base: Columns | None) -> list[Side]:
    found = {i: sheet for i, (_, sheet) in enumerate(sides) if isinstance(sheet, Transcript)}
    scored = [i for i, (role, _) in enumerate(sides) if role in _SCORED]
    if found.keys().isdisjoint(scored):
        return list(sides)
    plain = [
        i for i, side in enumerate(sides) if side[0] in (*_SCORED, "text") and transcripts.is_plain(side)
    ]
    if base is not None or not {*scored} <= {*found, *plain} or sides[scored[0]][0] != "reference":
        for transcript in found.values():
            _refuse_markup(
                transcript.recordings, "Give the references and the outputs as transcripts, not tables."
            )
        return list(sides)
    names = {name.casefold() for sheet in found.values() for name in sheet.recordings}
    files = {i: sheet.recordings for i, sheet in found.items()}
    files |= {i: _of_lines(sides[i][1], names, reading.notices) for i in plain}
    first = scored[0]
    anchor = {name: _in_examples(each) for name, each in files.pop(first).items()}
    normalizer = Normalizer(reading.options.given.get("normalize", ()))
    texts: dict[int, list[str]] = {}
    for i, recordings in files.items():
        role, sheet = sides[i]
        if role != "text":
            _refuse_markup(recordings, "Only the first reference may.", may_ignore=True)
        partners = _partners(anchor, sides[first][1].file, recordings, sides[i], reading.notices)
        texts[i] = []
        for done, (name, reference) in enumerate(anchor.items()):
            reading.progress.step(f"Pairing {Path(sheet.file).name}", done / len(anchor))
            texts[i] += _texts(reference, partners.get(name), role, normalizer)
        if role == "hypothesis":
            _warn_of_ignored(anchor, partners, sheet.file, reading.notices)
            _warn_of_overlaps(anchor, partners, reading.notices)
    ids, recording_names, cues = _examples(anchor, sides[first][1].file)
    heard = next((texts[i] for i in texts if sides[i][0] == "hypothesis"), [""] * len(cues))
    file = sides[first][1].file
    texts[first] = [chosen([cue], each, normalizer, file)[0] for cue, each in zip(cues, heard, strict=True)]
    _join_timed_characters(texts, sides)
    result = list(sides)
    for i, each in texts.items():
        role, sheet = sides[i][0] or "", sides[i][1]
        columns = {"id": text_array(ids), role: text_array(each)}
        roles = [("id", "id"), (role, role)]
        if i == first:
            if recording_names != ids and UNNAMED not in anchor:
                columns["recording"] = text_array(recording_names)
                roles += [("group", "recording")] if len(set(recording_names)) > 1 else []
            columns |= fields_of(cues)
        around = {role: _around(each, recording_names, sheet.file)} if recording_names != ids else {}
        is_unordered = sheet.is_unordered and recording_names == ids
        result[i] = (
            role,
            Sheet(
                sheet.file,
                pa.table(columns),
                roles=roles,
                is_unordered=is_unordered,
                format=sheet.format,
                around=around,
            ),
        )
    return result


def _around(texts: Sequence[str], recordings: Sequence[str], file: str) -> tuple[Column, ...]:
    """What is said before and after each cue, in its recording."""
    sides: tuple[list[str], list[str]] = [], []
    for _, rows in groupby(zip(recordings, texts, strict=True), lambda pair: pair[0]):
        cues = [f"{text} " if text else "" for _, text in rows]
        whole = "".join(cues)
        for start, end in pairwise(accumulate(map(len, cues), initial=0)):
            sides[0].append(whole[max(0, start - _AROUND) : start])
            sides[1].append(" " + whole[end : end + _AROUND])
    return tuple(Column("", pa.chunked_array([text_array(each)]), file) for each in sides)


def _join_timed_characters(texts: dict[int, list[str]], sides: Sequence[Side]) -> None:
    """CTM gives a token a line, which is no sign of a space where the other side has none."""
    of_ctm = [i for i in texts if sides[i][1].format == "ctm"]
    others = (each for i, each in texts.items() if i not in of_ctm and sides[i][0] in _SCORED)
    if any(unspaced_share(each[:200]) > 0.5 for each in others):
        texts |= {i: [_NO_SPACE.sub("", text) for text in texts[i]] for i in of_ctm}


def _warn_of_overlaps(anchor: Recordings, partners: Recordings, notices: Notices) -> None:
    by_time = (
        each
        for name, each in anchor.items()
        if name in partners and (each.format, partners[name].format) == ("stm", "ctm")
    )
    pairs = (
        (each.cues[a], each.cues[b])
        for each in by_time
        for rows in each.channels.values()
        for a, b in pairwise(rows)
    )
    if count := sum(
        (second.start or 0) < first.end and bool(first.text and second.text) for first, second in pairs
    ):
        text = "{count:,} segment(s) of the reference (starts|start) before the last one ends. "
        notices.warn(
            text + "Words go to the earlier one, as in sclite, so right ones may count as errors.",
            count=count,
        )


def _refuse_markup(recordings: Recordings, remedy: str, may_ignore: bool = False) -> None:
    for each in recordings.values():
        if any(cue.choices for cue in each.cues):
            raise WorkbenchError("It has alternatives in braces.", remedy, file=each.file)
        if not may_ignore and any(cue.is_ignored for cue in each.cues):
            raise WorkbenchError("It has times that are not to be scored.", remedy, file=each.file)


def _of_lines(sheet: Sheet, names: set[str], notices: Notices) -> Recordings:
    """Plain lines as one recording, unless they are keyed by the recordings that the other files name."""
    column = sheet.columns[0]
    tried = [keyed.split(column, dialect) for dialect in (trn.DIALECT, kaldi.DIALECT)]
    for lines in tried:
        dialect = lines.dialect
        ids = lines.ids.strings.to_pylist()
        shared_ids = names & {each.casefold() for each in ids if each}
        # One line of several may start with a recording's name by chance.
        needed = min(len(names), len(ids)) if len(shared_ids) > 1 else len(ids)
        if shared_ids and 2 * len(shared_ids) >= needed and 2 * lines.distinct > len(ids):
            lines.check()
            assert lines.ids.lines is not None
            return {
                name: Recording(
                    sheet.file,
                    dialect.name,
                    [nist.with_alternatives(text, sheet.file, line) if dialect is trn.DIALECT else Cue(text)],
                    line,
                )
                for name, text, line in zip(
                    ids, lines.texts.to_pylist(), lines.ids.lines.tolist(), strict=True
                )
            }
    transcripts.warn_of_unshared_ids(tried, notices)
    cues = [Cue(line.strip()) for line in column.strings.to_pylist() if line.strip()]
    return {UNNAMED: Recording(sheet.file, "lines", cues)}


def _in_examples(recording: Recording) -> Recording:
    """A word is too small for an example, so a channel of them is one. A reference with no cues is silence."""
    if not recording.cues:
        return replace(recording, format="folder", cues=[Cue("")])
    if recording.format == "folder":
        return replace(recording, cues=[Cue(recording.text)])
    if recording.format != "ctm":
        return recording
    channels = ([recording.cues[i] for i in rows] for rows in recording.channels.values())
    cues = [
        replace(
            words[0], text=replace(recording, cues=words).text, duration=words[-1].end - (words[0].start or 0)
        )
        for words in channels
    ]
    return replace(recording, cues=cues)


def _partners(anchor: Recordings, file: str, theirs: Recordings, side: Side, notices: Notices) -> Recordings:
    """The other file's recordings, under the names that the first reference gives them."""
    role, other = side[0] or "", side[1].file
    if UNNAMED in anchor or UNNAMED in theirs:
        if len(anchor) == len(theirs) == 1:
            return dict(zip(anchor, theirs.values(), strict=True))
        if UNNAMED in anchor or Path(other).stem not in anchor:
            lone, several, names = (file, other, theirs) if UNNAMED in anchor else (other, file, anchor)
            raise WorkbenchError(
                "It names no recording, and {several} holds {count:,}: {ids}.",
                "Give a folder with a file for each, or start each line with its recording's name.",
                file=lone,
                several=several,
                count=len(names),
                ids=list(names),
            )
        theirs = {Path(other).stem: theirs[UNNAMED]}
    spelled = {name.casefold(): name for name in anchor if name not in theirs}
    partners = {
        name if name in anchor else spelled.pop(name.casefold(), name): each for name, each in theirs.items()
    }
    absent = "{count:,} recording(s) or file(s) in {here} (is|are) not in {there}: {ids}."
    if surplus := [name for name in partners if name not in anchor]:
        values = {"count": len(surplus), "here": other, "there": file, "ids": surplus}
        if role in _SCORED:
            place = partners[surplus[0]]
            raise WorkbenchError(
                absent, "Each needs a reference.", file=place.file, line=place.line, **values
            )
        notices.warn(f"{absent} They are left out.", **values)
    if missing := [name for name in anchor if name not in partners]:
        outcome = transcripts.FOR_THE_MISSING.get(role, "They are left blank.")
        notices.warn(f"{absent} {outcome}", count=len(missing), here=file, there=other, ids=missing)
    return partners


def _texts(
    reference: Recording, other: Recording | None, role: str | None, normalizer: Normalizer
) -> list[str]:
    """The other transcript's text for each cue that is scored."""
    if other is None or not other.cues:
        texts = [""] * len(reference.cues)
    else:
        texts = shared_source(reference, other) if role == "text" else shared(reference, other, normalizer)
    return [text for text, cue in zip(texts, reference.cues, strict=True) if not cue.is_ignored]


def _warn_of_ignored(anchor: Recordings, partners: Recordings, file: str, notices: Notices) -> None:
    formats = {
        each.format for name, each in partners.items() if any(cue.is_ignored for cue in anchor[name].cues)
    }
    if formats - {"ctm", "stm"}:
        notices.warn(
            "The reference has times that are not to be scored, but {file} does not time each word. "
            + (
                "A cue is left out if its middle is in such a time."
                if formats <= {"ctm", "stm", "srt", "vtt"}
                else "What it has for those times counts as insertions."
            ),
            file=file,
        )


def _examples(anchor: Recordings, file: str) -> tuple[list[str], list[str], list[Cue]]:
    """The ID, the recording and the cue of each example."""
    ids, names, cues = [], [], []
    for name, recording in anchor.items():
        is_whole = len(recording.cues) == 1 and recording.format not in ("srt", "vtt", "stm")
        for number, cue in enumerate(recording.cues, 1):
            if not cue.is_ignored:
                ids.append(str(number) if name == UNNAMED else name if is_whole else f"{name}/{number}")
                names.append(name)
                cues.append(cue)
    if not cues:
        raise WorkbenchError("Every segment is marked as not to be scored.", file=file)
    return ids, names, cues
