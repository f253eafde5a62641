"""`summarize`: SICK from turns to a result."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from connote.conversation.turns import Conversation
from connote.defaults import LENGTHS
from connote.errors import InputError
from connote.knowledge.commonsense import Commonsense
from connote.knowledge.utterance import Choice, Utterance, spoken
from connote.runtime.engine import Array, Encoder, Seq2Seq, cores
from connote.summary.chapters import split_chapters
from connote.summary.evidence import supporting_turns
from connote.summary.follow_ups import find_follow_ups
from connote.summary.model_input import summary_inputs
from connote.summary.overview import choose_sentences, word_budget
from connote.summary.result import Chapter, FollowUp, Guess, Summary, SummarySentence
from connote.summary.screening import english_conversation, is_trivial
from connote.summary.script import Line, Script
from connote.summary.writing import Passage, write

# Is given each chapter as it is finished, with its number from 1 and the number of chapters.
OnChapter = Callable[[Chapter, int, int], None]

# The most tokens of a conversation that stays whole, and of a longer one's chapters.
_WHOLE_TOKENS, _CHAPTER_TOKENS = 900, 640
_CHAPTERS_AT_ONCE = 64
# A long conversation's guesses would be too many to read, and cost more than its summary.
_LINES_ASKED_A_CHAPTER = 4


@dataclass
class _Part:
    """A chapter in hand."""

    script: Script
    turns: range
    lines: Sequence[Line]
    line_vectors: Array
    # How many chapters' worth it is: more than one where a single turn is very long.
    weight: int
    choices: list[Choice] = field(default_factory=list)
    sentences: list[SummarySentence] = field(default_factory=list)

    @property
    def chapter(self) -> Chapter:
        text = " ".join(sentence.text for sentence in self.sentences)
        return Chapter(self.turns[0], self.turns[-1], text, tuple(self.sentences))


class Summarizer:
    """Keeps the summariser, the knowledge model and the filter loaded."""

    def __init__(
        self,
        model: str | Path = "best",
        *,
        commonsense: bool = True,
        knowledge_model: str | Path | None = None,
        filter: str | None = None,
        history: bool = True,
        length: str = LENGTHS[0],
    ) -> None:
        if length not in LENGTHS:
            raise InputError(f"unknown length {length!r}: use {', '.join(LENGTHS)}")
        self._model, self._length = Seq2Seq.shared(model, "summary"), length
        self._commonsense = Commonsense(knowledge_model, filter, history) if commonsense else None
        self._encoder = Encoder.shared("similarity", "embedding")

    def summarize(
        self, conversation: str | Path | Conversation, on_chapter: OnChapter | None = None
    ) -> Summary:
        """A string is the conversation's text; a `Path` is a file."""
        checked = english_conversation(conversation)
        parts, step = self._plan(checked), 2 * cores() if on_chapter else _CHAPTERS_AT_ONCE
        for start in range(0, len(parts), step):
            self._finish(parts[start : start + step])
            for number, part in enumerate(parts[start : start + step], start + 1):
                if on_chapter:
                    on_chapter(part.chapter, number, len(parts))
        return self._result(checked, parts, *find_follow_ups([checked]))

    def summarize_many(self, conversations: Sequence[str | Path | Conversation]) -> list[Summary]:
        checked = [english_conversation(conversation) for conversation in conversations]
        plans = [self._plan(conversation) for conversation in checked]
        parts = [part for plan in plans for part in plan]
        for start in range(0, len(parts), _CHAPTERS_AT_ONCE):
            self._finish(parts[start : start + _CHAPTERS_AT_ONCE])
        return [*map(self._result, checked, plans, find_follow_ups(checked))]

    def _plan(self, conversation: Conversation) -> list[_Part]:
        if is_trivial(conversation) or not (script := Script(conversation)).lines:
            return []
        lines = script.lines
        vectors = self._encoder.embed([str(line) for line in lines])
        sizes = [len(self._model.vocabulary.encode(str(line))) for line in lines]
        shrink = 2 if self._length == "long" else 1
        most, spans = _CHAPTER_TOKENS // shrink, [range(len(lines))]
        if is_long := sum(sizes) > _WHOLE_TOKENS // shrink:
            spans = split_chapters(script, sizes, vectors, most)
        firsts = [0, *(lines[span.start].turn for span in spans[1:]), len(conversation.turns)]
        parts = []
        for turns, span in zip(pairwise(firsts), spans, strict=True):
            own = slice(span.start, span.stop)
            weight = math.ceil(sum(sizes[own]) / most) if is_long else 1
            parts.append(_Part(script, range(*turns), lines[own], vectors[own], weight))
        return parts

    def _finish(self, parts: Sequence[_Part]) -> None:
        self._add_commonsense(parts)
        windows: list[tuple[_Part, Passage]] = []
        for part in parts:
            tails = [choice.injected for choice in part.choices]
            for window in summary_inputs(self._model.vocabulary, part.lines, tails):
                own = slice(window.lines.start, window.lines.stop)
                windows.append((part, (part.lines[own], tails[own], window.ids)))
        written = write(self._model, [passage for _, passage in windows])
        vectors = iter(self._encoder.embed([text for texts in written for text in texts]))
        for (part, _), texts in zip(windows, written, strict=True):
            for text, vector in zip(texts, vectors, strict=False):
                turns = supporting_turns(text, part.lines, part.line_vectors @ vector)
                part.sentences.append(SummarySentence(part.script.stand_ins.restore(text), turns))

    def _add_commonsense(self, parts: Sequence[_Part]) -> None:
        asked: list[Utterance] = []
        for part in parts:
            said = sorted((line.utterance for line in part.lines), key=lambda one: -len(one.text))
            is_all = part.weight == 1 and len(part.lines) == len(part.script.lines)
            asked += said if is_all else said[: _LINES_ASKED_A_CHAPTER * part.weight]
        choices = self._commonsense.choose(asked) if self._commonsense else []
        chosen = dict(zip(asked, choices, strict=False))
        for part in parts:
            part.choices = [chosen.get(line.utterance, Choice()) for line in part.lines]

    def _result(
        self, conversation: Conversation, parts: Sequence[_Part], follow_ups: tuple[FollowUp, ...]
    ) -> Summary:
        if not parts:
            return _as_it_is(conversation, follow_ups)
        sentences = [sentence for part in parts for sentence in part.sentences]
        budget = word_budget(sum(part.weight for part in parts), self._length)
        texts = [sentence.text for sentence in sentences]
        ending = len(parts[-1].sentences) if len(parts) > 1 else 0
        chosen = choose_sentences(texts, conversation.speakers, self._encoder.embed, budget, ending)
        script, choices = parts[0].script, [choice for part in parts for choice in part.choices]
        return Summary(
            " ".join(sentences[at].text for at in chosen),
            tuple(sentences[at] for at in chosen),
            _each_once(script.guesses([choice.shown for choice in choices])),
            tuple(part.chapter for part in parts),
            follow_ups,
            script.guesses([choice.injected for choice in choices]),
        )


def _each_once(guesses: Sequence[Guess]) -> tuple[Guess, ...]:
    firsts: dict[str, Guess] = {}
    for guess in guesses:
        firsts.setdefault(guess.text, guess)
    return tuple(firsts.values())


def _as_it_is(conversation: Conversation, follow_ups: tuple[FollowUp, ...]) -> Summary:
    sentences = tuple(
        SummarySentence(spoken((turn.speaker, turn.text)), (index,))
        for index, turn in enumerate(conversation.turns)
    )
    text = "\n".join(sentence.text for sentence in sentences)
    chapter = Chapter(0, len(sentences) - 1, text, sentences)
    return Summary(text, sentences, (), (chapter,), follow_ups, ())
