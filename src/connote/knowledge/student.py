"""The student: a turn's one inference, or none, in one short decode."""

import math
from collections.abc import Sequence
from pathlib import Path

from connote.knowledge.judge import Judge
from connote.knowledge.model_input import student_input
from connote.knowledge.relations import Tail, read_clause
from connote.knowledge.utterance import Choice, Utterance, spoken
from connote.runtime.engine import Beam, Hypothesis, Seq2Seq
from connote.text.grounding import Facts

SILENCE = "none"
# A guess's score is the mean probability of its tokens.
_LEAST_INJECTED, _LEAST_JUDGED = 0.65, 0.45
# Of that score times the judge's probability that the guess is good.
_LEAST_SHOWN = 0.33
_DECODING = Beam(width=1, max_tokens=24, no_repeat_ngram=3)


class Student:
    def __init__(self, model: str | Path) -> None:
        self._model = Seq2Seq.shared(model, "student")

    def choose(self, utterances: Sequence[Utterance]) -> list[Choice]:
        inputs = [student_input(self._model.vocabulary, utterance) for utterance in utterances]
        outputs = self._model.generate(inputs, _DECODING)
        tails = {
            utterance: tail
            for utterance, (best, *_) in zip(utterances, outputs, strict=True)
            if (tail := _guess(utterance, best))
        }
        verdicts = Judge().guesses(list(tails.items()))
        choices = {
            utterance: Choice(
                tail if tail.score >= _LEAST_INJECTED else None,
                tail if tail.score * verdict >= _LEAST_SHOWN else None,
            )
            for (utterance, tail), verdict in zip(tails.items(), verdicts, strict=True)
        }
        return [choices.get(utterance, Choice()) for utterance in utterances]


def _guess(utterance: Utterance, answer: Hypothesis) -> Tail | None:
    tail = read_clause(answer.text, math.exp(answer.log_probability))
    if not tail or tail.score < _LEAST_JUDGED or utterance.is_restated_by(tail):
        return None
    source = [*map(spoken, utterance.earlier), str(utterance), utterance.names["Y"]]
    return None if Facts(source).lacking(tail.clause) else tail
