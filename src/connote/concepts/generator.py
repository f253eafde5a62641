"""MoREE's second stage: each generator expert writes candidates from its own contexts."""

from dataclasses import replace
from pathlib import Path

from connote.concepts.model_input import (
    SENTENCE_LABEL,
    generator_input,
    style_prefix,
    without_label,
)
from connote.concepts.pair import Pair
from connote.concepts.retriever import ContextSets
from connote.concepts.selection import Candidate, distinct
from connote.runtime.engine import Sample, Seq2Seq

_MAX_TOKENS = 40
_LEAST_SAMPLES = 4
_TOP_K = 10
_TEMPERATURE = 0.75


class Generator:
    def __init__(self, model: str | Path, whole_sentences: bool) -> None:
        self._model = Seq2Seq.shared(model, "generator")
        self._label = SENTENCE_LABEL if whole_sentences else None
        self.experts = self._model.source.manifest.experts

    def candidates(
        self, pair: Pair, context_sets: ContextSets, n: int, seed: int
    ) -> list[Candidate]:
        """Give candidates that use both concepts: over `n` of them, if the model can."""
        sample = Sample(
            max(_LEAST_SAMPLES, n), _MAX_TOKENS, seed, _TOP_K, _TEMPERATURE, no_repeat_ngram=3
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
        vocabulary = self._model.vocabulary
        # Each order of the two concepts leads to other sentences.
        inputs = [
            generator_input(vocabulary, expert, ordered, contexts)
            for ordered in (pair, Pair(pair.second, pair.first))
            for expert, contexts in zip(self.experts, context_sets, strict=True)
        ]
        prefix = style_prefix(vocabulary, label) + vocabulary.encode(opening) if label else []
        return [
            Candidate(text, row % len(self.experts), hypothesis.log_probability)
            for row, hypotheses in enumerate(self._model.generate(inputs, sample, prefix))
            for hypothesis in hypotheses
            if pair.is_in(text := without_label(hypothesis.text))
        ]


def _openings(pair: Pair) -> list[str]:
    """Ways to begin that make a model use a concept that it keeps leaving out."""
    first, second = (
        concept if concept[0].isupper() else f"The {concept}"
        for concept in (pair.first, pair.second)
    )
    return ["", f" {first}", f" {second}", f" {first} and {second.replace('The ', 'the ', 1)}"]
