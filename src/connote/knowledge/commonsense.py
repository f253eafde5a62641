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
_SHOWN_RELATIONS = ("xIntent", "xWant", "xReact")
_LEAST_MERIT = 0.83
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

    def worded(self, tail: Tail) -> str:
        """An inference as a sentence that says it is a guess."""
        names = self.names
        sentence = tail.relation.wording.format(
            subject=names["X"], other=names["Y"], tail=tail.text
        )
        return f"{sentence if self.speaker else capitalised(sentence)}."


@dataclass(frozen=True)
class Choice:
    """The paper's pick often restates the utterance, so a reader is shown another, or none."""

    injected: Tail | None = None
    shown: Tail | None = None


class Commonsense:
    def __init__(self, knowledge_model: str | Path, filter: str = FILTERS[0]) -> None:
        if filter not in FILTERS:
            raise InputError(f"unknown filter {filter!r}: use {' or '.join(FILTERS)}")
        self._model, self._filter = KnowledgeModel(knowledge_model), filter
        self._encoder = Encoder.shared("similarity", "embedding")

    def choose(self, utterances: Sequence[Utterance]) -> list[Choice]:
        """Inferences for each utterance, with its people named; none for "ok" and the like."""
        telling = [one for one in dict.fromkeys(utterances) if _says_something(one)]
        chosen: dict[Utterance, Choice] = {}
        for start in range(0, len(telling), _UTTERANCES_AT_ONCE):
            some = telling[start : start + _UTTERANCES_AT_ONCE]
            groups = list(zip(some, self.candidates(some), strict=True))
            texts = [text for one, tails in groups for text in (one.text, *(t.text for t in tails))]
            vectors = iter(self._encoder.embed(texts))
            for utterance, tails in groups:
                said = next(vectors)
                cosines = {tail: float(next(vectors) @ said) for tail in tails}
                chosen[utterance] = Choice(
                    self._filtered(utterance, cosines), _worth_showing(utterance, cosines)
                )
        return [chosen.get(utterance, Choice()) for utterance in utterances]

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

    def _filtered(self, utterance: Utterance, cosines: dict[Tail, float]) -> Tail | None:
        if cosines and self._filter == "random":
            return random.Random(utterance.text).choice([*cosines])
        return max(cosines, key=cosines.__getitem__, default=None)


def _worth_showing(utterance: Utterance, cosines: dict[Tail, float]) -> Tail | None:
    """An inference that is near the utterance, likely, and says something new."""
    known = " ".join([utterance.text, *utterance.names.values()])
    merits = {
        tail: cosine + tail.score
        for tail, cosine in cosines.items()
        if cosine + tail.score >= _LEAST_MERIT
        and tail.relation.name in _SHOWN_RELATIONS
        and not tail.restates(known)
    }
    return max(merits, key=merits.__getitem__, default=None)


def _says_something(utterance: Utterance) -> bool:
    names = content_words(f"{utterance.speaker or ''} {utterance.addressee or ''}")
    # Brackets hold the stand-ins of emoji and of "<file_photo>".
    spoken = " ".join(
        word for word in utterance.text.split() if word[0] + word[-1] not in ("[]", "()")
    )
    return sum(word not in _FILLER and word not in names for word in content_words(spoken)) > 1
