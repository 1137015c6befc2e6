"""Speak sentences with Piper, add noise, and transcribe them with Whisper."""

import json
import math

import numpy as np
import onnxruntime
import torch
from common import RUNS, read_bank
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from piper import PiperVoice
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

MODEL = "openai/whisper-tiny"
RATE = 16_000
VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
# Four levels against three voices, so that taking both in turn covers every pairing.
SNRS_DB = [40, 20, 10, 5]


def load_voice(path: str) -> PiperVoice:
    model = hf_hub_download("rhasspy/piper-voices", path)
    voice = PiperVoice.load(model, hf_hub_download("rhasspy/piper-voices", f"{path}.json"))
    # Piper offers no setting for threads, and would take every core.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return voice


def speak(voice: PiperVoice, text: str, snr_db: int, rng: np.random.Generator) -> NDArray[np.float32]:
    audio = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text)])
    audio = resample_poly(audio, RATE, voice.config.sample_rate)
    noise = rng.normal(0, math.sqrt(np.mean(audio**2) / 10 ** (snr_db / 10)), len(audio))
    return np.asarray(audio + noise, dtype=np.float32)


def main() -> None:
    torch.set_num_threads(1)
    onnxruntime.set_seed(0)
    rng = np.random.default_rng(0)
    voices = [(name, load_voice(path)) for name, path in VOICES.items()]
    processor = WhisperProcessor.from_pretrained(MODEL)
    model = WhisperForConditionalGeneration.from_pretrained(MODEL)
    sentences = [(kind, text) for kind, texts in read_bank("speech.txt").items() for text in texts]
    lines = []
    for i, (kind, text) in enumerate(sentences):
        name, voice = voices[i % len(voices)]
        snr_db = SNRS_DB[i % len(SNRS_DB)]
        audio = speak(voice, text, snr_db, rng)
        features = processor(audio, sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(features, language="en", task="transcribe", max_new_tokens=80)
        row = {
            "id": f"s{i + 1:03}",
            "reference": text,
            "hypothesis": processor.decode(tokens[0], skip_special_tokens=True),
            "kind": kind,
            "voice": name,
            "snr_db": snr_db,
            "duration": round(len(audio) / RATE, 2),
        }
        lines.append(json.dumps(row, ensure_ascii=False) + "\n")
    (RUNS / "speech" / "predictions.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
