"""scikit-learn's English stop words, without the second that it takes to import."""

import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def stop_words() -> frozenset[str]:
    package = find_spec("sklearn")
    assert package and package.origin
    path = Path(package.origin).with_name("feature_extraction") / "_stop_words.py"
    if path.exists():
        return frozenset(runpy.run_path(str(path))["ENGLISH_STOP_WORDS"])
    # That module is private, so a later release may move it.
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return frozenset(ENGLISH_STOP_WORDS)
