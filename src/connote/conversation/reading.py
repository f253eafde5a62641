"""From a file or a text to a conversation."""

import re
from pathlib import Path

from connote.conversation.plain import read_turns
from connote.conversation.turns import Conversation
from connote.errors import InputError
from connote.text.files import MEGABYTE, label, read_text

MAX_MEGABYTES = 20

# These have colons enough to pass for `Name: text`, and would be read as nonsense.
_OTHER_FORMATS = {
    "JSON": re.compile(r'\A\s*(?:\[\s*)?\{\s*"'),
    "captions": re.compile(r"^[\d:.,]{5,12} --> \d", re.MULTILINE),
}


def read_file(path: Path) -> Conversation:
    return parse(read_text(path, MAX_MEGABYTES), label(path))


def parse(text: str, origin: str = "the dialogue") -> Conversation:
    if len(text) > MAX_MEGABYTES * MEGABYTE:
        raise InputError(f"{origin} is over the limit of {MAX_MEGABYTES} MB")
    if not text.strip():
        raise InputError(f"{origin} is empty")
    for name, pattern in _OTHER_FORMATS.items():
        if pattern.search(text):
            raise InputError(f"{origin} holds {name}, and Connote reads `Name: text` lines")
    conversation = Conversation(tuple(read_turns(text)))
    if not conversation.speakers:
        raise InputError(f"{origin} has no line of the form `Name: text`")
    return conversation


def as_conversation(source: str | Path | Conversation) -> Conversation:
    """A string is always text, so that a user's message can never open a file."""
    if isinstance(source, Conversation):
        return source
    return parse(source) if isinstance(source, str) else read_file(source)
