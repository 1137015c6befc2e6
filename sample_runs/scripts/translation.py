"""Translate English sentences into German with T5."""

import torch
from common import RUNS, read_lines
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL = "google-t5/t5-small"


def main() -> None:
    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    sources, references = zip(*(line.split(" | ") for line in read_lines("translation.txt")), strict=True)
    hypotheses = []
    for source in sources:
        inputs = tokenizer(f"translate English to German: {source}", return_tensors="pt")
        tokens = model.generate(**inputs, num_beams=4, do_sample=False, max_new_tokens=128)
        hypotheses.append(tokenizer.decode(tokens[0], skip_special_tokens=True))
    for name, lines in [("source.en", sources), ("reference.de", references), ("hypothesis.de", hypotheses)]:
        (RUNS / "translation" / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
