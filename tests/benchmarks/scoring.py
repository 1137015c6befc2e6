"""Reports on generated text as people type them, each beside its peer.

    python -m tests.benchmarks.scoring FOLDER [pairs] [logs] [in-process] [metrics] [--scales 1 10]

pairs       report on 100,000 pairs of sentences, beside a process that computes only jiwer's WER
logs        report on 1,000 long graded answers, beside the same command with --metrics grade
in-process  from two lists of strings to the corpus score, beside werx and bleuscore
metrics     report --metrics X, beside sacrebleu and rouge-score, at the usual size only

FOLDER takes the generated files, which come to 2.5 GB. Times at the usual size are medians of --repeats. Larger
runs are timed once, and so are the peers in `metrics`.
"""

import argparse
import os
import statistics
import tempfile
import timeit
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa

from tests.benchmarks import data, texts
from tests.benchmarks.timing import in_turn
from workbench.core.metrics.metric import METRICS
from workbench.tasks import TASKS
from workbench.tasks.generation.metrics.encoder import Encoder
from workbench.tasks.generation.metrics.tokenizers import Tokenizer
from workbench.tasks.generation.parallel import Parallel

REPORT = "-m", "workbench", "report"
_PAIRS, _ANSWERS = 100_000, 1_000
_FEW_EDITS, _MANY_EDITS = 0.2, 0.6  # as in transcripts, and in translations
_READ = "import sys; ref, hyp = (open(path).read().splitlines() for path in sys.argv[1:]); "
_PEERS = {
    "bleu": ("sacrebleu", "import sacrebleu; sacrebleu.corpus_bleu(hyp, [ref])"),
    "chrf": ("sacrebleu", "import sacrebleu; sacrebleu.corpus_chrf(hyp, [ref])"),
    "rouge1,rouge2,rougeL,rougeLsum": (
        "rouge-score",
        "from rouge_score.rouge_scorer import RougeScorer as R; "
        "scorer = R(['rouge1', 'rouge2', 'rougeL', 'rougeLsum']); [scorer.score(*pair) for pair in zip(ref, hyp)]",
    ),
}


def apart(work, *arguments):
    """Call it in another process, since a child's peak memory counts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def beside_first(title, commands, repeats):
    """Print each command's time, and how many times as long as the first it takes."""
    found = in_turn(repeats, *commands.values())
    print(title)
    for name, (seconds, memory) in zip(commands, found, strict=True):
        print(f"  {name:42}{seconds:6.2f} s {seconds / found[0][0]:5.2f} times {memory:7,.0f} MB", flush=True)


def pairs(folder, scale, repeats):
    for wrong in (_FEW_EDITS, _MANY_EDITS):
        run = apart(texts.pairs, folder, scale * _PAIRS, wrong)
        ref, hyp = run / "ref.txt", run / "hyp.txt"
        typed = *REPORT, "--ref", ref, "--hyp", hyp
        commands = {
            "jiwer.wer": ("-c", _READ + "import jiwer; jiwer.wer(ref, hyp)", ref, hyp),
            "report": typed,
        }
        if wrong == _FEW_EDITS:
            commands["report --json"] = *typed, "--json"
            commands["report, NeMo manifest"] = *REPORT, run / "manifest.jsonl"
            commands["report, CSV"] = *REPORT, run / "pairs.csv"
        beside_first(f"{scale * _PAIRS:,} pairs, {wrong:.0%} of the words edited", commands, repeats)


def logs(folder, scale, repeats):
    for references in ("short", "long"):
        for name, path in apart(texts.logs, folder, scale * _ANSWERS, references).items():
            commands = {
                "report --metrics grade": (*REPORT, path, "--metrics", "grade"),
                "report": (*REPORT, path),
            }
            beside_first(f"{scale * _ANSWERS:,} answers, {references} references, {name}", commands, repeats)


def in_process(folder, scale, repeats):
    import werx

    TASKS.load()
    run = apart(texts.pairs, folder, scale * _PAIRS, _FEW_EDITS)
    ref, hyp = ((run / name).read_text().splitlines() for name in ("ref.txt", "hyp.txt"))

    def ours(name):
        sides = [pa.chunked_array([side], pa.large_string()) for side in (ref, hyp)]
        scored = Parallel(sides[:1], sides[1], np.ones((1, len(ref)), bool), Tokenizer(), Encoder(None, None))
        return float(METRICS[name].compute(scored.scored(METRICS[name].statistics).sum(axis=0)))

    contests = [{"werx": lambda: werx.wer(ref, hyp), "workbench WER": lambda: ours("wer")}]
    if scale == 1 and find_spec("bleuscore"):
        import bleuscore

        listed = [[each] for each in ref]
        contests += [
            {
                "bleuscore": lambda: bleuscore.compute(listed, hyp)["bleu"],
                "workbench BLEU": lambda: ours("bleu"),
            }
        ]
    print(f"{len(ref):,} pairs, in process")
    for contest in contests:
        values = [score() for score in contest.values()]
        turns = [[timeit.timeit(score, number=1) for score in contest.values()] for _ in range(repeats)]
        times = [statistics.median(each) for each in zip(*turns, strict=True)]
        for name, value, seconds in zip(contest, values, times, strict=True):
            print(f"  {name:42}{seconds:6.2f} s {seconds / times[0]:5.2f} times   {value:.6f}", flush=True)


def metrics(folder, scale, repeats):
    if scale != 1:
        return
    run = apart(texts.pairs, folder, _PAIRS, _FEW_EDITS)
    ref, hyp = run / "ref.txt", run / "hyp.txt"
    for names, (peer, code) in _PEERS.items():
        ours = *REPORT, "--ref", ref, "--hyp", hyp, "--metrics", names
        commands = {f"report --metrics {names}": ours, peer: ("-c", _READ + code, ref, hyp)}
        beside_first(f"{_PAIRS:,} pairs", commands, 1)


def main(about, parts):
    """Run the parts that the command line names, at each scale."""
    parser = argparse.ArgumentParser(description=about, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10], help="times the usual size")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    data.compile_as_installed()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as scratch:
        os.environ["WORKBENCH_REVIEW_DIR"] = scratch
        for scale in arguments.scales:
            for name in arguments.parts:
                apart(parts[name], arguments.folder, scale, arguments.repeats if scale == 1 else 1)


if __name__ == "__main__":
    main(__doc__, {"pairs": pairs, "logs": logs, "in-process": in_process, "metrics": metrics})
