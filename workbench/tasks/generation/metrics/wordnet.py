"""Stems and synonyms, from NLTK. Importing it is slow, so that waits until a synonym is looked up."""

import os
import sys
import threading
import warnings
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from workbench.errors import WorkbenchError
from workbench.tasks.generation.metrics.porter import stemmer

HOW_TO_GET = "To get it: python -m nltk.downloader wordnet"
_WORDS_KEPT = 2**18
# NLTK's reader seeks in files that all threads share.
_READING = threading.Lock()


def is_installed() -> bool:
    return any(
        os.access(Path(folder, "corpora", name), os.R_OK)
        for folder in _data_folders()
        for name in ("wordnet", "wordnet.zip")
    )


def _data_folders() -> list[str]:
    """Where NLTK looks, known without importing it."""
    if searched := getattr(sys.modules.get("nltk.data"), "path", None):
        return [str(folder) for folder in searched]
    parents = [
        Path(os.path.expanduser("~")),  # noqa: PTH111 - Path.home() raises for a user who has no home
        *(Path(sys.prefix, each) for each in ("", "share", "lib")),
        *(Path(root, each) for root in ("/usr", "/usr/local") for each in ("share", "lib")),
    ]
    named = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    return [*named, *(str(Path(parent, "nltk_data")) for parent in parents)]


@cache
def _reader() -> Any:
    from nltk.corpus import wordnet

    try:
        with warnings.catch_warnings(action="ignore"):  # about other languages' wordnets, which are not used
            wordnet.ensure_loaded()
    except (LookupError, OSError, BadZipFile):
        raise WorkbenchError("NLTK's copy of WordNet cannot be read.", HOW_TO_GET) from None
    return wordnet


@lru_cache(_WORDS_KEPT)
def stem(word: str) -> str:
    return stemmer()(word)


@lru_cache(_WORDS_KEPT)
def synonyms(word: str) -> frozenset[str]:
    """The single words that share any sense with this one."""
    with _READING:
        names = [name for sense in _reader().synsets(word) for name in sense.lemma_names()]
    return frozenset(name for name in names if "_" not in name)
