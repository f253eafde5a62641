"""`connote data`."""

from argparse import Namespace

from connote.cli.terminal import notice, table
from connote.datasets.conceptnet import read_conceptnet
from connote.datasets.dimongen import build, statistics
from connote.datasets.download import FORMAT, download_set, write_set
from connote.datasets.public import PUBLIC_SETS
from connote.datasets.rows import ConceptSetRow, read_rows
from connote.errors import InputError
from connote.storage import sha256


def show(options: Namespace) -> None:
    rows = [(name, one.holds, one.repo, one.licence) for name, one in PUBLIC_SETS.items()]
    table([("name", "holds", "hub copy", "licence"), *rows])


def download(options: Namespace) -> None:
    if unknown := set(options.names) - set(PUBLIC_SETS):
        raise InputError(f"unknown data set {min(unknown)!r}: use {', '.join(PUBLIC_SETS)}")
    for name in dict.fromkeys(options.names):
        public, folder = PUBLIC_SETS[name], options.output / name
        if folder.exists() and any(folder.iterdir()):
            notice(f"{folder} exists, and is left as it is; delete it to download it again")
        else:
            done = download_set(public, folder)
            notice(f"Wrote {folder}. Rows: {counted(done.rows)}")
            if done.removed:
                notice(f"Train rows removed: {counted(done.removed)}")
        credit(name)


def dimongen(options: Namespace) -> None:
    from connote.runtime.engine import Encoder

    folder, files = options.output, options.commongen
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty; delete it, or choose another --output")
    rows = [row for path in files for row in read_rows(path, ConceptSetRow)]
    graph = read_conceptnet(options.conceptnet)
    notice(f"Comparing the sentences of {len(rows):,} concept sets; CommonGen takes minutes")
    splits, removed = build(rows, graph, Encoder("similarity", "embedding").embed, options.hops)
    if not any(splits.values()):
        raise InputError(f"no pair is left. Pairs removed: {counted(removed)}")
    written = {
        name: [{"concepts": one.concepts, "references": list(one.references)} for one in examples]
        for name, examples in splits.items()
    }
    inputs = {str(path): sha256(path) for path in (*files, options.conceptnet) if path.is_file()}
    source = {"built_from": inputs, "hops": options.hops, "removed": removed, "format": FORMAT}
    write_set(folder, written, source)
    table(statistics(splits))
    notice(f"Wrote {folder}. Pairs removed: {counted(removed)}")
    notice("These splits are not the authors', and train may hold their test references.")


def credit(name: str) -> None:
    public = PUBLIC_SETS[name]
    notice(f"{name} is by {public.credit}. Licence: {public.licence}")


def counted(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
