"""What the loop asks of a method, and the sequence loss that most methods share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoModelForSeq2SeqLM

from connote.runtime.vocabulary import Ids
from connote.training.job import Job
from connote.training.model import load_model
from connote.training.recipe import DataFile

Example = TypeVar("Example")

_IGNORED = -100
_PREFIX_TOKENS = 5


class Objective(torch.nn.Module, Generic[Example]):
    """A model with its examples and its loss. Calling it on a batch gives the loss."""

    model_class: ClassVar[Any] = AutoModelForSeq2SeqLM

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.vocabulary = job.vocabulary
        self.model: Any = load_model(job, self.model_class)
        self.experts: list[Ids] = [[]]
        # Counts for the log, such as how often each expert won an example.
        self.tally: Counter[str] = Counter()

    def examples(self, split: str, files: Sequence[DataFile]) -> list[Example]:
        raise NotImplementedError

    def length(self, example: Example) -> int:
        """Examples of like length are batched together."""
        raise NotImplementedError

    def draw_experts(self, count: int) -> None:
        """Mark each expert by random tokens of the vocabulary (MoREE, section 2.2.1)."""
        plain = sorted(set(range(self.vocabulary.size)) - self.vocabulary.reserved)
        draw = self.job.random("experts")
        self.experts = [draw.sample(plain, _PREFIX_TOKENS) for _ in range(count)]

    def count_wins(self, experts: Iterable[int]) -> None:
        if torch.is_grad_enabled():
            self.tally.update(f"expert_{expert}" for expert in experts)

    def padded(self, rows: Sequence[Ids], filler: int) -> torch.Tensor:
        width = max(map(len, rows))
        filled = [row + [filler] * (width - len(row)) for row in rows]
        return torch.tensor(filled, device=self.model.device)

    def encoder_inputs(self, rows: Sequence[Ids]) -> dict[str, torch.Tensor]:
        return {
            "input_ids": self.padded(rows, self.vocabulary.padding),
            "attention_mask": self.padded([[1] * len(row) for row in rows], 0),
        }

    def target_logits(self, targets: Sequence[Ids], model: Any = None, **source: Any) -> Any:
        labels = self.padded(targets, _IGNORED)
        shifted = self.model.prepare_decoder_input_ids_from_labels(labels=labels)
        return (model or self.model)(**source, decoder_input_ids=shifted, use_cache=False).logits

    def target_losses(
        self, targets: Sequence[Ids], model: Any = None, **source: Any
    ) -> torch.Tensor:
        """Each target's negative log-likelihood, summed over its tokens."""
        labels, logits = (
            self.padded(targets, _IGNORED),
            self.target_logits(targets, model, **source),
        )
        losses = cross_entropy(
            logits.flatten(0, 1), labels.flatten(), ignore_index=_IGNORED, reduction="none"
        )
        return losses.view_as(labels).sum(dim=1)

    def token_loss(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> torch.Tensor:
        losses = self.target_losses(targets, **self.encoder_inputs(sources))
        return losses.sum() / sum(map(len, targets))


class Classifier(Objective[Example]):
    """An encoder with a linear head on the mean of its vectors."""

    model_class = AutoModel

    def __init__(self, job: Job, classes: int) -> None:
        super().__init__(job)
        self.head = torch.nn.Linear(self.model.config.hidden_size, classes)

    def logits(self, rows: Sequence[Ids]) -> torch.Tensor:
        inputs = self.encoder_inputs(rows)
        mask = inputs["attention_mask"].unsqueeze(-1)
        means = (self.model(**inputs).last_hidden_state.float() * mask).sum(dim=1) / mask.sum(dim=1)
        logits: torch.Tensor = self.head(means).float()
        return logits


@dataclass(frozen=True)
class Pair:
    source: Ids
    target: Ids


class PairObjective(Objective[Pair]):
    """Plain sequence-to-sequence training."""

    def length(self, example: Pair) -> int:
        return len(example.source) + 2 * len(example.target)

    def forward(self, batch: Sequence[Pair]) -> torch.Tensor:
        return self.token_loss([pair.source for pair in batch], [pair.target for pair in batch])
