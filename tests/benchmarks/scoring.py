"""Reading and scoring, beside pandas, jiwer, sacrebleu, rouge-score, werx and bleuscore.

    python -m tests.benchmarks.scoring FOLDER [starting] [reading] [ten-million] [texts] [in-process]

FOLDER takes the generated files, which come to 2.6 GB with ten-million. Times are medians of --repeats,
but the peers that take tens of seconds run once.
"""

import argparse
import statistics
import timeit
from pathlib import Path

from tests.benchmarks import data
from tests.benchmarks.timing import in_turn
from workbench.tasks import TASKS

_READ = "import sys; ref, hyp = (open(path).read().splitlines() for path in sys.argv[1:]); "
PEERS = {
    "wer": ("jiwer", "import jiwer; jiwer.wer(ref, hyp)"),
    "bleu": ("sacrebleu", "import sacrebleu; sacrebleu.corpus_bleu(hyp, [ref])"),
    "chrf": ("sacrebleu", "import sacrebleu; sacrebleu.corpus_chrf(hyp, [ref])"),
    "rouge1,rouge2,rougeL,rougeLsum": (
        "rouge-score",
        "from rouge_score.rouge_scorer import RougeScorer as R; "
        "scorer = R(['rouge1', 'rouge2', 'rougeL', 'rougeLsum']); [scorer.score(*pair) for pair in zip(ref, hyp)]",
    ),
}


def report(metrics, *run):
    return "-m", "workbench", "report", *run, "--metrics", metrics, "--resamples", 0


def starting(folder, repeats):
    """What it saves to keep Arrow from importing pandas."""
    command = report("accuracy,macro_f1", data.classifier(folder, 1000, 20))
    with_pandas = "-c", "import pandas; from workbench.cli import main; main()", *command[2:]
    (ours, _), (otherwise, _) = in_turn(repeats, command, with_pandas)
    print(f"1,000 rows: {ours:.2f} s, with pandas imported {otherwise:.2f} s")


def reading(folder, repeats):
    path = data.classifier(folder, 1_000_000, 20)
    peer = "-c", f"import pandas; pandas.read_csv({str(path)!r})"
    ((ours, memory), (theirs, _)), size = (
        in_turn(repeats, report("accuracy,macro_f1", path), peer),
        path.stat().st_size / 1e6,
    )
    print(f"1M rows: {ours:.2f} s, pandas.read_csv {theirs:.2f} s: {ours / theirs:.2f} times")
    print(f"  {memory:,.0f} MB for a file of {size:,.0f} MB: {memory / size:.1f} times")


def ten_million(folder, repeats):
    commands = (report("accuracy,macro_f1", data.classifier(folder, rows, 20)) for rows in (10**6, 10**7))
    for unit, small, large in zip(("s", "MB"), *in_turn(repeats, *commands), strict=True):
        print(f"10M rows: {large:,.1f} {unit}, against {small:,.1f}: {large / small:.1f} times")


def texts(folder, repeats):
    ref, hyp = data.pairs(folder)
    for metrics, (name, code) in PEERS.items():
        commands = report(metrics, "--ref", ref, "--hyp", hyp), ("-c", _READ + code, ref, hyp)
        (ours, _), (theirs, _) = in_turn(repeats if name == "jiwer" else 1, *commands)
        print(f"{metrics}: {ours:.2f} s, {name} {theirs:.1f} s: {theirs / ours:.1f} times faster")


def in_process(folder, repeats):
    """From two lists of strings to the corpus score."""
    import bleuscore
    import numpy as np
    import pyarrow as pa
    import werx

    from workbench.core.metrics.metric import METRICS
    from workbench.tasks.generation.metrics.encoder import Encoder
    from workbench.tasks.generation.metrics.tokenizers import Tokenizer
    from workbench.tasks.generation.parallel import Parallel

    TASKS.load()
    ref, hyp = (path.read_text().splitlines() for path in data.pairs(folder))

    def ours(name):
        sides = [pa.chunked_array([side]) for side in (ref, hyp)]
        scored = Parallel(sides[:1], sides[1], np.ones((1, len(ref)), bool), Tokenizer(), Encoder(None, None))
        return float(METRICS[name].compute(scored.scored(METRICS[name].statistics).sum(axis=0)))

    contenders = {
        "workbench WER": lambda: ours("wer"),
        "werx": lambda: werx.wer(ref, hyp),
        "workbench BLEU": lambda: ours("bleu"),
        "bleuscore": lambda: bleuscore.compute([[each] for each in ref], hyp)["bleu"],
    }
    for name, score in contenders.items():
        value, seconds = score(), statistics.median(timeit.repeat(score, number=1, repeat=repeats))
        print(f"{name}: {seconds:.2f} s ({value:.6f})")


PARTS = {
    "starting": starting,
    "reading": reading,
    "ten-million": ten_million,
    "texts": texts,
    "in-process": in_process,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    data.compile_as_installed()
    for part in arguments.parts:
        PARTS[part](arguments.folder, arguments.repeats)
