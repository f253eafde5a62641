"""A conversation in the form that the models read."""

from dataclasses import dataclass

from connote.conversation.turns import Conversation
from connote.knowledge.commonsense import Utterance
from connote.text.sentences import split_to_fit
from connote.text.stand_ins import StandIns

# A longer turn is read in parts. No tokenizer makes more tokens than bytes, so a part fits.
_PART_BYTES = 400


@dataclass(frozen=True)
class Line:
    """A turn, or a part of a long one, in stand-ins."""

    turn: int
    utterance: Utterance

    def __str__(self) -> str:
        speaker, text = self.utterance.speaker, self.utterance.text
        return f"{speaker}: {text}" if speaker else text


class Script:
    def __init__(self, conversation: Conversation) -> None:
        turns = conversation.turns
        self.conversation = conversation
        self.stand_ins = StandIns([*conversation.speakers, *(turn.text for turn in turns)])
        names: dict[str | None, str] = {
            speaker: self.stand_ins.hide_name(speaker) for speaker in conversation.speakers
        }
        self.lines = [
            Line(index, Utterance(names.get(turn.speaker), names.get(addressee), part))
            for index, (turn, addressee) in enumerate(
                zip(turns, conversation.addressees(), strict=True)
            )
            for part in split_to_fit(self.stand_ins.hide(turn.text), _PART_BYTES) or [""]
        ]
