"""Running converted models on CTranslate2: batches sorted by length, on every core or on CUDA."""

import json
import math
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self, TypeVar

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from connote.errors import InputError
from connote.runtime import cache
from connote.runtime.catalogue import find
from connote.runtime.manifest import Task
from connote.runtime.vocabulary import Ids, Vocabulary

Array = NDArray[np.float32]
Output = TypeVar("Output")

_CPU_BATCH_TOKENS = 1536
_CUDA_BATCH_TOKENS = 16384
_MODELS_KEPT = 6
_SAMPLING = threading.Lock()

# Set by a process that shares the machine with others like it.
most_cores: int | None = None

# Is called before each batch. Whoever no longer wants the result can raise from it.
before_batch: ContextVar[Callable[[], None]] = ContextVar("before_batch", default=lambda: None)


@dataclass(frozen=True)
class Beam:
    width: int
    max_tokens: int
    keep: int = 1
    length_penalty: float = 1.0
    no_repeat_ngram: int = 0


@dataclass(frozen=True)
class Sample:
    """The same inputs and seed give the same samples."""

    count: int
    max_tokens: int
    seed: int
    top_k: int
    temperature: float
    no_repeat_ngram: int = 0


@dataclass(frozen=True)
class Hypothesis:
    text: str
    # The mean over its tokens, at the default length penalty.
    log_probability: float


def cores() -> int:
    own = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(own, most_cores or own)


def plan_batches(lengths: Sequence[int], max_tokens: int, workers: int) -> list[list[int]]:
    """Group indices, longest first, so that padding is small and no worker is left idle."""
    most_rows = math.ceil(len(lengths) / workers)
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        rows = len(batches[-1]) + 1 if batches else math.inf
        if rows <= most_rows and rows * lengths[batches[-1][0]] <= max_tokens:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches


class _Model:
    """A model that is found at once, but downloaded and loaded only when first needed."""

    _runner_class: Any

    def __init__(self, model: str | Path, task: Task) -> None:
        self.source = find(model, task)
        self._cuda = ctranslate2.get_cuda_device_count() > 0
        self._loading = threading.Lock()
        self._runner: Any = None
        self._workers = 0

    @classmethod
    def shared(cls, model: str | Path, task: Task) -> Self:
        """The models last used stay loaded, so that calls in a loop pay for loading once."""
        kind: type = cls
        kept: Self = _kept(kind, cache.entry(find(model, task)), model, task)
        return kept

    @cached_property
    def folder(self) -> Path:
        return cache.prepare(self.source)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.folder / "tokenizer.json", self.folder / cache.BASE_CONFIG_FILE)

    def _load(self, rows: int) -> tuple[Any, int]:
        """One row is quickest with several threads on it; many, with a worker a core."""
        workers = 1 if self._cuda else min(cores(), rows)
        # int8 steps are so short that threads on every logical core mostly wait for each other.
        cores_a_thread = 2 if self.source.precision == "int8" else 1
        with self._loading:
            if workers > self._workers:
                self._runner = None
                self._runner = self._runner_class(
                    str(self.folder),
                    device="cuda" if self._cuda else "cpu",
                    # Never float16, in which FLAN-T5 gives NaN.
                    compute_type="float32" if self._cuda else "default",
                    inter_threads=workers,
                    intra_threads=max(cores() // workers // cores_a_thread, 1),
                )
                self._workers = workers
            return self._runner, self._workers

    def _check_lengths(self, inputs: Sequence[Ids]) -> None:
        longest, window = max(map(len, inputs)), self.vocabulary.window
        if longest > window:
            raise InputError(f"a text of {longest} tokens is over the model's limit of {window}")

    def _map(
        self, inputs: Sequence[Ids], run: Callable[[Any, list[Ids]], list[Output]]
    ) -> list[Output]:
        if not inputs:
            return []
        self._check_lengths(inputs)
        runner, workers = self._load(len(inputs))
        max_tokens = _CUDA_BATCH_TOKENS if self._cuda else _CPU_BATCH_TOKENS
        batches = plan_batches([len(ids) for ids in inputs], max_tokens, workers)
        outputs: dict[int, Output] = {}
        check = before_batch.get()

        def run_batch(batch: list[int]) -> list[Output]:
            check()
            return run(runner, [inputs[index] for index in batch])

        with ThreadPoolExecutor(workers) as pool:
            for batch, result in zip(batches, pool.map(run_batch, batches), strict=True):
                outputs.update(zip(batch, result, strict=True))
        return [outputs[index] for index in range(len(inputs))]


class Seq2Seq(_Model):
    _runner_class = ctranslate2.Translator

    def generate(
        self, inputs: Sequence[Ids], decoding: Beam | Sample, prefix: Sequence[int] = ()
    ) -> list[list[Hypothesis]]:
        """Give each input's best outputs, which begin with `prefix`."""
        if not inputs:
            return []
        vocabulary = self.vocabulary
        forced = _spell([*vocabulary.start, *prefix])
        banned = [_spell([token]) for token in vocabulary.reserved - {vocabulary.end}]

        def run(translator: Any, batch: list[Ids]) -> list[list[Hypothesis]]:
            results = translator.translate_batch(
                [_spell(ids) for ids in batch],
                target_prefix=[forced] * len(batch) if forced else None,
                no_repeat_ngram_size=decoding.no_repeat_ngram,
                min_decoding_length=len(forced) + 1,
                max_decoding_length=len(forced) + decoding.max_tokens,
                max_input_length=0,
                suppress_sequences=banned,
                return_scores=True,
                **_search_options(decoding),
            )
            return [
                [
                    Hypothesis(vocabulary.decode(map(int, tokens)), score)
                    for tokens, score in zip(result.hypotheses, result.scores, strict=True)
                ]
                for result in results
            ]

        if isinstance(decoding, Beam):
            return self._map(inputs, run)
        self._check_lengths(inputs)
        # CTranslate2 has one seed for the whole process, so sampling runs one batch at a time.
        with _SAMPLING:
            before_batch.get()()
            translator, _ = self._load(rows=1)
            ctranslate2.set_random_seed(decoding.seed % (2**32 - 1))
            return run(translator, list(inputs))


class Encoder(_Model):
    _runner_class = ctranslate2.Encoder

    def token_vectors(self, inputs: Sequence[Ids]) -> list[Array]:
        return self._map(inputs, _hidden_states)

    def mean_vectors(self, inputs: Sequence[Ids]) -> Array:
        def run(encoder: Any, batch: list[Ids]) -> list[Array]:
            return [states.mean(axis=0) for states in _hidden_states(encoder, batch)]

        return np.array(self._map(inputs, run), dtype=np.float32)

    def embed(self, texts: Sequence[str]) -> Array:
        """Give Sentence-BERT vectors of length 1, so that a dot product is a cosine."""
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        vocabulary = self.vocabulary
        vectors = self.mean_vectors([vocabulary.frame(vocabulary.encode(text)) for text in rows])
        return unit_rows(vectors)[[rows[text] for text in texts]]

    def classify(self, inputs: Sequence[Ids]) -> Array:
        """Give the logits of a trained head on the mean vectors."""
        return self._linear("head", self.mean_vectors(inputs))

    def entailment(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """Give the probability that each first text entails the second, by RoBERTa's NLI head."""
        if not pairs:
            return np.empty(0, dtype=np.float32)

        def run(encoder: Any, batch: list[Ids]) -> list[Array]:
            return [states[0].copy() for states in _hidden_states(encoder, batch)]

        encode, frame = self.vocabulary.encode, self.vocabulary.frame
        firsts = self._map([frame(encode(one), [], encode(other)) for one, other in pairs], run)
        hidden = np.tanh(self._linear("classifier.dense", np.array(firsts)))
        odds = np.exp(self._linear("classifier.out_proj", hidden))
        labels = json.loads((self.folder / cache.BASE_CONFIG_FILE).read_bytes())["label2id"]
        probabilities: Array = odds[:, labels["entailment"]] / odds.sum(axis=1)
        return probabilities

    def _linear(self, layer: str, vectors: Array) -> Array:
        return vectors @ self._head[f"{layer}.weight"].T + self._head[f"{layer}.bias"]

    @cached_property
    def _head(self) -> dict[str, Array]:
        return load_file(self.folder / cache.HEAD_FILE)


def unit_rows(vectors: Array) -> Array:
    scaled: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


@lru_cache(maxsize=_MODELS_KEPT)
def _kept(kind: type, entry: Path, model: str | Path, task: Task) -> Any:
    return kind(model, task)


def _search_options(decoding: Beam | Sample) -> dict[str, Any]:
    if isinstance(decoding, Sample):
        return {
            "beam_size": 1,
            "num_hypotheses": decoding.count,
            "sampling_topk": decoding.top_k,
            "sampling_temperature": decoding.temperature,
        }
    return {
        "beam_size": decoding.width,
        "num_hypotheses": decoding.keep,
        "length_penalty": decoding.length_penalty,
    }


def _spell(ids: Ids) -> list[str]:
    return [str(token) for token in ids]


def _hidden_states(encoder: Any, batch: list[Ids]) -> list[Array]:
    states = encoder.forward_batch(batch).last_hidden_state
    if states.device != "cpu":
        states = states.to_device(ctranslate2.Device.cpu)
    return [padded[: len(ids)] for padded, ids in zip(np.array(states), batch, strict=True)]
