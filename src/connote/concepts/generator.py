"""MoREE's second stage: each generator expert writes candidates from its own contexts."""

from dataclasses import replace
from pathlib import Path

from connote.concepts.model_input import (
    SENTENCE_LABEL,
    generator_input,
    style_prefix,
    without_label,
)
from connote.concepts.offensive import is_offensive
from connote.concepts.pair import Pair
from connote.concepts.retriever import ContextSets
from connote.concepts.selection import Candidate, distinct
from connote.runtime.engine import Beam, Sample, Seq2Seq
from connote.text.words import lemmas

MAX_TOKENS = 40
_LEAST_SAMPLES = 4
_TOP_K = 10
_TEMPERATURE = 0.75


class Generator:
    def __init__(self, model: str | Path, whole_sentences: bool) -> None:
        self._model = Seq2Seq.shared(model, "generator")
        self._label = SENTENCE_LABEL if whole_sentences else None
        manifest = self._model.source.manifest
        self.experts = manifest.experts
        method = manifest.training.get("recipe", {}).get("method", {})
        self.trained_with_top_up = bool(method.get("top_up"))

    def knows(self, word: str) -> bool:
        """Whether the word is in the dictionary, or common enough to be one token."""
        return bool(lemmas(word)) or len(self._model.vocabulary.encode(f" {word}")) == 1

    def likeliest(self, pair: Pair, context_sets: ContextSets) -> list[Candidate]:
        """The paper's decoding: one greedy sentence an expert, which may lack a concept."""
        greedy = Beam(1, MAX_TOKENS, no_repeat_ngram=3)
        return self._decode([pair], context_sets, greedy, self._label)

    def candidates(
        self, pair: Pair, context_sets: ContextSets, n: int, seed: int
    ) -> list[Candidate]:
        """Give candidates that use both concepts: over `n` of them, if the model can."""
        sample = Sample(
            max(_LEAST_SAMPLES, n), MAX_TOKENS, seed, _TOP_K, _TEMPERATURE, no_repeat_ngram=3
        )
        found = self._write(pair, context_sets, sample, self._label)
        for retry, opening in enumerate(_openings(pair), 1):
            if len(distinct(found)) > n:
                break
            again = replace(sample, seed=seed + retry * 2**16)
            found += self._write(pair, context_sets, again, SENTENCE_LABEL, opening)
        return found

    def _write(
        self,
        pair: Pair,
        context_sets: ContextSets,
        sample: Sample,
        label: str | None,
        opening: str = "",
    ) -> list[Candidate]:
        # Each order of the two concepts leads to other sentences.
        orders = [pair, Pair(pair.second, pair.first)]
        found = self._decode(orders, context_sets, sample, label, opening)
        return [candidate for candidate in found if pair.is_in(candidate.text)]

    def _decode(
        self,
        orders: list[Pair],
        context_sets: ContextSets,
        decoding: Beam | Sample,
        label: str | None,
        opening: str = "",
    ) -> list[Candidate]:
        vocabulary = self._model.vocabulary
        inputs = [
            generator_input(vocabulary, expert, ordered, contexts)
            for ordered in orders
            for expert, contexts in zip(self.experts, context_sets, strict=True)
        ]
        prefix = style_prefix(vocabulary, label) + vocabulary.encode(opening) if label else []
        return [
            Candidate(text, row % len(self.experts), hypothesis.log_probability)
            for row, hypotheses in enumerate(self._model.generate(inputs, decoding, prefix))
            for hypothesis in hypotheses
            if (text := without_label(hypothesis.text)) and not is_offensive(text, orders[0])
        ]


def _openings(pair: Pair) -> list[str]:
    """Ways to begin that make a model use a concept that it keeps leaving out."""
    first, second = (
        concept if concept[0].isupper() else f"The {concept}"
        for concept in (pair.first, pair.second)
    )
    return ["", f" {first}", f" {second}", f" {first} and {second.replace('The ', 'the ', 1)}"]
