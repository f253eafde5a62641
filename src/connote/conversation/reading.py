"""From a file, a folder, a zip or a text to a conversation."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from textwrap import shorten
from typing import Protocol

from connote.conversation import (
    captions,
    discord,
    meet,
    messenger,
    openai,
    plain,
    slack,
    table,
    telegram,
    transcripts,
    whatsapp,
    whisper,
)
from connote.conversation.chat import Chat
from connote.conversation.document import MAX_FILE_MEGABYTES, Document, from_bytes, from_text
from connote.conversation.export import (
    MAX_UNPACKED_MEGABYTES,
    WORD_BODY,
    Export,
    from_folder,
    from_zip,
)
from connote.conversation.options import ReadOptions
from connote.conversation.selection import choose, select
from connote.conversation.turns import Conversation
from connote.conversation.word import word_text
from connote.errors import InputError
from connote.text.files import STDIN, check_size, label, open_bytes, read_bytes

_log = logging.getLogger(__name__)


class _Reader(Protocol):
    def recognise(self, document: Document) -> bool: ...

    def read(self, document: Document) -> list[Chat]: ...


# In the order in which they are tried. Text that none of them knows is `Name: text`.
_READERS: dict[str, _Reader] = {
    "telegram": telegram,
    "messenger": messenger,
    "slack": slack,
    "discord": discord,
    "whisper": whisper,
    "openai": openai,
    "csv": table,
    "tsv": table,
    "vtt": captions,
    "srt": captions,
    "whatsapp": whatsapp,
    "meet": meet,
    "teams": transcripts,
    "otter": transcripts,
    "zoom": transcripts,
}
# The formats that spread a chat over several files.
_EXPORT_READERS = {"slack": slack.read_export, "messenger": messenger.read_export}
# These apps also write captions.
_MEETING_APPS = ("meet", "teams", "otter", "zoom", "whisper")
_ZIP_STARTS = (b"PK\3\4", b"PK\5\6")
_DEFAULTS = ReadOptions()


def read_file(path: Path, options: ReadOptions = _DEFAULTS) -> Conversation:
    origin = label(path)
    if _is_on_disk(path, S_ISDIR):
        with _naming(origin):
            return _read_export(from_folder(path), path.name, options)
    if not _is_zip_file(path):
        return read_content(read_bytes(path, MAX_FILE_MEGABYTES), origin, path.name, options)
    with _naming(origin), from_zip(path) as export:
        return _read_export(export, path.name, options)


def read_content(
    content: bytes,
    origin: str,
    name: str,
    options: ReadOptions = _DEFAULTS,
    max_unpacked_megabytes: int = MAX_UNPACKED_MEGABYTES,
) -> Conversation:
    """A file or zip that is in memory. `name` serves a chat that has none of its own."""
    if content.startswith(_ZIP_STARTS):
        with _naming(origin), from_zip(BytesIO(content)) as export:
            check_size(sum(export.sizes.values()), max_unpacked_megabytes, "the unpacked text")
            return _read_export(export, name, options)
    document = from_bytes(content, origin, as_text=options.format == "plain")
    del content
    with _naming(origin):
        return _read_document(document, name, options)


def parse(
    text: str, origin: str = "the dialogue", options: ReadOptions = _DEFAULTS
) -> Conversation:
    document = from_text(text, origin, as_text=options.format == "plain")
    with _naming(origin):
        return _read_document(document, origin, options)


def as_conversation(source: str | Path | Conversation) -> Conversation:
    """A string is always text, so that a user's message can never open a file."""
    if isinstance(source, Conversation):
        return source
    return parse(source) if isinstance(source, str) else read_file(source)


def _is_on_disk(path: Path, is_kind: Callable[[int], bool]) -> bool:
    try:
        return path != STDIN and is_kind(path.stat().st_mode)
    except OSError:
        return False


def _is_zip_file(path: Path) -> bool:
    """A pipe cannot be looked into first, so a zip that comes through one is held in memory."""
    if not _is_on_disk(path, S_ISREG):
        return False
    with open_bytes(path) as file:
        return file.read(4) in _ZIP_STARTS


@contextmanager
def _naming(origin: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (" ".join(f"{origin}: {error}".splitlines()),)
        raise


def _read_export(export: Export, name: str, options: ReadOptions) -> Conversation:
    as_text = options.format == "plain"
    if WORD_BODY in export.sizes:
        text = word_text(export.content(WORD_BODY))
        return _read_document(from_text(text, "its text", as_text=as_text), name, options)
    for app, read_export in _EXPORT_READERS.items():
        if options.format in (None, app) and (chats := read_export(export)):
            return _conversation(chats, name, options)
    results = [file for files in export.folders(telegram.EXPORT_FILE).values() for file in files]
    files = results or whatsapp.chat_files(export) or sorted(export.sizes)
    if not files:
        raise InputError("it holds no text, JSON, CSV or caption file; HTML and Excel are not read")
    if len(files) > 1:
        files, options = [files[choose(files, options.chat)]], replace(options, chat=None)
    document = from_bytes(export.content(files[0]), files[0], as_text=as_text)
    return _read_document(document, f"{name}/{files[0]}", options)


def _read_document(document: Document, name: str, options: ReadOptions) -> Conversation:
    if options.format in _MEETING_APPS and captions.recognise(document):
        reader: _Reader | None = captions
    elif options.format:
        reader = _READERS.get(options.format)
    else:
        reader = next((reader for reader in _READERS.values() if reader.recognise(document)), None)
    return _conversation(reader.read(document) if reader else _plain(document), name, options)


def _plain(document: Document) -> list[Chat]:
    if document.data is not None:
        raise InputError("its JSON has no messages in a format that Connote knows")
    turns = plain.read_turns("\n".join(document.lines))
    if not any(turn.speaker for turn in turns):
        raise InputError(
            "it has no line of the form `Name: text`, no header such as `speaker,text`, "
            "and no other format that Connote knows"
        )
    return [Chat(turns)]


def _conversation(chats: list[Chat], name: str, options: ReadOptions) -> Conversation:
    chats = chats or [Chat(())]
    chat = chats[choose([chat.name or name for chat in chats], options.chat)]
    turns = select(chat, options)
    if title := " ".join(" ".join(chat.title).split()):
        _log.info("Left out as a title: %s", shorten(title[:1000], 200))
    return Conversation(tuple(turns))
