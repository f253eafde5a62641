"""MoREE's second stage: each generator expert writes candidates from its own contexts."""

from collections.abc import Sequence
from dataclasses import dataclass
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
from connote.runtime.engine import Beam, Openings, Seq2Seq

_MAX_TOKENS = 40
_LEAST_WIDTH = 4
_RETRY_WIDTH = 8


@dataclass(frozen=True)
class Prompt:
    pair: Pair
    context_sets: ContextSets


class Generator:
    def __init__(self, model: str | Path, whole_sentences: bool) -> None:
        self._model = Seq2Seq.shared(model, "generator")
        self._label = SENTENCE_LABEL if whole_sentences else None
        self.experts = self._model.source.manifest.experts

    def candidates(self, prompts: Sequence[Prompt], n: int) -> list[list[Candidate]]:
        """Give each prompt candidates that use both concepts: over `n`, if the model can."""
        found = self._write(prompts, self._decoding(max(_LEAST_WIDTH, n)), self._label)
        for prompt, candidates in zip(prompts, found, strict=True):
            for opening in _openings(prompt.pair):
                if len(distinct(candidates)) > n:
                    break
                decoding = self._decoding(max(_RETRY_WIDTH, n))
                candidates += self._write([prompt], decoding, SENTENCE_LABEL, opening)[0]
        return found

    def _decoding(self, width: int) -> Beam | Openings:
        return Beam(width, _MAX_TOKENS, keep=width, no_repeat_ngram=3)

    def _write(
        self,
        prompts: Sequence[Prompt],
        decoding: Beam | Openings,
        label: str | None,
        opening: str = "",
    ) -> list[list[Candidate]]:
        vocabulary = self._model.vocabulary
        # Each order of the two concepts leads to other sentences.
        jobs = [
            (index, expert, generator_input(vocabulary, self.experts[expert], pair, contexts))
            for index, prompt in enumerate(prompts)
            for pair in (prompt.pair, Pair(prompt.pair.second, prompt.pair.first))
            for expert, contexts in enumerate(prompt.context_sets)
        ]
        prefix = style_prefix(vocabulary, label) + vocabulary.encode(opening) if label else []
        outputs = self._model.generate([ids for *_, ids in jobs], decoding, prefix)
        found: list[list[Candidate]] = [[] for _ in prompts]
        for (index, expert, _), hypotheses in zip(jobs, outputs, strict=True):
            for hypothesis in hypotheses:
                text = without_label(hypothesis.text)
                if prompts[index].pair.is_in(text):
                    found[index].append(Candidate(text, expert, hypothesis.log_probability))
        return found


def _openings(pair: Pair) -> list[str]:
    """Ways to begin that make a model use a concept that it keeps leaving out."""
    first, second = (
        concept if concept[0].isupper() else f"The {concept}"
        for concept in (pair.first, pair.second)
    )
    return ["", f" {first}", f" {second}", f" {first} and {second.replace('The ', 'the ', 1)}"]
