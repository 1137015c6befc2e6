"""CLIPScore beside OpenAI's own model and tokenizer, with the same tiny random weights."""

import json
import runpy
import shutil
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from PIL import Image

import workbench
from tests.files import write, write_jsonl
from tests.tui.driving import opened

pytestmark = pytest.mark.slow

# The package itself imports torchvision, so its modules are read one by one.
CLIP = Path(find_spec("clip").origin).parent
CLOSE = 1e-5
# Each image's mode and size, with the size that torchvision's Resize(224) gives and the corner of its CenterCrop.
IMAGES = {
    "wide.jpg": ("RGB", (640, 427), (335, 224), (56, 0)),
    "tall.png": ("RGB", (333, 500), (224, 336), (0, 56)),
    "odd.png": ("RGB", (229, 224), (229, 224), (2, 0)),
    "small.png": ("L", (31, 20), (347, 224), (62, 0)),
    "clear.png": ("RGBA", (300, 300), (224, 224), (0, 0)),
    "palette.gif": ("P", (250, 410), (224, 367), (0, 72)),
}
CAPTIONS = [
    "Two gulls on a pier.",
    "  The cook’s “best” PIE &amp; 12 forks ",
    "crème brûlée, 東京 style 🍮",
    "",
    "one more lap " * 60,
    "a kite\nover dunes, isn't it?",
]
EXAMPLES = [(image, caption) for image in IMAGES for caption in CAPTIONS]
RENAMED = {
    "visual.class_embedding": "vision_model.embeddings.class_embedding",
    "visual.positional_embedding": "vision_model.embeddings.position_embedding.weight",
    "visual.conv1": "vision_model.embeddings.patch_embedding",
    "visual.ln_pre": "vision_model.pre_layrnorm",
    "visual.ln_post": "vision_model.post_layernorm",
    "visual.transformer.resblocks": "vision_model.encoder.layers",
    "transformer.resblocks": "text_model.encoder.layers",
    "token_embedding": "text_model.embeddings.token_embedding",
    "positional_embedding": "text_model.embeddings.position_embedding.weight",
    "ln_final": "text_model.final_layer_norm",
    **{"ln_1": "layer_norm1", "ln_2": "layer_norm2", "c_fc": "fc1", "c_proj": "fc2", ".attn.": ".self_attn."},
}


def converted(model):
    """OpenAI's weights under the names that transformers has for them."""
    weights = {}
    for name, value in model.state_dict().items():
        for old, new in RENAMED.items():
            name = name.replace(old, new)
        if "in_proj_" in name:
            parts = zip("qkv", value.chunk(3), strict=True)
            weights |= {name.replace("in_proj_", f"{each}_proj."): part for each, part in parts}
        else:
            weights[name] = value
    weights["visual_projection.weight"] = weights.pop("visual.proj").T
    weights["text_projection.weight"] = weights.pop("text_projection").T
    return weights


@pytest.fixture(scope="module")
def reference():
    torch.manual_seed(1)
    model = runpy.run_path(CLIP / "model.py")["CLIP"](8, 224, 2, 64, 32, 77, 49408, 64, 1, 2).eval()
    return model, runpy.run_path(str(CLIP / "simple_tokenizer.py"))["SimpleTokenizer"]()


@pytest.fixture(scope="module")
def folder(reference, tmp_path_factory):
    (model, tokenizer), folder = reference, tmp_path_factory.mktemp("clip")
    sizes = {"hidden_size": 64, "intermediate_size": 256, "num_attention_heads": 1, "num_hidden_layers": 2}
    ours = transformers.CLIPModel(
        transformers.CLIPConfig(text_config=sizes, vision_config=sizes, projection_dim=8)
    )
    ours.load_state_dict(converted(model))
    ours.save_pretrained(folder)
    write(folder / "vocab.json", json.dumps(tokenizer.encoder))
    write(folder / "merges.txt", "\n".join(["#version: 0.2", *map(" ".join, tokenizer.bpe_ranks), ""]))
    return folder


@pytest.fixture
def run():
    """Captions with no references, in another folder than the one that the command runs in."""
    path = write_jsonl("data/run.jsonl", [{"file": image, "output": caption} for image, caption in EXAMPLES])
    random = np.random.default_rng(0)
    for name, (mode, size, *_) in IMAGES.items():
        blocks = Image.fromarray(random.integers(0, 256, (9, 9, 4), np.uint8))
        blocks.resize(size, Image.Resampling.NEAREST).convert(mode).save(path.parent / name)
    return path


def expected(reference, name, caption):
    (model, tokenizer), (*_, size, (left, top)) = reference, IMAGES[name]
    image = Image.open(Path("data", name)).resize(size, Image.Resampling.BICUBIC)
    pixels = torch.tensor(np.array(image.crop((left, top, left + 224, top + 224)).convert("RGB"))) / 255
    pixels -= torch.tensor([0.48145466, 0.4578275, 0.40821073])
    pixels /= torch.tensor([0.26862954, 0.26130258, 0.27577711])
    tokens = [49406, *tokenizer.encode("A photo depicts " + caption)[:75], 49407]
    with torch.no_grad():
        seen = model.encode_image(pixels.permute(2, 0, 1)[None])
        said = model.encode_text(torch.tensor([tokens + [0] * (77 - len(tokens))]))
    return 2.5 * max(0, torch.cosine_similarity(seen, said).item())


def test_clipscore_equals_the_reference(reference, folder, run):
    found = workbench.load(run, col="image=file", clipscore=str(folder))
    wanted = [expected(reference, *each) for each in EXAMPLES]
    assert 0 < wanted.count(0) < len(wanted) / 2
    shown = found.show([str(i + 1) for i in range(len(wanted))])
    assert [each["clipscore"] for each in shown] == pytest.approx(wanted, abs=CLOSE)
    report = found.report()
    assert report["metrics"] == {"clipscore": pytest.approx(np.mean(wanted), abs=CLOSE)}
    assert "clipscore" in report["intervals"] and "score.clipscore:" in report["signature"]


async def test_the_screen_lists_the_worst_caption_first(folder, run):
    async with opened(run, col="image=file", clipscore=str(folder)) as screen:
        assert "CLIPScore" in screen.text and "worst clipscore first" in screen.text


def test_a_file_that_is_no_image_is_refused_by_its_line(command, folder, run):
    write("data/tall.png", "not an image")
    said = command.refusal("report", run, "--col", "image=file", "--clipscore", folder)
    assert "line 7: The image tall.png cannot be read as an image." in said


def test_a_model_that_would_be_partly_made_up_is_refused(command, folder, run):
    config = json.loads((shutil.copytree(folder, Path("deeper")) / "config.json").read_text())
    config["text_config"]["num_hidden_layers"] = 3
    write("deeper/config.json", json.dumps(config))
    assert "lacks some of its weights" in command.refusal(
        "report", run, "--col", "image=file", "--clipscore", "deeper"
    )


def test_code_that_comes_with_a_model_is_not_run(command, run):
    write("own/config.json", json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    write("own/own.py", f"open({str(Path('ran').absolute())!r}, 'w')")
    assert "could not be loaded" in command.refusal(
        "report", run, "--col", "image=file", "--clipscore", "own"
    )
    assert not Path("ran").exists()


def test_runs_that_name_different_models_are_not_compared(command, folder, run):
    for name in "ab":
        shutil.copytree(folder, Path(name, "model"))
        write(
            f"{name}/run.toml", 'predictions = "../data/run.jsonl"\ncol = "image=file"\nclipscore = "model"'
        )
    assert "they do not compare" in command.refusal("compare", "a", "--against", "b")
