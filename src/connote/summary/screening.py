"""Input on which a summariser would make something up, and output that repeats itself."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import regex

from connote.conversation.reading import as_conversation
from connote.conversation.turns import Conversation
from connote.errors import InputError
from connote.text.words import FUNCTION_WORDS, content_words, lemmas, split_words

_FEWEST_WORDS = 8
_FEWEST_TOPIC_WORDS = 3
_FEWEST_LETTERS_TO_JUDGE = 40
# Of letters. The slangiest of 16,000 English chats has 0.38.
_LEAST_ENGLISH_SHARE = 0.3
_LONGEST_WORD = 12
_OPENING_NAMES = r"(?P<name>\L<names>)(?:(?:,|,? and) (?P<name>\L<names>))+(?= )"


def english_conversation(source: str | Path | Conversation) -> Conversation:
    conversation = as_conversation(source)
    names = set(split_words(" ".join(conversation.speakers)))
    spoken = (
        piece for turn in conversation.turns for piece in turn.text.split() if "://" not in piece
    )
    letters = english = 0
    for word, count in Counter(split_words(" ".join(spoken))).items():
        if word.isalpha() and word not in names:
            # One long "nooooo" counts for little, but unspaced scripts count in full.
            size = count * (min(len(word), _LONGEST_WORD) if word.isascii() else len(word))
            letters += size
            english += size * (word in FUNCTION_WORDS or bool(lemmas(word)))
    if letters >= _FEWEST_LETTERS_TO_JUDGE and english < _LEAST_ENGLISH_SHARE * letters:
        raise InputError("the conversation does not seem to be in English, which summarize needs")
    return conversation


def is_trivial(conversation: Conversation) -> bool:
    text = " ".join(turn.text for turn in conversation.turns)
    return len(text.split()) < _FEWEST_WORDS or len(set(content_words(text))) < _FEWEST_TOPIC_WORDS


def loops(summary: str) -> bool:
    words = split_words(summary)
    return len(set(words)) < len(words) / 2


def each_name_once(sentence: str, speakers: Collection[str]) -> str:
    """Mend an opening such as "Ana, Ben and Ana are"."""
    match = regex.match(_OPENING_NAMES, sentence, names=speakers)
    listed = match.captures("name") if match else []
    names = list(dict.fromkeys(listed))
    if not match or not 1 < len(names) < len(listed):
        return sentence
    return f"{', '.join(names[:-1])} and {names[-1]}{sentence[match.end() :]}"
