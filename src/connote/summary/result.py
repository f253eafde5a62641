"""What `summarize` gives. Turns count from 0."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SummarySentence:
    text: str
    turns: tuple[int, ...]


@dataclass(frozen=True)
class Guess:
    turn: int
    relation: str
    text: str


@dataclass(frozen=True)
class Chapter:
    first_turn: int
    last_turn: int
    summary: str
    sentences: tuple[SummarySentence, ...]


@dataclass(frozen=True)
class FollowUp:
    # None when a request in a group does not say whom it asks.
    owner: str | None
    text: str
    turn: int


@dataclass(frozen=True)
class Summary:
    summary: str
    sentences: tuple[SummarySentence, ...]
    commonsense: tuple[Guess, ...]
    chapters: tuple[Chapter, ...]
    follow_ups: tuple[FollowUp, ...]
    # What the summariser read, whereas `commonsense` is what is worth showing.
    injected: tuple[Guess, ...]
