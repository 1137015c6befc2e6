import unicodedata

import pytest
from rich.cells import cell_len

from workbench.core.display.figure import Page
from workbench.core.display.strips import Cell, Strip


def lay_out(reference, hypothesis, width):
    columns = [
        [Cell(word) for word in pair] for pair in zip(reference.split(), hypothesis.split(), strict=True)
    ]
    return [line.plain for line in Page([Strip(("ref", "hyp"), columns)], width)]


@pytest.mark.parametrize("width", [14, 20, 80])
def test_each_word_starts_under_its_partner_however_lines_wrap(width):
    reference, hypothesis = "東京 cafe\u0301 👩\u200d🚀 น้ำ end", "kyoto c rocket 水 END"
    lines = lay_out(reference, hypothesis, width)
    assert max(map(cell_len, lines)) <= width
    for above, below in zip(reference.split(), hypothesis.split(), strict=True):
        y = next(y for y, line in enumerate(lines) if above in line.split()[1:])
        starts = [
            cell_len(lines[y + i][: (lines[y + i] + " ").index(f" {word} ")])
            for i, word in enumerate((above, below))
        ]
        assert starts[0] == starts[1]


def test_a_word_wider_than_the_line_is_folded_whole():
    lines = lay_out("あ" * 30, "b", 26)
    assert "".join(line[6:] for line in lines[::2]) == "あ" * 30
    assert max(map(cell_len, lines)) <= 26


def test_a_left_to_right_letter_stands_between_right_to_left_words_so_that_no_terminal_swaps_them():
    for line in lay_out("שלום 12 עולם مرحبا", "שלום 13 x مرحبا", 80):
        assert [unicodedata.bidirectional(fence) for fence in line.split()[2::2]] == ["L"] * 3


def test_a_token_that_starts_with_a_combining_mark_gets_a_base():
    assert lay_out("e \u0301", "e x", 80) == ["ref   e ◌\u0301", "hyp   e x"]
