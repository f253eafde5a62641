"""MoREE's retriever experts: hard EM with a Jensen-Shannon regulariser (equations 3 to 7)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from connote.concepts.model_input import retriever_input
from connote.concepts.pair import Pair
from connote.datasets.rows import PreparedRow
from connote.training.job import Job
from connote.training.objective import Classifier
from connote.training.pools import Pools
from connote.training.recipe import DataFile, RetrieverMethod


@dataclass(frozen=True)
class Candidate:
    pair: Pair
    sentence: str
    is_reference: bool


def hard_em(log_probabilities: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """Equation 5, on [example, expert, class]: the loss, and the expert that won each reference.

    Only references go to one expert; a negative counts against them all. Otherwise two experts
    that always disagree would have no loss, whatever they said. A reference goes to the expert
    that does best on it against that expert's own mean, or the boldest would take every one.
    """
    losses = -log_probabilities[torch.arange(len(labels)), :, labels]
    references, negatives = losses[labels == 1], losses[labels == 0]
    winners = (references - references.mean(dim=0)).argmin(dim=1)
    # Each expert sees a share of the references and all negatives; this weighs the two alike.
    total = references.gather(1, winners.unsqueeze(1)).sum() + negatives.mean(dim=1).sum()
    return total / len(labels), winners


def jensen_shannon(log_probabilities: torch.Tensor) -> torch.Tensor:
    """Equation 6, on each expert's mean distribution over the batch.

    Taken example by example, it would push the experts to agree on every sentence.
    """
    experts = log_probabilities.exp().mean(dim=0)
    return (experts * (experts / experts.mean(dim=0)).log()).sum(dim=1).mean()


class RetrieverObjective(Classifier[Candidate]):
    def __init__(self, job: Job, method: RetrieverMethod) -> None:
        super().__init__(job, classes=2)
        self.method = method
        self.pools = Pools(job, method.top_up)
        self.draw_experts(method.experts)

    def examples(self, split: str, files: Sequence[DataFile]) -> list[Candidate]:
        rows = self.job.rows(files, PreparedRow)
        pools = self.job.prepared(f"{split}-pools", rows, lambda some: [*map(self.pools.of, some)])
        return [
            Candidate(Pair.of(*row.concepts), sentence, is_reference)
            for row, pool in zip(rows, pools, strict=True)
            # A pool is in random order, so this takes as many random negatives as positives.
            for reference, negative in zip(row.references, pool, strict=False)
            for sentence, is_reference in ((reference, True), (negative, False))
        ]

    def length(self, example: Candidate) -> int:
        return len(example.sentence)

    def forward(self, batch: Sequence[Candidate]) -> torch.Tensor:
        logits = self.logits(
            [
                retriever_input(self.vocabulary, expert, candidate.pair, candidate.sentence)
                for candidate in batch
                for expert in self.experts
            ]
        )
        log_probabilities = logits.log_softmax(dim=-1).view(len(batch), -1, 2)
        labels = logits.new_tensor([example.is_reference for example in batch]).long()
        loss, winners = hard_em(log_probabilities, labels)
        self.count_wins(winners.tolist())
        return loss + self.method.alpha * jensen_shannon(log_probabilities)
