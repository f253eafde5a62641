"""Downloading a public set. Only data files are fetched, and no code of the hub's is run."""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import filter as matching
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import dataset_info, hf_hub_download

from connote.datasets.parquet import require_pyarrow
from connote.datasets.public import PublicSet
from connote.datasets.reading import read_records
from connote.datasets.records import Fields
from connote.errors import ConnoteError
from connote.text.json_text import to_json
from connote.text.words import split_words

FORMAT = 1
SOURCE_FILE = "source.json"
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Download:
    repo: str
    commit: str
    credit: str
    licence: str
    rows: dict[str, int]
    # Train rows that were left out, by the reason.
    removed: dict[str, int]
    format: int = FORMAT


def download_set(public: PublicSet, folder: Path) -> Download:
    """`folder` appears whole or not at all."""
    if public.files.endswith(".parquet"):
        require_pyarrow()
    with _scratch_beside(folder) as scratch:
        commit, files = _fetch(public, Path(scratch, "hub"))
        try:
            splits = {name: [*public.reshape(_rows(public, files[name]))] for name in public.splits}
        except (LookupError, TypeError, AttributeError) as error:
            raise ConnoteError(f"{public.repo} has a row of an unknown shape: {error!r}") from error
    removed = _clean_train(splits)
    counts = {name: len(rows) for name, rows in splits.items()}
    download = Download(public.repo, commit, public.credit, public.licence, counts, removed)
    write_set(folder, splits, vars(download))
    return download


def write_set(folder: Path, splits: dict[str, list[Fields]], source: Fields) -> None:
    """Write each split, and where it came from, by one rename."""
    with _scratch_beside(folder) as scratch:
        ready = Path(scratch, "ready")
        ready.mkdir()
        for name, rows in splits.items():
            with gzip.open(ready / f"{name}.jsonl.gz", "wt", encoding="utf-8", newline="") as file:
                file.writelines(to_json(row) + "\n" for row in rows)
        (ready / SOURCE_FILE).write_text(json.dumps(source, indent=2) + "\n", "utf-8")
        ready.replace(folder)


def _scratch_beside(folder: Path) -> TemporaryDirectory[str]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    return TemporaryDirectory(prefix=f".{folder.name}.", dir=folder.parent)


def _fetch(public: PublicSet, cache: Path) -> tuple[str, dict[str, list[Path]]]:
    """Give the commit, and each split's files."""
    try:
        info = dataset_info(public.repo, revision=public.revision, timeout=_TIMEOUT_SECONDS)
        listed = sorted(file.rfilename for file in info.siblings or [])
        names = {}
        for split in public.splits:
            pattern = public.files.format(split=split)
            names[split] = matching(listed, pattern)
            if not names[split]:
                raise ConnoteError(f"it has no file {pattern}")

        def get(name: str) -> Path:
            return Path(
                hf_hub_download(
                    public.repo, name, repo_type="dataset", revision=info.sha, cache_dir=cache
                )
            )

        return str(info.sha), {split: [*map(get, names[split])] for split in names}
    except Exception as error:
        # The hub's HTTP client has errors of its own.
        raise ConnoteError(f"cannot download {public.repo} from Hugging Face: {error}") from error


def _rows(public: PublicSet, files: Iterable[Path]) -> Iterator[Fields]:
    for path in files:
        for record in read_records(path, public.columns.split()):
            if record.error:
                raise ConnoteError(f"{record.where(Path(public.repo, path.name))}: {record.error}")
            yield record.fields


def _clean_train(splits: dict[str, list[Fields]]) -> dict[str, int]:
    """Remove dialogues that teach nothing, or that would flatter a model's scores."""
    train = splits["train"]
    if "summaries" not in train[0]:
        return {}
    held_out = {_words(row) for name in splits if name != "train" for row in splits[name]}
    splits["train"], removed = [], Counter[str]()
    for row in train:
        if not row["dialogue"] or not row["summaries"]:
            removed["empty"] += 1
        elif _words(row) in held_out:
            removed["repeated in validation or test"] += 1
        else:
            splits["train"].append(row)
    return dict(removed)


def _words(row: Fields) -> Sequence[str]:
    return tuple(split_words(row["dialogue"]))
