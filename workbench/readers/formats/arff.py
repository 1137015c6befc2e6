"""ARFF, in which Weka and OpenML save tables: the columns are declared above the rows."""

import csv
import re

import numpy as np

from workbench.readers.formats.layout import header_names
from workbench.readers.sheet import Reading, Sheet, table_of_rows
from workbench.readers.source import Source

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|(\S+))""", re.IGNORECASE)


def recognise(source: Source) -> bool:
    first = next(
        (line for line in map(str.strip, source.head_lines) if line and not line.startswith("%")), ""
    )
    return first.lower().startswith("@relation")


def read(source: Source, reading: Reading) -> Sheet:
    rows: list[list[str]] = []
    names, lines = [], []
    for number, line in enumerate(map(str.strip, source.stream()), 1):
        if not rows and (declared := _ATTRIBUTE.match(line)):
            names.append(next(filter(None, declared.groups()), ""))
        elif line and not line.startswith(("%", "@")):
            # Weka quotes with ' and other writers with ". A ? is a missing value.
            quote = next(iter(re.findall(r"(?:^|,)\s*(['\"])", line)), "'")
            cells = next(
                csv.reader([line.replace("\r", " ")], quotechar=quote, escapechar="\\", skipinitialspace=True)
            )
            if len(cells) != len(names) or line.startswith("{"):
                cause = "This row does not have one value for each of the {count} attribute(s)."
                raise source.fault(cause, "Sparse ARFF is not read.", line=number, count=len(names))
            rows.append(["" if cell == "?" else cell for cell in cells])
            lines.append(number)
    return Sheet(
        source.name, table_of_rows(header_names(names, True, source.name), rows), np.array(lines, np.int64)
    )
