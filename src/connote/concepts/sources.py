"""What a corpus is made from: text, rows, or a conversation, which is private."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import get_ident
from zipfile import is_zipfile

from connote.conversation.fields import SPEAKER, find_field
from connote.conversation.options import ReadOptions
from connote.conversation.reading import parse, read_file
from connote.conversation.turns import Conversation
from connote.datasets.reading import format_suffix, read_records
from connote.errors import InputError
from connote.text.files import label, read_text

MAX_FILE_MEGABYTES = 500
_ROW_SUFFIXES = (".jsonl", ".ndjson", ".csv", ".tsv", ".parquet")
_DIALOGUE = "dialogue"
_TEXT_FIELDS = ["text", "sentence", "sentences", "caption", "content", "body", _DIALOGUE]
# The characters that tell prose from a conversation.
_OPENING = 50_000
# Prose has the odd line such as "Warning: hot", which reads as a turn.
_MOST_LINES_A_TURN = 20


@dataclass(frozen=True)
class Source:
    texts: Iterable[str]
    private: bool = False

    @classmethod
    def of_conversation(cls, conversation: Conversation) -> "Source":
        return cls([turn.text for turn in conversation.turns], private=True)

    @classmethod
    def of_text(cls, path: Path) -> "Source":
        return cls([read_text(path, MAX_FILE_MEGABYTES)])

    @classmethod
    def of_rows(cls, path: Path, field: str, private: bool = False) -> "Source":
        return cls(_cells(path, field), private or field == _DIALOGUE)


def read_source(path: Path) -> Source:
    """A chat that cannot be read is refused: as text, it would become a default corpus."""
    if format_suffix(path) in _ROW_SUFFIXES:
        return _rows(path)
    if path.is_dir() or (path.is_file() and is_zipfile(path)):
        return _conversation(path)
    text = read_text(path, MAX_FILE_MEGABYTES)
    opening = text[:_OPENING]
    if _has_no_format(opening) and not _has_many_turns(_reading(opening, "plain")):
        return Source([text])
    # A pipe can be read only once.
    return _conversation(path, None if path.is_file() else text)


def _conversation(path: Path, text: str | None = None) -> Source:
    try:
        return Source.of_conversation(parse(text, label(path)) if text else read_file(path))
    except InputError as error:
        hint = "if it is no conversation, add files with `corpus add --text` or `--field KEY`"
        raise InputError(f"{error} ({hint})") from error


def _reading(text: str, format: str | None) -> Conversation | str:
    """A trial reading or its error. Its notices are held back, since the real one repeats them."""
    log, trial = logging.getLogger(parse.__module__), get_ident()

    def of_other_threads(record: logging.LogRecord) -> bool:
        return record.thread != trial

    log.addFilter(of_other_threads)
    try:
        return parse(text, options=ReadOptions(format))
    except InputError as error:
        return str(error)
    finally:
        log.removeFilter(of_other_threads)


def _has_no_format(text: str) -> bool:
    """No format but `Name: text` fits a text that reads the same when that one is forced."""
    return _reading(text, None) == _reading(text, "plain")


def _has_many_turns(found: Conversation | str) -> bool:
    if isinstance(found, str):
        return False
    lines = sum(turn.text.count("\n") + 1 for turn in found.turns)
    return lines <= _MOST_LINES_A_TURN * sum(bool(turn.speaker) for turn in found.turns)


def _rows(path: Path) -> Source:
    try:
        keys = next(read_records(path)).fields
    except InputError:
        keys = {}  # chat exports have layouts that a table of rows may not
    field, has_speakers = find_field(keys, _TEXT_FIELDS), bool(find_field(keys, SPEAKER))
    # `read` takes no Parquet, so such a table of turns is read as rows.
    may_be_chat = format_suffix(path) != ".parquet" and (has_speakers or not field)
    if may_be_chat and not _has_no_format(read_text(path, MAX_FILE_MEGABYTES)[:_OPENING]):
        return _conversation(path)
    return Source.of_rows(path, field or _TEXT_FIELDS[0], private=has_speakers)


def _cells(path: Path, field: str) -> Iterator[str]:
    for record in read_records(path, [field]):
        value = record.fields.get(field)
        texts = value if isinstance(value, list) else [value]
        if record.error or not all(isinstance(text, str) for text in texts):
            problem = record.error or f'"{field}" is missing, or is not text'
            raise InputError(f"{record.where(path)}: {problem}")
        for text in map(str, texts):
            if field == _DIALOGUE:
                with suppress(InputError):
                    text = "\n".join(Source.of_conversation(parse(text)).texts)
            yield text
