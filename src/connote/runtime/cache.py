"""The cache of converted models. An entry is built under a lock and appears by one rename."""

import hashlib
import json
import logging
import re
import shutil
from pathlib import Path

from filelock import FileLock

from connote.errors import ModelError
from connote.runtime.catalogue import Source
from connote.runtime.hub import fetch
from connote.runtime.manifest import ADAPTER_FILE, Task
from connote.runtime.preparations import Preparation, preparing
from connote.storage import home, sha256

logger = logging.getLogger(__name__)

BASE_CONFIG_FILE = "base_config.json"
HEAD_FILE = "head.safetensors"
# Raise this when conversion changes, so that entries are built afresh.
_CONVERSION = 2
_SOURCE_FILE = "source.txt"
# The small layers on top of an encoder, which run in numpy.
_HEADS = {
    "judge": ["head"],
    "retriever": ["head"],
    "entailment": ["classifier.dense", "classifier.out_proj"],
}


def entry(source: Source) -> Path:
    """Where the converted model is or will be. Any change to the source gives a new place."""
    identity = [_CONVERSION, source.manifest.model_dump(), source.precision, source.layers]
    if source.folder and not source.manifest.sha256:
        identity += [
            (path.name, path.stat().st_size, path.stat().st_mtime_ns)
            for path in sorted(source.folder.iterdir())
        ]
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    stem = re.sub(r"[^\w-]+", "-", Path(source.name).name)[:40]
    return home() / "models" / f"{stem}-{digest}"


def entries() -> dict[Path, str]:
    """Each converted model, with the name that it was asked for by."""
    markers = sorted((home() / "models").glob(f"[!.]*/{_SOURCE_FILE}"))
    return {path.parent: path.read_text(encoding="utf-8") for path in markers}


def prepare(source: Source) -> Path:
    folder = entry(source)
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _lock(folder):
        if not folder.is_dir():
            scratch = _cleared_scratch(folder)
            scratch.mkdir()
            try:
                with preparing(Path(source.name).name) as preparation:
                    _build(source, scratch, preparation)
                scratch.rename(folder)
            finally:
                _cleared_scratch(folder)
    return folder


def remove(folder: Path) -> None:
    with _lock(folder):
        shutil.rmtree(folder.rename(_cleared_scratch(folder)))


def check_base(folder: Path, task: Task, name: str) -> None:
    """Refuse a base that Connote could not convert for this task."""
    if not any(folder.glob("model*.safetensors")):
        raise ModelError(
            f"{name} has no model.safetensors, and Connote never loads pickles: if you trust it, "
            "load the model and its tokenizer with transformers, and save_pretrained both"
        )
    if not (folder / "config.json").is_file() or not (folder / "tokenizer.json").is_file():
        raise ModelError(f"{name} lacks config.json or tokenizer.json")
    is_encoder = task in ("judge", "retriever", "embedding", "entailment")
    families = ("bert", "roberta") if is_encoder else ("t5", "bart")
    family = json.loads((folder / "config.json").read_bytes()).get("model_type")
    if family not in families:
        raise ModelError(f"{name} is a {family} model; a {task} model is {' or '.join(families)}")


def _lock(folder: Path) -> FileLock:
    return FileLock(folder.with_name(f".{folder.name}.lock"))


def _cleared_scratch(folder: Path) -> Path:
    """The lock's holder owns this path, so anything there was left by a killed run."""
    scratch = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    return scratch


def _build(source: Source, target: Path, preparation: Preparation) -> None:
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    from connote.runtime.convert import convert
    from connote.runtime.weights import Weights

    manifest, folder = source.manifest, source.folder
    for name, digest in manifest.sha256.items():
        if folder and (not (folder / name).is_file() or sha256(folder / name) != digest):
            raise ModelError(f"{folder / name} is missing, or is not the file in its manifest")
    if folder and not manifest.adapter:
        base = folder
    else:
        base = fetch(manifest.base, preparation.downloaded)
    preparation.step = "converting"
    try:
        check_base(base, manifest.task, source.name)
        logger.info("Preparing the model '%s' (first use only)", source.name)
        config = json.loads((base / "config.json").read_bytes())
        if source.layers:
            config["num_hidden_layers"] = source.layers
        own = [folder / ADAPTER_FILE] if folder and ADAPTER_FILE in manifest.sha256 else []
        weights = Weights([*sorted(base.glob("model*.safetensors")), *own])
        convert(config, weights, source.precision, target)
        if layers := _HEADS.get(manifest.task):
            names = [f"{layer}.{part}" for layer in layers for part in ("weight", "bias")]
            save_file({name: weights[name] for name in names}, target / HEAD_FILE)
    except KeyError as error:
        raise ModelError(f"cannot convert {source.name}: {error} is missing or unknown") from error
    except (ValueError, SafetensorError) as error:
        raise ModelError(f"cannot convert {source.name}: {error}") from error
    shutil.copyfile(base / "config.json", target / BASE_CONFIG_FILE)
    shutil.copyfile(base / "tokenizer.json", target / "tokenizer.json")
    (target / _SOURCE_FILE).write_text(source.name, encoding="utf-8")
