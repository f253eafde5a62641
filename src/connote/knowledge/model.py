"""The knowledge model: COMET's job of writing tails for an event and a relation."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from connote.knowledge.model_input import knowledge_input
from connote.knowledge.relations import Relation
from connote.runtime.engine import Beam, Hypothesis, Seq2Seq
from connote.text.words import base_forms, content_words, split_words

_MAX_TOKENS = 20
_ARTICLES = ("a", "an", "the")
_VAGUE = set("else get go make personx persony someone something stuff thing".split())


@dataclass(frozen=True)
class Question:
    event: str
    relation: Relation
    context: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tail:
    """An answer in ATOMIC's terms, so it may hold PersonX."""

    relation: Relation
    text: str
    score: float

    def restates(self, text: str) -> bool:
        """Whether all its telling words are in `text`, in some inflection."""
        known = {base for word in split_words(text) for base in base_forms(word)} | _VAGUE
        return not any(known.isdisjoint(base_forms(word)) for word in content_words(self.text))


class KnowledgeModel:
    def __init__(self, model: str | Path) -> None:
        self._model = Seq2Seq.shared(model, "knowledge")

    def answer(self, questions: Sequence[Question], beams: int) -> list[list[Tail]]:
        """Give each question's distinct tails, best first."""
        distinct = list(dict.fromkeys(questions))
        inputs = [
            knowledge_input(self._model.vocabulary, asked.event, asked.relation, asked.context)
            for asked in distinct
        ]
        outputs = self._model.generate(inputs, Beam(beams, _MAX_TOKENS, beams, no_repeat_ngram=3))
        tails = {
            question: _distinct_tails(question.relation, hypotheses)
            for question, hypotheses in zip(distinct, outputs, strict=True)
        }
        return [tails[question] for question in questions]


def _distinct_tails(relation: Relation, hypotheses: Sequence[Hypothesis]) -> list[Tail]:
    tails: dict[str, Tail] = {}
    for hypothesis in hypotheses:
        key = " ".join(word for word in split_words(hypothesis.text) if word not in _ARTICLES)
        if key not in ("", "none"):
            score = math.exp(hypothesis.log_probability)
            tails.setdefault(key, Tail(relation, _tidied(hypothesis.text), score))
    return list(tails.values())


def _tidied(tail: str) -> str:
    """The data words many reasons as "did this to help" or "PersonY to be happy"."""
    return re.sub(r"^(?=Person[XYZ] to )", "for ", tail.removeprefix("did this ")).rstrip(". ")
