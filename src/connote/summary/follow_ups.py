"""What speakers undertook or were asked to do, found by its wording and quoted as typed."""

from dataclasses import dataclass

import regex

from connote.conversation.turns import Conversation
from connote.text.sentences import split_sentences

_NO_TASK = (
    r"(?!(?:not|never|be|see|miss|bet|need|have|believe|imagine|tell\sme|probably)\b)\w+\s+\S"
)
_PROMISE = regex.compile(
    rf"(?i)\b(?:I['’]ll|I will|I['’]m (?:going to|gonna)|I am going to|I promise to) {_NO_TASK}"
)
_REQUEST = regex.compile(
    rf"(?i)(?:\b(?:can|could) (?:you|u)(?: please)?|^please|\bdon['’]t forget to) {_NO_TASK}"
)


@dataclass(frozen=True)
class FollowUp:
    # None when a request in a group does not say whom it asks.
    owner: str | None
    text: str
    turn: int


def find_follow_ups(conversation: Conversation) -> list[FollowUp]:
    found = []
    speakers, addressees = conversation.speakers, conversation.addressees()
    for index, turn in enumerate(conversation.turns):
        for sentence in split_sentences(turn.text):
            if _PROMISE.search(sentence):
                found.append(FollowUp(turn.speaker, sentence, index))
            elif _REQUEST.search(sentence):
                called = sentence.lstrip("@").partition(",")[0]
                owner = called if called in speakers else addressees[index]
                found.append(FollowUp(owner, sentence, index))
    return found
