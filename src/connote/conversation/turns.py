"""A conversation as Connote understands it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Turn:
    speaker: str | None
    text: str
    time: str | None = None


@dataclass(frozen=True)
class Conversation:
    turns: tuple[Turn, ...]

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(turn.speaker for turn in self.turns if turn.speaker))

    def addressees(self) -> list[str | None]:
        """Whom each turn speaks to, where that is certain: in a talk between two."""
        speakers = self.speakers
        others = dict(zip(speakers, speakers[::-1], strict=True)) if len(speakers) == 2 else {}
        return [others.get(turn.speaker or "") for turn in self.turns]
