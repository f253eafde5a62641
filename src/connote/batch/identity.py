"""What decides a run's output. A run resumes only where all of it is unchanged."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from connote import __version__
from connote.runtime import cache
from connote.runtime.catalogue import SHIPPED, find
from connote.runtime.manifest import MANIFEST_FILE
from connote.storage import sha256

# Each key ends the sentence "It was made with other ...".
Identity = dict[str, Any]

_MODEL_FILES = ("*.safetensors", MANIFEST_FILE, "config.json", "tokenizer.json")


def identify(options: Mapping[str, Any]) -> Identity:
    """No option is known by name, so a new one, and the model that it names, counts by itself."""
    values = [one for value in options.values() for one in _listed(value)]
    names = [name for name in values if isinstance(name, str | Path) and name not in SHIPPED]
    return {
        "options": json.loads(json.dumps(dict(options), default=str)),
        "model weights or corpora": [
            *(cache.entry(find(name, shipped.task)).name for name, shipped in SHIPPED.items()),
            *(sha256(path) for name in names for path in _files_named(name)),
        ],
        "versions of Connote": __version__,
    }


def first_change(identity: Identity, other: Identity) -> str | None:
    return next((part for part in identity if identity[part] != other.get(part)), None)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _files_named(name: str | Path) -> Iterator[Path]:
    try:
        path = Path(name).expanduser()
        is_file, is_folder = path.is_file(), path.is_dir()
    except (OSError, RuntimeError):
        # Text that no path could be, such as a long --context.
        return
    if is_file:
        yield path
    elif is_folder:
        for pattern in _MODEL_FILES:
            yield from sorted(path.glob(pattern))
