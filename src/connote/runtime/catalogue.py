"""Finding the model that a name means: a shipped one, a folder or a hub id."""

import re
from dataclasses import dataclass
from pathlib import Path

from connote.errors import ModelError
from connote.runtime.manifest import MANIFEST_FILE, Base, Manifest, Precision, Task, read_manifest

_WEIGHTS = Path(__file__).parent.parent / "weights"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_MINILM = Base(
    name="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
_BERT = Base(
    name="google-bert/bert-base-uncased", revision="86b5e0934494bd15c9632b12f734a8a67f723594"
)


@dataclass(frozen=True)
class Shipped:
    task: Task
    purpose: str
    # A stock base, or None for the task's adapter in the package.
    stock: Base | None = None
    precision: Precision = "int8"
    layers: int | None = None


SHIPPED = {
    "best": Shipped("summary", "summarize (default)", precision="float32"),
    "fast": Shipped("summary", "summarize --model fast"),
    "knowledge": Shipped("knowledge", "infer, summarize"),
    "similarity": Shipped("embedding", "summarize", _MINILM),
    "generator": Shipped("generator", "explain"),
    "retriever": Shipped("retriever", "explain with a corpus"),
    # Layer 9 is the one that BERTScore's authors chose for this model.
    "bertscore": Shipped("embedding", "evaluate --bertscore", _BERT, "float32", layers=9),
}


@dataclass(frozen=True)
class Source:
    """All that is needed to build a model for the engine."""

    name: str
    manifest: Manifest
    folder: Path | None
    precision: Precision
    layers: int | None = None


def find(model: str | Path, task: Task) -> Source:
    name = str(model)
    if isinstance(model, str) and (shipped := SHIPPED.get(model)):
        if shipped.stock:
            manifest, folder = Manifest(task=shipped.task, base=shipped.stock), None
        else:
            folder = _WEIGHTS / shipped.task
            manifest = read_manifest(folder)
        source = Source(name, manifest, folder, shipped.precision, shipped.layers)
    else:
        source = _find_own(name, task)
    if source.manifest.task != task:
        raise ModelError(f"{name} is a {source.manifest.task} model, not a {task} model")
    return source


def _find_own(name: str, task: Task) -> Source:
    # int8 changes many of T5's summaries, so only `fast` takes that trade.
    precision: Precision = "float32" if task == "summary" else "int8"
    folder = Path(name).expanduser().resolve()
    if (folder / MANIFEST_FILE).is_file():
        return Source(str(folder), read_manifest(folder), folder, precision)
    if (folder / "config.json").is_file():
        return Source(str(folder), Manifest(task=task, base=Base(name=name)), folder, precision)
    if folder.is_dir():
        raise ModelError(f"{name} is no model folder: it has no {MANIFEST_FILE} or config.json")
    if _HUB_ID.fullmatch(name):
        return Source(name, Manifest(task=task, base=Base(name=name)), None, precision)
    choices = "".join(f"{key}, " for key, shipped in SHIPPED.items() if shipped.task == task)
    raise ModelError(
        f"unknown model {name!r}: use {choices}a model folder or a hub id (owner/name)"
    )
