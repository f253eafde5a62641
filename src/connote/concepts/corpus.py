"""Corpora of sentences, indexed in SQLite and searched for both concepts of a pair."""

import random
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from connote.concepts.pair import Pair, forms
from connote.errors import InputError
from connote.storage import home, replacing
from connote.text.files import read_text
from connote.text.sentences import split_sentences, split_to_fit
from connote.text.words import split_words

FORMAT = 1
MAX_FILE_MEGABYTES = 500
POOL_SIZE = 24
_MAX_SENTENCE_BYTES = 240
_NAME = re.compile(r"\w[\w.-]{0,63}")


def sentence_key(sentence: str) -> str:
    """Sentences that differ only in case and punctuation share a key."""
    return " ".join(split_words(sentence))


class Corpus:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    def of_files(cls, files: Iterable[Path], without: Collection[str] = ()) -> "Corpus":
        return cls.of_texts((read_text(path, MAX_FILE_MEGABYTES) for path in files), without)

    @classmethod
    def of_texts(cls, texts: Iterable[str], without: Collection[str] = ()) -> "Corpus":
        """Index texts in memory, leaving out the sentences in `without`."""
        database = sqlite3.connect(":memory:", check_same_thread=False)
        seen = {"", *map(sentence_key, without)}

        def fresh() -> Iterator[tuple[str]]:
            for sentence in _sentences(texts):
                if (key := sentence_key(sentence)) not in seen:
                    seen.add(key)
                    yield (sentence,)

        with database:
            database.execute("CREATE VIRTUAL TABLE sentences USING fts5(text)")
            database.executemany("INSERT INTO sentences VALUES (?)", fresh())
            database.execute(f"PRAGMA user_version = {FORMAT}")
        return cls(database)

    @classmethod
    def open(cls, name: str | Path) -> "Corpus":
        """Open an added corpus by its name, or index a file."""
        if isinstance(name, Path) or name not in added_corpora():
            if not Path(name).exists():
                raise InputError(f"unknown corpus {str(name)!r}: no such file or added corpus")
            return cls.of_files([Path(name)])
        uri = f"{index_path(name).absolute().as_uri()}?mode=ro"
        try:
            database = sqlite3.connect(uri, uri=True, check_same_thread=False)
            (version,) = database.execute("PRAGMA user_version").fetchone()
        except sqlite3.DatabaseError as error:
            raise InputError(f"the corpus {name!r} is damaged; remove and add it") from error
        if version != FORMAT:
            raise InputError(f"the corpus {name!r} has format {version}; Connote reads {FORMAT}")
        return cls(database)

    def __len__(self) -> int:
        (last,) = self._database.execute("SELECT max(rowid) FROM sentences").fetchone()
        return int(last or 0)

    def search(self, pair: Pair) -> list[str]:
        either = (
            " OR ".join(f'"{" ".join(form)}"' for form in forms(concept))
            for concept in (pair.first, pair.second)
        )
        query = " AND ".join(f"({terms})" for terms in either)
        rows = self._database.execute("SELECT text FROM sentences(?) ORDER BY rowid", (query,))
        return [text for (text,) in rows]

    def save(self, path: Path) -> None:
        with replacing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
            self._database.backup(copy)


def candidate_pool(
    corpora: Sequence[Corpus], pair: Pair, without: Collection[str] = ()
) -> list[str]:
    """A repeatable sample of the distinct sentences that use both concepts."""
    found = [sentence for corpus in corpora for sentence in corpus.search(pair)]
    random.Random(0).shuffle(found)
    seen, pool = set(map(sentence_key, without)), []
    for sentence in found:
        if (key := sentence_key(sentence)) not in seen and pair.is_in(sentence):
            seen.add(key)
            pool.append(sentence)
            if len(pool) == POOL_SIZE:
                break
    return pool


def added_corpora() -> list[str]:
    return sorted(path.stem for path in (home() / "corpora").glob("*.sqlite"))


def add_corpus(name: str, files: Sequence[Path], without: Collection[str] = ()) -> int:
    """Index files under a new name, and give the number of sentences."""
    path = index_path(name)
    if path.exists():
        raise InputError(f"there is a corpus {name!r} already; remove it or choose another --name")
    corpus = Corpus.of_files(files, without)
    if not len(corpus):
        raise InputError("the files hold no sentence to index")
    corpus.save(path)
    return len(corpus)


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
        for sentence in split_sentences(text):
            if len(sentence.encode()) <= _MAX_SENTENCE_BYTES:
                yield " ".join(sentence.split())
            else:
                yield from split_to_fit(sentence, _MAX_SENTENCE_BYTES)
