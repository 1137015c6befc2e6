"""CLIPScore, as Hessel et al. (2021) define it: 2.5 times the cosine of an image and its caption, and at least 0."""

import html
from collections.abc import Generator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from workbench.core.metrics import marks
from workbench.core.metrics.metric import Bounds, Card, Metric
from workbench.core.run import Run, file_stamp
from workbench.errors import GET_MODELS_EXTRA, WorkbenchError
from workbench.progress import Progress
from workbench.tasks.generation.scorers.examples import image_paths
from workbench.tasks.generation.scorers.scorer import Examples, Scorer

_WEIGHT, _PREFIX = 2.5, "A photo depicts "
_MEAN, _SPREAD = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
_BATCH = 32
_TAKES = (
    "--clipscore takes a CLIP model's name on the Hugging Face hub, or a folder that save_pretrained wrote."
)

CLIPSCORE = Metric(
    "clipscore",
    "CLIPScore",
    "clipscore",
    marks.mean,
    Card(
        "A caption that CLIP finds close to its image. It needs no reference.",
        "Scores compare only under one model. CLIP makes little of word order, counts and negation, and reads only "
        "the first 77 tokens.",
    ),
    bounds=Bounds(0, _WEIGHT, "; in practice it seldom passes 1"),
)


def clip_scorer(model: str, run: Run) -> Scorer:
    """What can be seen to fail is refused here, before anything is loaded."""
    if "image" not in run.columns or "hypothesis" not in run.columns:
        remedy = "Name their columns with --col image=COLUMN and --col hypothesis=COLUMN."
        raise WorkbenchError("CLIPScore needs image paths and captions.", remedy, file=run.path)
    paths = image_paths(run.columns["image"])
    stamps = tuple(file_stamp(Path(each.replace("\0", "\n"))) for each in paths)
    for row, (path, stamp) in enumerate(zip(paths, stamps, strict=True)):
        if "://" in path:
            raise _image_fault(run, row, "is a URL, and none is fetched. Download it, and give its path.")
        if not path or not stamp:
            raise _image_fault(run, row, "is not a file. A relative path starts from this file's folder.")
    folder = Path(model).expanduser()
    if model.startswith((".", "/", "~")) and not folder.is_dir():
        raise WorkbenchError("There is no such folder.", _TAKES, file=model)
    if not all(map(find_spec, ("torch", "transformers", "PIL", "ftfy"))):
        cause = "CLIPScore needs torch, transformers, Pillow and ftfy, which the models extra has."
        raise WorkbenchError(cause, GET_MODELS_EXTRA)
    version = model, tuple(map(file_stamp, sorted(folder.glob("*")))), stamps
    return Scorer(replace(CLIPSCORE, origin=model), partial(_scores, model, run), version)


def _image_fault(run: Run, row: int, said: str) -> WorkbenchError:
    column = run.columns["image"]
    cell = "" if run.masks("image") else column.strings[row].as_py().strip()
    named = "The image {cell} " if cell else "The image in column {column} "
    return column.fault(row, named + said, cell=cell)


def _scores(name: str, run: Run, examples: Examples, progress: Progress) -> Generator[float, None, None]:
    import ftfy
    import torch

    tokenizer, model = _loaded(name)
    size, window = model.config.vision_config.image_size, model.config.text_config.max_position_embeddings
    for start in range(0, len(examples), _BATCH):
        batch = examples[start : start + _BATCH]
        pixels = np.stack([_pixels(each["image"], size, run, row) for row, each in enumerate(batch, start)])
        # CLIP's own tokenizer first mends the text like this, and that of transformers does not.
        texts = [html.unescape(html.unescape(ftfy.fix_text(_PREFIX + each["hypothesis"]))) for each in batch]
        tokens = tokenizer(texts, padding=True, truncation=True, max_length=window, return_tensors="pt")
        with torch.inference_mode():
            found = model(**tokens.to(model.device), pixel_values=torch.from_numpy(pixels).to(model.device))
        cosines = (found.image_embeds * found.text_embeds).sum(dim=1)
        yield from (_WEIGHT * cosines.clamp(min=0)).tolist()


def _pixels(path: str, size: int, run: Run, row: int) -> Any:
    """(3, size, size), rounded and in the order of the reference. transformers crops a pixel to one side of that."""
    from PIL import Image

    try:
        with Image.open(path) as image:
            width, height = (int(size * side / min(image.size)) for side in image.size)
            left, top = round((width - size) / 2), round((height - size) / 2)
            scaled = image.resize((width, height), Image.Resampling.BICUBIC)
            square = scaled.crop((left, top, left + size, top + size)).convert("RGB")
    except Exception:  # each format's decoder has errors of its own
        square = None
    if square is None:
        raise _image_fault(run, row, "cannot be read as an image.")
    return ((np.asarray(square) / 255 - _MEAN) / _SPREAD).transpose(2, 0, 1).astype(np.float32)


def _loaded(name: str) -> tuple[Any, Any]:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source = str(Path(name).expanduser())
    try:
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        if config.model_type != "clip":
            raise ValueError(f"it is a {config.model_type} model.")
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        model, loading = transformers.CLIPModel.from_pretrained(
            source, config=config, output_loading_info=True
        )
        # transformers would make up what is missing, and the scores would be noise.
        if loading["missing_keys"] or len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("it lacks some of its weights, or its tokenizer files.")
    except Exception as error:  # the hub, the network and each file format have errors of their own
        reason = str(error).strip().partition("\n")[0]
        raise WorkbenchError(
            "The model {name} could not be loaded: {reason}", _TAKES, name=name, reason=reason
        ) from None
    return tokenizer, model.float().eval().to("cuda" if torch.cuda.is_available() else "cpu")
