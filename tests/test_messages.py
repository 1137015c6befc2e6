import pytest

from workbench.errors import Message
from workbench.redaction import Redactor


@pytest.mark.parametrize(
    ("count", "said"),
    [
        (1, "1 class in a(s) has under 1 row: (x|y)"),
        (0, "0 classes in a(s) have under 1 row: (x|y)"),
        (1200, "1,200 classes in a(s) have under 1 row: (x|y)"),
    ],
)
def test_words_agree_with_their_number_and_values_stay_as_written(count, said):
    template = "{count:,} class(es) in {file} (has|have) under {few} row(s): {label}"
    assert Message(template, count=count, file="a(s)", few=1, label="(x|y)").render(Redactor()) == said
