"""`connote corpus`."""

import re
from argparse import Namespace

from connote.cli.terminal import notice, table
from connote.concepts.corpus import Corpus, add_corpus, added_corpora, remove_corpus
from connote.datasets.rows import ReferencesRow, read_rows


def add(options: Namespace) -> None:
    name = options.name or re.sub(r"\W+", "-", options.files[0].name.split(".")[0]).strip("-")
    rows = [row for path in options.without for row in read_rows(path, ReferencesRow)]
    sentences = add_corpus(name, options.files, [text for row in rows for text in row.references])
    notice(f"Added the corpus {name!r}, of {sentences:,} sentences")


def show(options: Namespace) -> None:
    if names := added_corpora():
        table([("name", "sentences"), *((name, f"{len(Corpus.open(name)):,}") for name in names)])
    else:
        notice("There is no corpus yet. Add one with `connote corpus add FILE`.")


def remove(options: Namespace) -> None:
    remove_corpus(options.name)
