"""The manifest of a model folder: what the model is for and how it was made."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from connote.errors import ModelError, first_problem

# Covers the folder's layout and the way each task builds model input.
FORMAT = 1
MANIFEST_FILE = "manifest.json"
ADAPTER_FILE = "adapter.safetensors"

Task = Literal[
    "summary", "knowledge", "student", "judge", "generator", "retriever", "embedding", "entailment"
]
Precision = Literal["int8", "float32"]


class Base(BaseModel, frozen=True):
    name: str
    revision: str | None = None


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    task: Task
    base: Base
    # False when the folder holds all its weights, so that the base is never needed.
    adapter: bool = False
    sha256: dict[str, str] = {}
    # The token ids that mark each expert. A model with no experts is one, unmarked.
    experts: list[list[int]] = Field(default=[[]], min_length=1)
    terms: str = ""
    training: dict[str, Any] = {}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        fields = json.loads(path.read_bytes())
        if isinstance(fields, dict) and fields.get("format") != FORMAT:
            raise ModelError(
                f"{path} has format {fields.get('format')}, and this Connote reads {FORMAT}"
            )
        return Manifest.model_validate(fields)
    except ValidationError as error:
        raise ModelError(f"{path}: {first_problem(error)}") from error
    except ValueError as error:
        raise ModelError(f"{path} is not valid JSON: {error}") from error


def write_manifest(manifest: Manifest, path: Path) -> None:
    path.write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
