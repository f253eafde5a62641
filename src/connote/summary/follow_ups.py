"""What speakers undertook or were asked to do, quoted in their own words."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from connote.conversation.turns import Conversation
from connote.knowledge.judge import OTHERS_TASK, OWN_TASK, Judge
from connote.summary.filler import without_filler
from connote.summary.result import FollowUp
from connote.summary.script import Script
from connote.text.sentences import capitalised, split_sentences, split_to_fit

_LEAST_PROBABILITY = 0.75


@dataclass(frozen=True)
class Sentence:
    turn: int
    # Its place in the turn. The parts of a very long sentence share one.
    number: int
    text: str
    before: str


def sentences_of(conversation: Conversation) -> list[Sentence]:
    """Those that are long enough to set a task, without the noise of speech."""
    typed = [
        (index, number, text)
        for index, turn in enumerate(conversation.turns)
        for number, text in enumerate(split_sentences(turn.text))
    ]
    sentences, before = [], ""
    cleaned = without_filler([text for _, _, text in typed])
    for (turn, number, text), plain in zip(typed, cleaned, strict=True):
        for part in split_to_fit(plain if plain == text else capitalised(plain), Script.PART_BYTES):
            if " " in part:
                sentences.append(Sentence(turn, number, part, before))
            before = part
    return sentences


def find_follow_ups(conversations: Sequence[Conversation]) -> list[tuple[FollowUp, ...]]:
    groups = [*map(sentences_of, conversations)]
    verdicts = iter(Judge().tasks([(one.before, one.text) for group in groups for one in group]))
    found = []
    for conversation, group in zip(conversations, groups, strict=True):
        tasks, speakers, addressees = [], conversation.speakers, conversation.addressees()
        for sentence, verdict in zip(group, verdicts, strict=False):
            if verdict[OWN_TASK] + verdict[OTHERS_TASK] >= _LEAST_PROBABILITY:
                owner = conversation.turns[sentence.turn].speaker
                if verdict[OTHERS_TASK] > verdict[OWN_TASK]:
                    others = [name for name in speakers if name != owner]
                    owner = addressees[sentence.turn] or _called(sentence.text, others)
                tasks.append(FollowUp(owner, sentence.text, sentence.turn))
        found.append(tuple(tasks))
    return found


def _called(text: str, speakers: Sequence[str]) -> str | None:
    """Whom a sentence calls on or sets to work, by whole or first name: not "ask Ben"."""
    called = [
        name
        for name in speakers
        if regex.search(
            r"(?i)@\L<names>(?!\w)|(?:^|, |\b(?:hey|so|and|ok|can|could) )\L<names>"
            r"(?:[,:?]|[.!]?$| (?:will|can|could|is|you|please|to)\b|['’]ll\b)",
            text,
            names=[name, name.split()[0]],
        )
    ]
    return called[0] if len(called) == 1 else None
