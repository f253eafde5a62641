"""SICK's first two steps: 25 candidate inferences for an utterance, and a filter that picks one."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from connote.defaults import FILTERS
from connote.errors import InputError
from connote.knowledge.model import KnowledgeModel, Question, Tail
from connote.knowledge.people import utterance_event, with_names
from connote.knowledge.relations import RELATIONS
from connote.runtime.engine import Encoder
from connote.text.sentences import capitalised
from connote.text.words import content_words

# Five of the paper's eight. Obstacles, reasons and effects win the filter by restating the
# utterance, and then read as facts.
TURN_RELATIONS = ("xIntent", "xWant", "xNeed", "xReact", "xAttr")
CANDIDATES_PER_RELATION = 5
_UTTERANCES_AT_ONCE = 256
_FILLER = frozenset(
    """ah alright bye cheers cool fine good great guys haha hahaha hello hey hi hmm k kk later
    lol nice nope np oh ok okay omg perfect please really right see sorry sounds sure thank
    thanks thx u uh um well wow xd xx yea yeah yep yes yup""".split()
)


@dataclass(frozen=True)
class Utterance:
    speaker: str | None
    addressee: str | None
    text: str

    @property
    def names(self) -> dict[str, str]:
        return {"X": self.speaker or "the speaker", "Y": self.addressee or "the other person"}

    def worded(self, relation: str, tail: str) -> str:
        """An inference as a sentence that says it is a guess."""
        wording = RELATIONS[relation].wording
        sentence = wording.format(subject=self.names["X"], other=self.names["Y"], tail=tail)
        return f"{sentence if self.speaker else capitalised(sentence)}."


class Commonsense:
    def __init__(self, knowledge_model: str | Path, filter: str = FILTERS[0]) -> None:
        if filter not in FILTERS:
            raise InputError(f"unknown filter {filter!r}: use {' or '.join(FILTERS)}")
        self._model, self._filter = KnowledgeModel(knowledge_model), filter
        self._encoder = Encoder.shared("similarity", "embedding")

    def choose(self, utterances: Sequence[Utterance]) -> list[Tail | None]:
        """One inference for each utterance, with its people named; none for "ok" and the like."""
        telling = [one for one in dict.fromkeys(utterances) if _says_something(one)]
        chosen: dict[Utterance, Tail | None] = {}
        for start in range(0, len(telling), _UTTERANCES_AT_ONCE):
            some = telling[start : start + _UTTERANCES_AT_ONCE]
            chosen.update(zip(some, self._pick(some, self.candidates(some)), strict=True))
        return [chosen.get(utterance) for utterance in utterances]

    def candidates(self, utterances: Sequence[Utterance]) -> list[list[Tail]]:
        questions = [
            Question(event, RELATIONS[relation])
            for event in (utterance_event(utterance.text) for utterance in utterances)
            for relation in TURN_RELATIONS
        ]
        answers = iter(self._model.answer(questions, CANDIDATES_PER_RELATION))
        return [
            [
                replace(tail, text=with_names(tail.text, utterance.names))
                for tails in islice(answers, len(TURN_RELATIONS))
                for tail in tails
            ]
            for utterance in utterances
        ]

    def _pick(
        self, utterances: Sequence[Utterance], candidates: Sequence[list[Tail]]
    ) -> list[Tail | None]:
        pairs = list(zip(utterances, candidates, strict=True))
        if self._filter == "random":
            return [
                random.Random(one.text).choice(tails) if tails else None for one, tails in pairs
            ]
        texts = [text for one, tails in pairs for text in (one.text, *(t.text for t in tails))]
        vectors, start = self._encoder.embed(texts), 0
        picks = []
        for tails in candidates:
            cosines = vectors[start + 1 : start + 1 + len(tails)] @ vectors[start]
            picks.append(tails[int(cosines.argmax())] if tails else None)
            start += 1 + len(tails)
        return picks


def _says_something(utterance: Utterance) -> bool:
    names = content_words(f"{utterance.speaker or ''} {utterance.addressee or ''}")
    # Brackets hold the stand-ins of emoji and of "<file_photo>".
    spoken = " ".join(
        word for word in utterance.text.split() if word[0] + word[-1] not in ("[]", "()")
    )
    return sum(word not in _FILLER and word not in names for word in content_words(spoken)) > 1
