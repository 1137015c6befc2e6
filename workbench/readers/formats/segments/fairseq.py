"""The log of fairseq-generate: source, target, hypothesis, detokenized hypothesis and log-probabilities."""

import math
import re
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from workbench.core.column import Column
from workbench.errors import WorkbenchError
from workbench.readers.formats import lines
from workbench.readers.formats.segments.logprobs import sequences
from workbench.readers.sheet import Reading, Sheet
from workbench.readers.source import Source

_SCORE = r"-?(?:[0-9]+(?:\.[0-9]*)?(?:e[+-]?[0-9]+)?|inf|nan)"
_SCORED = re.compile(rf"({_SCORE})(?:\t(.*))?", re.DOTALL)
_OUTPUT = re.compile(rf"[HD]-[0-9]+\t(?=-|0\.0\s){_SCORE}(?:\t[^\t\n]*)?\r?$".encode(), re.MULTILINE)
_RECORD = re.compile(r"([STHDP])-([0-9]{1,18})(?:\t|$)")
# With stderr in the same file, a progress bar leaves its line open for the next record.
_AFTER_BAR = re.compile(r"(?:\r|(?:it/s|s/it)[^\]]{0,80}\]) *([STHDP])-([0-9]{1,18})\t")
_PREAMBLE = (b"| fairseq", b"Namespace(")
_TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".parquet")


class _Record(NamedTuple):
    line: int
    text: str


_Records = dict[str, dict[int, _Record]]  # by letter, then by ID


def recognise(source: Source) -> bool:
    head = source.head
    first = head[: max(0, head.find(b"\n"))]
    if b"\t" in first and not re.match(rb"[STHDP]-[0-9]+\t", first):
        return False  # the header of a table
    # Only a file that starts as a log is searched past its head.
    text = source.buffer.to_pybytes() if any(mark in head[:8192] for mark in _PREAMBLE) else head
    starts = (0, text.find(b"\nH-") + 1, text.find(b"\nD-") + 1)
    return any(_OUTPUT.match(text, start) for start in starts)


def read(source: Source, reading: Reading) -> Sheet:
    if reading.role not in (None, "hypothesis") and not recognise(source):
        return lines.read(source, reading)  # --format reaches every side file, and the others are text.
    records = _records(source, reading)
    output = "D" if records["D"] else "H"
    ids = _complete_ids(records, output, source)
    _check_gaps(ids, source.name, reading)

    def column(letter: str) -> Column:
        found = [records[letter][each] for each in ids]
        texts = pa.chunked_array([[record.text for record in found]], pa.large_string())
        return Column(letter, texts, source.name, np.array([record.line for record in found]))

    outputs = column(output)
    columns = {"id": pa.array(map(str, ids), pa.large_string())}
    for role, letter in (("text", "S"), ("reference", "T")):
        if records[letter]:
            columns[role] = column(letter).values
    columns["hypothesis"], scores = _split_scores(outputs)
    if records["P"]:
        columns["logprobs"] = sequences(column("P"), math.log(2))
    if reading.role in ("text", "reference", "logprobs"):
        if reading.role not in columns:
            raise source.fault("The log has no {role} lines.", role=reading.role)
        columns = {name: columns[name] for name in ("id", reading.role)}
    if "logprobs" in columns:
        _check_base(source, reading)
    roles = [(name, name) for name in columns]
    if "hypothesis" in columns:
        columns["model_score"] = scores
        reading.notices.guess(
            "{file} was read as a fairseq log, with the hypotheses from its {letter} lines.",
            file=source.name,
            letter=output,
        )
    return Sheet(source.name, pa.table(columns), outputs.lines, roles=roles)


def _records(source: Source, reading: Reading) -> _Records:
    records: _Records = {letter: {} for letter in "STHDP"}
    previous, last_line, has_more = -1, 0, False
    for number, line in enumerate(source.stream(), 1):
        if number % 50_000 == 0:
            reading.progress.step("Parsing the log", number / len(source.line_ends))
        line = line.rstrip("\r\n")
        if not (match := _RECORD.match(line) or _AFTER_BAR.search(line)):
            continue
        letter, key = match[1], int(match[2])
        if key not in records[letter]:
            records[letter][key] = _Record(number, line[match.end() :])
        elif letter in "ST" or key != previous:
            raise source.fault(
                "{letter}-{id} is repeated from line {first}.",
                "If the log holds several runs, keep one.",
                line=number,
                letter=letter,
                id=key,
                first=records[letter][key].line,
            )
        else:
            has_more = True
        previous, last_line = key, number
    if has_more:
        reading.notices.guess("{file} has n-best lists. The first of each was kept.", file=source.name)
    if last_line == len(source.line_ends) and source.octets[-1] != ord("\n"):
        raise source.fault(
            "The log stops in the middle of a line.",
            "Let the run finish, or end the line if it is whole.",
            line=last_line,
        )
    return records


def _complete_ids(records: _Records, output: str, source: Source) -> list[int]:
    """The IDs in order. A kind of line that one of them has, all must have."""
    if not records[output]:
        raise source.fault("It has no H or D lines.", "Run fairseq-generate without --quiet.")
    ids = sorted(set().union(*records.values()))
    for letter, found in records.items():
        if found and (missing := [each for each in ids if each not in found]):
            raise source.fault(
                "{count:,} ID(s) (has|have) no {letter} line: {ids}.",
                "The log is cut short or damaged.",
                line=min(each[missing[0]].line for each in records.values() if missing[0] in each),
                count=len(missing),
                letter=letter,
                ids=missing[:5],
            )
    return ids


def _check_gaps(ids: list[int], file: str, reading: Reading) -> None:
    """An ID is a line number from 0, so after a gap every line of a plain file would meet the wrong row."""
    count = ids[-1] + 1 - len(ids)
    if not count:
        return
    present, options = set(ids), reading.options
    gaps = [str(each) for each in islice((each for each in range(ids[-1]) if each not in present), 5)]
    cause = "The log skips {count:,} ID(s): {ids}."
    for path in (*options.ref, options.hyp, options.src, options.text, options.logprobs):
        if path is not None and str(path) != file and path.suffix.lower() not in _TABLE_SUFFIXES:
            raise WorkbenchError(
                cause,
                "It cannot pair line by line with {other}. Open the log alone, or generate every segment.",
                file=file,
                count=count,
                ids=gaps,
                other=path,
            )
    reading.notices.warn("{file}: " + cause + " They are not scored.", file=file, count=count, ids=gaps)


def _check_base(source: Source, reading: Reading) -> None:
    options = reading.options
    if options.log_base not in (None, "e") and (options.logprobs is None or reading.role == "logprobs"):
        raise source.fault(
            "A fairseq log's P lines are already converted from base 2.", "Leave out --log-base."
        )


def _split_scores(outputs: Column) -> tuple[pa.Array, pa.Array]:
    texts, scores = [], []
    for row, text in enumerate(outputs.values.to_pylist()):
        if not (match := _SCORED.fullmatch(text)):
            raise outputs.fault(
                row, "This {column} line has no score before its text.", "The log is damaged."
            )
        scores.append(float(match[1]))
        texts.append(match[2] or "")
    return pa.array(texts, pa.large_string()), pa.array(scores, pa.float64())
