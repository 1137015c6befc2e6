import math

import pytest

from tests.files import write
from workbench import WorkbenchError
from workbench.options import Options
from workbench.readers.formats import read_sheet, segments
from workbench.readers.sheet import Reading


def sequences(content, format=None):
    reading = Reading(Options(format=format), role="logprobs")
    [(_, sheet)] = segments.reconcile(
        [("logprobs", read_sheet(write("lp.txt", content), reading, format))], reading
    )
    return sheet.table["logprobs"].to_pylist()


@pytest.mark.parametrize("format", [None, "logprobs"])
def test_each_line_is_a_sequence_and_blank_lines_count(format):
    found = sequences("-1.5  -2e-1 \r\n\n \n0\t-inf\n-3", format)
    assert found == [[-1.5, -0.2], [], [], [0, -math.inf], [-3]]


@pytest.mark.parametrize("word", ["secret", "nan", "inf", "-1,5", "-", "1e999"])
def test_what_is_not_a_number_is_refused_by_line(word):
    with pytest.raises(WorkbenchError, match=r"lp\.txt, line 3: Log-probability 2 ") as caught:
        sequences(f"-1 -2\n\n-1 {word}\n-4\n")
    assert "secret" not in str(caught.value)


def test_format_lines_leaves_the_text():
    assert sequences("-1 -2\n", "lines") == ["-1 -2"]
