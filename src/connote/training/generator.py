"""MoREE's generator experts, matched to references by hard EM (equations 8 and 9)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import torch
from transformers.modeling_outputs import BaseModelOutput

from connote.concepts.model_input import generator_input, style_label, style_prefix
from connote.concepts.pair import Pair
from connote.concepts.retriever import ContextSets, Retriever
from connote.datasets.rows import PreparedRow
from connote.errors import InputError
from connote.runtime.vocabulary import Ids
from connote.training.job import Job
from connote.training.objective import Objective
from connote.training.pools import Pools
from connote.training.recipe import DataFile, GeneratorMethod, Matching


@dataclass(frozen=True)
class Group:
    """One pair: an input for each expert, and the references that they share out."""

    inputs: list[Ids]
    targets: list[Ids]


def match(losses: Sequence[Sequence[float]], matching: Matching) -> list[tuple[int, int]]:
    """The E-step: the (reference, expert) pairs to train on, from losses[reference][expert].

    "by-expert" is equation 9, which lets every expert take the easiest reference. "by-reference"
    is equation 2, which lets one expert take them all. One to one allows neither.
    """
    references, experts = range(len(losses)), range(len(losses[0]))
    if matching == "by-expert":
        return [(min(references, key=lambda at: losses[at][one]), one) for one in experts]
    if matching == "by-reference":
        return [(at, min(experts, key=losses[at].__getitem__)) for at in references]
    options = (list(enumerate(order)) for order in permutations(experts, len(references)))
    return min(options, key=lambda pairs: sum(losses[at][one] for at, one in pairs))


class GeneratorObjective(Objective[Group]):
    def __init__(self, job: Job, method: GeneratorMethod) -> None:
        super().__init__(job)
        self.method = method
        self.pools = Pools(job, method.top_up)
        self.retriever = Retriever(job.model(method.retriever))
        self.draw_experts(method.experts)

    def examples(self, split: str, files: Sequence[DataFile]) -> list[Group]:
        rows = self.job.rows(files, PreparedRow)
        context_sets = self.job.prepared(f"{split}-contexts", rows, self._retrieve)
        return [self._group(row, sets) for row, sets in zip(rows, context_sets, strict=True)]

    def length(self, example: Group) -> int:
        return max(map(len, example.inputs)) + 3 * max(map(len, example.targets))

    def forward(self, batch: Sequence[Group]) -> torch.Tensor:
        experts = range(len(self.experts))
        inputs = self.encoder_inputs([ids for group in batch for ids in group.inputs])
        states = self.model.get_encoder()(**inputs).last_hidden_state

        def losses(rows: list[int], targets: list[Ids]) -> torch.Tensor:
            return self.target_losses(
                targets,
                encoder_outputs=BaseModelOutput(last_hidden_state=states[rows]),
                attention_mask=inputs["attention_mask"][rows],
            )

        rows, targets = [], []
        for index, group in enumerate(batch):
            first, references = index * len(experts), self._references(group)
            if self.method.matching == "random":
                table = torch.rand(len(references), len(experts))
            else:
                with torch.no_grad():
                    table = losses(
                        [first + expert for _ in references for expert in experts],
                        [reference for reference in references for _ in experts],
                    )
            pairs = match(table.view(len(references), -1).tolist(), self.method.matching)
            self.count_wins(expert for _, expert in pairs)
            rows += [first + expert for _, expert in pairs]
            targets += [references[at] for at, _ in pairs]
        return losses(rows, targets).sum() / sum(map(len, targets))

    def _references(self, group: Group) -> list[Ids]:
        """One for each expert at most, drawn afresh on every visit."""
        order = torch.randperm(len(group.targets)) if torch.is_grad_enabled() else None
        targets = group.targets if order is None else [group.targets[place] for place in order]
        return targets[: len(self.experts)]

    def _retrieve(self, rows: Sequence[PreparedRow]) -> list[ContextSets]:
        # Some pairs get no contexts, so that the model also works without a corpus.
        share = self.method.context_share
        rows = [
            row
            if self.job.random(str(row.concepts)).random() < share
            else row.model_copy(update={"pool": [], "contexts": None})
            for row in rows
        ]
        pools = [[] if row.contexts else self.pools.of(row) for row in rows]
        pairs = [Pair.of(*row.concepts) for row in rows]
        found = self.retriever.retrieve(pairs, pools, len(self.experts))
        return [row.contexts or sets for row, sets in zip(rows, found, strict=True)]

    def _group(self, row: PreparedRow, sets: ContextSets) -> Group:
        if len(sets) != len(self.experts):
            raise InputError(f'{row.concepts} needs one list of "contexts" for each expert')
        vocabulary, draw = self.vocabulary, self.job.random(f"order {row.concepts}")
        # The data's pairs are in alphabetical order, and users' are not.
        pair = Pair.of(*draw.sample(row.concepts, 2))
        inputs = [
            generator_input(vocabulary, expert, pair, contexts)
            for expert, contexts in zip(self.experts, sets, strict=True)
        ]
        targets = [
            vocabulary.frame(
                style_prefix(vocabulary, style_label(text)) + vocabulary.encode(f" {text}")
            )
            for text in row.references
        ]
        return Group(inputs, targets)
