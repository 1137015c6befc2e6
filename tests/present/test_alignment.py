import pytest
from rich.cells import cell_len

from workbench.present import palette
from workbench.present.alignment import stacked


def lay_out(reference, hypothesis, width):
    columns = [
        [(word, palette.PLAIN) for word in pair]
        for pair in zip(reference.split(), hypothesis.split(), strict=True)
    ]
    return [line.plain for line in stacked(("ref", "hyp"), columns, width)]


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
