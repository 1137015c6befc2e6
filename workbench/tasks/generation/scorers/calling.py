"""Calling the user's function, here or as a script under another Python. So it imports only the standard library.

No exception's message is passed on once the function has had the examples, since it may quote them.
"""

from __future__ import annotations

import json
import math
import os
import sys
import threading
import traceback
import types
from collections.abc import Callable, Iterator, Mapping, Set
from pathlib import Path
from typing import Any


def replies(function: Callable[..., Any], examples: list[Any], file: str) -> Iterator[Any]:
    """Each example's number or None, and last a dictionary that says how it ended."""
    size, count = len(examples), 0
    try:
        result = function(examples)
        if isinstance(result, (str, bytes, Mapping, Set)) or not hasattr(result, "__iter__"):
            yield {"end": "no list", "kind": type(result).__name__}
            return
        for count, each in enumerate(result, 1):
            if count > size:
                yield {"end": "too many", "size": size}
                return
            try:
                value = _number(each)
            except (TypeError, ValueError, OverflowError):
                kind = "infinity" if isinstance(each, float) else f"a value of type {type(each).__name__}"
                yield {"end": "no number", "kind": kind, "place": count}
                return
            yield value
    except (Exception, SystemExit) as error:
        yield _raised(error, file)
    else:
        yield {"end": "done"} if count == size else {"end": "too few", "count": count, "size": size}


def _number(value: Any) -> float | None:
    if value is not None and (isinstance(value, (str, bytes)) or math.isinf(value)):
        raise ValueError
    return None if value is None else float(value)


def _raised(error: BaseException, file: str) -> dict[str, Any]:
    lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == file]
    if os.environ.get("WORKBENCH_DEBUG"):
        traceback.print_exc()
    where = {"line": lines[-1] if lines else None, "kind": type(error).__name__}
    if isinstance(error, ModuleNotFoundError):
        return {"end": "no module", "module": error.name, **where}
    ends = {SystemExit: "exited", KeyError: "no key"}
    return {"end": ends.get(type(error), "raised"), **where}


def _from_file(file: str, source: str, name: str, examples: list[Any]) -> Iterator[Any]:
    path = Path(file)
    sys.path[0], sys.argv = str(path.parent), [file]
    module = sys.modules.setdefault("__score__", types.ModuleType("__score__"))
    module.__file__ = file
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        yield {"end": "no python", "line": error.lineno if error.filename == file else None, "why": error.msg}
    except (Exception, SystemExit) as error:
        fault = _raised(error, file)
        yield (
            {**fault, "end": "no start", "why": str(error)} if fault["end"] in ("raised", "no key") else fault
        )
    else:
        function = getattr(module, name, None)
        yield from replies(function, examples, file) if callable(function) else [{"end": "no function"}]


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


def main() -> None:
    """The request is a line of stdin and each reply a line of stdout. The function gets neither stream."""
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, args=[os.dup(0)], daemon=True).start()
    with os.fdopen(os.dup(1), "w") as out:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for reply in _from_file(**request):
            print(json.dumps(reply), file=out, flush=True)


if __name__ == "__main__":
    main()
