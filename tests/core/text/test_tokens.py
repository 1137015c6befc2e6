import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.text.tokens import split_words


@given(st.lists(st.text("ab é\t\n\u00a0\u3000\0", max_size=8), min_size=1, max_size=5))
def test_words_are_split_as_python_splits_them(texts):
    column = pa.chunked_array([["left out", *texts]])[1:]
    assert split_words([column, column]).segments() == [[each.split() for each in texts]] * 2
