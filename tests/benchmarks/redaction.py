"""Measures redaction: python -m tests.benchmarks.redaction DATA [--faker] [--names] [--presidio]

DATA is a folder with a subfolder for each data set named below. Those that are missing are skipped.
"""

import argparse
import csv
import json
import time
from collections import Counter, defaultdict
from pathlib import Path

from tests.redaction import faked, generated
from workbench.redaction import Span, names
from workbench.redaction.policy import Policy
from workbench.redaction.rules import Rules

ORDINARY = {
    "banking77": ["train.csv", "words-test.csv"],
    "ted-sk-en": ["ted.ref.detok.eng", "ted.sys1.eng", "ted.orig.slk"],
    "goemotions": ["words-test.jsonl"],
    "nemo-manifests": ["Conf_test.json"],
    "headline-sum": ["sum.ref.eng", "sum.sys1.eng"],
    "nq-open": ["NQ_DPR.jsonl"],
    "hipe-ajmc": ["team1.offsets.jsonl"],
    "mlqe-et-en-2ref": ["src.et", "ref-1.en"],
    "ted-ja": ["multited.ref.jpn"],
}
# The kinds of presidio-synth that redaction sets out to hide.
SYNTH_KINDS = (
    *("CREDIT_CARD", "EMAIL_ADDRESS", "IBAN_CODE", "IP_ADDRESS", "PHONE_NUMBER"),
    *("US_SSN", "US_DRIVER_LICENSE", "STREET_ADDRESS", "ZIP_CODE", "PERSON"),
)
MODEL_SAMPLE = 500
PER_LOCALE = 100


def texts_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            return [row["text"] for row in csv.DictReader(file)]
        if ".json" not in path.suffix:
            return [line.rstrip("\n") for line in file]
        records = map(json.loads, file)
        return [each[key] for each in records for key in ("text", "question", "prediction") if key in each]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def generated_values(finders, count, seed):
    plain = finders["default"]
    heading("Generated values that are fully hidden", "Kind", "Values", "Hidden")
    shares = []
    for maker in generated.PATTERNED:
        hidden = sum(each.is_hidden(plain(each.text)) for each in generated.planted(maker, count, seed))
        shares.append(hidden / count)
        row(maker.__name__, count, f"{shares[-1]:.1%}")
    row("all", count * len(shares), f"{sum(shares) / len(shares):.1%}")
    if model := finders.get("--names"):
        verdicts = defaultdict(list)
        for each in generated.planted(generated.name, MODEL_SAMPLE, seed):
            is_hidden = each.is_hidden(model(each.text))
            verdicts["lower case" if each.text.islower() else "cased"].append(is_hidden)
            verdicts["all"].append(is_hidden)
        for case, each in sorted(verdicts.items()):
            row(f"name with --names, {case}", len(each), f"{sum(each) / len(each):.1%}")
    heading("Generated figures that are changed", "Kind", "Values", "Changed")
    for maker in generated.HARMLESS:
        row(
            maker.__name__,
            count,
            sum(bool(plain(each.text)) for each in generated.planted(maker, count, seed)),
        )


def faker_values(find, title, locales, sentences, seed):
    from faker import Faker

    fakes = [Faker(locale) for locale in locales]
    settings = [(cued, lower) for cued in (True, False) for lower in (False, True)]
    columns = "Cue", "Cue, lower case", "No cue", "No cue, lower case"
    heading(f"Faker's values that are fully hidden, {title}: {' '.join(locales)}", "Kind", *columns)
    for maker in faked.MAKERS:
        shares = []
        for cued, lower in settings[: 2 if maker in faked.NEED_CUE else 4]:
            verdicts = []
            for locale, fake in zip(locales, fakes, strict=True):
                fake.seed_instance(f"{maker.__name__} {locale} {seed}")
                values = faked.planted(maker, fake, PER_LOCALE, cued=cued, lower=lower, no_cue=sentences)
                verdicts += [each.is_hidden(find(each.text)) for each in values]
            shares.append(f"{sum(verdicts) / len(verdicts):.1%}")
        row(maker.__name__, *shares, *[""] * (len(columns) - len(shares)))


def ordinary_text(data, finders):
    heading("Ordinary texts that are changed", "Data", "Finder", "Texts", "Changed", "Spans", "ms a text")
    for name, files in ORDINARY.items():
        if not (data / name).is_dir():
            continue
        every = [text for file in files for text in texts_of(data / name / file)]
        for label in [each for each in ("default", "--show-names", "--names") if each in finders]:
            texts = every if label != "--names" else every[:: len(every) // MODEL_SAMPLE][:MODEL_SAMPLE]
            began = time.perf_counter()
            found = [finders[label](text) for text in texts]
            pace = 1000 * (time.perf_counter() - began) / len(texts)
            kinds = Counter(span.kind for spans in found for span in spans)
            changed = sum(map(bool, found))
            listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
            row(
                name,
                label,
                len(texts),
                f"{changed} ({changed / len(texts):.2%})",
                listed,
                f"{pace:.3f}" if label != "--show-names" else "",
            )


def synth(data, finders):
    path = data / "presidio-synth" / "synth_dataset_v2.json"
    if not path.is_file():
        return
    totals, whole, touched = Counter(), Counter(), Counter()
    for record in json.loads(path.read_text("utf-8")):
        text = record["full_text"]
        wanted = [span for span in record["spans"] if span["entity_type"] in SYNTH_KINDS]
        totals.update(span["entity_type"] for span in wanted)
        for label, find in finders.items() if wanted else ():
            found = find(text)
            for span in wanted:
                value = generated.Planted(text, span["start_position"], span["end_position"])
                whole[label, span["entity_type"]] += value.is_hidden(found)
                touched[label, span["entity_type"]] += any(
                    each.start < value.end and value.start < each.end for each in found
                )
    heading("presidio-synth: fully hidden (at least partly), under any kind", "Kind", "Values", *finders)
    for kind in SYNTH_KINDS:
        n = totals[kind]
        row(kind, n, *(f"{whole[each, kind] / n:.0%} ({touched[each, kind] / n:.0%})" for each in finders))


def presidio():
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.predefined_recognizers import EmailRecognizer
    from tldextract import TLDExtract

    # Its check of e-mail domains would download a list of suffixes, of which a copy is bundled.
    extract = TLDExtract(suffix_list_urls=(), cache_dir=None)
    EmailRecognizer.validate_result = lambda self, text: extract(text).fqdn != ""
    engine = AnalyzerEngine()
    return lambda text: [Span(each.start, each.end, each.entity_type) for each in engine.analyze(text, "en")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--faker", action="store_true", help="also measure on Faker's values; needs faker")
    parser.add_argument("--names", action="store_true", help="also measure the model; needs the models extra")
    parser.add_argument("--presidio", action="store_true", help="needs presidio-analyzer and en_core_web_lg")
    parser.add_argument("--count", type=int, default=2000, help="generated values of each kind")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    finders = {"default": Policy().spans, "--show-names": Policy(Rules(shows_names=True)).spans}
    if args.names:
        finders["--names"] = Policy(model=names.load(names.DEFAULT_MODEL)).spans
    if args.presidio:
        finders["Presidio"] = presidio()
    generated_values(finders, args.count, args.seed)
    if args.faker:
        faker_values(finders["default"], "tuning locales", faked.TUNING, faked.NO_CUE, args.seed)
        faker_values(finders["default"], "held-out locales", faked.HELD_OUT, faked.HELD_OUT_NO_CUE, args.seed)
    ordinary_text(args.data, finders)
    synth(args.data, finders)


if __name__ == "__main__":
    main()
