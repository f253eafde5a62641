"""Downloading base models."""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from connote.errors import ModelError
from connote.runtime.manifest import Base
from connote.storage import home

logger = logging.getLogger(__name__)

WEIGHTS_FILE = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"

# Is told how many bytes of a file have come, and its size if that is known.
OnBytes = Callable[[int, int | None], None]


def downloads() -> Path:
    return home() / "downloads"


def fetch(base: Base, on_bytes: OnBytes = lambda done, total: None) -> Path:
    """Give a folder with the base's config, tokenizer and safetensors weights."""
    if Path(base.name).is_absolute():
        return Path(base.name)

    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import (
        HfHubHTTPError,
        LocalEntryNotFoundError,
        RemoteEntryNotFoundError,
    )

    for cache in (downloads(), None):
        found = [
            try_to_load_from_cache(base.name, name, cache_dir=cache, revision=base.revision)
            for name in ("config.json", "tokenizer.json", WEIGHTS_FILE)
        ]
        if all(isinstance(path, str) for path in found):
            return Path(str(found[0])).parent
    try:
        return _download(base, on_bytes)
    except RemoteEntryNotFoundError as error:
        raise ModelError(
            f"{base.name} lacks config.json, tokenizer.json or safetensors weights"
        ) from error
    except LocalEntryNotFoundError as error:
        raise ModelError(
            f"cannot download {base.name}, which first use needs: check the model's name "
            "and the network"
        ) from error
    except HfHubHTTPError as error:
        raise ModelError(
            f"unknown model {base.name!r}: it is no folder, and Hugging Face answered "
            f"{error.response.status_code}"
        ) from error
    except Exception as error:
        # A dropped connection surfaces as whatever the hub's HTTP client raises.
        raise ModelError(f"the download of {base.name} failed: {error}") from error


def _download(base: Base, on_bytes: OnBytes) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    def get(name: str, revision: str | None) -> Path:
        bar = _reporting_bar(on_bytes)
        return Path(
            hf_hub_download(
                base.name, name, revision=revision, cache_dir=downloads(), tqdm_class=bar
            )
        )

    folder = get("config.json", base.revision).parent
    commit = folder.name
    logger.info("Downloading %s", base.name)
    get("tokenizer.json", commit)
    try:
        get(WEIGHTS_FILE, commit)
    except RemoteEntryNotFoundError:
        for shard in set(json.loads(get(SHARD_INDEX, commit).read_bytes())["weight_map"].values()):
            get(shard, commit)
    return folder


def _reporting_bar(on_bytes: OnBytes) -> Any:
    """The hub's own bar, which is the only way that it tells of progress."""
    from huggingface_hub.utils.tqdm import tqdm

    bars: list[tqdm] = []

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options)  # type: ignore[no-untyped-call]
            bars.append(self)

        def update(self, n: int = 1) -> None:
            super().update(n)
            self.n += n if self.disable else 0  # off a terminal, it does not even count
            # A second bar, if there is one, counts compressed bytes.
            if self is bars[0]:
                on_bytes(int(self.n), self.total)

    return Bar
