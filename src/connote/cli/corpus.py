"""`connote corpus`."""

import re
from argparse import Namespace
from dataclasses import fields, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from connote.cli.data import counted, credit
from connote.cli.reading import read_conversation
from connote.cli.terminal import notice, table
from connote.concepts.corpus import Corpus, add_corpus, added_corpora, remove_corpus
from connote.concepts.sources import Source, read_source
from connote.conversation.options import ReadOptions
from connote.datasets.download import download_set
from connote.datasets.public import CORPUS_SETS
from connote.datasets.rows import ReferencesRow, read_rows
from connote.errors import InputError


def add(options: Namespace) -> None:
    first = options.files[0].absolute().name.split(".")[0]
    name = options.name or re.sub(r"\W+", "-", first).strip("-")
    rows = [row for path in options.without for row in read_rows(path, ReferencesRow)]
    sources = (_source(path, options) for path in options.files)
    corpus = add_corpus(
        name,
        (replace(source, private=source.private or options.private) for source in sources),
        [text for row in rows for text in row.references],
        options.replace,
    )
    notice(f"Added the corpus {name!r}, of {len(corpus):,} sentences")
    if corpus.left_out:
        notice(f"Sentences left out: {counted(corpus.left_out)}")
    if corpus.private:
        reason = "It is" if options.private else "It holds a conversation, so it is"
        notice(f"{reason} private: `explain` uses it only with --corpus {name}")


def _source(path: Path, options: Namespace) -> Source:
    if str(path) in CORPUS_SETS and not path.is_file():
        return _download(str(path))
    if any(getattr(options, one.name) not in (None, []) for one in fields(ReadOptions)):
        if options.text or options.field:
            raise InputError("the reading options are for conversations, not --text or --field")
        return Source.of_conversation(read_conversation(Namespace(**vars(options), path=path)))
    if options.field:
        return Source.of_rows(path, options.field)
    return Source.of_text(path) if options.text else read_source(path)


def _download(name: str) -> Source:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        download_set(CORPUS_SETS[name], folder)
        credit(name)
        return Source([*Source.of_rows(folder / "train.jsonl.gz", "text").texts])


def show(options: Namespace) -> None:
    rows = [
        (name, f"{len(corpus):,}", "when named" if corpus.private else "by default")
        for name in added_corpora()
        for corpus in [Corpus.open(name)]
    ]
    if rows:
        table([("name", "sentences", "used"), *rows])
    else:
        notice("There is no corpus yet. Add one with `connote corpus add FILE`.")


def remove(options: Namespace) -> None:
    remove_corpus(options.name)
