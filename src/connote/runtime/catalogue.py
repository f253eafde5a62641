"""Finding the model that a name means: a shipped one, a folder or a hub id."""

import re
from collections.abc import Sequence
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
_NLI = Base(
    name="cross-encoder/nli-MiniLM2-L6-H768", revision="b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
)
_BERT = Base(
    name="google-bert/bert-base-uncased", revision="86b5e0934494bd15c9632b12f734a8a67f723594"
)


@dataclass(frozen=True)
class Shipped:
    task: Task
    purpose: str
    # A stock base, or None for the package's adapter of this name.
    stock: Base | None = None
    precision: Precision = "int8"
    layers: int | None = None


SHIPPED = {
    "best": Shipped("summary", "summarize (default)"),
    "fast": Shipped("summary", "summarize --model fast"),
    "student": Shipped("student", "summarize"),
    "judge": Shipped("judge", "summarize"),
    "knowledge": Shipped("knowledge", "infer, summarize --filter"),
    "similarity": Shipped("embedding", "summarize", _MINILM),
    "nli": Shipped("entailment", "summarize --filter nli", _NLI),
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
    # True of a model that Connote did not train or choose.
    is_foreign: bool = False


def find(model: str | Path, task: Task, *other_tasks: Task) -> Source:
    """A model with no manifest is taken to be for `task`."""
    name = str(model)
    if isinstance(model, str) and (shipped := SHIPPED.get(model)):
        if shipped.stock:
            manifest, folder = Manifest(task=shipped.task, base=shipped.stock), None
        else:
            folder = _WEIGHTS / name
            manifest = read_manifest(folder)
        source = Source(name, manifest, folder, shipped.precision, shipped.layers)
    else:
        source = _find_own(name, task, other_tasks)
    if source.manifest.task not in (task, *other_tasks):
        raise ModelError(f"{name} is a {source.manifest.task} model, not a {task} model")
    return source


def _find_own(name: str, task: Task, other_tasks: Sequence[Task]) -> Source:
    # int8 changes many of T5's summaries, unless training has smoothed the model for it.
    precision: Precision = "float32" if task == "summary" else "int8"
    folder = Path(name).expanduser().resolve()
    if (folder / MANIFEST_FILE).is_file():
        return Source(str(folder), read_manifest(folder), folder, "int8")
    manifest = Manifest(task=task, base=Base(name=name))
    if (folder / "config.json").is_file():
        return Source(str(folder), manifest, folder, precision, is_foreign=True)
    if folder.is_dir():
        raise ModelError(f"{name} is no model folder: it has no {MANIFEST_FILE} or config.json")
    if _HUB_ID.fullmatch(name):
        return Source(name, manifest, None, precision, is_foreign=True)
    tasks = (task, *other_tasks)
    choices = "".join(f"{key}, " for key, shipped in SHIPPED.items() if shipped.task in tasks)
    raise ModelError(
        f"unknown model {name!r}: use {choices}a model folder or a hub id (owner/name)"
    )
