"""Small random corpora, with empty and very short segments and uneven references."""

from hypothesis import strategies as st

from tests.files import pairs


def corpora(words, separators=(" ",), least=1, longest=9):
    """Lists of (references, output). The first reference may be empty, and the others never are."""
    piece = st.tuples(st.sampled_from(words), st.sampled_from(separators)).map("".join)
    text = st.lists(piece, max_size=longest).map("".join)
    references = st.tuples(text, st.lists(text.filter(str.strip), max_size=2))
    return st.lists(
        st.tuples(references.map(lambda each: [each[0], *each[1]]), text), min_size=least, max_size=5
    )


def scores(examples, name, **options):
    """The run's score, and each example's."""
    run = pairs(*examples, **options)
    return run.report([name], resamples=0)["metrics"][name], run._select().scored.score(name).tolist()
