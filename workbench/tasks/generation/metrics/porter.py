"""NLTK's Porter stemmer, without the two seconds that `import nltk` spends on SciPy and scikit-learn."""

import builtins
from collections.abc import Callable, Sequence
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any


@cache
def stemmer() -> Callable[[str], str]:
    try:
        module = _alone("nltk.stem.porter")
    except Exception:  # A release with another layout is only slower.
        from nltk.stem import porter as module  # type: ignore[no-redef]
    stem: Callable[[str], str] = module.PorterStemmer().stem
    return stem


def _alone(name: str) -> ModuleType:
    """A private copy of one of NLTK's modules. No package's `__init__` runs, and later imports are not affected."""
    spec, module = find_spec("nltk"), ModuleType(name)
    assert spec is not None and spec.origin is not None
    vars(module)["__builtins__"] = {**vars(builtins), "__import__": _import}
    path = Path(spec.origin).parent.joinpath(*name.split(".")[1:]).with_suffix(".py")
    SourceFileLoader(name, str(path)).exec_module(module)
    return module


def _import(
    name: str, globals: Any = None, locals: Any = None, names: Sequence[str] = (), level: int = 0
) -> object:
    if name == "nltk":
        return SimpleNamespace(**{each: _alone(f"nltk.{each}") for each in names})
    return _alone(name) if name.startswith("nltk.") else __import__(name, globals, locals, names, level)
