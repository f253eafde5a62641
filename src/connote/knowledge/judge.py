"""A small classifier of turns: which sentences set a task, and which guesses are worth showing."""

from collections.abc import Sequence

import numpy as np

from connote.knowledge.relations import Tail
from connote.knowledge.utterance import Utterance, spoken
from connote.runtime.engine import Array, Encoder
from connote.runtime.vocabulary import Ids, Vocabulary

VERDICTS = NOTHING, OWN_TASK, OTHERS_TASK, GOOD_GUESS = range(4)
_CONTEXT_TOKENS = 20
_GUESS_TOKENS = 40


def task_input(vocabulary: Vocabulary, before: str, sentence: str) -> Ids:
    context = vocabulary.encode(before)[-_CONTEXT_TOKENS:]
    return vocabulary.frame(vocabulary.encode(sentence), context)


def guess_input(vocabulary: Vocabulary, utterance: Utterance, tail: Tail) -> Ids:
    history = vocabulary.encode(" ".join(map(spoken, utterance.earlier)))
    guess = vocabulary.encode(utterance.worded(tail))[:_GUESS_TOKENS]
    said = vocabulary.encode(str(utterance))[-vocabulary.window // 2 :]
    return vocabulary.frame(guess, said, history[-_CONTEXT_TOKENS:])


class Judge:
    def __init__(self) -> None:
        self._model = Encoder.shared("judge", "judge")

    def tasks(self, sentences: Sequence[tuple[str, str]]) -> Array:
        """For each sentence, given after the one before it, the probability of each verdict."""
        return self._verdicts([task_input(self._model.vocabulary, *pair) for pair in sentences])

    def guesses(self, guesses: Sequence[tuple[Utterance, Tail]]) -> Array:
        """The probability that each is plausible and no restatement."""
        inputs = [guess_input(self._model.vocabulary, *guess) for guess in guesses]
        return self._verdicts(inputs)[:, GOOD_GUESS]

    def _verdicts(self, inputs: Sequence[Ids]) -> Array:
        if not inputs:
            return np.empty((0, len(VERDICTS)), dtype=np.float32)
        odds = np.exp(self._model.classify(inputs))
        probabilities: Array = odds / odds.sum(axis=1, keepdims=True)
        return probabilities
