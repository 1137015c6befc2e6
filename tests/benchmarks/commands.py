"""A classifier's commands as people type them, beside a process that only calls `pandas.read_csv`.

    python -m tests.benchmarks.commands FOLDER [plain] [uneven] [labels] [--rows 1000000 10000000]

FOLDER takes the generated files, which come to 8 GB. Times at a million rows or fewer are medians of --repeats, and
larger runs are timed once.
"""

import argparse
import os
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks import data
from tests.benchmarks.timing import in_turn

RUNS = {"plain": data.classifier, "uneven": partial(data.classifier, is_uneven=True), "labels": data.labels}
_CLASSES = 10


def measure(first, second, out, repeats):
    workbench = "-m", "workbench"
    commands = {
        "pandas.read_csv": ("-c", f"import pandas; pandas.read_csv({str(first)!r})"),
        "workbench.load": ("-c", f"import workbench; workbench.load({str(first)!r})"),
        "report --metrics accuracy": (*workbench, "report", first, "--metrics", "accuracy"),
        "report": (*workbench, "report", first),
        "report --json": (*workbench, "report", first, "--json"),
        "export to CSV": (*workbench, "export", first, "-o", out / "errors.csv", "--force"),
        "export to JSON Lines": (*workbench, "export", first, "-o", out / "errors.jsonl", "--force"),
        "compare": (*workbench, "compare", first, second),
    }
    found = in_turn(repeats, *commands.values())
    print(f"{first.name}, {first.stat().st_size / 1e6:,.0f} MB")
    for name, (seconds, memory) in zip(commands, found, strict=True):
        print(f"  {name:26}{seconds:6.2f} s {seconds / found[0][0]:5.1f} times {memory:7,.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("runs", nargs="*", default=list(RUNS))
    parser.add_argument("--rows", type=int, nargs="+", default=[10**6, 10**7])
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    data.compile_as_installed()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as scratch:
        os.environ["WORKBENCH_REVIEW_DIR"] = scratch
        for rows in arguments.rows:
            for name in arguments.runs:
                files = (RUNS[name](arguments.folder, rows, _CLASSES, model) for model in (0, 1))
                measure(*files, Path(scratch), arguments.repeats if rows <= 10**6 else 1)
