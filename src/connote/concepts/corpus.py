"""Corpora of sentences: their SQLite index, and those that are kept by name."""

import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeAlias

from connote.concepts.held_out import HeldOut
from connote.concepts.pair import forms
from connote.concepts.sources import Source, read_source
from connote.conversation.turns import Conversation
from connote.datasets.rows import sentence_key
from connote.errors import InputError
from connote.storage import home, replacing
from connote.text.sentences import split_sentences, split_to_fit

FORMAT = 2
_MAX_SENTENCE_BYTES = 240
_NAME = re.compile(r"\w[\w.-]{0,63}")

CorpusSource: TypeAlias = str | Path | Conversation


class Corpus:
    def __init__(self, database: sqlite3.Connection, name: str = "") -> None:
        self._database, self._name = database, name
        # Of a corpus just indexed: how many sentences were not, by the reason.
        self.left_out: Counter[str] = Counter()

    @classmethod
    def of(cls, sources: Sequence[Source], without: Collection[str] = ()) -> "Corpus":
        """Index sources in memory, leaving out the sentences in `without`."""
        database = sqlite3.connect(":memory:", check_same_thread=False)
        corpus, held_out, seen = cls(database), HeldOut(without), set()

        def fresh() -> Iterator[tuple[str]]:
            for sentence in _sentences(text for source in sources for text in source.texts):
                if not (key := sentence_key(sentence)):
                    corpus.left_out["with no word"] += 1
                elif key in held_out:
                    corpus.left_out["held out"] += 1
                elif key in seen:
                    corpus.left_out["repeated"] += 1
                else:
                    seen.add(key)
                    yield (sentence,)

        with database:
            database.execute("CREATE VIRTUAL TABLE sentences USING fts5(text)")
            database.executemany("INSERT INTO sentences VALUES (?)", fresh())
            private = any(source.private for source in sources)
            database.execute("CREATE TABLE about AS SELECT ? AS private", (private,))
            database.execute(f"PRAGMA user_version = {FORMAT}")
        return corpus

    @classmethod
    def open(cls, name: "CorpusSource | Corpus") -> "Corpus":
        """Open an added corpus by its name, or index a file or a conversation."""
        if isinstance(name, Corpus):
            return name
        if isinstance(name, Conversation):
            return cls.of([Source.of_conversation(name)])
        if isinstance(name, Path) or name not in added_corpora():
            if not Path(name).exists():
                raise InputError(f"unknown corpus {str(name)!r}: no such file or added corpus")
            return cls.of([read_source(Path(name))])
        uri = f"{index_path(name).absolute().as_uri()}?mode=ro"
        try:
            corpus = cls(sqlite3.connect(uri, uri=True, check_same_thread=False), name)
        except sqlite3.DatabaseError as error:
            raise InputError(f"cannot open the corpus {name!r}: {error}") from error
        if (version := corpus._column("PRAGMA user_version")[0]) != FORMAT:
            raise InputError(f"the corpus {name!r} has format {version}; Connote reads {FORMAT}")
        return corpus

    @property
    def private(self) -> bool:
        """A private corpus is used only when it is named."""
        return any(self._column("SELECT private FROM about"))

    def __len__(self) -> int:
        return sum(self._column("SELECT rowid FROM sentences ORDER BY rowid DESC LIMIT 1"))

    def __getitem__(self, row: int) -> str:
        return str(self._column("SELECT text FROM sentences WHERE rowid = ?", row)[0])

    def rows_with(self, *concepts: str) -> list[int]:
        """The sentences that have some form of each concept."""
        either = (" OR ".join(f'"{" ".join(form)}"' for form in forms(one)) for one in concepts)
        query = " AND ".join(f"({terms})" for terms in either)
        return self._column("SELECT rowid FROM sentences(?) ORDER BY rowid", query)

    def save(self, path: Path) -> None:
        with replacing(path) as scratch:
            scratch.touch(0o600 if self.private else 0o666)
            with closing(sqlite3.connect(scratch)) as copy:
                self._database.backup(copy)

    def _column(self, query: str, *values: object) -> list[Any]:
        try:
            return [value for (value,) in self._database.execute(query, values)]
        except sqlite3.DatabaseError as error:
            raise InputError(f"the corpus {self._name!r} is damaged; remove and add it") from error


def added_corpora() -> list[str]:
    return sorted(path.stem for path in (home() / "corpora").glob("*.sqlite"))


def default_corpora() -> list[Corpus]:
    return [corpus for corpus in map(Corpus.open, added_corpora()) if not corpus.private]


def add_corpus(
    name: str, sources: Iterable[Source], without: Collection[str] = (), replace: bool = False
) -> Corpus:
    """A corpus that is replaced stays whole and usable until the new one is."""
    path = index_path(name)
    if path.exists() and not replace:
        raise InputError(f"there is a corpus {name!r} already; use --replace, or another --name")
    corpus = Corpus.of(list(sources), without)
    if not len(corpus):
        raise InputError("the files hold no sentence to index")
    try:
        corpus.save(path)
    except sqlite3.Error as error:
        raise InputError(f"cannot write {path}: {error}") from error
    return corpus


def remove_corpus(name: str) -> None:
    if name not in added_corpora():
        raise InputError(f"unknown corpus {name!r}; `connote corpus list` shows the names")
    index_path(name).unlink()


def index_path(name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot name a corpus: use letters, digits, '.', '_' and '-'")
    return home() / "corpora" / f"{name}.sqlite"


def _sentences(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        # JSON can spell half an emoji, which SQLite cannot store.
        for sentence in split_sentences(text.encode(errors="replace").decode()):
            if len(sentence.encode()) <= _MAX_SENTENCE_BYTES:
                yield " ".join(sentence.split())
            else:
                yield from split_to_fit(sentence, _MAX_SENTENCE_BYTES)
